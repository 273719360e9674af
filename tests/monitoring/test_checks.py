from math import isnan, nan

import pytest
from samples import config, row, simulated
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

from fitreport.estimates import Estimate
from fitreport.monitoring.baseline import change, match_models
from fitreport.monitoring.checks import judge
from fitreport.settings import Limit
from fitreport.stored.summary import StoredEstimate


def estimate(value, lower, upper, measure="auc"):
    return Estimate(model="m", measure=measure, estimate=value, lower=lower, upper=upper)


def before(value, lower, upper):
    return StoredEstimate(measure="", basis="corrected", estimate=value, lower=lower, upper=upper)


@pytest.mark.parametrize(
    ("interval", "limits", "verdict"),
    [
        ((0.8, 0.75, 0.85), {"at_least": 0.75}, "pass"),
        ((0.8, 0.74, 0.85), {"at_least": 0.75}, "inconclusive"),
        ((0.7, 0.6, 0.76), {"at_least": 0.75}, "inconclusive"),
        ((0.7, 0.6, 0.74), {"at_least": 0.75}, "fail"),
        ((0.7, 0.6, 0.74), {"at_most": 0.75}, "pass"),
        ((0.8, 0.76, 0.85), {"at_least": 0.5, "at_most": 0.75}, "fail"),
        ((0.9, nan, nan), {"at_least": 0.75}, "inconclusive"),
        ((nan, nan, nan), {"at_least": 0.75}, "inconclusive"),
    ],
)
def test_a_verdict_rests_on_the_whole_interval(interval, limits, verdict):
    assert judge(Limit(measure="auc", **limits), estimate(*interval), 100).verdict == verdict


def test_halving_the_margin_takes_three_times_as_many_events_again():
    assert judge(Limit(measure="auc", at_least=0.75), estimate(0.8125, 0.6875, 0.9), 100).more_events == 300


def test_no_number_of_events_makes_up_for_a_vague_baseline():
    now = estimate(0.75, 0.73, 0.77)
    result = judge(Limit(measure="auc", loss=0.03), now, 100, change(now, before(0.75, 0.65, 0.85)))
    assert isnan(result.more_events)
    assert "baseline's own uncertainty" in result.note


@pytest.mark.parametrize(("measure", "verdict"), [("auc", "pass"), ("brier", "fail")])
def test_worse_means_the_measures_own_direction(measure, verdict):
    now = estimate(0.7, 0.69, 0.71, measure)
    assert judge(Limit(measure=measure, loss=0.03), now, 100, change(now, before(0.6, 0.59, 0.61))).verdict == verdict


def test_the_change_in_a_rate_has_newcombes_interval():
    first, second = ((k / n, *proportion_confint(k, n, method="wilson")) for k, n in ((56, 70), (48, 80)))
    found = change(estimate(*first), before(*second))
    assert (found.lower, found.upper) == pytest.approx(confint_proportions_2indep(56, 70, 48, 80, method="newcomb"))


def test_models_are_matched_by_name_then_by_origin():
    assert match_models({"a": "a", "old": "b", "c": "c"}, ["a", "b"]) == {"a": "a", "old": "b"}
    assert match_models({"x": "x"}, ["y"]) == {"x": "y"}


@pytest.mark.parametrize("basis", ["corrected", "out_of_bag", "holdout"])
def test_the_events_needed_scale_with_those_of_the_rows_behind_the_checked_figure(analyse, basis):
    limit = {"measure": "auc", "at_least": 0.73, "basis": basis}
    findings, _ = analyse(
        config("a + b", data={"holdout": {"fraction": 0.2}}, replicates=100, checks=[limit]), simulated()
    )
    [check] = findings.monitoring.checks
    events = row(findings, "events", basis="holdout" if basis == "holdout" else "apparent").estimate
    margin = check.estimate - check.lower if check.estimate > 0.73 else check.upper - check.estimate
    assert check.more_events == pytest.approx(events * ((margin / (check.estimate - 0.73)) ** 2 - 1), rel=0.1)
