import numpy as np
import pytest
import xgboost
from class_models import CLASSES, SCORES, Fitted, config_of, graded
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

import fitreport
from fitreport import InputError
from fitreport.formula import parse
from fitreport.models.scoring import recipe_of
from fitreport.outcomes.classes.cases import ClassCases
from fitreport.settings import Learner, ModelSettings

ROWS, SORTED = graded(), sorted(CLASSES)
X = ROWS[["a", "b"]]
TREES = [{"learner": "boosting"}, {"learner": "forest", "settings": {"trees": 20}}]


def measure(tables, name, basis):
    found = tables["measures"].fillna({"class": "", "group": ""})
    return found[
        (found.measure == name) & (found.basis == basis) & (found["class"] + found.group == "")
    ].estimate.item()


@pytest.mark.parametrize("trees", TREES)
def test_trees_come_near_the_true_probabilities_of_rows_held_out(trees):
    rows = graded(2000).assign(part=np.arange(2000) % 2)
    fitted = Fitted.of(rows, {"formula": "a + b + g", **trees}, {"holdout": {"column": "part", "value": 1}})
    found, truth = fitted.scores.rank[1::2], rows[list(SCORES.values())].to_numpy()[1::2]
    assert found.sum(axis=1) == pytest.approx(1)
    assert np.abs(found - truth).mean() < 0.5 * np.abs(truth.mean(axis=0) - truth).mean()


@pytest.mark.parametrize("trees", TREES)
def test_trees_take_frequency_weights_as_the_rows_written_out(trees):
    model, counts = {"formula": "a + g", **trees}, np.arange(len(ROWS)) % 3 + 1
    model["settings"] = {"trees": 10}
    weighted = Fitted.of(ROWS.assign(n=counts), model, {"weights": {"column": "n", "kind": "frequency"}})
    written = Fitted.of(ROWS.loc[ROWS.index.repeat(counts)], model, {"cluster": False})
    assert np.repeat(weighted.scores.rank, counts, axis=0) == pytest.approx(written.scores.rank)


@pytest.mark.parametrize("trees", TREES)
def test_a_class_that_the_training_rows_lack_keeps_its_place_and_a_small_probability(trees):
    rows = ROWS[ROWS.y != "mid"]
    learner = Learner(trees["learner"], **trees.get("settings", {}))
    recipe = recipe_of(parse("a + b", ["a", "b"]), ModelSettings(name="m", learner=learner, classes=tuple(CLASSES)))
    predictor = recipe.fit(rows[["a", "b"]], ClassCases.labelled(rows.y.map(CLASSES.index), 3))
    predictor.equation.check()
    found = predictor.score(X, np.arange(len(X))).rank
    assert 1e-7 < found[:, 1].min() <= found[:, 1].max() < 1e-3


def test_a_fitted_estimator_is_matched_by_its_classes_or_by_the_key():
    named, coded = LogisticRegression().fit(X, ROWS.y), LogisticRegression().fit(X, ROWS.y.map(SORTED.index))
    expected = log_loss(ROWS.y, named.predict_proba(X))
    for model in ({"estimator": named}, {"estimator": coded, "file_classes": SORTED}):
        assert measure(fitreport.tables(config_of(model), ROWS), "log_loss", "external") == pytest.approx(expected)
    with pytest.raises(InputError, match=r"only as the codes 0 to 2.*`file_classes`"):
        fitreport.tables(config_of({"estimator": coded}), ROWS)


@pytest.mark.parametrize(
    ("estimator", "target"),
    [
        (LogisticRegression(class_weight={"low": 1, "mid": 3, "high": 1}), ROWS.y),
        (xgboost.XGBClassifier(n_estimators=3, max_depth=2, n_jobs=1), ROWS.y.map(SORTED.index)),
    ],
)
def test_an_unfitted_estimator_is_cross_validated_as_scikit_learn_does_it(estimator, target):
    rows = ROWS.assign(fold=np.arange(len(ROWS)) % 3)
    config = config_of({"estimator": estimator, "columns": ["a", "b"]}, cross_validation={"column": "fold"})
    expected = np.empty((len(rows), 3))
    for judged in (rows.fold == each for each in range(3)):
        expected[judged] = clone(estimator).fit(X[~judged], target[~judged]).predict_proba(X[judged])
    found = measure(fitreport.tables(config, rows), "log_loss", "cross_validated")
    assert found == pytest.approx(log_loss(target, expected / expected.sum(axis=1, keepdims=True)), rel=1e-5)
