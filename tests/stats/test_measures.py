import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import cell, simulated
from scipy import stats
from sklearn import metrics
from statsmodels.stats.proportion import proportion_confint

from fitreport import evaluate
from fitreport.monitoring.checks import EXACT
from fitreport.stats.confusion_matrix import ConfusionMatrix
from fitreport.stats.measures import AT_THRESHOLD, CLASSES_ONLY, MEASURES

DATA = simulated()
Y, P = DATA.y.to_numpy(), DATA.p.round(2).to_numpy()
CALL = P > 0.4
OPTIONS = {"threshold": 0.4, "beta": 3, "costs": {"false_positive": 2, "false_negative": 5, "prevalence": 0.1}}
OPTIONS["partial_auc"] = {"specificity": 0.8}

AT_CHOSEN = {
    "accuracy": metrics.accuracy_score(Y, CALL),
    "balanced_accuracy": metrics.balanced_accuracy_score(Y, CALL),
    "sensitivity": metrics.recall_score(Y, CALL),
    "specificity": metrics.recall_score(Y, CALL, pos_label=0),
    "precision": metrics.precision_score(Y, CALL),
    "npv": metrics.precision_score(Y, CALL, pos_label=0),
    "kappa": metrics.cohen_kappa_score(Y, CALL),
    "f1": metrics.f1_score(Y, CALL),
    "f_beta": metrics.fbeta_score(Y, CALL, beta=3),
    "mcc": metrics.matthews_corrcoef(Y, CALL),
    "lr_positive": metrics.class_likelihood_ratios(Y, CALL)[0],
    "lr_negative": metrics.class_likelihood_ratios(Y, CALL)[1],
    "chi_square": stats.chi2_contingency(metrics.confusion_matrix(Y, CALL), correction=False).statistic,
    "deployed_precision": metrics.precision_score(
        Y, CALL, sample_weight=np.where(Y, 0.1 / Y.sum(), 0.9 / (1 - Y).sum())
    ),
}
OVERALL = {
    "auc": metrics.roc_auc_score(Y, P),
    "average_precision": metrics.average_precision_score(Y, P),
    "brier": metrics.brier_score_loss(Y, P),
    "log_loss": metrics.log_loss(Y, P),
    "scaled_brier": metrics.r2_score(Y, P),
    "r2_mcfadden": metrics.d2_log_loss_score(Y, P),
    "ks": stats.ks_2samp(P[Y == 1], P[Y == 0]).statistic,
}


@pytest.fixture(scope="module")
def table():
    return evaluate(Y, P, replicates=300, **OPTIONS)


@pytest.mark.parametrize(("name", "expected"), [*AT_CHOSEN.items(), *OVERALL.items()])
def test_a_measure_agrees_with_scikit_learn_or_scipy(table, name, expected):
    assert cell(table, name, "chosen" if name in AT_CHOSEN else "").estimate == pytest.approx(expected, rel=1e-10)


def test_a_rate_has_the_wilson_interval_of_statsmodels(table):
    found = cell(table, "sensitivity", "chosen")
    assert (found.lower, found.upper) == pytest.approx(proportion_confint((CALL & Y).sum(), Y.sum(), method="wilson"))


def test_a_percentile_interval_is_near_scipys(table):
    def f1(y, call, axis):
        return 2 * (y * call).sum(axis) / (y + call).sum(axis)

    theirs = stats.bootstrap((Y, CALL * 1), f1, paired=True, method="percentile", rng=0).confidence_interval
    found = cell(table, "f1", "chosen")
    assert (found.lower, found.upper) == pytest.approx(tuple(theirs), abs=0.02)


def test_every_figure_has_an_interval_with_its_method_or_a_reason(table):
    bounded = table.lower.notna()
    assert (table.method[bounded] != "").all()
    assert (table.note[~bounded] != "").all()
    assert ((table.lower <= table.estimate) & (table.estimate <= table.upper))[bounded].all()


@pytest.mark.parametrize(
    "measure",
    [each for each in MEASURES.values() if each.is_counted and each not in CLASSES_ONLY and each.needs != "follow_up"],
    ids=lambda each: each.name,
)
def test_a_record_is_enough_for_a_value_in_its_range_and_an_interval(table, measure):
    found = cell(table, measure.name, "chosen" if measure in AT_THRESHOLD else "")
    assert measure.range[0] <= found.estimate <= measure.range[1]
    assert measure.name in EXACT or found.lower < found.upper


def test_no_estimate_depends_on_row_order_or_on_how_labels_are_spelt():
    order = np.random.default_rng(1).permutation(len(Y))
    shuffled = evaluate(np.where(Y, "Yes", "no")[order], P[order], replicates=0, **OPTIONS)
    np.testing.assert_allclose(
        shuffled.estimate, evaluate(Y, P, replicates=0, **OPTIONS).estimate, rtol=1e-7, atol=1e-9
    )


def test_a_negated_score_with_direction_lower_gives_the_same_calls():
    high = evaluate(Y, P * 100, replicates=0, threshold=40)
    low = evaluate(Y, -P * 100, replicates=0, threshold=-40, direction="lower")
    np.testing.assert_allclose(np.where(low.measure == "threshold", -low.estimate, low.estimate), high.estimate)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.tuples(*[st.integers(0, 10**9) | st.integers(0, 3)] * 4))
def test_every_measure_stays_in_its_range(cells):
    table = ConfusionMatrix(
        *np.array(cells, float)[:, None], beta=2, risk=0.3, non_event_cost=1, event_cost=1, deployed_prevalence=0.1
    )
    for measure in AT_THRESHOLD:
        value = measure(table).item()
        assert np.isnan(value) or measure.range[0] - 1e-9 <= value <= measure.range[1] + 1e-9, measure.name


def test_every_measure_is_described():
    assert all(
        measure.label and measure.formula and measure.meaning and measure.caveat for measure in MEASURES.values()
    )
