"""A right model of categories is not failed for the way that fits lean away from the rows that they left out."""

import numpy as np
import pandas as pd
import pytest

import fitreport

FOLDS = {"cross_validation": {"folds": 10, "repeats": 1}, "bootstrap": {"replicates": 0}}
OUT_OF_BAG = {"bootstrap": {"replicates": 100}}


def rows(log_odds, classes, n, seed=0):
    """`log_odds` are those of the last class against the first, at each dose. The noise predicts nothing."""
    random = np.random.default_rng(seed)
    dose = random.integers(len(log_odds), size=n)
    odds = np.exp(np.outer(np.array(log_odds)[dose], np.linspace(0, 1, classes)))
    y = (random.random((n, 1)) * odds.sum(axis=1, keepdims=True) > odds.cumsum(axis=1)).sum(axis=1)
    return pd.DataFrame({"dose": dose, "noise": np.random.default_rng(seed + 999).normal(size=n), "y": y})


def calibration(frame, formula, plan, **data):
    data |= {"outcome": "y", "cluster": False} | ({"classes": [0, 1, 2]} if frame.y.max() > 1 else {})
    config = {"data": data, "models": {"m": {"formula": formula}}, "lack_of_fit": False, **plan}
    return fitreport.tables(config, frame)["verdicts"].set_index("question").loc["calibration"]


@pytest.mark.parametrize("formula", ["factor(dose)", "factor(dose) + noise"])
@pytest.mark.parametrize(("classes", "n", "plan"), [(2, 300, FOLDS), (3, 1500, OUT_OF_BAG)], ids=["folds", "classes"])
def test_a_right_model_has_no_gap(formula, classes, n, plan):
    found = calibration(rows([-1.5, 1.5], classes, n), formula, plan)
    assert found.verdict != "fail" and found.estimate < 0.03 and found.lower == 0


def test_nor_has_one_of_counted_cases():
    counted = rows([-1.5, 0, 1.5], 3, 1500)[["dose", "y"]].value_counts().reset_index()
    weights = {"column": "count", "kind": "frequency"}
    assert calibration(counted, "factor(dose)", OUT_OF_BAG, weights=weights).verdict == "pass"


def test_a_missed_bend_still_fails():
    assert calibration(rows([-1, -1, -1, 2], 2, 1000), "dose", FOLDS).verdict == "fail"


def test_a_fit_to_categories_that_tell_nothing_keeps_its_gap():
    found = calibration(rows([0] * 18, 2, 360), "factor(dose)", FOLDS)
    assert found.verdict != "pass" and found.estimate > 0.06


def test_later_rows_keep_a_bend_that_the_fit_to_all_rows_averages_away():
    frame = pd.concat([rows([-2, -1, 2], 2, 1500), rows([-2, 1, 2], 2, 1500, seed=1)], ignore_index=True)
    frame["day"] = pd.date_range("2020-01-01", periods=3000, freq="h")
    plan = {"cross_validation": {"forward": 1}, "bootstrap": {"replicates": 0}}
    found = calibration(frame, "factor(dose)", plan, time="day")
    middle = frame[frame.dose == 1].groupby(frame.day >= frame.day[1500]).y.mean()
    assert found.verdict == "fail" and found.estimate == pytest.approx(middle.diff().iloc[1] / 3, abs=0.03)
