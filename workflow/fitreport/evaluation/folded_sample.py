"""The sample of a cross-validation, in which each row was scored by a fit that left it out."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from fitreport.bases import Basis
from fitreport.data.cohort import Rows
from fitreport.evaluation import unsteady
from fitreport.evaluation.sample import Sample
from fitreport.models.out_of_fold import FoldSummary, OutOfFold
from fitreport.outcomes.timing import concordance_of, times_among
from fitreport.resampling.draws import Spread
from fitreport.resampling.protocols import Splits
from fitreport.stats import roc
from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.cases import Cases

if TYPE_CHECKING:
    from fitreport.outcomes.concordance import Concordance


@dataclass(frozen=True, kw_only=True)
class FoldedSample(Sample):
    """A cross-validated sample. It has a row once for each repeat, with that share of its weight."""

    training: Cases
    place: Ints
    """Each row's position among `training`."""
    fold: Ints
    """Counted on through the repeats."""
    fold_calls: dict[str, Bools]
    """A tuned point has another threshold in each fold."""
    summary: FoldSummary
    reported: Sample
    """The reported model on the training rows."""

    @classmethod
    def of(cls, training: Sample, found: OutOfFold) -> Self:
        left_out, repeats = found.left_out, found.summary.repeats
        cases = training.cases.take(left_out.place)
        if len(cases) < len(training.cases):
            cases = cases.on_their_own()
        cases = replace(cases, weight=left_out.weight).divided_by(repeats)
        if found.summary.are_groups:
            cases = cases.reweighted_by(left_out.split)
        if repeats > 1 and cases.weighting != "sampling":
            cases = replace(cases, weighting="frequency")
        elif repeats > 1 and cases.cluster is None:
            # A row's repeats are no further draws.
            cases = replace(cases, cluster=np.unique(left_out.place, return_inverse=True)[1])
        leans = found.summary.leans and not training.overfits
        return cls(
            training.model,
            Basis.CROSS_VALIDATED,
            replace(training.scores, rank=left_out.rank),
            cases,
            is_unsteady=training.is_unsteady,
            weakness=found.summary.weakness,
            times=times_among(training.times, left_out.place),
            reported_rank=training.scores.rank[left_out.place] if leans else None,
            training=training.cases,
            reported=training,
            place=left_out.place,
            fold=left_out.split,
            fold_calls=found.calls,
            summary=found.summary,
        )

    @cached_property
    def concordance(self) -> "Concordance | None":
        return concordance_of(self.even_rank, self.cases, self.times, self.fold)

    @property
    def widening(self) -> float:
        return max(self.summary.widening, super().widening)

    @cached_property
    def _trust(self) -> float:
        """How far a gap between the folds' scores and the reported ones would show on new rows too."""
        if not (self.is_unsteady and self.reported.overfits):
            return float(self.is_unsteady)
        reported = self.reported.scores.values[self.place]
        return unsteady.trust(unsteady.leverage(reported, self.scores.values, self.cases), self.weakness)

    def more_flagged(self, point: str, cut: float) -> float:
        """A tuned threshold is unsteady whatever the model: a fold's best one can lie far from the reported one."""
        trust = 1.0 if point in self.calls and not self.reported.overfits else self._trust
        if not trust:
            return 0.0
        reported = self.reported.scores.rank[self.place] > cut
        return trust * float(self.cases.weight @ (reported.astype(float) - self.flags(point, cut)))

    @property
    def ranked_share(self) -> float:
        if not self.is_unsteady:
            return 1.0
        _, first, fold = np.unique(self.fold, return_index=True, return_inverse=True)
        varies = np.bincount(fold, self.scores.rank != self.scores.rank[first][fold]) > 0
        return float(np.average(varies[fold], weights=self.cases.weight)) or 1.0

    @property
    def slope_factor(self) -> float:
        if not self._trust:
            return 1.0
        both = self.scores.log_odds(), self.reported.scores.take(self.place).log_odds()
        with np.errstate(divide="ignore", invalid="ignore"):
            folds, reported = np.cov(both, aweights=self.cases.weight, bias=True).diagonal()
            return float((folds / reported) ** (self._trust / 2))

    @property
    def auc_method(self) -> str:
        return f"{super().auc_method}, on pairs within a fold"

    @property
    def calls(self) -> dict[str, Bools]:
        return self.fold_calls

    @property
    def drawn_from(self) -> Cases:
        """A row is drawn once for all its repeats."""
        return self.training

    def spread(self, drawn: Splits) -> Splits:
        return Spread(self.cases, drawn, self.place, self.cases.base_weight / self.training.base_weight[self.place])

    def ranking_weights(self, weight: Floats, rows: Ints | slice) -> Floats:
        """A measure of ranking must not gain from the folds' differing in their event rates."""
        balanced = np.zeros(weight.shape)
        balanced[:, rows] = roc.balanced(self.fold[rows], self.cases.outcome[rows], weight[:, rows])
        return balanced

    @cached_property
    def _within_folds(self) -> tuple[float, Floats]:
        """Ranks pooled across folds would be biased, as each fold's fit leans away from the rows that it left out."""
        return roc.auc_within(self.fold, self.scores.rank, self.cases)

    def _ranking(self) -> list[float]:
        ranked, auc = self.for_ranking().counts, self._within_folds[0]
        return [np.nan] * 3 if np.isnan(auc) else [auc, roc.ks(ranked), roc.average_precision(ranked)]

    def auc_influence(self) -> Floats:
        return self._within_folds[1]

    def positions(self, rows: Rows) -> Ints:
        return super().positions(rows)[self.place]

    def groups(self, rows: Rows) -> dict[str, Ints]:
        found = {name: np.flatnonzero(np.isin(self.place, members)) for name, members in super().groups(rows).items()}
        return {name: members for name, members in found.items() if len(members)}

    def once(self) -> Self:
        if self.summary.repeats == 1:
            return self
        first = self.fold < self.summary.folds
        weight = self.cases.weight[first] * self.summary.repeats
        weight = weight if self.training.weighting == "sampling" else weight.round()
        cases = replace(self.training.take(self.place[first]), weight=weight)
        return replace(self.take(first, cases), summary=replace(self.summary, repeats=1))

    def take(self, keep: Bools | Ints, cases: Cases) -> Self:
        calls = {point: flags[keep] for point, flags in self.calls.items()}
        return replace(super().take(keep, cases), place=self.place[keep], fold=self.fold[keep], fold_calls=calls)
