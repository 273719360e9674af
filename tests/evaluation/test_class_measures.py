"""The measures of several classes, against scikit-learn, against the yes/no ones, and against plain loops."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from scipy.stats import binomtest, chi2
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from three_classes import class_config, class_rows

import fitreport
from fitreport.bases import Basis
from fitreport.errors import without_numerical_warnings
from fitreport.evaluation.classes.bootstrap import ClassReplicates, class_replicates
from fitreport.evaluation.classes.model import measure_model
from fitreport.evaluation.classes.sample import ClassSample
from fitreport.evaluation.sample import Sample
from fitreport.models.summary import Description, ModelSummary
from fitreport.outcomes.classes.cases import ClassCases
from fitreport.resampling.bootstrap import Bootstrap
from fitreport.resampling.resample import Predictions
from fitreport.stats.class_counts import ClassCounts
from fitreport.stats.class_decisions import predicted_class
from fitreport.stats.class_scores import ClassScores
from fitreport.stats.measures import CLASS_MEASURES

pytestmark = pytest.mark.filterwarnings("ignore::fitreport.ReportWarning")
SUMMARY = ModelSummary(name="m", source="", description=Description(phrase="", label="", method=""))
COSTS = np.array([[0, 1, 2], [3, 0, 1], [7, 3, 0.5]])


def drawn(classes, rows=150, seed=0):
    """Predictors, labels, and probabilities in fiftieths, so that many tie."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, 2))
    true = softmax(x @ random.normal(size=(2, classes)), axis=1)
    label = (random.random((rows, 1)) > true.cumsum(axis=1)[:, :-1]).sum(axis=1)
    return x, label, (random.multinomial(50 - classes, true) + 1) / 50


def sample_of(label, p, basis=Basis.EXTERNAL, ordered=True, costs=None, **drawing):
    cases = replace(ClassCases.labelled(label, p.shape[1]), **drawing)
    return ClassSample(Sample("m", basis, ClassScores(p), cases), tuple("abcdefg"[: p.shape[1]]), ordered, costs)


@without_numerical_warnings()
def measured(sample, replicates=0, recipe=None):
    """By basis, class and measure."""
    plan = Bootstrap(replicates, 1)
    draws = class_replicates([sample], recipe, plan, plan.batches(len(sample.cases)))[0] if replicates else None
    return {
        (row.basis, row.class_name, row.measure): row for row in measure_model([sample], SUMMARY, draws, 0.95).estimates
    }


def values(sample):
    return {key[1:]: row.estimate for key, row in measured(sample).items()}


@pytest.mark.parametrize(("classes", "is_weighted"), [(3, False), (5, False), (4, True)])
def test_the_measures_agree_with_scikit_learn(classes, is_weighted):
    _, y, p = drawn(classes, seed=classes)
    weight = np.random.default_rng(0).integers(1, 4 if is_weighted else 2, len(y))
    found = values(sample_of(y, p, weight=weight.astype(float), weighting="frequency"))
    y, p = y.repeat(weight), p.repeat(weight, axis=0)
    call = p.argmax(axis=1)
    expected = {
        ("", "auc"): metrics.roc_auc_score(y, p, multi_class="ovo"),
        ("", "brier"): metrics.brier_score_loss(y, p, scale_by_half=True),
        ("", "log_loss"): metrics.log_loss(y, p),
        ("", "r2_mcfadden"): metrics.d2_log_loss_score(y, p),
        ("", "accuracy"): metrics.accuracy_score(y, call),
        ("", "balanced_accuracy"): metrics.balanced_accuracy_score(y, call),
        ("", "f1"): metrics.f1_score(y, call, average="macro"),
        ("", "kappa"): metrics.cohen_kappa_score(y, call),
        ("", "weighted_kappa"): metrics.cohen_kappa_score(y, call, weights="quadratic"),
        ("", "mcc"): metrics.matthews_corrcoef(y, call),
        ("", "ranked_probability_score"): np.mean(
            [metrics.brier_score_loss(y >= k, p[:, k:].sum(axis=1).round(9)) for k in range(1, classes)]
        ),
        ("b", "auc"): metrics.roc_auc_score(y == 1, p[:, 1]),
        ("b", "sensitivity"): metrics.recall_score(y == 1, call == 1),
        ("b", "specificity"): metrics.recall_score(y != 1, call != 1),
        ("c or worse", "auc"): metrics.roc_auc_score(y >= 2, p[:, 2:].sum(axis=1).round(9)),
    }
    assert {key: found[key] for key in expected} == pytest.approx(expected, rel=1e-10)
    fpr, tpr, _ = metrics.roc_curve(y >= 1, p[:, 1:].sum(axis=1).round(9))
    youden = found["b or worse", "sensitivity"] + found["b or worse", "specificity"] - 1
    assert youden == pytest.approx((tpr - fpr).max())


@pytest.mark.parametrize("seed", [0, 1])
def test_two_classes_give_the_yes_no_figures_and_intervals(seed):
    _, y, p = drawn(2, seed=seed)
    costs = {"false_positive": 1, "false_negative": 1}
    table = fitreport.evaluate(y, p[:, 1], threshold=0.5, replicates=60, costs=costs)
    found, compared = measured(sample_of(y, p, costs=1 - np.eye(2)), 60), set()
    for (basis, name, measure), row in found.items():
        theirs = table[(table.basis == basis) & (table.point == row.point) & (table.measure == measure)]
        # Over both classes, F1 is the mean of two yes/no ones.
        if name == "a" or theirs.empty or (name, measure) == ("", "f1"):
            continue
        compared.add(measure)
        assert row.estimate == pytest.approx(theirs.estimate.item(), rel=1e-9), (basis, name, measure)
        # The AUC's interval is Student's here, and that of the null accuracy may reach below a half.
        if measure not in ("auc", "null_accuracy") and "Jeffreys" not in theirs.method.item():
            assert [row.lower, row.upper] == pytest.approx([theirs.lower.item(), theirs.upper.item()], nan_ok=True)
    assert compared >= CLASS_MEASURES.keys() - {"ranked_probability_score", "weighted_kappa", "accuracy_gain"}
    assert found["external", "", "weighted_kappa"].estimate == pytest.approx(found["external", "", "kappa"].estimate)
    assert found["corrected", "b or worse", "sensitivity"].lower > 0


def test_the_order_of_the_columns_changes_nothing():
    _, y, p = drawn(4)
    names = np.array(["w", "z", "x", "y"])
    given = pd.DataFrame(p, columns=names)
    first, second = (
        fitreport.evaluate(names[y], each, classes=names, ordered=True, replicates=30)
        for each in (given, given[["y", "w", "x", "z"]])
    )
    pd.testing.assert_frame_equal(first, second)


@pytest.mark.parametrize("seed", range(3))
def test_the_order_of_the_rows_and_of_unordered_classes_changes_no_figure(seed):
    random = np.random.default_rng(seed)
    y, p = drawn(3, seed=seed)[1], random.dirichlet(np.ones(3), 150)
    rows, order = random.permutation(150), np.array([2, 0, 1])
    moved = sample_of(order.argsort()[y][rows], p[rows][:, order], ordered=False, costs=COSTS[order][:, order])
    found = values(replace(moved, names=("c", "a", "b")))
    assert found == pytest.approx(values(sample_of(y, p, ordered=False, costs=COSTS)), nan_ok=True)


def test_the_cheapest_class_is_predicted_and_a_tie_goes_to_the_earlier():
    p = np.array([[0.4, 0.4, 0.2], [0.2, 0.1 + 0.3, 0.4], [0.6, 0.1, 0.3], [0.9, 0.05, 0.05]])
    assert predicted_class(p).tolist() == [0, 1, 0, 0]
    assert predicted_class(p, COSTS).tolist() == [1, 2, 2, 0]
    model = measure_model([sample_of(np.array([0, 1, 2, 2]), p, ordered=False)], SUMMARY, None, 0.95)
    assert model.confusion.ties == 2


def test_the_saving_is_against_the_cheapest_single_class_and_mistakes_come_costliest_first():
    _, y, p = drawn(3)
    with without_numerical_warnings():
        model = measure_model([sample_of(y, p, costs=COSTS)], SUMMARY, None, 0.95)
    paid, single = COSTS[y, (p @ COSTS + [0, 1e-9, 2e-9]).argmin(axis=1)], COSTS[y].mean(axis=0)
    [saving] = (row for row in model.estimates if row.measure == "saving")
    assert saving.lower < saving.estimate == pytest.approx(single.min() - paid.mean())
    assert (model.without_model.predicted, model.without_model.cost) == (
        "abc"[single.argmin()],
        pytest.approx(single.min()),
    )
    lost = [each.cases * each.cost_each for each in model.mistakes]
    assert lost == sorted(lost, reverse=True)
    assert sum(lost) == pytest.approx((paid - COSTS[y, y]).sum())


def test_a_class_with_no_cases_stays_in_the_scale_and_out_of_the_means():
    _, y, p = drawn(4)
    y, p = y[y != 1], p[y != 1]
    found, call = measured(sample_of(y, p), 40), p.argmax(axis=1)
    assert found["external", "", "f1"].estimate == pytest.approx(
        metrics.f1_score(y, call, labels=[0, 2, 3], average="macro")
    )
    assert found["external", "", "weighted_kappa"].estimate == pytest.approx(
        metrics.cohen_kappa_score(y, call, labels=range(4), weights="quadratic")
    )
    assert found["external", "", "auc"].lower > 0.5
    assert found["external", "b", "sensitivity"].note.startswith("undefined")


@without_numerical_warnings()
def test_a_resample_counts_as_its_rows_written_out_and_has_no_mean_if_it_lacks_a_class():
    _, y, p = drawn(3)
    weight = np.array([np.random.default_rng(0).integers(0, 3, len(y)), y != 2])
    counted = ClassCounts(p[None], y, ordered=True).under(weight, ranks=True)
    y, p = y.repeat(weight[0]), p.repeat(weight[0], axis=0)
    assert counted.auc[0] == pytest.approx(metrics.roc_auc_score(y, p, multi_class="ovo"))
    assert counted.auc_of(1)[0] == pytest.approx(metrics.roc_auc_score(y == 1, p[:, 1]))
    assert counted.auc_at_least(1)[0] == pytest.approx(metrics.roc_auc_score(y > 0, -p[:, 0]))
    assert np.isnan([CLASS_MEASURES[name](counted)[1] for name in ("auc", "f1", "balanced_accuracy")]).all()
    assert CLASS_MEASURES["accuracy"](counted)[1] > 0


def test_the_error_of_the_pairwise_auc_is_that_of_the_bootstrap():
    _, y, p = drawn(4, 400)
    sample = sample_of(y, p)
    resampled = sample.counts.under(Bootstrap(1000, 1).draw(sample.cases, 0, range(1000)).weight, ranks=True).auc
    assert sample.cases.standard_error(sample.auc_influence()) == pytest.approx(resampled.std(), rel=0.08)


def test_a_rare_class_widens_its_auc_by_students_quantile():
    random = np.random.default_rng(0)
    y, p = np.repeat([0, 1, 2], [300, 300, 6]), random.dirichlet(np.ones(3), 606)
    view = sample_of(y, p, ordered=False).against_rest(2)
    row = measured(sample_of(y, p, ordered=False))["external", "c", "auc"]
    half = np.log(row.upper / (1 - row.upper) * (1 - row.estimate) / row.estimate) * row.estimate * (1 - row.estimate)
    assert half / view.cases.standard_error(view.auc_influence()) == pytest.approx(2.57, abs=0.02)


def refitted(x, y, weight):
    return LogisticRegression(C=np.inf, tol=1e-9).fit(x, y, weight).predict_proba(x)


def test_the_correction_is_that_of_a_plain_loop_whatever_the_shards():
    x, y, _ = drawn(3, 120)
    sample, plan = sample_of(y, p := refitted(x, y, None), Basis.APPARENT), Bootstrap(20, 1)
    weights = plan.draw(sample.cases, 0, range(20)).weight
    fits = {weight.tobytes(): refitted(x, y, weight) for weight in weights}

    def recipe(splits):
        return Predictions(
            splits, np.array([fits[each.tobytes()] for each in splits.weight]), np.zeros(len(splits.weight), int)
        )

    def loss(given, weight=None):
        return -np.average(np.log(given[np.arange(len(y)), y]), weights=weight)

    # Harrell's optimism, less what the reported fit itself gains on each resample.
    optimism = np.mean(
        [loss(fit, w) - loss(fit) - loss(p, w) + loss(p) for w, fit in zip(weights, fits.values(), strict=True)]
    )
    assert measured(sample, 20, recipe)["corrected", "", "log_loss"].estimate == pytest.approx(loss(p) - optimism)
    batches = [range(7), range(7, 20)]
    whole, sums = class_replicates([sample], recipe, plan, batches)
    parts = [class_replicates([sample], recipe, plan, [batch]) for batch in batches]
    np.testing.assert_array_equal(
        ClassReplicates.joined([part for part, _ in parts]).repeated[2].wins, whole.repeated[2].wins
    )
    np.testing.assert_array_equal(parts[0][1] + parts[1][1], sums)


def frame_of(rows=240):
    x, y, p = drawn(3, rows, seed=3)
    names, random = np.array([*"abc"]), np.random.default_rng(1)
    given = {f"p{name}": p[:, k] for k, name in enumerate(names)}
    more = {"site": np.arange(rows) % 4, "family": np.arange(rows) // 4, "w": random.uniform(0.5, 2, rows)}
    calls = {"call": names[p.argmax(axis=1)], "guess": random.choice(names, rows)}
    return pd.DataFrame({"y": names[y], "x": x[:, 0], "z": x[:, 1], **given, **more, **calls}), x, y


def tables_of(frame, models, data=(), **more):
    data = {"outcome": "y", "classes": [*"abc"], **dict(data)}
    config = {"data": data, "models": models, "bootstrap": {"replicates": 40}, "lack_of_fit": False}
    return fitreport.tables(config | more, frame)


def one(table, **where):
    [row] = table[(table[[*where]].astype(object).fillna("") == [*where.values()]).all(axis=1)].itertuples()
    return row


def test_folds_by_a_column_match_a_plain_loop_and_nested_fits_get_the_likelihood_ratio_test():
    frame, x, y = frame_of()
    models = {"small": {"formula": "x"}, "large": {"formula": "x + z"}}
    found = tables_of(frame, models, cross_validation={"column": "site"})
    left_out = np.empty((len(y), 3))
    for site in range(4):
        left_out[frame.site == site] = refitted(x, y, 1.0 * (frame.site != site))[frame.site == site]
    where = {"model": "large", "basis": "cross_validated", "group": "", "class": ""}
    assert one(found["measures"], **where, measure="log_loss").estimate == pytest.approx(
        metrics.log_loss(y, left_out), rel=1e-5
    )
    counts = found["confusion"].query("model == 'large' and basis == 'cross_validated'")["count"]
    assert counts.tolist() == metrics.confusion_matrix(y, left_out.argmax(axis=1)).ravel().tolist()
    small, large = (2 * metrics.log_loss(y, refitted(each, y, None), normalize=False) for each in (x[:, :1], x))
    assert one(found["comparisons"], measure="deviance").p_value == pytest.approx(chi2.sf(small - large, 2), rel=1e-3)


def test_labels_are_compared_by_mcnemars_test_and_get_no_measure_of_probabilities():
    frame = frame_of()[0]
    found = tables_of(
        frame, {"guess": {"predicted": "guess"}, "given": {"scores": {name: f"p{name}" for name in "abc"}}}
    )
    ours, theirs = frame.call == frame.y, frame.guess == frame.y
    expected = binomtest(int((ours & ~theirs).sum()), int((ours != theirs).sum())).pvalue
    assert one(found["comparisons"], measure="accuracy").p_value == pytest.approx(expected)
    assert np.isnan(one(found["measures"], model="guess", measure="brier").estimate)
    assert np.isnan(one(found["comparisons"], measure="auc").difference)


@pytest.mark.parametrize(
    ("data", "more", "basis"),
    [
        ({"cluster": "family", "holdout": {"fraction": 0.3}}, {}, "holdout"),
        (
            {"weights": {"column": "w", "kind": "sampling"}},
            {"cross_validation": {"folds": 3, "repeats": 2}},
            "cross_validated",
        ),
    ],
)
def test_every_kind_of_model_has_its_intervals_under_each_plan(data, more, basis):
    models = {
        "fit": {"formula": "x + z"},
        "given": {"scores": {name: f"p{name}" for name in "abc"}},
        "call": {"predicted": "call"},
    }
    costs = {
        "matrix": {
            actual: dict(zip("abc", row, strict=True)) for actual, row in zip("abc", COSTS.tolist(), strict=True)
        }
    }
    found = tables_of(frame_of()[0], models, data | {"ordered": True}, costs=costs, **more)
    for model in models:
        wanted = [("", "accuracy"), ("", "weighted_kappa"), ("", "saving"), ("c", "sensitivity")]
        wanted += [] if model == "call" else [("", "auc"), ("b or worse", "auc"), ("c or worse", "sensitivity")]
        for name, measure in wanted:
            row = one(found["measures"], model=model, basis=basis, measure=measure, **{"class": name})
            assert row.lower <= row.estimate <= row.upper > row.lower, (model, name, measure)
    assert one(found["comparisons"], model="given", basis=basis, measure="auc").p_value > 0


def test_a_fit_that_predicts_one_class_throughout_gains_nothing_on_any_basis():
    table = tables_of(frame_of(120)[0], {"null": {"formula": "1"}})["measures"].query("measure == 'accuracy_gain'")
    assert table.estimate.tolist() == [0, 0, 0]
    assert (table.upper >= 0).all()


def test_a_fits_intervals_allow_for_clusters_and_for_a_rare_costly_class():
    frame = class_rows(300).assign(site=np.arange(300) // 5)
    matrix = {"a": {"b": 1, "rare": 1}, "b": {"a": 1, "rare": 1}, "rare": {"a": 20, "b": 20}}
    config = class_config({"formula": "u + v"}, {"cluster": "site"}, costs={"matrix": matrix})
    rows = fitreport.tables(config | {"bootstrap": {"replicates": 60}}, frame)["measures"]
    cost = rows.query("measure == 'expected_cost'").set_index("basis")
    corrected, left_out = cost.loc["corrected"], cost.loc["out_of_bag"]
    assert (corrected.lower, corrected.upper) == pytest.approx((left_out.lower, left_out.upper))
    middle = (corrected.estimate + left_out.estimate) / 2
    assert corrected.upper / middle == pytest.approx(middle / corrected.lower)
