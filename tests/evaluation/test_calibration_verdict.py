"""What earns a pass or a fail for calibration, and on new rows."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from samples import config
from scipy.special import expit

import fitreport
from fitreport.evaluation.questions import calibration

RANDOM = np.random.default_rng(0)
X, LUCK = RANDOM.normal(size=4000), RANDOM.random(4000)
ROWS = pd.DataFrame({"x": X, "p": expit(X - 1), "ward": np.arange(4000) // 4, "site": np.arange(4000) % 10})


def judged(added, rows=ROWS, **settings):
    """`added` is what the true log-odds have beyond the model's."""
    frame = rows.assign(y=(expit(X - 1 + added) > LUCK)[: len(rows)].astype(int))
    settings = config(score="p", lack_of_fit=False, **settings) | {"bootstrap": {"replicates": 0}}
    return fitreport.tables(settings, frame)["verdicts"].set_index("question")


@pytest.mark.parametrize(
    ("added", "verdict"), [(0, "pass"), (0.5 * (X**2 - 1), "fail"), (0.7 * np.sin(5 * X), "fail")], ids=range(3)
)
def test_a_bend_or_a_wave_fails_in_clustered_rows(added, verdict):
    assert judged(added, data={"cluster": "ward"}).verdict["calibration"] == verdict


def test_a_few_rows_that_all_turn_out_as_predicted_pass_nothing():
    rows = ROWS[:14].assign(p=np.where((expit(X - 1) > LUCK)[:14], 0.999, 0.001))
    found = judged(0, rows).loc["calibration"]
    assert found.verdict == "inconclusive"
    assert "more events" in found.reason


def test_a_slight_fault_passes_unless_the_margin_is_narrowed():
    p = np.arange(1, 7) / 10
    events = np.round(1e5 * (p + 0.005))
    frame = pd.DataFrame({"p": np.r_[p, p], "y": np.repeat([1, 0], 6), "n": np.r_[events, 1e5 - events]})
    settings = config(score="p", lack_of_fit=False, data={"weights": {"column": "n", "kind": "frequency"}})
    settings["bootstrap"] = {"replicates": 0}
    tables = (fitreport.tables(settings | {"margins": {"calibration": each}}, frame) for each in (0.2, 0.01))
    assert [each["verdicts"].set_index("question").verdict["calibration"] for each in tables] == ["pass", "fail"]


@pytest.mark.parametrize(
    ("added", "verdict", "words"),
    [(0, "pass", "held-out rows"), (0.8, "fail", "too low"), (np.linspace(-1, 1, 10)[ROWS.site], "fail", "centres")],
    ids=range(3),
)
def test_new_rows_answer_for_calibration_and_for_each_centre(added, verdict, words):
    pooling = {"pool": "site"} if words == "centres" else {}
    found = judged(added, data={"holdout": {"fraction": 0.8}}, **pooling).loc["new_rows"]
    assert found.verdict == verdict
    assert words in found.reason


@pytest.mark.parametrize(("pooling", "verdict"), [({}, "fail"), ({"pool": "site"}, "inconclusive")])
def test_the_parts_of_new_rows_share_one_rate_of_false_alarms(monkeypatch, pooling, verdict):
    counted = calibration._as_counted
    monkeypatch.setattr(calibration, "_as_counted", lambda *given: (counted(*given)[0], 0.04))
    found = judged(0, ROWS[:400], data={"holdout": {"fraction": 0.8}}, **pooling).verdict
    assert (found["calibration"], found["new_rows"]) == ("fail", verdict)


def test_ripples_that_the_curve_and_the_tenths_smooth_away_still_count_towards_the_gap():
    p = np.linspace(0.1, 0.5, 600)
    truth = p + 0.1 * np.sin(2 * np.pi * 9 * (p - 0.1) / 0.4)
    assert np.abs(truth - p).mean() > 0.2 * truth.mean()
    events = np.round(100 * truth)
    frame = pd.DataFrame({"p": np.r_[p, p], "y": np.repeat([1, 0], 600), "n": np.r_[events, 100 - events]})
    settings = config(score="p", lack_of_fit=False, data={"weights": {"column": "n", "kind": "frequency"}})
    verdicts = fitreport.tables(settings | {"bootstrap": {"replicates": 0}}, frame)["verdicts"].set_index("question")
    assert verdicts.verdict["calibration"] != "pass"


def test_probabilities_that_were_fitted_to_the_same_rows_earn_no_pass():
    fitted = sm.Logit((expit(X - 1) > LUCK).astype(int), sm.add_constant(X)).fit(disp=0).predict()
    found = judged(0, ROWS.assign(p=fitted)).loc["calibration"]
    assert found.verdict == "inconclusive"
    assert "same rows" in found.reason
