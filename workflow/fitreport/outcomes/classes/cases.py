"""Cases that each belong to one of several classes, and the yes/no questions that can be asked of them."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.cases import Cases


@dataclass(frozen=True, kw_only=True)
class ClassCases(Cases):
    """`outcome` marks the cases outside the first class, so that with two classes these are the yes/no cases."""

    label: Ints
    """Each case's position in the scale."""
    classes: int
    """The length of the scale, some of whose classes may have no case here."""

    @classmethod
    def labelled(cls, label: Ints, classes: int, sampled: Cases | None = None) -> Self:
        """With the weights and clusters of `sampled`, or else independent and unweighted."""
        label = np.asarray(label, np.int64)
        plain = _with_outcome(Cases.of(label > 0) if sampled is None else sampled, label > 0)
        return cls(**vars(plain), label=label, classes=classes)

    def against_rest(self, k: int) -> Cases:
        """Plain cases whose event is class k."""
        return _with_outcome(self, self.label == k)

    def at_least(self, k: int) -> Cases:
        """Plain cases whose event is grade k or a later one."""
        return _with_outcome(self, self.label >= k)

    @property
    def totals(self) -> Floats:
        """The weight of each class of the scale."""
        return np.bincount(self.label, self.weight, self.classes)

    @property
    def occurring(self) -> Ints:
        """The positions of the classes that have a case."""
        return np.flatnonzero(np.bincount(self.label))

    @property
    def strata(self) -> Ints:
        return self.label

    @property
    def has_both_classes(self) -> bool:
        """Whether there are at least two classes to tell apart."""
        return len(self.occurring) > 1

    @property
    def rarer(self) -> float:
        """The cases of the rarest class that occurs."""
        if not self.has_both_classes:
            return 0.0
        return min(self.take(self.label == k).effective_cases for k in self.occurring)


def _with_outcome(cases: Cases, outcome: Bools) -> Cases:
    return Cases(outcome, **{each.name: getattr(cases, each.name) for each in fields(Cases)[1:]})
