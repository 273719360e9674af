"""Predictions of several classes, sorted once, and then counted under any weights."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fitreport.stats import class_kernels
from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.class_decisions import at_least, predicted_class
from fitreport.stats.class_statistics import ClassStatistics

REFIT_TIE = 1e-11
"""A matrix product may give identical rows different last bits, so refitted probabilities this close are tied."""


class _Ranking:
    """Scores with shape (replicate, row), from the highest down."""

    def __init__(self, scores: Floats, tie: float) -> None:
        self.order = np.argsort(-scores, axis=1)
        self.levels = np.take_along_axis(scores, self.order, axis=1)
        self.ends = np.ones(scores.shape, bool)
        self.ends[:, :-1] = self.levels[:, 1:] < self.levels[:, :-1] * (1 - tie)

    def wins(self, label: Ints, event: int, classes: int, weight: Floats) -> Floats:
        found = np.zeros((len(weight), classes))
        class_kernels.outranked(self.order, self.ends, label, event, weight, found)
        return found

    def youden(self, is_event: Bools, weight: Floats) -> Floats:
        """Midway between the last score that is flagged and the next that has any weight. NaN with one side absent."""
        flagged = np.zeros(len(weight), np.int64)
        class_kernels.youden(self.order, self.ends, is_event.astype(np.int64), weight, flagged)
        rows, levels = np.arange(len(weight)), np.broadcast_to(self.levels, weight.shape)
        is_next = (np.take_along_axis(weight, self.order, axis=1) > 0) & (np.arange(len(is_event)) >= flagged[:, None])
        below = np.where(is_next.any(axis=1), levels[rows, is_next.argmax(axis=1)], -np.inf)
        return np.where(flagged > 0, (levels[rows, flagged - 1] + below) / 2, np.nan)


@dataclass(frozen=True)
class ClassCounts:
    probabilities: Floats
    """Shape (replicate, row, class), or with one replicate that serves them all. Labels have a 1 for their class."""
    label: Ints
    costs: Floats | None = None
    are_labels: bool = False
    ordered: bool = False
    tie: float = 0.0

    @property
    def classes(self) -> int:
        return self.probabilities.shape[-1]

    @property
    def cuts(self) -> range:
        """The first grade that counts as the event, for each cut."""
        return range(1, self.classes if self.ordered and not self.are_labels else 1)

    @cached_property
    def predicted(self) -> Ints:
        """A label is a decision already, which no cost changes."""
        return predicted_class(self.probabilities, None if self.are_labels else self.costs)

    def thresholds(self, weight: Floats) -> Floats:
        """Youden's, with shape (replicate, cut)."""
        weight = np.ascontiguousarray(weight, float)
        found = [ranking.youden(self.label >= k, weight) for k, ranking in zip(self.cuts, self._by_cut, strict=True)]
        return np.reshape(found, (len(found), len(weight))).T

    def flags(self, thresholds: Floats) -> list[Bools]:
        """For each cut, with shape (replicate, row)."""
        return [scores > thresholds[:, [cut]] for cut, scores in enumerate(self._cumulative)]

    def under(self, weight: Floats, flags: list[Bools] | None = None, ranks: bool = False) -> ClassStatistics:
        """`weight` has shape (replicate, row). The cuts' tables need `flags`, and the AUCs need `ranks`."""
        weight, classes = np.ascontiguousarray(weight, float), self.classes
        count = len(weight)
        table, sums = np.zeros((count, classes**2)), np.full((3, count), np.nan)
        class_kernels.tally(self._cells, self._losses, weight, table, sums)
        cost = np.full(count, np.nan) if self.costs is None else (table * self.costs.ravel()).sum(axis=1)
        wins, cuts = np.full((count, classes, classes), np.nan), np.full((count, classes - 1, 3), np.nan)
        for cut, flagged in enumerate(flags or ()):
            for column, rows in ((1, self.label > cut), (2, self.label <= cut)):
                cuts[:, cut, column] = (weight * (flagged & rows)).sum(axis=1)
        if ranks and not self.are_labels:
            for position, ranking in enumerate(self._by_class):
                wins[:, position] = ranking.wins(self.label, position, classes, weight)
            for cut, ranking in enumerate(self._by_cut):
                cuts[:, cut, 0] = ranking.wins((self.label > cut).astype(np.int64), 1, 2, weight)[:, 0]
        occurs = np.tile(np.bincount(self.label, minlength=classes) > 0, (count, 1))
        return ClassStatistics(table.reshape(count, classes, classes), occurs, cost, *sums, wins, cuts)  # type: ignore[call-arg]

    @cached_property
    def _cells(self) -> Ints:
        return np.ascontiguousarray(self.label * self.classes + self.predicted)

    @cached_property
    def _planes(self) -> Floats:
        """Shape (class, replicate, row), in which sums over the classes are quick."""
        return np.ascontiguousarray(np.moveaxis(self.probabilities, -1, 0))

    @cached_property
    def _losses(self) -> Floats:
        """By row: the squared error, the log loss, and the squared error of the cumulative probabilities."""
        losses = np.zeros((0 if self.are_labels else 3, *self.probabilities.shape[:2]))
        if self.are_labels:
            return losses
        running = np.zeros(losses.shape[1:])
        for position, plane in enumerate(self._planes):
            error = plane - (self.label == position)
            losses[0] += error**2
            if position < self.classes - 1:
                running += error
                losses[2] += running**2
        with np.errstate(divide="ignore"):
            losses[1] = -np.log(np.take_along_axis(self._planes, self.label[None, None], axis=0)[0])
        return losses

    @cached_property
    def _cumulative(self) -> list[Floats]:
        return [at_least(np.moveaxis(self._planes, 0, -1), k) for k in self.cuts]

    @cached_property
    def _by_class(self) -> list[_Ranking]:
        return [_Ranking(plane, self.tie) for plane in self._planes]

    @cached_property
    def _by_cut(self) -> list[_Ranking]:
        return [_Ranking(scores, self.tie) for scores in self._cumulative]
