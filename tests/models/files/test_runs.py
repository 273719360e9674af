import lightgbm
import numpy as np
import pandas as pd
import pytest
from skl2onnx import to_onnx
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import fitreport
from fitreport.errors import InputError
from fitreport.models.files.loading import equation_of

pytestmark = pytest.mark.filterwarnings("ignore::fitreport.ReportWarning")


def trained(path, x, y, **data):
    settings = {"objective": "binary", "num_threads": 1, "verbosity": -1, "min_data_per_group": 5}
    booster = lightgbm.train(settings, lightgbm.Dataset(x, y, **data), 5)
    booster.save_model(path)
    return booster


def tables(folder, frame, model=None, **data):
    frame.to_csv(folder / "rows.csv", index=False)
    return fitreport.tables(
        {
            "data": {"path": str(folder / "rows.csv"), "outcome": "y", **data},
            "models": {"m": {"file": str(folder / "model"), **(model or {})}},
            "bootstrap": {"replicates": 0},
            "lack_of_fit": False,
        }
    )


def brier(found):
    return found["measures"].query("measure == 'brier' and model == 'm'").estimate.item()


def test_with_0_as_the_event_a_booster_gives_the_probability_of_0(tmp_path, rows):
    x = rows.drop(columns="y").assign(age=rows.age.mask(rows.index % 4 == 0), owns=rows.ratio > 0.6)
    x = x.drop(columns="ratio").assign(zone=x.zone.mask(rows.index % 11 == 0))
    risk = trained(tmp_path / "model", x, rows.y).predict(x)
    frame = x.assign(y=rows.y, n=1 + rows.index % 3, zone=x.zone.astype(float))
    found = tables(tmp_path, frame, positive=0, weights={"column": "n", "kind": "frequency"})
    assert brier(found) == pytest.approx(brier_score_loss(rows.y == 0, 1 - risk, sample_weight=frame.n))


def test_true_and_false_in_a_dataframe_are_1_and_0(tmp_path, rows):
    x = pd.get_dummies(rows[["job"]])
    risk = trained(tmp_path / "model", x, rows.y).predict(x)
    config = {"data": {"outcome": "y"}, "models": {"m": {"file": str(tmp_path / "model")}}}
    found = fitreport.tables(config | {"bootstrap": {"replicates": 0}, "lack_of_fit": False}, x.assign(y=rows.y))
    assert brier(found) == pytest.approx(brier_score_loss(rows.y, risk))


def test_levels_that_differ_only_in_case_stay_apart(tmp_path, rows):
    x = rows[["job"]].assign(job=rows.job.cat.rename_categories(["Farm", "farm", "shop"]))
    risk = trained(tmp_path / "model", x, rows.y).predict(x)
    assert brier(tables(tmp_path, x.assign(y=rows.y))) == pytest.approx(brier_score_loss(rows.y, risk))


def test_a_file_with_codes_and_no_levels_is_refused_for_text(tmp_path, rows):
    trained(tmp_path / "model", rows[["age"]].assign(job=rows.job.cat.codes), rows.y, categorical_feature=["job"])
    with pytest.raises(InputError, match=r"'job' must hold numbers.*codes used in training"):
        tables(tmp_path, rows)


def test_rows_that_an_encoder_would_ignore_are_counted_and_named(tmp_path, rows):
    x, labels = rows[["age", "job"]].astype({"age": "f4", "job": object}), np.where(rows.y, "bad", "good")
    steps = make_column_transformer((OneHotEncoder(handle_unknown="ignore"), ["job"]), remainder="passthrough")
    model = make_pipeline(steps, LogisticRegression()).fit(x, labels)
    (tmp_path / "model").write_bytes(to_onnx(model, x[:1]).SerializeToString())
    frame = x.assign(y=labels, job=["mine"] * 3 + [""] * 30 + [*x.job[33:]])
    with pytest.raises(InputError, match="job has the level 'mine'"):
        tables(tmp_path, frame, positive="bad")
    found = tables(tmp_path, frame, positive="bad", unseen_levels="drop")
    assert brier(found) == pytest.approx(brier_score_loss(rows.y[33:], model.predict_proba(x[33:])[:, 0]), abs=1e-6)
    said = found["warnings"].to_csv()
    assert "3 of 370 rows were dropped" in said
    assert "30 of 400" in said


def test_columns_may_respell_the_names_in_a_file_and_never_reorder_them(tmp_path, rows):
    trained(tmp_path / "model", rows[["age", "ratio"]].rename(columns={"ratio": "debt ratio"}), rows.y)
    content = (tmp_path / "model").read_bytes()
    assert equation_of(content, "m", ["debt ratio", "age"]).formula.columns == ("age", "debt ratio")
    for columns, fault in ((["years", "debt"], "contradicts"), (["age"], "takes 2 inputs")):
        with pytest.raises(InputError, match=fault):
            equation_of(content, "m", columns)


def test_a_file_that_names_no_columns_needs_them_listed(tmp_path, rows):
    trained(tmp_path / "model", rows[["age", "ratio"]].to_numpy(), rows.y)
    content = (tmp_path / "model").read_bytes()
    assert equation_of(content, "m", ["b", "a"]).formula.columns == ("b", "a")
    with pytest.raises(InputError, match="under `columns`"):
        equation_of(content, "m")


def test_a_file_is_recalibrated_on_the_training_rows_and_judged_on_the_others(tmp_path, rows):
    x, late = rows[["age", "ratio"]], rows.index >= 200
    log_odds = trained(tmp_path / "model", x, rows.y).predict(x, raw_score=True)[:, None]
    frame = rows.assign(y=np.where(rows.y, "bad", "good"), part=np.where(late, "test", "train"))
    model = {"recalibrate": "slope", "event_class": 1}
    found = tables(tmp_path, frame, model, positive="bad", holdout={"column": "part", "value": "test"})
    risk = LogisticRegression(C=1e12, tol=1e-10).fit(log_odds[~late], rows.y[~late]).predict_proba(log_odds[late])[:, 1]
    held_out = {"measures": found["measures"].query("basis == 'holdout'")}
    assert brier(held_out) == pytest.approx(brier_score_loss(rows.y[late], risk), abs=1e-6)
