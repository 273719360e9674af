"""Repeats a recipe for several classes, and the picking of its cuts' thresholds, without each fold in turn."""

from dataclasses import replace

import numpy as np
import pandas as pd

from fitreport.evaluation.classes.sample import ClassSample
from fitreport.evaluation.cross_validation import folded, predict_folds, with_ranking
from fitreport.models.out_of_fold import OutOfFold
from fitreport.models.protocols import Repeater
from fitreport.resampling.folds import Folds
from fitreport.resampling.resample import Predictions, Progress
from fitreport.stats.arrays import Floats, Ints


def cross_validate_classes(
    training: ClassSample,
    recipe: Repeater,
    folds: Folds,
    frame: pd.DataFrame,
    on_progress: Progress = lambda done: None,
) -> OutOfFold:
    """Predicts each fold's rows by what was learnt without them. `calls` has each cut's flags, by the cut's name."""
    picked: list[Floats] = []

    def pick_on_own_rows(fold: Predictions) -> None:
        if recipe.ranks_all_rows:
            picked.append(replace(training.counts, probabilities=fold.rank).thresholds(fold.splits.weight)[0])

    found = predict_folds(training.model, recipe, folds, frame, pick_on_own_rows, on_progress)
    sample, fold = replace(training, whole=folded(training.whole, found)), found.left_out.split
    thresholds = np.array(picked) if recipe.ranks_all_rows else _picked_on_other_folds(sample, fold, folds)
    calls = {name: sample.at_least(k).scores.rank > thresholds[fold, k - 1] for name, k in sample.cuts.items()}
    return OutOfFold(with_ranking(found.summary, sample, training, folds), found.left_out, calls)


def _picked_on_other_folds(sample: ClassSample, fold: Ints, folds: Folds) -> Floats:
    """For a model that overfits its own rows. Each cut takes the first choice of peers that has both its sides."""
    label, weight = sample.cases.label, sample.cases.weight
    thresholds = np.empty((folds.count * folds.repeats, len(sample.cuts)))
    for each in range(len(thresholds) if sample.cuts else 0):
        choices = np.array([*folds.peers(each, fold), np.ones(len(fold), bool)])
        found = sample.counts.thresholds(choices * weight)
        for k in sample.cuts.values():
            has_both = (choices & (label >= k)).any(axis=1) & (choices & (label < k)).any(axis=1)
            thresholds[each, k - 1] = found[has_both.argmax(), k - 1]
    return thresholds
