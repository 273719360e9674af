from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from samples import config
from scipy.special import expit

import fitreport
from fitreport.data.cohort import Rows
from fitreport.evaluation.at_threshold import point_estimates
from fitreport.evaluation.calibration import calibration_of
from fitreport.evaluation.cross_validation import cross_validate
from fitreport.evaluation.operating_points import find_operating_points
from fitreport.evaluation.overall import overall_estimates
from fitreport.evaluation.samples import samples_of
from fitreport.evaluation.unsteady import NO_SLOPE, NO_VALUE, leverage, moved, overfitting, weakness
from fitreport.formula import parse
from fitreport.models.repeaters import AsScored
from fitreport.models.scoring import Scored, recipe_of, scored_by
from fitreport.resampling.folds import folds_of
from fitreport.settings import DecisionRule, FoldSettings, ModelSettings, Resampling
from fitreport.stats.cases import Cases
from fitreport.stats.choices import Rule
from fitreport.stats.scores import Scores

X, NOISE = np.random.default_rng(0).normal(size=(2, 400))
ROWS = Rows(Cases.of(np.random.default_rng(1).random(400) < expit(2 * X)), np.zeros(400, bool))
DECISION = DecisionRule(rules={"m": Rule("fixed", 0.5)})


def cross_validated(reported, in_folds, is_unsteady=True, repeats=1, overfits=False, decision=DECISION):
    """The figures of a model whose folds' fits give other log odds than it does."""
    model = Scored("m", Scores(reported, "logit"), True, overfits=overfits, is_unsteady=is_unsteady)
    [training], folds = samples_of(model, ROWS), folds_of(FoldSettings(repeats=repeats), ROWS)
    found = cross_validate(training, AsScored(in_folds), folds, pd.DataFrame(), decision)
    sample, point = samples_of(model, ROWS, found)[1], find_operating_points(training, decision).points[0]
    rows = point_estimates(sample, point, None, decision, Resampling())
    return {row.measure: row for row in [*rows, *calibration_of(sample, Resampling()).estimates]}


@pytest.mark.parametrize("repeats", [1, 2])
def test_the_rates_of_a_model_that_flags_nothing_reach_their_ends_though_the_folds_flag_half(repeats):
    found = cross_validated(np.full(400, -0.1), NOISE, repeats=repeats)
    assert 0.4 < found["sensitivity"].estimate < 0.6
    assert (found["sensitivity"].lower, found["specificity"].upper) == (0, 1)
    assert np.isnan(found["precision"].lower) and found["precision"].note == NO_VALUE


def test_a_plain_fit_keeps_the_intervals_of_its_folds():
    found = cross_validated(X - 9, X, is_unsteady=False)
    assert found["sensitivity"].lower > 0.6 and np.isfinite(found["calibration_slope"].lower)


def test_a_plain_fit_whose_ranking_is_lost_in_the_folds_has_no_interval_for_its_slope():
    assert cross_validated(X, NOISE, is_unsteady=False)["calibration_slope"].note == NO_SLOPE


def test_the_slope_of_a_weak_search_has_no_interval():
    slope = cross_validated(NOISE, NOISE)["calibration_slope"]
    assert np.isfinite(slope.estimate) and np.isnan(slope.lower) and slope.note == NO_SLOPE


def test_the_slope_of_a_model_shrunk_twice_as_far_as_its_folds_reaches_twice_theirs():
    slope = cross_validated(X, 2 * X)["calibration_slope"]
    assert slope.lower < 1 < 2 < slope.upper


def test_moving_a_table_flags_each_class_in_the_same_share_of_its_cleared_cases():
    flagged, ends = np.array([10.0, 20.0]).reshape(2, 1, 1), np.array([[0.0, 30.0], [0.0, 100.0]])
    assert moved(flagged, ends, 50).ravel() == pytest.approx([20, 60])
    assert moved(flagged, ends, -15).ravel() == pytest.approx([5, 10])


def test_weakness_is_whole_at_or_below_chance_and_fades_with_the_evidence():
    assert [weakness(auc, 0.01) for auc in (0.4, 0.52, 0.56, 0.8)] == pytest.approx([1, 1, 0.25, 0.01])


def test_a_recipe_is_unsteady_only_if_it_searches():
    frame, plain = pd.DataFrame({"x": X, "noise": NOISE}), ModelSettings(name="m")
    fits = [
        recipe_of(parse(".", frame.columns), each).fit(frame, ROWS.cases)
        for each in (plain, replace(plain, select=True))
    ]
    assert [scored_by(fit, frame, ROWS).is_unsteady for fit in fits] == [False, True]


def test_folds_whose_fit_is_constant_do_not_narrow_the_interval_of_the_auc():
    model = Scored("m", Scores(NOISE, "logit"), True, is_unsteady=True)
    [training], folds = samples_of(model, ROWS), folds_of(FoldSettings(repeats=1), ROWS)
    in_first = next(iter(folds.splits())).left_out[0] > 0
    found = cross_validate(training, AsScored(np.where(in_first, NOISE, 0.0)), folds, pd.DataFrame(), DECISION)
    [auc] = (row for row in overall_estimates(samples_of(model, ROWS, found)[1], None, 0.95) if row.measure == "auc")
    assert auc.upper - auc.lower > 0.3


def test_strong_trees_that_spread_twice_as_far_as_their_folds_reach_half_their_slope():
    slope = cross_validated(4 * X, 2 * X, overfits=True)["calibration_slope"]
    assert slope.lower < 0.5 < 1 < slope.upper


def test_a_model_that_knows_its_rows_by_heart_is_not_taken_to_flag_new_ones_so():
    by_heart = np.where(ROWS.cases.outcome, 5.0, -5.0)
    found, alone = (cross_validated(each, 2 * X - 2, overfits=True)["flag_rate"] for each in (by_heart, 2 * X - 2))
    assert alone.upper < found.upper < 0.35 < ROWS.cases.outcome.mean()


def test_the_leverage_of_a_mean_of_neighbours_is_one_over_their_number():
    others = expit(X)
    assert leverage((ROWS.cases.outcome + 4 * others) / 5, others, ROWS.cases) == pytest.approx(1 / 5)


def test_the_rates_of_a_plain_fit_reach_its_own_tuned_threshold_where_the_folds_pick_another():
    tuned = DecisionRule(rules={"m": Rule("youden")})
    best_far_up = np.where(X > 1, X, np.where(ROWS.cases.outcome, -2.0, -1.0))
    found = cross_validated(best_far_up, X, is_unsteady=False, decision=tuned)["flag_rate"]
    assert found.lower < (X > 1).mean() < 0.3 < found.estimate


def test_a_plain_fit_is_weak_by_the_share_of_its_ranking_that_it_loses():
    pairs = [(0.8, 0.79), (0.7, 0.65), (0.6, 0.45), (0.5, 0.5), (np.nan, np.nan)]
    assert [overfitting(*pair) for pair in pairs] == pytest.approx([0, 0.25, 1, 0, 0])


def test_a_plain_fit_to_noise_has_no_interval_for_its_slope_and_passes_nothing_by_that():
    random = np.random.default_rng(2)
    frame = pd.DataFrame(random.normal(size=(300, 8))).add_prefix("x").assign(y=random.integers(2, size=300))
    checks = [{"measure": "calibration_slope", "at_least": 0.1}]
    tables = fitreport.tables(config(".", replicates=60) | {"checks": checks}, frame)
    corrected = tables["measures"].query("basis == 'corrected' and point == ''").set_index("measure")
    assert corrected.lower["auc"] < 0.5 and corrected.note["calibration_slope"] == NO_SLOPE
    assert list(tables["checks"].verdict) == ["inconclusive"]
    assert tables["verdicts"].set_index("question").verdict["calibration"] == "inconclusive"
