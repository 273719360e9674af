"""What a config that says nothing gets: its threshold, its imputation and its clusters."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from samples import config, row, simulated, with_gaps
from scipy.special import expit, logit
from sklearn.metrics import roc_curve

COSTS = {"false_positive": 1, "false_negative": 9}


def rare(n=2000):
    frame = simulated(n)
    frame["p"] = expit(logit(frame.p) - 3.5)
    return frame.assign(y=(np.random.default_rng(1).random(n) < frame.p).astype(int))


def flags(findings):
    return tuple(row(findings, measure, "chosen").estimate for measure in ("tp", "fp"))


def best_flags(frame, gain):
    fpr, tpr, _ = roc_curve(frame.y, frame.p, drop_intermediate=False)
    tp, fp = tpr * frame.y.sum(), fpr * (1 - frame.y).sum()
    best = np.flatnonzero(np.isclose(found := gain(tp, fp), found.max()))[-1]
    return pytest.approx((tp[best], fp[best]))


def test_a_probability_is_cut_at_a_half_unless_that_misses_most_of_a_class(analyse):
    assert row(analyse(config(score="p"), simulated())[0], "threshold", "chosen").estimate == 0.5
    frame = rare()
    youden = best_flags(frame, lambda tp, fp: tp / frame.y.sum() - fp / (1 - frame.y).sum())
    assert flags(analyse(config(score="p"), frame)[0]) == youden


def test_costs_set_the_threshold(analyse):
    frame = simulated()
    assert flags(analyse(config(score="p", costs=COSTS), frame)[0]) == best_flags(frame, lambda tp, fp: 9 * tp - fp)


def test_with_no_outcomes_the_costs_imply_the_cut(analyse):
    [expected] = analyse(config(score="p", costs=COSTS), simulated().drop(columns="y"))[0].expected
    assert [each.estimate for each in expected.estimates if each.measure == "threshold"] == [pytest.approx(0.1)]


def test_the_baseline_hands_on_its_threshold_unless_the_scale_has_changed(analyse, approve):
    baseline, later = approve(config(score="p", threshold=0.3), simulated()), simulated(seed=1)
    [point, *_] = analyse(config(score="p", costs=COSTS, baseline=baseline), later)[0].models[0].classification.points
    assert (point.threshold, point.from_baseline) == (0.3, True)
    in_points, _ = analyse(config(score="p", baseline=baseline), later.assign(p=600 + 100 * later.p))
    assert in_points.models[0].classification.points[0].rule == "youden"


def test_every_fold_repeats_the_default_rule_of_all_the_rows(analyse):
    unsaid, said = (
        analyse(config("y ~ a + b", cross_validation={"folds": 5, "repeats": 1}, **keys), rare(1000))[0]
        for keys in ({}, {"threshold": "youden"})
    )
    assert len({row(each, "fp", "chosen", "cross_validated").estimate for each in (unsaid, said)}) == 1


def test_many_gaps_get_indicators_as_in_statsmodels(analyse):
    frame = with_gaps()
    findings, _ = analyse(config("y ~ a + b + g"), frame)
    filled = frame.assign(b=frame.b.fillna(frame.b.median()), gap=frame.b.isna(), g=frame.g.fillna("none"))
    reference = smf.logit("y ~ a + b + gap + g", filled).fit(disp=0)
    assert findings.data.rows_used == len(frame)
    assert row(findings, "deviance").estimate == pytest.approx(-2 * reference.llf)


def test_the_default_indicators_are_resampled_as_those_that_were_asked_for(analyse):
    unsaid, said = (
        row(analyse(config("y ~ a + b", replicates=20, **keys), with_gaps())[0], "brier", basis="corrected").estimate
        for keys in ({}, {"impute": "indicator"})
    )
    assert unsaid == pytest.approx(said, abs=1e-5)


def test_rows_are_dropped_where_gaps_are_few_and_shift_nothing_or_the_config_says_so(analyse):
    frame = simulated()
    assert analyse(config("y ~ a"), frame.assign(a=frame.a.mask(frame.index < 9)))[0].data.rows_used == 291
    assert analyse(config("y ~ b", impute="none"), gappy := with_gaps())[0].data.rows_used == gappy.b.count()


def test_few_gaps_are_filled_if_dropping_them_would_shift_the_event_rate(analyse):
    frame = rare()
    frame.loc[frame.index[frame.y == 1][:15], "a"] = np.nan
    findings, _ = analyse(config("y ~ a"), frame)
    assert findings.data.rows_used == len(frame)
    assert all(np.isfinite(each.std_error) for each in findings.models[0].summary.coefficients)


def test_overdispersed_counts_get_the_robust_error_and_stay_a_finding(analyse):
    random = np.random.default_rng(0)
    x = random.normal(size=80)
    frame = pd.DataFrame({"x": x, "n": 50, "y": random.binomial(50, expit(x + random.normal(size=80)))})
    [model] = analyse(config("y ~ x", data={"trials": "n"}), frame)[0].models
    robust = sm.GLM(frame.y / 50, sm.add_constant(x), sm.families.Binomial()).fit(cov_type="HC0")
    assert 1 < model.summary.coefficients[1].std_error / robust.bse.iloc[1] < 1.05
    assert [each.verdict for each in model.lack_of_fit.tests if each.test == "dispersion"] == ["misfit"]


@pytest.mark.parametrize("plan", [{"folds": 3, "repeats": 1}, {"column": "visit"}, {"forward": 1}])
def test_noise_with_several_visits_a_patient_is_not_learnt_under_any_plan(analyse, plan):
    random, each = np.random.default_rng(0), np.repeat(np.arange(150), 2)
    frame = pd.DataFrame(random.normal(size=(150, 3))[each] + random.normal(size=(300, 3)) / 100, columns=[*"abc"])
    frame = frame.assign(patient_id=each, visit=[1, 2] * 150, y=random.integers(2, size=150)[each])
    frame["day"] = "2024-0" + frame.visit.astype(str) + "-15"
    trees = {"learner": "forest", "settings": {"trees": 20, "rows_per_leaf": 1}, "lack_of_fit": False}
    findings, _ = analyse(config("y ~ a + b + c", data={"time": "day"}, cross_validation=plan, **trees), frame)
    assert row(findings, "auc", basis="cross_validated").estimate == pytest.approx(0.5, abs=0.12)


def test_a_target_for_the_flag_rate_is_met_among_the_rows_that_await_their_outcomes_too(analyse):
    frame = simulated(400)
    frame["y"] = frame.y.mask(frame.p > 0.5)
    findings, _ = analyse(config(score="p", threshold={"flag_rate": 0.2}, replicates=20), frame)
    assert (frame.p > row(findings, "threshold", "chosen").estimate).mean() == 0.2
    assert row(findings, "flag_rate", "chosen").estimate == pytest.approx(0.2)
