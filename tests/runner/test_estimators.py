from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from samples import config, simulated, with_gaps
from sklearn.calibration import CalibratedClassifierCV
from sklearn.frozen import FrozenEstimator
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import LinearSVC

import fitreport
from fitreport import api
from fitreport.cli import main
from fitreport.models.cloning import fresh_copy, seeded
from fitreport.models.estimator import Cloning, as_fitted
from fitreport.runner.estimators import keys_of
from fitreport.settings import ModelSettings
from fitreport.stats.cases import Cases

DATA = with_gaps(200)


def with_estimator(estimator, **keys):
    return config(cross_validation={"folds": 4, "repeats": 2}, **keys) | {
        "models": {"m": {"estimator": estimator, "columns": ["a", "b"]}}
    }


def pipeline():
    return make_pipeline(SimpleImputer(strategy="median"), LogisticRegression(C=np.inf, tol=1e-10))


def test_a_pipeline_is_cloned_and_gets_the_figures_of_the_same_recipe_of_ours():
    given = pipeline()
    settings = with_estimator(given)
    settings["models"]["ours"] = {"formula": "a + b", "impute": "simple"}
    found = fitreport.tables(settings, DATA)["measures"].query("basis == 'cross_validated' and point == ''")
    theirs, ours = (
        found[found.model == name].set_index("measure").estimate[["auc", "brier"]] for name in ("m", "ours")
    )
    assert list(theirs) == pytest.approx(list(ours), abs=1e-6)
    assert not hasattr(given[-1], "coef_")


@pytest.mark.usefixtures("without_snakemake", "undrawn")
def test_a_run_can_be_recomputed_though_it_publishes_no_predictions_and_no_pickle(tmp_path):
    settings = with_estimator(pipeline(), report={"sections": ["effects"]})
    settings["models"]["trees"] = {"formula": "a + b", "learner": "boosting"}
    out = fitreport.run(settings, tmp_path / "out", data=DATA)
    assert not [*(out / "inputs").glob("predictions*")]
    assert [path.name for path in (out / "models").iterdir()] == ["trees.json"]
    assert main(["verify", str(out), "--recompute"]) == 0
    assert main(["export", str(out), str(tmp_path / "shared")]) == 0
    assert not [*(tmp_path / "shared").rglob("predictions*")]
    own, shared = (fitreport.predict(folder / "models/trees.json", DATA) for folder in (out, tmp_path / "shared"))
    assert own.equals(shared)
    assert main(["verify", str(tmp_path / "shared")]) == 0


@pytest.mark.parametrize(
    ("estimator", "message"),
    [(LinearSVC(), "predict_proba"), ("os.system", "predict_proba"), (LogisticRegression(), "NaN.*with their gaps")],
)
def test_what_cannot_give_probabilities_is_refused(estimator, message):
    with pytest.raises(fitreport.InputError, match=message):
        fitreport.tables(with_estimator(estimator), DATA)


def test_a_config_file_cannot_name_one(tmp_path):
    (tmp_path / "c.yaml").write_text("data: {outcome: y}\nmodels: {m: {estimator: os.system, columns: [a]}}")
    with pytest.raises(fitreport.InputError, match="is a Python object"):
        fitreport.tables(tmp_path / "c.yaml", DATA)


SETTINGS, WHOLE = ModelSettings(name="m"), simulated(120)
X, CASES = WHOLE[["a", "b"]], Cases.of(WHOLE.y)
LEARNT = LogisticRegression().fit(X, WHOLE.y)


def risks(estimator, frame=X, cases=CASES):
    with seeded(1):
        return Cloning(estimator, SETTINGS).fit(frame, cases).score(X, CASES.row).values


def test_only_an_unfitted_one_is_refitted_unless_the_config_says():
    assert keys_of({"estimator": pipeline(), "columns": ["a"]})["refit"]
    assert keys_of({"estimator": LEARNT}) == {
        "estimator": "LogisticRegression()",
        "refit": False,
        "columns": ["a", "b"],
    }
    assert "refit" not in keys_of({"estimator": LEARNT, "refit": True})
    assert risks(LEARNT, X[:60], CASES.take(np.arange(60))) != pytest.approx(LEARNT.predict_proba(X)[:, 1], abs=0.01)


@pytest.mark.parametrize(
    "estimator",
    [
        FrozenEstimator(LEARNT),
        make_pipeline(SimpleImputer(), FrozenEstimator(LEARNT)),
        CalibratedClassifierCV(FrozenEstimator(LEARNT)),
        GridSearchCV(pipeline(), {"logisticregression": [FrozenEstimator(LEARNT)]}),
        make_pipeline(FunctionTransformer(LEARNT.predict_proba), LogisticRegression()),
        make_pipeline(FunctionTransformer(lambda rows: LEARNT.predict_proba(rows)), LogisticRegression()),
    ],
)
def test_what_cloning_cannot_reset_is_never_cross_validated(estimator):
    with pytest.raises(fitreport.InputError, match=r"cloning does not reset.*`refit: false`"):
        risks(estimator)


def test_inner_folds_and_global_draws_are_seeded_and_the_callers_are_left_alone():
    folds, before = KFold(2, shuffle=True), np.random.get_state()[1].copy()  # noqa: NPY002
    noise = FunctionTransformer(lambda rows: rows + np.random.normal(size=rows.shape))  # noqa: NPY002
    estimator = make_pipeline(noise, CalibratedClassifierCV(LogisticRegression(), cv=folds))
    assert list(risks(estimator)) == list(risks(estimator))
    assert (fresh_copy(estimator, 7)[-1].cv.random_state, folds.random_state) == (7, None)
    assert (np.random.get_state()[1] == before).all()  # noqa: NPY002


def test_counted_cases_reach_it_one_to_a_row():
    counts = np.arange(120) % 4 + 1
    each, near = np.repeat(np.arange(120), counts), KNeighborsClassifier(15)
    found = risks(near, cases=replace(CASES, weight=counts * 1.0, weighting="frequency"))
    assert found == pytest.approx(near.fit(X.iloc[each], WHOLE.y.iloc[each]).predict_proba(X)[:, 1], abs=1e-5)


@pytest.mark.parametrize(
    ("labels", "positive", "negative", "is_reversed"),
    [
        (("good", "bad"), "bad", "good", False),
        ((0, 1), "bad", "good", False),
        ((False, True), "1", "0", False),
        ((0, 1), "2", "1", False),
        ((0, 1), "1", "2", False),
        ((0, 1), "0", "1", True),
    ],
)
def test_a_fitted_one_gives_the_probability_of_the_event(labels, positive, negative, is_reversed):
    given = LogisticRegression().fit(X, np.array(labels)[WHOLE.y])
    found = as_fitted(given, SETTINGS, [positive], [negative]).score(X[["b", "a"]], CASES.row).values
    assert found == pytest.approx(LEARNT.predict_proba(X)[:, int(not is_reversed)], abs=1e-4)


def test_classes_that_say_nothing_of_the_event_are_refused():
    with pytest.raises(fitreport.InputError, match="neither the outcome's values nor 0 and 1"):
        as_fitted(LogisticRegression().fit(X, np.array(["u", "v"])[WHOLE.y]), SETTINGS, ["1"], ["0"])


def test_it_gets_the_callers_own_types_and_values():
    own = {
        "text": WHOLE.g.replace("u", "None"),
        "sure": WHOLE.a > 0,
        "count": pd.array(WHOLE.index % 3, "Int8"),
        "level": pd.Categorical(WHOLE.index % 2, [1, 0], ordered=True),
        "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(WHOLE.index % 5, "D"),
    }
    frame, seen = WHOLE.assign(**own).set_axis(WHOLE.index[::-1]), []
    spy = FunctionTransformer(lambda rows: seen.append(rows) or rows[["a"]])
    model = {"estimator": make_pipeline(spy, LogisticRegression()), "columns": ["a", *own]}
    api._analysis(config(cross_validation={"folds": 2, "repeats": 1}) | {"models": {"m": model}}, frame)
    whole = next(rows for rows in seen if len(rows) == len(frame))
    pd.testing.assert_frame_equal(whole, frame[["a", *own]].reset_index(drop=True), check_index_type=False)
