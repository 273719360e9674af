import numpy as np
import pytest
from samples import config, with_gaps
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import fitreport
from fitreport.cli import main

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


@pytest.mark.usefixtures("without_snakemake")
def test_a_run_keeps_its_predictions_and_no_pickle_and_an_export_keeps_neither(tmp_path):
    settings = with_estimator(pipeline(), report={"sections": ["effects"]})
    settings["models"]["trees"] = {"formula": "a + b", "learner": "boosting"}
    out = fitreport.run(settings, tmp_path / "out", data=DATA)
    assert (out / "inputs/predictions-1.json").exists()
    assert [path.name for path in (out / "models").iterdir()] == ["trees.json"]
    assert main(["verify", str(out), "--recompute"]) == 0
    assert main(["export", str(out), str(tmp_path / "shared")]) == 0
    assert not [*(tmp_path / "shared").rglob("predictions*"), *(tmp_path / "shared").rglob("trees.json")]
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
