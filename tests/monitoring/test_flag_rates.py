"""A flag rate needs no outcome, so it counts every scored row."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from report.pages import page, words
from samples import config, simulated
from statsmodels.formula.api import logit
from statsmodels.stats.proportion import proportion_confint

import fitreport
from fitreport.stored.summary import RunSummary, StoredEstimate

# The outcomes of most flagged rows are not in, and nor is any of group z.
KNOWN = simulated(400).assign(day="2025-01-15")
LATE = KNOWN.assign(a=KNOWN.a + 4, p=0.9, y=np.nan, g=np.tile(["v", "z"], 200), day="2026-06-15")
DATA = pd.concat([KNOWN, LATE], ignore_index=True)
LIMIT = {"measure": "flag_rate", "at_most": 0.45}
QUICK = {"threshold": 0.5, "lack_of_fit": False}


def test_checks_groups_periods_and_gaps_count_the_rows_with_no_outcome(analyse):
    checks = [LIMIT, LIMIT | {"group": "g=z"}, LIMIT | {"group": "day=2026-06-15"}]
    checks.append({"measure": "flag_rate", "gap": "ratio", "at_most": 1.25, "group": "g=z"})
    settings = config(score="p", data={"time": "day"}, checks=checks, fairness={"g": "u"}, **QUICK)
    findings, checked = analyse(settings, DATA)
    flags, found = DATA.p > 0.5, findings.monitoring.checks
    assert [each.verdict for each in found] == ["fail"] * 4
    assert [each.estimate for each in found] == pytest.approx([flags.mean(), 1, 1, 1 / flags[DATA.g == "u"].mean()])
    assert (found[0].lower, found[0].upper) == pytest.approx(proportion_confint(flags.sum(), 800, method="wilson"))
    assert not [alert for alert in findings.alerts if "could not be judged" in alert.text]
    assert "Fail" in words(page(findings, checked))


@pytest.mark.parametrize(
    ("data", "more", "counted"),
    [
        ({}, {}, DATA.index >= 0),
        ({"cluster": "site"}, {"cross_validation": {"folds": 3, "repeats": 2}}, DATA.index >= 0),
        ({"holdout": {"fraction": 0.3}}, {}, DATA.index >= 0),
        ({"holdout": {"column": "part", "value": "test"}}, {}, DATA.index % 4 == 0),
    ],
)
def test_a_fit_counts_the_pending_rows_on_its_leading_basis(data, more, counted):
    frame = DATA.assign(site=DATA.index // 2, part=np.where(DATA.index % 4, "train", "test"))
    [check] = fitreport.tables(config("a", data=data, checks=[LIMIT], **more, **QUICK), frame)["checks"].itertuples()
    flags = logit("y ~ a", KNOWN).fit(disp=0).predict(DATA) > 0.5
    assert (check.verdict, check.estimate) == ("fail", pytest.approx(flags[counted].mean(), abs=0.03 if data else 0))


@pytest.mark.parametrize("outcomes", [DATA.y, np.nan])
def test_sampling_weights_count_with_outcomes_or_without(outcomes):
    frame = DATA.assign(w=np.exp(DATA.b / 2), y=outcomes)
    settings = config(score="p", data={"weights": {"column": "w", "kind": "sampling"}}, checks=[LIMIT], **QUICK)
    [check] = fitreport.tables(settings, frame)["checks"].itertuples()
    assert (check.verdict, check.estimate) == ("fail", pytest.approx(np.average(frame.p > 0.5, weights=frame.w)))


def test_censored_rows_count_as_any_other():
    frame = KNOWN.assign(t=np.where((KNOWN.p > 0.5) & (KNOWN.y == 0), 5, 20 - KNOWN.y * 12))
    settings = config(score="p", data={"follow_up": {"column": "t", "horizon": 10}}, checks=[LIMIT], **QUICK)
    assert fitreport.tables(settings, frame)["checks"].estimate[0] == pytest.approx((frame.p > 0.5).mean())


def test_a_batch_with_no_outcomes_has_its_flag_rate_in_the_history_and_against_the_baseline(approve, analyse, tmp_path):
    settings = config(score="p", checks=[LIMIT], history=str(tmp_path), **QUICK)
    approved = approve(settings | {"as_of": "2026-01-31"}, DATA)
    findings, checked = analyse(settings | {"baseline": approved, "as_of": "2026-06-30"}, LATE)
    change, approvals = findings.monitoring.baseline.changes[2:]
    assert (change.measure, change.before, change.now) == ("flag_rate", pytest.approx((DATA.p > 0.5).mean()), 1)
    assert (approvals.measure, approvals.now) == ("approval_rate", 0)
    rates = [row for each in findings.monitoring.history for row in each.figures("m") if row.measure == "flag_rate"]
    assert [row.estimate for row in rates] == [change.before, 1]
    assert "flag rate was" in words(page(findings, checked))


def test_a_record_of_an_earlier_release_gives_the_flag_rate_of_all_its_rows():
    rate = StoredEstimate(measure="flag_rate", point="chosen", basis="external", estimate=0.15, lower=0.1, upper=0.2)
    blank = dict.fromkeys(("as_of", "data_sha256", "config_sha256", "outcome"), "") | {"checks": (), "warnings": ()}
    figures = {"models": {"m": (rate, replace(rate, group="g=u"))}, "expected": {"m": (replace(rate, estimate=0.7),)}}
    record = RunSummary(cases=1, events=0, level=0.95, verdict=None, **blank, **figures)
    assert [each.estimate for each in record.figures("m")] == [0.7]
