"""A model's scores on some of the rows, counted."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from fitreport.bases import Basis
from fitreport.data.cohort import Rows
from fitreport.models.out_of_fold import OutOfFold
from fitreport.models.scoring import Scored
from fitreport.settings import DecisionRule
from fitreport.stats import calibration, roc
from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.cases import Cases
from fitreport.stats.confusion_matrix import ConfusionMatrix
from fitreport.stats.measures import AT_THRESHOLD, Measure
from fitreport.stats.scores import Scores
from fitreport.stats.sufficient import SufficientStatistics
from fitreport.stats.threshold_counts import ThresholdCounts


@dataclass(frozen=True)
class Folding:
    """How a cross-validated sample was made. It has a row once for each repeat, with that share of its weight."""

    training: Cases
    place: Ints
    """Among `training`."""
    fold: Ints
    calls: dict[str, Bools]
    folds: int
    repeats: int
    widening: float = 1.0
    """Of intervals that treat the predictions as fixed, for how much the fits themselves vary."""

    def take(self, keep: Bools | Ints) -> Self:
        calls = {point: flags[keep] for point, flags in self.calls.items()}
        return replace(self, place=self.place[keep], fold=self.fold[keep], calls=calls)


@dataclass(frozen=True)
class Sample:
    model: str
    basis: Basis
    scores: Scores
    cases: Cases
    group: str = ""
    folding: Folding | None = None
    is_memorised: bool = False
    """Whether the model may know these very rows by heart."""
    threshold: float | None = None
    """As in `Scored`."""

    @cached_property
    def counts(self) -> ThresholdCounts:
        return ThresholdCounts.of(self.scores.rank, self.cases)

    @cached_property
    def _overall(self) -> SufficientStatistics:
        counts = self.counts
        with np.errstate(divide="ignore", invalid="ignore"):
            ranked, auc = self.for_ranking().counts, self._within_folds[0] if self.folding else roc.auc(counts)
            ranking = [auc, roc.ks(ranked), roc.average_precision(ranked)]
        if self.folding and np.isnan(auc):
            ranking = [np.nan] * len(ranking)
        sums = self.scores.losses(self.cases.outcome, self.cases.weight) if self.scores.is_probability else None
        totals = np.array([counts.events]), np.array([counts.non_events])
        found = SufficientStatistics.of(
            *totals, np.empty((2, 0, 1)), np.c_[ranking], None if sums is None else np.c_[sums]
        )
        if sums is None or self.cases.exit is None:
            return found
        return replace(found, expected=np.array([self.cases.base_weight @ self.scores.values]))

    @cached_property
    def _within_folds(self) -> tuple[float, Floats]:
        """Ranks pooled across folds would be biased, as each fold's fit leans away from the rows that it left out."""
        assert self.folding is not None
        return roc.auc_within(self.folding.fold, self.scores.rank, self.cases)

    def for_ranking(self) -> Self:
        """For measures and curves of ranking, which must not gain from the folds' differing in their event rates."""
        if self.folding is None:
            return self
        weight = roc.balanced(self.folding.fold, self.cases.outcome, self.cases.weight[None])[0]
        return replace(self, cases=replace(self.cases, weight=weight.clip(1e-30)))

    def auc_influence(self) -> Floats:
        return self._within_folds[1] if self.folding else roc.auc_influence(self.counts, self.scores.rank, self.cases)

    def flags(self, point: str, cut: float) -> Bools:
        return self.folding.calls[point] if self.folding and point in self.folding.calls else self.scores.rank > cut

    def at_point(self, point: str, cut: float) -> SufficientStatistics:
        """In cross-validation a tuned point has another threshold in each fold."""
        if self.folding is None or point not in self.folding.calls:
            return self.statistics(np.array([cut]))
        return replace(
            self._overall, flagged=flagged_by(self.flags(point, cut), self.cases, self.cases.weight[None])[:, None]
        )

    def positions(self, rows: Rows) -> Ints:
        """Of its rows among all those in use."""
        part = np.flatnonzero(rows.held_out == (self.basis.is_held_out))
        return part[self.folding.place] if self.folding else part

    def groups(self, rows: Rows) -> dict[str, Ints]:
        """By `column=value`, the positions of each group's rows in this sample."""
        found = rows.groups(self.basis.is_held_out)
        if self.folding:
            found = {name: np.flatnonzero(np.isin(self.folding.place, members)) for name, members in found.items()}
        return {name: members for name, members in found.items() if len(members)}

    def once(self) -> Self:
        """The first repeat alone, for what needs whole cases."""
        if self.folding is None or self.folding.repeats == 1:
            return self
        first = self.folding.fold < self.folding.folds
        folding = replace(self.folding.take(first), repeats=1)
        weight = self.cases.weight[first] * self.folding.repeats
        weight = weight if folding.training.weighting == "sampling" else weight.round()
        cases = replace(folding.training.take(folding.place), weight=weight)
        return replace(self, scores=self.scores.take(first), cases=cases, folding=folding)

    def statistics(self, cuts: Floats | None = None) -> SufficientStatistics:
        """The rows as observed, as a single replicate."""
        if cuts is None:
            return self._overall
        return replace(self._overall, flagged=self.counts.flagged[:, self.counts.step_at(cuts), None])

    def statistics_with_calibration(self) -> SufficientStatistics:
        """With the calibration intercept and slope as well, which each take a fit."""
        log_odds = self.scores.log_odds()
        shift, fit = calibration.intercept(log_odds, self.cases), calibration.slope(log_odds, self.cases)
        return replace(
            self._overall,
            calibration_intercept=np.array([shift.estimate if shift else np.nan]),
            calibration_slope=np.array([fit.estimate if fit else np.nan]),
        )

    def within(self, group: str, keep: Ints) -> Self:
        """A group within one cluster says nothing of other clusters, so its rows are judged as independent."""
        cases = replace(self.cases, cluster=None) if self.cases.lie_in_one_cluster(keep) else self.cases
        folding = self.folding and self.folding.take(keep)
        cases = cases.take(keep).with_own_censoring()
        return replace(self, scores=self.scores.take(keep), cases=cases, group=group, folding=folding)


def flagged_by(flags: Bools, cases: Cases, weight: Floats) -> Floats:
    """As SufficientStatistics.flagged, at one cut. `weight` has a row for each replicate."""
    outcome = cases.outcome
    by_row = [flags & outcome, flags & ~outcome]
    if cases.cost_if_wrong is not None and cases.cost_if_right is not None:
        cost = np.where(flags == outcome, cases.cost_if_right, cases.cost_if_wrong)
        by_row += [cost * ~outcome, cost * outcome]
    return np.array(by_row, float) @ weight.T


def cross_validated(training: Sample, found: OutOfFold) -> Sample:
    cases, repeats = training.cases.take(found.place), found.summary.repeats
    if len(cases) < len(training.cases):
        cases = cases.with_own_censoring()
    cases = replace(cases, weight=found.weight / repeats)
    if found.summary.kind == "column":
        cases = cases.with_censoring_by(found.fold)
    if cases.exit is not None:
        cases = replace(cases, before_censoring=cases.base_weight / repeats)
    if repeats > 1 and cases.weighting != "sampling":
        cases = replace(cases, weighting="frequency")
    elif repeats > 1 and cases.cluster is None:
        # A row's repeats are no further draws.
        cases = replace(cases, cluster=np.unique(found.place, return_inverse=True)[1])
    folding = Folding(
        training.cases, found.place, found.fold, found.calls, found.summary.folds, repeats, found.summary.widening
    )
    return Sample(
        training.model, Basis.CROSS_VALIDATED, replace(training.scores, rank=found.rank), cases, folding=folding
    )


def for_tuning(samples: list[Sample]) -> int:
    """The position of the sample on which thresholds are picked."""
    return int(samples[0].is_memorised)


def samples_of(model: Scored, rows: Rows, folds: OutOfFold | None = None) -> list[Sample]:
    """The rows that were learnt from; the same as cross-validated, if they were; and any that were held out."""
    parts: list[tuple[Basis, Bools]] = [(Basis.APPARENT if model.is_fitted else Basis.EXTERNAL, ~rows.held_out)]
    if rows.held_out.any():
        parts.append((Basis.HOLDOUT, rows.held_out))
    scores = model.scores
    if rows.cases.exit is not None and scores.is_probability and not scores.link:
        # A censored row stands as a non-event of no weight, and a probability of 1 must not make that infinitely wrong.
        scores = replace(scores, rank=np.where(rows.cases.is_known, scores.rank, scores.rank.clip(max=1 - 1e-12)))
    first, *rest = (Sample(model.name, basis, scores.take(keep), rows.cases.take(keep)) for basis, keep in parts)
    between = [cross_validated(first, folds)] if folds and folds.summary.is_basis else []
    return [replace(first, is_memorised=model.memorises, threshold=model.threshold), *between, *rest]


def matrix_of(
    flagged: Floats,
    events: Floats | float,
    non_events: Floats | float,
    decision: DecisionRule,
    risk: Floats | float = np.nan,
) -> ConfusionMatrix:
    """`flagged` is as in ThresholdCounts. `risk` is the threshold, where that is a probability."""
    tp, fp = flagged[:2]
    table = ConfusionMatrix(tp, fp, events - tp, non_events - fp, decision.beta, risk)
    prices = decision.prices
    if prices is None:
        return table
    if prices.false_positive is None or prices.false_negative is None:
        non_event_cost, event_cost = flagged[2:]
    else:
        non_event_cost = prices.false_positive * fp + prices.true_negative * table.tn
        event_cost = prices.false_negative * table.fn + prices.true_positive * tp
    return replace(table, non_event_cost=non_event_cost, event_cost=event_cost, deployed_prevalence=prices.prevalence)


def matrices_of(
    statistics: SufficientStatistics, decision: DecisionRule, risk: Floats | float = np.nan
) -> ConfusionMatrix:
    """Shape (cut, replicate)."""
    return matrix_of(statistics.flagged, statistics.events, statistics.non_events, decision, risk)


def threshold_measures(decision: DecisionRule) -> list[Measure]:
    """Those for which the config supplies what they need."""
    prices = decision.prices
    supplied = {"costs": prices is not None, "deployment": prices is not None and prices.prevalence is not None}
    return [measure for measure in AT_THRESHOLD if supplied.get(str(measure.needs), True)]
