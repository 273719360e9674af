"""Weights, clusters, costs by row and targets."""

import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from samples import config, row, simulated
from sklearn import metrics

DATA = simulated().assign(w=np.random.default_rng(1).integers(1, 5, 300), id=np.arange(300))
COSTS = {"false_positive": 1, "false_negative": 3}


def test_frequency_weights_give_every_figure_of_the_repeated_rows(analyse):
    options = {"costs": COSTS, "subgroups": ["g"]}
    weighted, _ = analyse(
        config("ns(a, df=3) + g", data={"weights": {"column": "w", "kind": "frequency"}}, **options), DATA
    )
    repeated, _ = analyse(
        config("ns(a, df=3) + g", data={"cluster": False}, **options), DATA.loc[DATA.index.repeat(DATA.w)]
    )
    for ours, theirs in zip(weighted.estimates, repeated.estimates, strict=True):
        assert (ours.estimate, ours.lower) == pytest.approx((theirs.estimate, theirs.lower), nan_ok=True, abs=1e-6), (
            ours
        )


def test_frequency_weights_are_resampled_case_by_case(analyse):
    weighted, _ = analyse(
        config("a + g", data={"weights": {"column": "w", "kind": "frequency"}}, replicates=1500), DATA
    )
    repeated, _ = analyse(
        config("a + g", data={"cluster": False}, replicates=1500), DATA.loc[DATA.index.repeat(DATA.w)]
    )
    for basis in ("corrected", "out_of_bag"):
        ours, theirs = (row(each, "auc", basis=basis) for each in (weighted, repeated))
        assert (ours.estimate, ours.lower) == pytest.approx((theirs.estimate, theirs.lower), abs=0.004)


def test_sampling_weights_reach_the_fit_and_the_measures_whatever_their_scale(analyse):
    settings = config("a + b", data={"weights": {"column": "w", "kind": "sampling"}}, replicates=200)
    findings, _ = analyse(settings, DATA.assign(w=DATA.w * 123.4))
    theirs = smf.glm("y ~ a + b", DATA, family=sm.families.Binomial(), var_weights=DATA.w).fit(
        cov_type="HC0", tol=1e-12
    )
    slope = findings.models[0].summary.coefficients[1]
    assert (slope.estimate, slope.std_error) == pytest.approx(
        (theirs.params["a"], theirs.bse["a"] * np.sqrt(300 / 299))
    )
    assert row(findings, "auc").estimate == pytest.approx(
        metrics.roc_auc_score(DATA.y, theirs.predict(), sample_weight=DATA.w)
    )
    assert np.isnan(row(findings, "aic").estimate)


def test_copies_of_a_row_in_one_cluster_add_no_certainty(analyse):
    once, _ = analyse(config("a + b", replicates=1000), DATA)
    copied, _ = analyse(config("a + b", data={"cluster": "id"}, replicates=1000), DATA.loc[DATA.index.repeat(4)])
    for key in [("auc", ""), ("sensitivity", "chosen"), ("mcc", "chosen"), ("brier", "", "corrected")]:
        first, second = row(once, *key), row(copied, *key)
        assert second.upper - second.lower == pytest.approx(first.upper - first.lower, rel=0.08), key


def test_costs_by_row_are_summed_over_the_errors_and_minimised(analyse):
    findings, _ = analyse(
        config(score="p", threshold="min_cost", costs={"false_positive": 2, "false_negative": "w"}), DATA
    )
    best = min(
        (2 * ((DATA.p > t) & (DATA.y == 0)) + DATA.w * ((DATA.p <= t) & (DATA.y == 1))).mean() for t in [0, *DATA.p]
    )
    assert row(findings, "expected_cost", "chosen").estimate == pytest.approx(best)


@pytest.mark.parametrize(
    ("measure", "other"), [("sensitivity", "fp"), ("specificity", "fn"), ("precision", "fn"), ("flag_rate", "fn")]
)
def test_a_target_is_met_with_the_fewest_errors_of_the_other_kind(analyse, measure, other):
    findings, _ = analyse(config(score="p", threshold={measure: 0.7}), DATA)
    tn, fp, fn, tp, _ = metrics.confusion_matrix_at_thresholds(DATA.y, DATA.p)
    meets = {
        "sensitivity": tp / (tp + fn),
        "specificity": tn / (tn + fp),
        "precision": tp / (tp + fp),
        "flag_rate": 1.4 - (tp + fp) / 300,
    }
    assert row(findings, other, "chosen").estimate == {"fp": fp, "fn": fn}[other][meets[measure] >= 0.7 - 1e-12].min()
