"""What one pass over the rows yields for several classes. Every measure of such predictions is a function of it."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Self

import numpy as np

from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.confusion_matrix import ConfusionMatrix


@dataclass(frozen=True)
class ClassStatistics:
    """The first axis of each field is the replicate; the rows as observed are a single replicate.

    All but the table and the cost are NaN for labels alone.
    """

    table: Floats
    """Shape (replicate, actual, predicted)."""
    occurs: Bools
    """Shape (replicate, class): the classes of the sample. No mean over them exists in a resample that lacks one."""
    cost: Floats
    """Summed over the rows, as are the next three. NaN with no cost matrix."""
    squared_error: Floats
    log_loss: Floats
    cumulative_error: Floats
    """The squared errors of the cumulative probabilities."""
    wins: Floats
    """Shape (replicate, i, j): the pairs of a case of i and one of j that the probability of i ranks rightly.

    A tie counts half.
    """
    cuts: Floats
    """Shape (replicate, cut, 3): for each cut, the pairs that it ranks rightly, and the TP and FP at its threshold."""

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        return cls(*(np.concatenate([getattr(part, each.name) for part in parts]) for each in fields(cls)))

    def blanked(self, where: Bools) -> Self:
        """With NaN for those replicates. Positions stay, so that models pair up."""
        if not where.any():
            return self
        arrays = {each.name: getattr(self, each.name) for each in fields(self) if each.name != "occurs"}
        return replace(self, **{name: np.where(where, np.nan, array.T).T for name, array in arrays.items()})

    @property
    def classes(self) -> int:
        return self.table.shape[-1]

    @cached_property
    def actual(self) -> Floats:
        return self.table.sum(axis=2)

    @property
    def classes_present(self) -> Ints:
        return (self.actual > 0).sum(axis=1)

    @property
    def lacks_a_class(self) -> Bools:
        return self.classes_present < self.occurs.sum(axis=1)

    @property
    def predicted(self) -> Floats:
        return self.table.sum(axis=1)

    @property
    def hits(self) -> Floats:
        return self.table.diagonal(axis1=1, axis2=2)

    @property
    def n(self) -> Floats:
        return self.table.sum(axis=(1, 2))

    @property
    def correct(self) -> Floats:
        return self.hits.sum(axis=1)

    @property
    def null_log_loss(self) -> Floats:
        """The summed log loss of giving every row the classes' shares."""
        actual = self.actual
        return -(actual * np.log(np.where(actual > 0, actual / self.n[:, None], 1))).sum(axis=1)

    @property
    def auc(self) -> Floats:
        """Hand and Till's: the mean over the ordered pairs of classes that occur."""
        counted = self.occurs[:, :, None] & self.occurs[:, None, :] & ~np.eye(self.classes, dtype=bool)
        areas = self.wins / (self.actual[:, :, None] * self.actual[:, None, :])
        return areas.sum(axis=(1, 2), where=counted) / counted.sum(axis=(1, 2))

    def auc_of(self, position: int) -> Floats:
        """That class against the rest."""
        events = self.actual[:, position]
        wins, others = (np.delete(each, position, axis=1).sum(axis=1) for each in (self.wins[:, position], self.actual))
        return wins / (events * others)

    def auc_at_least(self, position: int) -> Floats:
        """That grade and the later ones against the earlier ones."""
        pairs = self.actual[:, position:].sum(axis=1) * self.actual[:, :position].sum(axis=1)
        return self.cuts[:, position - 1, 0] / pairs

    def against_rest(self, position: int) -> ConfusionMatrix:
        others = np.arange(self.classes) != position
        own, rest = self.table[:, position], self.table[:, others].sum(axis=1)
        return ConfusionMatrix(own[:, position], rest[:, position], own[:, others].sum(1), rest[:, others].sum(1))

    def at_least(self, position: int) -> ConfusionMatrix:
        """The table of the cut below that grade, at its threshold."""
        tp, fp = self.cuts[:, position - 1, 1], self.cuts[:, position - 1, 2]
        events, non_events = self.actual[:, position:].sum(axis=1), self.actual[:, :position].sum(axis=1)
        return ConfusionMatrix(tp, fp, (events - tp).clip(0), (non_events - fp).clip(0))
