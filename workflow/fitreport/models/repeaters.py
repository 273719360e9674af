"""The repeaters that give ranks alone: for scores that stay, for whole new fits, and for fits made elsewhere."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from fitreport.errors import InputError, prefixed
from fitreport.models.importance import Shuffles
from fitreport.models.out_of_fold import Importance
from fitreport.models.protocols import Recipe, Repeater, weighted
from fitreport.resampling.resample import Predictions

if TYPE_CHECKING:
    import pandas as pd

    from fitreport.resampling.folds import Folds
    from fitreport.resampling.protocols import Splits
    from fitreport.stats.arrays import Floats


@dataclass(frozen=True)
class AsScored(Repeater):
    """Learns nothing: every split gets the reported ranks."""

    rank: Floats

    def __call__(self, splits: Splits) -> Predictions:
        count = len(splits.weight)
        return Predictions(splits, np.broadcast_to(self.rank, (count, *self.rank.shape)), np.zeros(count, np.uint8))


class Replayed(Repeater):
    """Gives out, fold by fold, what `WholeFits` found for a caller's estimator in the caller's own process."""

    ranks_all_rows = False

    def __init__(self, rank: Floats, importance: tuple[Importance, ...], folds: Folds) -> None:
        if len(rank) != sum(np.count_nonzero(fold.judged) for fold in folds.splits()):
            raise InputError("its predictions are of other folds. Run it from Python again.")
        self.remaining, self._importance = rank, importance

    def __call__(self, splits: Splits) -> Predictions:
        rank, judged = np.full(splits.left_out.shape + self.remaining.shape[1:], np.nan), splits.left_out > 0
        rank[judged], self.remaining = np.split(self.remaining, [judged.sum()])
        return Predictions(splits, rank, np.zeros(len(rank), np.uint8))

    def importance(self) -> tuple[Importance, ...]:
        return self._importance


class WholeFits(Repeater):
    """Fits the recipe afresh to each fold. In the first repeat it also measures each column's importance."""

    ranks_all_rows = False

    def __init__(self, recipe: Recipe, frame: pd.DataFrame, folds: Folds, per_row: tuple[int, ...] = ()) -> None:
        self.per_row = per_row
        self.recipe, self.frame, self.cases, self.folds_to_shuffle = recipe, frame, folds.cases, folds.count
        self.shuffles = Shuffles(frame, folds.cases, folds.settings.seed)

    def __call__(self, splits: Splits) -> Predictions:
        rank = np.full(splits.weight.shape + self.per_row, np.nan)
        for split, (weight, left_out) in enumerate(zip(splits.weight, splits.left_out, strict=True)):
            rows = np.flatnonzero(left_out)
            with prefixed("in a fold of the cross-validation, "):
                predictor = self.recipe.fit(*weighted(self.frame, self.cases, weight))
                scores = predictor.score(self.frame.iloc[rows], self.cases.row[rows]) if len(rows) else None
            if scores:
                rank[split, rows] = scores.rank
                if self.folds_to_shuffle > 0:
                    self.shuffles.add(predictor, scores, weight, left_out)
            self.folds_to_shuffle -= 1
        return Predictions(splits, rank, np.zeros(len(rank), np.uint8))

    def importance(self) -> tuple[Importance, ...]:
        return self.shuffles.importance()
