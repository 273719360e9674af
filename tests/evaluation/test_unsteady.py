from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from fitreport.data.cohort import Rows
from fitreport.evaluation.at_threshold import point_estimates
from fitreport.evaluation.calibration import calibration_of
from fitreport.evaluation.cross_validation import cross_validate
from fitreport.evaluation.operating_points import find_operating_points
from fitreport.evaluation.overall import overall_estimates
from fitreport.evaluation.samples import samples_of
from fitreport.evaluation.unsteady import NO_SLOPE, NO_VALUE, moved, weakness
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


def cross_validated(reported, in_folds, is_unsteady=True, repeats=1):
    """The figures of a model whose folds' fits give other log odds than it does."""
    model = Scored("m", Scores(reported, "logit"), True, is_unsteady=is_unsteady)
    [training], folds = samples_of(model, ROWS), folds_of(FoldSettings(repeats=repeats), ROWS)
    found = cross_validate(training, AsScored(in_folds), folds, pd.DataFrame(), DECISION)
    sample, point = samples_of(model, ROWS, found)[1], find_operating_points(training, DECISION).points[0]
    rows = point_estimates(sample, point, None, DECISION, Resampling())
    return {row.measure: row for row in [*rows, *calibration_of(sample, Resampling()).estimates]}


@pytest.mark.parametrize("repeats", [1, 2])
def test_the_rates_of_a_model_that_flags_nothing_reach_their_ends_though_the_folds_flag_half(repeats):
    found = cross_validated(np.full(400, -0.1), NOISE, repeats=repeats)
    assert 0.4 < found["sensitivity"].estimate < 0.6
    assert (found["sensitivity"].lower, found["specificity"].upper) == (0, 1)
    assert np.isnan(found["precision"].lower) and found["precision"].note == NO_VALUE


def test_a_plain_fit_keeps_the_intervals_of_its_folds():
    found = cross_validated(np.full(400, -0.1), NOISE, is_unsteady=False)
    assert found["sensitivity"].lower > 0.35 and np.isfinite(found["calibration_slope"].lower)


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
