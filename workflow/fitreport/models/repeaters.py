"""The repeaters that give ranks alone: for scores that stay, for whole new fits, and for fits made elsewhere."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from fitreport.errors import InputError, prefixed
from fitreport.models.out_of_fold import Importance
from fitreport.models.protocols import Predictor, Recipe, Repeater, weighted
from fitreport.resampling.resample import Predictions

if TYPE_CHECKING:
    import pandas as pd

    from fitreport.resampling.folds import Folds
    from fitreport.resampling.protocols import Splits
    from fitreport.stats.arrays import Floats, Ints
    from fitreport.stats.scores import Scores

# Each column is shuffled often enough to change about so many rows, and in no more rows than that.
ROWS_SHUFFLED, MOST_SHUFFLES = 5000, 5


@dataclass(frozen=True)
class AsScored(Repeater):
    """Learns nothing: every split gets the reported ranks."""

    rank: Floats

    def __call__(self, splits: Splits) -> Predictions:
        count = len(splits.weight)
        return Predictions(splits, np.broadcast_to(self.rank, (count, len(self.rank))), np.zeros(count, np.uint8))


class Replayed(Repeater):
    """Gives out, fold by fold, what `WholeFits` found for a caller's estimator in the caller's own process."""

    ranks_all_rows = False

    def __init__(self, rank: Floats, importance: tuple[Importance, ...], folds: Folds) -> None:
        if len(rank) != sum(np.count_nonzero(fold.judged) for fold in folds.splits()):
            raise InputError("its predictions are of other folds. Run it from Python again.")
        self.remaining, self._importance = rank, importance

    def __call__(self, splits: Splits) -> Predictions:
        rank, judged = np.full(splits.left_out.shape, np.nan), splits.left_out > 0
        rank[judged], self.remaining = np.split(self.remaining, [judged.sum()])
        return Predictions(splits, rank, np.zeros(len(rank), np.uint8))

    def importance(self) -> tuple[Importance, ...]:
        return self._importance


class WholeFits(Repeater):
    """Fits the recipe afresh to each fold. In the first repeat it also measures each column's importance."""

    ranks_all_rows = False

    def __init__(self, recipe: Recipe, frame: pd.DataFrame, folds: Folds) -> None:
        self.recipe, self.frame, self.cases, self.folds_to_shuffle = recipe, frame, folds.cases, folds.count
        self.random = np.random.default_rng(folds.settings.seed)
        self.shuffled: list[tuple[Ints, Floats, Floats]] = []

    def __call__(self, splits: Splits) -> Predictions:
        rank = np.full(splits.weight.shape, np.nan)
        for split, (weight, left_out) in enumerate(zip(splits.weight, splits.left_out, strict=True)):
            rows = np.flatnonzero(left_out)
            with prefixed("in a fold of the cross-validation, "):
                predictor = self.recipe.fit(*weighted(self.frame, self.cases, weight))
                scores = predictor.score(self.frame.iloc[rows], self.cases.row[rows]) if len(rows) else None
            if scores:
                rank[split, rows] = scores.rank
                if self.folds_to_shuffle > 0:
                    self.shuffled.append(self._shuffle(predictor, scores, weight, left_out))
            self.folds_to_shuffle -= 1
        return Predictions(splits, rank, np.zeros(len(rank), np.uint8))

    def importance(self) -> tuple[Importance, ...]:
        places, weights, rises = map(np.hstack, zip(*self.shuffled, strict=True))
        cases, found = replace(self.cases.take(places), weight=weights), []
        for name, rise in zip(self.frame.columns, rises, strict=True):
            mean = float(cases.weight @ rise / cases.n)
            found.append(Importance(str(name), mean, cases.standard_error(rise - mean) / cases.n))
        return tuple(sorted(found, key=lambda each: -each.rise))

    def _shuffle(
        self, predictor: Predictor, scores: Scores, weight: Floats, left_out: Floats
    ) -> tuple[Ints, Floats, Floats]:
        """Gives some left-out rows, their weights, and by column and row the rise in log loss when it is shuffled."""
        cases, rows, is_counted = self.cases, np.flatnonzero(left_out), self.cases.weighting == "frequency"
        size = round(cases.n) if is_counted else len(cases)
        shuffles, stride = int(np.clip(ROWS_SHUFFLED // size, 1, MOST_SHUFFLES)), size // ROWS_SHUFFLED + 1
        # Each of the cases that a row counts is shuffled on its own.
        passed = np.cumsum(left_out[rows] if is_counted else np.ones(len(rows)))
        taken = np.searchsorted(passed, np.arange(0, passed[-1], stride), "right")
        before, rows = scores.log_likelihood(cases.outcome[rows])[taken], rows[taken]
        again, rises = np.tile(rows, shuffles), []
        for name, column in self.frame.items():
            donors = self.random.choice(len(cases), len(again), p=weight / weight.sum())
            shuffled = self.frame.iloc[again].copy()
            shuffled[name] = column.array[donors]
            after = predictor.score(shuffled, cases.row[again]).log_likelihood(cases.outcome[again])
            rises.append(before - after.reshape(shuffles, -1).mean(axis=0))
        return rows, np.ones(len(rows)) if is_counted else left_out[rows], np.reshape(rises, (-1, len(rows)))
