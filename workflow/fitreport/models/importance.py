"""Permutation importance: how much the log loss rises when one column's values are drawn from other rows."""

from __future__ import annotations

from dataclasses import replace
from math import log
from typing import TYPE_CHECKING

import numpy as np

from fitreport.models.out_of_fold import Importance

if TYPE_CHECKING:
    import pandas as pd

    from fitreport.models.protocols import Predictor
    from fitreport.stats.arrays import Floats, Ints
    from fitreport.stats.cases import Cases
    from fitreport.stats.scores import Scores

# Each column is shuffled often enough to change about so many rows, and in no more rows than that.
ROWS_SHUFFLED, MOST_SHUFFLES = 5000, 5
EDGE = 1e-6
"""A probability of 0 for what happened counts as this, since its loss would be infinite."""


class Shuffles:
    """Gathers the rises in log loss, from one predictor or from one for each fold."""

    def __init__(self, frame: pd.DataFrame, cases: Cases, seed: int) -> None:
        self.frame, self.cases, self.random = frame, cases, np.random.default_rng(seed)
        self.parts: list[tuple[Ints, Floats, Floats]] = []

    def add(self, predictor: Predictor, scores: Scores, donating: Floats, judged: Floats) -> None:
        """Values are drawn by the weights `donating`. `scores` are those of the rows that `judged` gives a weight."""
        cases, rows, is_counted = self.cases, np.flatnonzero(judged), self.cases.weighting == "frequency"
        size = round(cases.n) if is_counted else len(cases)
        shuffles, stride = int(np.clip(ROWS_SHUFFLED // size, 1, MOST_SHUFFLES)), size // ROWS_SHUFFLED + 1
        # Each of the cases that a row counts is shuffled on its own.
        passed = np.cumsum(judged[rows] if is_counted else np.ones(len(rows)))
        taken = np.searchsorted(passed, np.arange(0, passed[-1], stride), "right")
        before, rows = _log_likelihood(scores, cases.strata[rows])[taken], rows[taken]
        again, rises = np.tile(rows, shuffles), []
        for name, column in self.frame.items():
            donors = self.random.choice(len(cases), len(again), p=donating / donating.sum())
            shuffled = self.frame.iloc[again].copy()
            shuffled[name] = column.array[donors]
            after = _log_likelihood(predictor.score(shuffled, cases.row[again]), cases.strata[again])
            rises.append(before - after.reshape(shuffles, -1).mean(axis=0))
        self.parts.append(
            (rows, np.ones(len(rows)) if is_counted else judged[rows], np.reshape(rises, (-1, len(rows))))
        )

    def importance(self) -> tuple[Importance, ...]:
        """Greatest first."""
        places, weights, rises = map(np.hstack, zip(*self.parts, strict=True))
        cases, found = replace(self.cases.take(places), weight=weights), []
        for name, rise in zip(self.frame.columns, rises, strict=True):
            mean = float(cases.weight @ rise / cases.n)
            found.append(Importance(str(name), mean, cases.standard_error(rise - mean) / cases.n))
        return tuple(sorted(found, key=lambda each: -each.rise))


def importance_as_it_stands(
    predictor: Predictor, frame: pd.DataFrame, cases: Cases, seed: int
) -> tuple[Importance, ...]:
    """For a predictor that learnt nothing from these rows, and so needs no refit."""
    shuffles = Shuffles(frame, cases, seed)
    shuffles.add(predictor, predictor.score(frame, cases.row), cases.base_weight, cases.weight)
    return shuffles.importance()


def _log_likelihood(scores: Scores, label: Ints) -> Floats:
    found = scores.log_likelihood_of(label)
    return np.where(np.isfinite(found), found, log(EDGE))
