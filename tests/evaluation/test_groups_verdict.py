"""The verdict on groups is earned: a pass rules out a gap in every group, and a fail shows one."""

import numpy as np
import pytest
from samples import config, simulated
from scipy.stats import binom
from sklearn.metrics import roc_auc_score

import fitreport
from fitreport.report.topics.fairness import answer
from fitreport.report.view import View
from fitreport.stats.homogeneity import sparse_rates_p
from fitreport.stats.intervals import wilson

DATA = simulated(3000).assign(g=np.resize(["a", "b"], 3000))
B, FEW = DATA.g == "b", DATA.index < 30
QUICK = {"threshold": 0.35, "lack_of_fit": False}


@pytest.mark.parametrize(
    ("frame", "verdict", "said"),
    [
        (DATA, "pass", "ruled out in every group"),
        (DATA[:150], "inconclusive", "more events"),
        (DATA.assign(p=DATA.p.mask(B, DATA.p / 2)), "fail", "observed over expected"),
        (DATA.assign(p=DATA.p.mask(B, DATA.p.to_numpy()[::-1])), "fail", "differ in AUC"),
        (DATA.assign(g=DATA.g.mask(DATA.index < 8, "c")), "inconclusive", "1 group of 3 has too few"),
        (DATA.assign(g=DATA.g.mask(FEW, "c"), y=DATA.y.mask(FEW)), "inconclusive", "1 group of 3 has no outcomes"),
        (DATA.assign(g=DATA.g.mask(FEW, "c"), y=DATA.y.mask(FEW, 0)), "fail", "is 0.00 times"),
    ],
)
def test_every_group_must_be_cleared(frame, verdict, said):
    found = fitreport.tables(config(score="p", subgroups=["g"], **QUICK), frame)["verdicts"].set_index("question")
    assert (found.verdict["groups"], said in found.reason["groups"]) == (verdict, True)


def test_a_groups_auc_is_held_against_that_of_the_others(analyse):
    frame = simulated(12000).assign(g=np.resize(["a", "b"], 12000))
    frame["p"] = frame.p.mask((frame.g == "b") & (frame.index < 5500), frame.p.to_numpy()[::-1])
    a, b = (roc_auc_score(rows.y, rows.p) for _, rows in frame.groupby("g"))
    assert roc_auc_score(frame.y, frame.p) - b < 0.08 < 0.1 < a - b
    found = analyse(config(score="p", subgroups=["g"], **QUICK), frame)[0].verdicts["m"].groups
    assert (found.verdict, found.figure.measure, found.figure.estimate) == ("fail", "auc_gap", pytest.approx(b - a))


def test_a_group_that_is_ranked_perfectly_is_a_yardstick(analyse):
    frame = DATA.assign(p=DATA.p.mask(B, 0.2 + 0.5 * DATA.y))
    found = analyse(config(score="p", subgroups=["g"], **QUICK), frame)[0].verdicts["m"].groups
    assert ("g=a", "auc") in {(each.group, each.measure) for each in found.flagged if each.is_fault}


@pytest.mark.parametrize(("ratio", "verdict"), [(0.5, "pass"), (0.9, "fail")])
def test_groups_are_warned_of_only_where_they_fail(analyse, ratio, verdict):
    frame = DATA.assign(p=DATA.p.mask(B, DATA.p * 0.75))
    found = analyse(config(score="p", subgroups=["g"], margins={"ratio": ratio}, **QUICK), frame)[0]
    assert any(test.verdict == "differs" for test in found.group_tests)
    is_warned = any(alert.topic == "groups" for alert in found.alerts)
    assert (found.verdicts["m"].groups.verdict, is_warned) == (verdict, verdict == "fail")


@pytest.mark.parametrize("has_outcomes", [True, False])
def test_the_declined_count_though_they_have_no_outcome_and_every_wide_gap_is_named(analyse, has_outcomes):
    risk = DATA.p.mask(B, DATA.p**0.7)
    frame = DATA.assign(p=risk, y=DATA.y.where((risk <= 0.35) & has_outcomes))
    checks = [{"measure": "approval_rate", "gap": "ratio", "at_least": 0.8}]
    view = View(*analyse(config(score="p", fairness={"g": "a"}, checks=checks, **QUICK), frame))
    approved, [check] = (risk <= 0.35).groupby(DATA.g).mean(), view.findings.monitoring.checks
    assert (check.verdict, check.estimate) == ("fail", pytest.approx(approved.b / approved.a))
    assert view.verdicts.groups.verdict == "fail"
    assert all(f"{each} rate for “b”" in answer.answer(view) for each in ("approval", "flag"))


def test_a_wide_gap_is_named_even_where_the_group_is_too_small_to_judge(analyse):
    frame = DATA.assign(g=DATA.g.mask(DATA.index < 16, "c"), p=DATA.p.mask((DATA.index < 16) & (DATA.y == 1), 0.3))
    view = View(*analyse(config(score="p", fairness={"g": "a"}, **QUICK), frame))
    assert [each.is_fault for each in view.verdicts.groups.flagged if each.measure == "sensitivity"] == [False]
    assert "sensitivity for “c”" in answer.answer(view)


def test_like_flag_rates_alone_earn_no_pass():
    found = fitreport.tables(config(score="p", fairness={"g": "a"}, **QUICK), DATA.assign(y=None))["verdicts"]
    [row] = found[found.question == "groups"].itertuples()
    assert (row.verdict, "awaits the outcomes" in row.reason) == ("inconclusive", True)


def test_one_flag_in_a_tiny_group_gets_an_exact_p_value():
    small, large = ((rate, *wilson(rate, size, 1.96)) for rate, size in ((0.2, 5), (0.01, 1000)))
    assert sparse_rates_p(small, large, 1.96) == pytest.approx(2 * binom.sf(0, 5, 11 / 1005))
