"""The paired saving, the paired check between two models, and the allowance for several pairs."""

import numpy as np
import pandas as pd
import pytest
from samples import config, row, simulated
from statsmodels.stats.multitest import multipletests

import fitreport
from fitreport.errors import InputError
from fitreport.stats.cases import Cases
from fitreport.stats.savings import paired_saving

DATA = simulated(600).assign(miss=lambda frame: 1.0 + frame.index % 3)
COSTS = {"false_positive": 1, "false_negative": 2}
SCORES = {"old": {"score": "a", "threshold": 0}, "new": {"score": "p", "threshold": 0.5}}


def value(analyse, settings, frame=DATA):
    findings, _ = analyse(settings | {"lack_of_fit": False}, frame)
    return findings.verdicts["m"].value, findings


@pytest.mark.parametrize("more", [{}, {"false_negative": "miss"}, {"prevalence": 0.2}])
def test_the_saving_is_the_cost_with_no_model_less_its_own(analyse, more):
    verdict, findings = value(analyse, config(score="p", threshold=0.5, costs=COSTS | more))
    cost = row(findings, "expected_cost", "chosen")
    assert verdict.figure.estimate == pytest.approx(cost.no_model - cost.estimate)


def test_with_many_rows_the_interval_is_that_of_the_mean_paired_difference():
    frame = simulated(20_000)
    stake, flags = np.where(frame.y, 2.0, -1.0), (frame.p > 0.4).to_numpy()
    half = 2 * (stake * flags).std() / np.sqrt(len(frame))
    found = paired_saving(stake, flags, Cases.of(frame.y), None, 2)
    assert found == pytest.approx(((stake * flags).mean(), half, half), rel=0.02)


def test_a_sample_that_happens_to_hold_no_costly_miss_earns_no_pass(analyse):
    frame = pd.DataFrame({"p": [0.1] * 40 + [0.9] * 60, "y": [0] * 90 + [1] * 10})
    verdict, _ = value(analyse, config(score="p", threshold=0.5, costs=COSTS | {"false_negative": 50}), frame)
    assert (verdict.verdict, verdict.figure.estimate) == ("inconclusive", pytest.approx(0.4))
    assert f"About {verdict.more_events:.0f} more events" in verdict.reason


@pytest.mark.parametrize(
    ("threshold", "miss", "expected"), [(0.33, 2, "pass"), (0.7, 10, "fail"), (1, 0.1, "fail"), (0, 10, "fail")]
)
def test_a_rule_fails_where_it_adds_to_the_cost_or_flags_all_or_none(analyse, threshold, miss, expected):
    verdict, _ = value(analyse, config(score="p", threshold=threshold, costs=COSTS | {"false_negative": miss}))
    assert (verdict.verdict, verdict.figure.upper > 0) == (expected, expected == "pass")


def test_a_fit_passes_only_once_its_optimism_is_taken_off(analyse):
    plain, corrected = (value(analyse, config("a + b + g", costs=COSTS, replicates=n))[0] for n in (0, 40))
    assert (plain.verdict, corrected.verdict, corrected.figure.basis) == ("inconclusive", "pass", "corrected")
    assert corrected.figure.estimate < plain.figure.estimate


def paired(model, rival, measure="auc", **more):
    return {"measure": measure, "model": model, "better_than": rival} | more


def test_a_paired_check_follows_the_measures_direction_and_allows_a_stated_loss():
    checks = [
        paired("new", "old"),
        paired("old", "new"),
        paired("old", "new", by_at_least=-0.2),
        paired("new", "old", by_at_least=0.3),
        paired("new", "flat", "brier"),
        paired("flat", "new", "brier"),
    ]
    models = SCORES | {"flat": {"score": "flat", "threshold": 0.5}}
    tables = fitreport.tables(config(replicates=40, checks=checks) | {"models": models}, DATA.assign(flat=DATA.p / 3))
    assert list(tables["checks"].verdict) == ["pass", "fail", "pass", "fail", "pass", "fail"]
    auc = tables["comparisons"].query("measure == 'auc'")
    assert tables["checks"].upper[1] == -auc.lower.iloc[0]
    tested = auc.dropna(subset="p_value")
    assert list(tested.adjusted_p) == pytest.approx(multipletests(tested.p_value, method="holm")[1])


def test_a_lead_that_only_the_unadjusted_test_shows_names_no_winner(analyse):
    noise = pd.DataFrame(np.random.default_rng(4).normal(size=(600, 6)), columns=list("stuvwx"))
    models = {name: {"score": name, "threshold": 0} for name in noise}
    findings, _ = analyse(config(lack_of_fit=False) | {"models": models}, noise.assign(y=DATA.y))
    assert min(pair.deciding.p_value for pair in findings.comparisons) < 0.05
    assert not any(pair.winner for pair in findings.comparisons)


@pytest.mark.parametrize(
    ("check", "words"),
    [
        (paired("new", "older"), "there is no model 'older'"),
        (paired("new", "new"), "the other model"),
        (paired("new", "old", at_least=0.7), "a check of its own"),
        (paired("new", "old", group="g=u"), "compared on all rows"),
        (paired("new", "old", "calibration_slope"), "neither direction"),
        (paired("new", "old", "brier"), "needs resamples"),
        (paired("new", "old", by_at_least=5), "by 1 at most"),
        ({"measure": "auc", "by_at_least": 0}, "needs `better_than`"),
    ],
)
def test_a_paired_check_that_cannot_work_is_refused(check, words):
    with pytest.raises(InputError, match=words):
        fitreport.tables(config(checks=[check]) | {"models": SCORES}, DATA)
