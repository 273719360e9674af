"""`impute` on a frozen model or a published equation."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from samples import config, simulated, with_gaps
from scipy.special import logit

import fitreport
from fitreport import InputError
from fitreport.stages import declarations as declared
from fitreport.stats import incomplete

COEFFICIENTS = {"Intercept": -0.6, "a": 1, "b": -0.5, "g[T.v]": 0.6, "g[T.w]": 0}
PUBLISHED = {"formula": "a + b + g", "coefficients": COEFFICIENTS}
METHODS = ("simple", "multiple")


def judged(model, **data):
    return config(data=data, lack_of_fit=False) | {"models": {"m": model}}


@pytest.fixture(scope="module")
def baseline(approve):
    return approve(config("a + b + g", lack_of_fit=False), simulated(seed=5))


@pytest.fixture(scope="module")
def frozen(baseline):
    return {"frozen": f"{baseline}/models/m.json"}


@pytest.fixture
def scores(workflow):
    def scores(model, frame, **data):
        return workflow(judged(model, **data), frame, "fit")[0].load(declared.SCORES, model=0).scores.rank

    return scores


def test_with_one_incomplete_column_the_moments_are_those_of_its_regression():
    random = np.random.default_rng(0)
    values = random.multivariate_normal([5, -2, 0], [[4, 1, 1], [1, 1, 0.3], [1, 0.3, 2]], 400)
    weight, seen = random.integers(1, 4, 400).astype(float), values[:, 0] < 6
    values[~seen, 2] = np.nan
    x, root = np.c_[np.ones(400), values[:, :2]], np.sqrt(weight[seen])
    slopes = np.linalg.lstsq(x[seen] * root[:, None], values[seen, 2] * root)[0]
    expected = np.cov(np.c_[values[:, :2], x @ slopes].T, aweights=weight, ddof=0)
    expected[2, 2] += np.average((values[:, 2] - x @ slopes)[seen] ** 2, weights=weight[seen])
    means, covariance = incomplete.moments(values, weight)
    assert means[2] == pytest.approx(np.average(x @ slopes, weights=weight), abs=1e-4)
    assert covariance == pytest.approx(expected, abs=1e-4)


def test_simple_gives_the_median_and_the_commonest_level(scores):
    frame = with_gaps(301).iloc[1:] if with_gaps(301).b.count() % 2 == 0 else with_gaps(301)
    whole = frame.fillna({"b": frame.b.median(), "g": frame.g.mode()[0]})
    expected = -0.6 + whole.a - 0.5 * whole.b + 0.6 * (whole.g == "v")
    assert scores(PUBLISHED | {"impute": "simple"}, frame) == pytest.approx(expected.to_numpy())


def test_multiple_predicts_a_gap_from_the_other_predictors(scores):
    frame = simulated().assign(b=lambda rows: 0.9 * rows.a + 0.01 * rows.b)
    found = scores(PUBLISHED | {"impute": "multiple"}, frame.assign(b=frame.b.mask(frame.a.between(0, 1))))
    assert found == pytest.approx(scores(PUBLISHED, frame), abs=0.02)


@pytest.mark.parametrize("method", METHODS)
def test_no_score_depends_on_any_outcome(method, scores, frozen):
    frame = with_gaps()
    permuted = frame.assign(y=np.random.default_rng(1).permutation(frame.y))
    for model in (frozen | {"impute": method}, PUBLISHED | {"impute": method}):
        found = scores(model, frame)
        assert len(found) == 300 and np.array_equal(found, scores(model, permuted))
        assert scores(model, frame.assign(y=frame.y.mask(frame.index >= 200))) == pytest.approx(found[:200])


def test_nor_on_the_weights_that_allow_for_censoring(scores):
    frame, model = with_gaps().assign(t=np.random.default_rng(2).uniform(0, 3, 300)), PUBLISHED | {"impute": "multiple"}
    assert scores(model, frame, follow_up={"column": "t", "horizon": 2}) == pytest.approx(scores(model, frame))


@pytest.mark.parametrize("method", METHODS)
def test_counts_fill_as_repeated_rows_do(method, scores):
    frame, model = with_gaps(100).assign(n=np.arange(100) % 3 + 1), PUBLISHED | {"impute": method}
    counted = scores(model, frame, weights={"column": "n", "kind": "frequency"})
    assert np.repeat(counted, frame.n) == pytest.approx(scores(model, frame.loc[frame.index.repeat(frame.n)]))


def test_held_out_rows_teach_the_fills_nothing(scores, frozen):
    frame = with_gaps().assign(part=["fit"] * 200 + ["test"] * 100)
    moved, model = frame.assign(b=frame.b + 3 * (frame.part == "test")), frozen | {"impute": "multiple"}
    first, second = (scores(model, each, holdout={"column": "part", "value": "test"}) for each in (frame, moved))
    assert np.array_equal(first[frame.b.isna()], second[frame.b.isna()])


def test_a_category_of_numbers_gets_one_of_its_levels(scores):
    frame = simulated(102).assign(k=[1, 3] * 50 + [np.nan] * 2)
    model = {"formula": "C(k)", "coefficients": {"Intercept": 0, "C(k)[T.3]": 1}}
    for method in METHODS:
        assert set(scores(model | {"impute": method}, frame).round(9)) == {0, 1}


@pytest.mark.parametrize("more", [{}, {"recalibrate": "slope"}])
def test_the_saved_model_scores_as_it_was_judged(more, approve, scores, frozen):
    for model, frame in (
        (frozen | {"impute": "multiple"} | more, with_gaps().rename(columns={"b": "B"})),
        (PUBLISHED | {"impute": "simple"} | more, with_gaps()),
    ):
        saved = Path(approve(judged(model), frame)) / "models/m.json"
        found = fitreport.predict(saved, frame)
        assert found.probability.notna().all() and found.note.str.contains("was filled").sum() > 50
        assert more or logit(found.probability.to_numpy()) == pytest.approx(scores(model, frame))
    assert fitreport.predict(frozen["frozen"], frame).probability.isna().sum() > 50


def test_filled_rows_count_as_scored_and_the_number_of_resamples_stays(analyse, frozen):
    dropped, filled = (analyse(judged(frozen | keys), with_gaps())[0] for keys in ({}, {"impute": "simple"}))
    assert (dropped.verdicts["m"].data.verdict, filled.verdicts["m"].data.verdict) == ("fail", "pass")
    assert any("set `impute` under `models.m`" in alert.text for alert in dropped.data.alerts)
    assert not fitreport.config.schema.Model(**frozen, impute="simple").is_slow


def test_a_batch_with_no_outcomes_is_filled_too(analyse, frozen):
    for model in (frozen, PUBLISHED):
        assert (
            analyse(judged(model | {"impute": "multiple"}), with_gaps().drop(columns="y"))[0].data.pending_rows == 300
        )


def test_the_same_config_finds_its_own_model_in_the_baseline(approve, analyse, frozen):
    keys = judged(frozen | {"impute": "simple"})
    findings, _ = analyse(keys | {"baseline": approve(keys, with_gaps())}, with_gaps(seed=1))
    assert not [alert for alert in findings.monitoring.alerts if "frozen file" in alert.text]


def test_a_frozen_model_of_classes_keeps_its_order_and_is_saved_with_its_fills(approve):
    def graded(frame):
        return frame.assign(y=pd.cut(frame.p + 0.3 * frame.y, [0, 0.3, 0.7, 2], labels=["x", "y", "z"]))

    first = Path(approve(judged({"formula": "a + b"}, classes=["x", "y", "z"]), graded(simulated()))) / "models/m.json"
    keys = judged({"frozen": str(first), "impute": "multiple"}, classes=["z", "x", "y"])
    old, new = (
        json.loads(each.read_text()) for each in (first, Path(approve(keys, graded(with_gaps()))) / "models/m.json")
    )
    assert new["equation"].pop("imputation")["method"] == "regression"
    assert new == old


def test_what_cannot_take_fills_is_refused(approve, scores, frozen):
    own = approve(config("a + b", impute="simple", lack_of_fit=False), with_gaps())
    score = approve(config(score="p", lack_of_fit=False), simulated())
    for model, frame, message in [
        ({"frozen": f"{own}/models/m.json", "impute": "multiple"}, with_gaps(), "deals with gaps itself"),
        ({"frozen": f"{score}/models/m.json", "impute": "simple"}, with_gaps(), "is no equation"),
        ({"score": "p", "impute": "simple"}, with_gaps(), "belong to a formula"),
        (frozen | {"impute": "indicator"}, with_gaps(), "no coefficient for a gap"),
        (frozen | {"impute": "simple"}, with_gaps().assign(b=np.nan), "'b' has no value"),
    ]:
        with pytest.raises(InputError, match=message):
            scores(model, frame)


def test_a_frozen_cox_model_is_filled_whatever_the_times_and_events(approve, scores):
    time, keys = np.random.default_rng(3).uniform(0, 3, 300), {"follow_up": {"column": "t", "horizon": 2}}
    first = approve(judged({"formula": "Surv(t, y) ~ a + b + strata(g)"}, **keys), simulated(seed=5).assign(t=time))
    model, frame = {"frozen": f"{first}/models/m.json", "impute": "multiple"}, with_gaps().assign(t=time)
    found = scores(model, frame, **keys)
    assert len(found) == 300
    assert np.array_equal(found, scores(model, frame.assign(t=time[::-1], y=1 - frame.y), **keys))
