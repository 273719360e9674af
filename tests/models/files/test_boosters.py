import lightgbm
import numpy as np
import pandas as pd
import pytest
import xgboost
from model_files import as_read, predictor_of, scores_of
from scipy.special import expit

from fitreport.errors import InputError
from fitreport.models.files.lightgbm_file import LightGBM
from fitreport.models.files.xgboost_file import XGBoost

NUMBERS = ["age", "ratio"]


def by_xgboost(x, y, rounds=4, **settings):
    rows = xgboost.DMatrix(x, y, enable_categorical=True)
    return xgboost.train({"objective": "binary:logistic", "nthread": 1} | settings, rows, rounds)


def by_lightgbm(x, y, group=None, **settings):
    common = {"objective": "binary", "num_threads": 1, "verbosity": -1, "min_data_per_group": 5}
    return lightgbm.train(common | settings, lightgbm.Dataset(x, y, group=group), 4)


def text_of(booster):
    return booster.model_to_string().encode()


@pytest.fixture
def inputs(rows):
    """With gaps in a number and in a category."""
    return rows.drop(columns="y").assign(age=rows.age.mask(rows.index % 7 == 0), job=rows.job.mask(rows.index % 9 == 0))


@pytest.mark.parametrize("form", ["json", "ubj", "text"])
def test_a_booster_scores_as_its_library_does_in_any_batch(rows, inputs, form):
    if form == "text":
        booster = by_lightgbm(inputs, rows.y, sigmoid=0.7)
        content, expected = text_of(booster), booster.predict(inputs)
    else:
        booster = by_xgboost(inputs, rows.y)
        content, expected = booster.save_raw(form), booster.predict(xgboost.DMatrix(inputs, enable_categorical=True))
    predictor, one_level = predictor_of(content), (inputs.job == "office") & (inputs.zone == 20)
    scores = scores_of(predictor, inputs.iloc[:, ::-1])
    assert scores.values == pytest.approx(expected, abs=2e-7)
    assert scores_of(predictor, inputs[one_level]).values == pytest.approx(expected[one_level], abs=2e-7)
    lifts = predictor.contributions(as_read(inputs), rows.index.to_numpy())
    assert np.ptp(scores.rank - sum(lifts.values())) < 1e-5
    assert not predictor.can_score(as_read(inputs.assign(job="mine"))).any()


@pytest.mark.parametrize(
    "settings",
    [
        {"objective": "reg:logistic"},
        {"objective": "multi:softprob", "num_class": 2},
        {"booster": "dart", "rate_drop": 0.5},
        {"booster": "gblinear"},
        {"num_parallel_tree": 3, "subsample": 0.5},
        {"tree_method": "exact", "gamma": 4},
    ],
)
def test_each_kind_of_xgboost_model_gives_its_own_probabilities(rows, inputs, settings):
    booster, x = by_xgboost(inputs[NUMBERS], rows.y, **settings), inputs[NUMBERS]
    expected = booster.predict(xgboost.DMatrix(x)).reshape(len(x), -1)[:, -1]
    assert expit(XGBoost(booster.save_raw("ubj"), 0).outputs(x.to_numpy())[:, 1]) == pytest.approx(expected, abs=2e-7)


@pytest.mark.parametrize(
    "settings",
    [
        {"objective": "cross_entropy"},
        {"objective": "multiclass", "num_class": 2},
        {"boosting": "rf", "bagging_fraction": 0.6, "bagging_freq": 1},
        {"boosting": "dart"},
        {"linear_tree": True},
        {"zero_as_missing": True},
        {"min_data_in_leaf": 300, "feature_pre_filter": False},
    ],
)
def test_each_kind_of_lightgbm_model_gives_its_own_probabilities(rows, inputs, settings):
    booster, x = by_lightgbm(inputs[NUMBERS], rows.y, **settings), inputs[NUMBERS]
    expected = booster.predict(x).reshape(len(x), -1)[:, -1]
    scorer = LightGBM(text_of(booster).replace(b"\n", b"\r\n"), 0)
    assert expit(scorer.outputs(x.to_numpy())[:, 1]) == pytest.approx(expected, abs=1e-12)


def test_xgboost_compares_in_single_precision_and_logitraw_gives_log_odds():
    x, y = np.repeat([[0.1], [0.3]], 8, axis=0), np.repeat([0, 1], 8)
    stump = by_xgboost(x, y, 1, objective="binary:logitraw", eta=1, reg_lambda=0, base_score=0)
    scorer = XGBoost(stump.save_raw("json"), 0)
    assert scorer.layout.output == "log_odds"
    assert scorer.outputs(np.array([[0.1], [0.7 - 0.4], [0.3]]))[:, 1].tolist() == [-2, 2, 2]


def test_xgboost_stops_at_its_best_iteration_and_says_so(rows):
    booster, x = by_xgboost(rows[NUMBERS], rows.y), rows[NUMBERS]
    booster.set_attr(best_iteration="0")
    scorer, expected = XGBoost(booster.save_raw("json"), 0), by_xgboost(x, rows.y, 1).predict(xgboost.DMatrix(x))
    assert expit(scorer.outputs(x.to_numpy())[:, 1]) == pytest.approx(expected, abs=2e-7)
    assert "1 of the file's 4 trees is used" in scorer.layout.remark


def test_an_ordered_category_keeps_its_levels_in_lightgbm(rows):
    x = rows[["age", "job", "zone"]].assign(job=rows.job.cat.as_ordered())
    assert LightGBM(text_of(by_lightgbm(x, rows.y)), 0).layout.levels == (
        (), ("shop", "farm", "office"), ("10", "20", "30")
    )  # fmt: skip


def test_levels_that_could_be_of_either_of_two_columns_are_refused(rows):
    x = pd.DataFrame({"children": rows.age % 3, "job": rows.job.cat.as_ordered()})
    with pytest.raises(InputError, match="does not show which columns"):
        LightGBM(text_of(by_lightgbm(x, rows.y)), 0)


def test_levels_beyond_ascii_are_read_whole_or_refused(rows):
    x = rows[["job"]].assign(job=rows.job.cat.rename_categories(["café", "ferme", "bureau"]))
    assert LightGBM(text_of(by_lightgbm(x, rows.y)), 0).layout.levels == (("café", "ferme", "bureau"),)
    for form in ("json", "ubj"):
        content = bytes(by_xgboost(x, rows.y).save_raw(form))
        if xgboost.__version__.startswith(("3.1.", "3.2.")):
            with pytest.raises(InputError, match="beyond ASCII"):
                XGBoost(content, 0)
        else:
            assert XGBoost(content, 0).layout.levels == (("café", "ferme", "bureau"),)


def test_a_ranker_gives_ranking_scores(rows):
    x = rows[NUMBERS]
    ranker = by_lightgbm(x, rows.y, [100] * 4, objective="lambdarank")
    scores = scores_of(predictor_of(text_of(ranker)), x)
    assert not scores.is_probability
    assert scores.values == pytest.approx(ranker.predict(x))
    assert XGBoost(by_xgboost(x, rows.y, objective="rank:pairwise").save_raw("json"), 0).layout.output == "score"


def test_models_that_give_no_probabilities_of_classes_are_refused_by_name(rows):
    x, three = rows[NUMBERS], rows.job.cat.codes
    for scorer, content, name in (
        (XGBoost, by_xgboost(x, rows.y, objective="reg:squarederror").save_raw(), "objective reg:squarederror"),
        (XGBoost, by_xgboost(x, rows[["y", "y"]].to_numpy()).save_raw(), "2 outcomes"),
        (LightGBM, text_of(by_lightgbm(x, rows.y, objective="poisson")), "objective poisson"),
        (LightGBM, text_of(by_lightgbm(x, three, objective="multiclassova", num_class=3)), "do not add up to 1"),
    ):
        with pytest.raises(InputError, match=name):
            scorer(content, 0)
