"""A model's predictions of several classes on some of the rows, and the yes/no questions that can be asked of them."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Self

import numpy as np

from fitreport.bases import Basis
from fitreport.config.schema.classes import cut_name
from fitreport.data.cohort import Rows
from fitreport.evaluation.bases import CHOSEN
from fitreport.evaluation.classes.records import CUT_POINT
from fitreport.evaluation.folded_sample import FoldedSample
from fitreport.evaluation.operating_points import OperatingPoint, youden_point
from fitreport.evaluation.sample import Sample
from fitreport.outcomes.classes.cases import ClassCases
from fitreport.stats import class_decisions
from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.cases import Cases
from fitreport.stats.class_counts import ClassCounts
from fitreport.stats.class_ranking import pairwise_auc
from fitreport.stats.class_statistics import ClassStatistics
from fitreport.stats.scores import Scores


@dataclass(frozen=True)
class ClassSample:
    whole: Sample
    """Its rows, their weights and their basis, with a table (row, class) for ranks. Nothing counts it as yes or no."""
    names: tuple[str, ...]
    ordered: bool = False
    costs: Floats | None = None
    """Shape (actual, predicted)."""

    @property
    def model(self) -> str:
        return self.whole.model

    @property
    def basis(self) -> Basis:
        return self.whole.basis

    @property
    def overfits(self) -> bool:
        return self.whole.overfits

    @property
    def is_unsteady(self) -> bool:
        return self.whole.is_unsteady

    @property
    def scores(self) -> Scores:
        return self.whole.scores

    @property
    def cases(self) -> ClassCases:
        return _of_classes(self.whole.cases)

    @property
    def probabilities(self) -> Floats:
        """Shape (row, class). Labels alone have a 1 for their class."""
        return self.scores.rank

    @property
    def are_labels(self) -> bool:
        return not self.scores.is_probability

    @cached_property
    def counts(self) -> ClassCounts:
        return ClassCounts(self.probabilities[None], self.cases.label, self.costs, self.are_labels, self.ordered)

    @property
    def predicted(self) -> Ints:
        return self.counts.predicted[0]

    @property
    def cuts(self) -> dict[str, int]:
        """By name, each cut with the position of its first grade. Only probabilities of ordered grades have any."""
        return {cut_name(self.names[k]): k for k in self.counts.cuts}

    @cached_property
    def cut_points(self) -> list[OperatingPoint]:
        """Youden's threshold for each cut, picked on these rows."""
        return [youden_point(self.at_least(k)) for k in self.cuts.values()]

    def cut_flags(self, points: list[OperatingPoint]) -> list[Bools]:
        """For each cut, with shape (1, row). A fold's rows are flagged by the threshold picked without them."""
        at_points = self.counts.flags(np.array([[point.cut for point in points]]))
        calls = self.whole.calls
        return [calls[name][None] if name in calls else own for name, own in zip(self.cuts, at_points, strict=True)]

    def statistics(self, points: list[OperatingPoint] | None = None) -> ClassStatistics:
        """The rows as observed, as a single replicate. Its AUCs are left out: see `auc` and the yes/no views."""
        return self.counts.under(self.cases.weight[None], self.cut_flags(points) if points else None)

    @property
    def auc(self) -> float:
        """Hand and Till's."""
        return self._pairwise[0]

    def auc_influence(self) -> Floats:
        return self._pairwise[1]

    @cached_property
    def _pairwise(self) -> tuple[float, Floats]:
        if self.are_labels:
            return np.nan, np.full(len(self.cases), np.nan)
        fold = self.whole.fold if isinstance(self.whole, FoldedSample) else None
        return pairwise_auc(self.probabilities, self.cases.label, self.cases.against_rest(0), fold)

    def against_rest(self, k: int) -> Sample:
        """Class k as the event. At the point `chosen`, the rows that are flagged are those predicted to be of k."""
        calls = {CHOSEN: self.predicted == k}
        return _view(self.whole, lambda table: table[:, k], lambda cases: cases.against_rest(k), calls)

    def at_least(self, k: int) -> Sample:
        """Grade k and the later ones as the event."""
        own = self.whole.calls.get(cut_name(self.names[k]))
        calls = {} if own is None else {CUT_POINT: own}
        return _view(self.whole, lambda table: class_decisions.at_least(table, k), lambda rows: rows.at_least(k), calls)

    def groups(self, rows: Rows) -> dict[str, Ints]:
        return self.whole.groups(rows)

    def positions(self, rows: Rows) -> Ints:
        return self.whole.positions(rows)

    def within(self, group: str, keep: Ints) -> Self:
        return replace(self, whole=self.whole.within(group, keep))

    def once(self) -> Self:
        return replace(self, whole=self.whole.once())


@dataclass(frozen=True, kw_only=True)
class _Called(Sample):
    """A sample whose flags at some points come from no threshold on its own scores."""

    own_calls: dict[str, Bools]

    @property
    def calls(self) -> dict[str, Bools]:
        return self.own_calls

    def take(self, keep: Bools | Ints, cases: Cases) -> Self:
        return replace(super().take(keep, cases), own_calls={name: each[keep] for name, each in self.calls.items()})


def _view(
    whole: Sample, risk: Callable[[Floats], Floats], events: Callable[[ClassCases], Cases], calls: dict[str, Bools]
) -> Sample:
    scores = Scores(np.ascontiguousarray(risk(whole.scores.rank)), not_probability=whole.scores.not_probability)
    reported_rank = None if whole.reported_rank is None else risk(whole.reported_rank)
    plain = replace(whole, scores=scores, cases=events(_of_classes(whole.cases)), reported_rank=reported_rank)
    if isinstance(plain, FoldedSample):
        reported = _view(plain.reported, risk, events, {})
        return replace(plain, training=reported.cases, reported=reported, fold_calls=calls)
    return _Called(**{each.name: getattr(plain, each.name) for each in fields(Sample)}, own_calls=calls)


def _of_classes(cases: Cases) -> ClassCases:
    assert isinstance(cases, ClassCases)
    return cases
