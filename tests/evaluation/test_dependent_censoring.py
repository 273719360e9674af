import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from samples import cell, config, row
from scipy.special import expit
from statsmodels.duration.survfunc import SurvfuncRight

import fitreport
from fitreport.outcomes.censored.observed import with_censoring
from fitreport.outcomes.observed import Times
from fitreport.resampling.folds import PLANS
from fitreport.settings import FoldSettings
from fitreport.stats.cases import Cases

ASKED = {"follow_up": {"column": "t", "horizon": 1}}


def cohort(lost, n=3000):
    """`lost` gives the times of censoring. `truth` is the outcome had nobody been lost."""
    random = np.random.default_rng(3)
    frame = pd.DataFrame({"x": random.normal(size=n), "arm": random.integers(2, size=n) * 1.0})
    rate = np.exp(frame.x - 0.4 * frame.arm - 0.7)
    event, end = random.exponential(1 / rate), lost(frame, random)
    return frame.assign(t=np.minimum(event, end), y=(event <= end) * 1, truth=event <= 1, p=1 - np.exp(-rate))


def sicker_leave(frame, random):
    return random.exponential(1.5 * np.exp(-0.8 * frame.x))


def arm_ends_sooner(frame, random):
    return np.where(frame.arm, random.uniform(0.3, 1.2, len(frame)), random.exponential(5, len(frame)))


def weighed(frame, *columns, held_out=None):
    times = Times(frame.t.to_numpy(), np.zeros(len(frame), bool), 1)
    held_out = np.zeros(len(frame), bool) if held_out is None else held_out
    by_name = {name: frame[name].values for name in columns}
    return with_censoring(Cases.of((frame.y == 1) & (frame.t <= 1)), times, held_out, by_name)


def kaplan_meier(frame):
    curve = SurvfuncRight(frame.t, frame.y)
    return 1 - curve.surv_prob[curve.surv_times <= 1][-1]


def test_where_sicker_rows_leave_sooner_the_risk_is_that_with_nobody_lost_though_the_column_has_gaps():
    frame = cohort(sicker_leave, 8000)
    frame.loc[::20, "x"] = np.nan
    (cases, (note,)), (plain, _) = weighed(frame, "x", "arm"), weighed(frame)
    assert cases.events / cases.n == pytest.approx(frame.truth.mean(), abs=0.015)
    assert plain.events / plain.n == pytest.approx(kaplan_meier(frame))
    assert kaplan_meier(frame) < frame.truth.mean() - 0.04
    assert "depends on “x” (" in note.text


@pytest.mark.parametrize("levels", [2, 30])
def test_a_category_whose_follow_up_has_another_shape_gives_each_level_its_kaplan_meier_risk(levels):
    frame = cohort(arm_ends_sooner)
    frame["site"] = pd.Categorical(frame.arm + 2 * (frame.index % (levels // 2)))
    cases, (note,) = weighed(frame, "site")
    assert "stratified by “site”" in note.text
    own = cases.take((frame.site == 1).to_numpy())
    assert own.events / own.n == pytest.approx(kaplan_meier(frame[frame.site == 1]), abs=1e-3)


def test_the_held_out_rows_have_no_say_in_the_training_rows_weights():
    frame, held_out = cohort(sicker_leave), np.arange(3000) >= 2000
    both, alone = weighed(frame, "x", held_out=held_out)[0], weighed(frame[:2000], "x")[0]
    assert both.weight[:2000] == pytest.approx(alone.weight)


def test_a_resample_and_the_closed_form_influence_agree_with_fitting_the_model_again():
    cases, _ = weighed(cohort(lambda *of: np.minimum(arm_ends_sooner(*of), 2 * sicker_leave(*of))), "x", "arm")
    change, risk = np.random.default_rng(0).normal(0, 0.02, (12, len(cases))), cases.events / cases.n
    refits = [replace(cases, before_censoring=1 + each).on_their_own() for each in change]
    expected = np.array([each.events / each.n - risk for each in refits])
    weight = cases.censoring.weights(1 + change)
    assert weight @ cases.outcome / weight.sum(axis=1) - risk == pytest.approx(expected, abs=0.05 * expected.std())
    terms = (cases.weight * (cases.outcome - risk) / cases.n)[:, None]
    influence = terms + cases.censoring.influence(cases.weight, terms)
    assert change @ influence[:, 0] == pytest.approx(expected, abs=0.15 * expected.std())


@pytest.mark.parametrize("share", [0.5, 0.02])
def test_rows_that_cannot_reach_the_horizon_are_refused_with_a_horizon_that_works(share):
    frame = cohort(lambda frame, random: np.where(frame.index < share * 3000, 0.6, 3) * random.uniform(0.5, 1, 3000))
    frame["new"] = (frame.index < share * 3000) * 1.0
    with pytest.raises(fitreport.InputError, match=r"depends on “new”.*no chance") as refusal:
        weighed(frame, "x", "new")
    shorter = frame.assign(t=frame.t / float(re.search(r"about ([\d.]+)", str(refusal.value))[1]))
    cases, _ = weighed(shorter, "x", "new")
    assert cases.events / cases.n == pytest.approx(kaplan_meier(shorter), abs=0.01)


def test_an_arm_that_is_followed_for_less_long_keeps_its_effect_and_the_report_says_how(analyse):
    frame = cohort(arm_ends_sooner, 2000).assign(g=lambda rows: rows.index % 2)
    more = {"subgroups": ["g"], "cross_validation": {"folds": 3, "repeats": 2}, "replicates": 30, "lack_of_fit": False}
    findings, _ = analyse(config("x + arm", data=ASKED, **more), frame)
    assert findings.models[0].summary.coefficients[2].estimate == pytest.approx(-0.55, abs=0.3)
    found = row(findings, "prevalence", basis="cross_validated", group="g=1")
    assert found.lower < frame.truth[frame.g == 1].mean() < found.upper
    assert any("from a Cox model of censoring" in alert.text for alert in findings.alerts)


def test_forward_in_time_with_one_closing_date_the_risk_is_that_of_the_judged_rows():
    frame = cohort(lambda frame, _: 2 - frame.index / 500, 1000)
    frame = frame.assign(day=pd.date_range("2020-01-01", periods=1000).astype(str), p=expit(frame.x))
    settings = config(score="p", data=ASKED | {"time": "day"}, cross_validation={"forward": 4}, replicates=100)
    found = cell(fitreport.tables(settings, frame)["measures"], "prevalence", basis="cross_validated")
    assert found.estimate == pytest.approx(kaplan_meier(frame[200:]))
    assert found.estimate - 0.08 < found.lower < found.upper < found.estimate + 0.08


@pytest.mark.parametrize("kind", ["forward", "column"])
def test_a_fold_learns_with_the_weights_of_its_own_rows(kind):
    frame, blocks = cohort(lambda frame, _: 2 - frame.index / 500, 1000), np.arange(1000) // 250
    for fold in PLANS[kind](FoldSettings(kind), weighed(frame)[0], blocks).splits():
        rows = fold.training > 0
        assert fold.training[rows] == pytest.approx(weighed(frame[rows])[0].weight)


def test_folds_by_a_column_whose_levels_differ_in_follow_up_are_each_judged_with_their_own_curve():
    frame = cohort(arm_ends_sooner, 1000)
    settings = config(score="p", data=ASKED, cross_validation={"column": "arm"}, replicates=50)
    found = cell(fitreport.tables(settings, frame)["measures"], "prevalence", basis="cross_validated")
    assert found.estimate == pytest.approx(sum(kaplan_meier(own) * len(own) for _, own in frame.groupby("arm")) / 1000)
    assert found.upper - found.lower < 0.1
