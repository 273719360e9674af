"""Drift, thresholds that moved and checks that cannot be judged: each must reach the reader."""

import json

import numpy as np
import pandas as pd
import pytest
from samples import config, simulated

from fitreport.monitoring.bins import Values, describe
from fitreport.monitoring.drift import graded, shift
from fitreport.report.topics.summary import section as summary_section
from fitreport.report.topics.summary import terminal
from fitreport.report.view import View
from fitreport.stages import declarations as declared
from fitreport.stats import stability
from fitreport.stored.summary import Distribution

SPLIT = {"holdout": {"column": "part", "value": "test"}}


def grave(findings):
    return " ".join(alert.text for alert in findings.monitoring.alerts if alert.severity == "grave")


def psi(findings):
    return {each.name: each.psi for each in findings.monitoring.baseline.shifts}


@pytest.fixture(scope="module")
def approved(approve):
    return approve(config(score="p", threshold=0.3, subgroups=["g"]), simulated(1000))


def test_severe_drift_reaches_page_one_the_terminal_and_the_summary(approved, workflow):
    folder, checked = workflow(
        config(score="p", threshold=0.3, baseline=approved), simulated(400, 1).eval("p = p ** 0.6")
    )
    findings = folder.load(declared.FINDINGS)
    stored = json.loads(folder.load(declared.FILES)["summary.json"])
    page_one = [getattr(block, "text", "") for block in summary_section.build(View(findings, checked)).blocks]
    for lines in (page_one, terminal.lines(findings, checked), stored["warnings"]):
        assert f"Severe drift since the baseline in the scores of 'm' (PSI {psi(findings)['m']:.2f})" in " ".join(lines)


@pytest.mark.parametrize(("power", "margin", "verdict"), [(0.6, 3, "pass"), (0.85, 0.05, "fail")])
def test_drift_is_severe_by_the_margin_of_its_verdict(approved, analyse, power, margin, verdict):
    settings = config(score="p", threshold=0.3, baseline=approved, margins={"psi": margin}, lack_of_fit=False)
    findings = analyse(settings, simulated(1000, 1).eval(f"p = p ** {power}"))[0]
    assert (psi(findings)["m"] > 0.25, findings.verdicts["m"].drift.verdict) == (verdict == "pass", verdict)
    assert any("Severe drift" in alert.text for alert in findings.alerts) == (verdict == "fail")


@pytest.mark.parametrize(
    ("rows", "moved", "least", "most"), [(25, 0, 0, 0.04), (100, 0, 0, 0.04), (200, 1, 0.97, 1), (5000, 0.2, 0, 0)]
)
def test_only_a_large_shift_beyond_chance_is_severe(monkeypatch, rows, moved, least, most):
    monkeypatch.setattr(stability, "DRAWS", 1000)
    random = np.random.default_rng(1)

    def draw(n, mean=0):
        return Values(random.normal(mean, size=n), np.ones(n), n)

    def is_warned():
        found = [shift("predictor", "x", describe(draw(1000)), draw(rows, mean), 0.95) for mean in (moved, 0, 0, 0)]
        return any(each.is_severe for each in graded(found, 0.25))

    assert least <= np.mean([is_warned() for _ in range(60)]) <= most


def test_training_rows_count_on_neither_side(approve, analyse):
    frame = simulated(800).assign(part=["train", "test"] * 400)
    frame["p"] = frame.p.where(frame.part == "test", 0.01 + 0.98 * frame.y)
    baseline = approve(config(score="p", data=SPLIT), frame)
    held_out = frame[frame.part == "test"]
    assert psi(analyse(config(score="p", baseline=baseline), held_out)[0]) == {"m": 0}
    assert psi(analyse(config(score="p", baseline=baseline, data=SPLIT), frame)[0]) == {"m": 0}


def test_a_baselines_dropped_rows_only_offset_todays(approve, analyse):
    used = simulated(300)
    rejected, gaps = used.assign(y=None, p=used.p / 10), used.assign(p=None)
    whole = pd.concat([used, rejected, gaps])
    later = config(score="p", baseline=approve(config(score="p"), whole))
    assert psi(analyse(later, used)[0]) == psi(analyse(later, whole)[0]) == {"m": 0}
    assert "Severe drift" in grave(analyse(later, pd.concat([used, *[gaps] * 6]))[0])


def test_levels_and_columns_that_differ_in_case_are_kept_apart(approve, analyse):
    frame = simulated(400).assign(g=["AA", "AA", "AA", "Aa"] * 100).eval("A = b + 50")
    settings = config("a + A + g", data={"match_case": True})
    later = settings | {"baseline": approve(settings, frame)}
    swapped = frame.assign(g=frame.g.map({"AA": "Aa", "Aa": "AA"}))
    found = psi(analyse(later, swapped)[0])
    assert (found["a"], found["A"], found["g"]) == (0, 0, pytest.approx(np.log(3)))


def test_levels_that_the_first_release_counted_as_one_show_no_false_shift():
    stored = Distribution(levels=("AA", "Aa"), counts=(0, 100, 0, 0), effective_cases=100)
    found = shift("predictor", "g", stored, Values(np.arange(100.0) % 2, np.ones(100), 100, ("AA", "Aa")), 0.95)
    assert (found.psi, found.is_coarse) == (0, True)


@pytest.mark.parametrize(("threshold", "severities"), [(None, []), ("youden", ["caution"]), (0.3, [])])
def test_a_score_that_loses_its_approved_threshold_is_warned_of(approved, analyse, threshold, severities):
    alerts = analyse(config(score="p", threshold=threshold, baseline=approved), simulated(60, 2))[0].monitoring.alerts
    assert [alert.severity for alert in alerts] == severities
    assert all("`threshold: 0.3`" in alert.text for alert in alerts)


def test_each_check_that_cannot_be_judged_is_named_with_its_cause(analyse):
    frame = simulated()
    frame.loc[frame.g == "w", "y"] = 0
    frame.loc[0, "g"] = "lone"
    limits = [{"group": "g=x"}, {"group": "g=w"}, {"basis": "out_of_bag"}, {"measure": "brier"}]
    checks = [{"measure": "auc", "at_least": 0.1} | limit for limit in limits]
    text = grave(analyse(config(score="a", subgroups=["g"], checks=checks), frame)[0])
    assert "group 'g=x'. The groups are 'g=u', 'g=v', 'g=w' and 1 of fewer than 5 cases." in text
    assert "auc in 'g=w' could not be judged" in text
    assert "only on the basis external, not out_of_bag" in text
    assert "check on brier could not be judged" in text


def test_a_check_that_only_wants_more_rows_is_no_warning(analyse):
    findings, _ = analyse(config(score="p", checks=[{"measure": "auc", "at_least": 0.77}]), simulated())
    assert (findings.monitoring.checks[0].verdict, findings.monitoring.alerts) == ("inconclusive", ())


def test_a_check_finds_its_own_group_where_case_matters(analyse):
    checks = [{"measure": "n", "at_least": 1, "group": f"G={level}"} for level in ("AA", "Aa", "aa")]
    frame = simulated(200).assign(g=["AA", "AA", "AA", "Aa"] * 50)
    findings, _ = analyse(config(score="p", subgroups=["g"], checks=checks, data={"match_case": True}), frame)
    np.testing.assert_equal([check.estimate for check in findings.monitoring.checks], [150, 50, np.nan])


def test_a_group_is_found_in_the_baseline_in_another_case(approved, analyse):
    checks = [{"measure": "auc", "worse_than_baseline_by_at_most": 0.4, "group": "g=u"}]
    frame = simulated().assign(g=lambda frame: frame.g.str.upper())
    findings, _ = analyse(config(score="p", subgroups=["g"], checks=checks, baseline=approved), frame)
    assert findings.monitoring.checks[0].verdict == "pass"


@pytest.mark.parametrize("data", [{}, {"holdout": {"fraction": 0.4}}])
def test_an_approved_model_on_like_rows_draws_no_warning(approve, analyse, data):
    baseline = approve(config("a + g", data=data, threshold="youden", replicates=20), simulated(500))
    later = config() | {"models": {"kept": {"frozen": f"{baseline}/models/m.json"}}, "baseline": baseline}
    assert analyse(later, simulated(80, 3))[0].monitoring.alerts == ()
