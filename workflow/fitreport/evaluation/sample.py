"""A model's scores on some of the rows, counted."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from fitreport.data.cohort import Rows
from fitreport.estimates import Basis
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
class Sample:
    model: str
    basis: Basis
    scores: Scores
    cases: Cases
    group: str = ""

    @cached_property
    def counts(self) -> ThresholdCounts:
        return ThresholdCounts.of(self.scores.rank, self.cases)

    @cached_property
    def _overall(self) -> SufficientStatistics:
        counts = self.counts
        with np.errstate(divide="ignore", invalid="ignore"):
            ranking = [roc.auc(counts), roc.ks(counts), roc.average_precision(counts)]
        sums = self.scores.losses(self.cases.outcome, self.cases.weight) if self.scores.is_probability else None
        totals = np.array([counts.events]), np.array([counts.non_events])
        return SufficientStatistics.of(
            *totals, np.empty((2, 0, 1)), np.c_[ranking], None if sums is None else np.c_[sums]
        )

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
        return replace(self, scores=self.scores.take(keep), cases=cases.take(keep), group=group)


def samples_of(model: Scored, rows: Rows) -> list[Sample]:
    """The rows that were learnt from and then, if there are any, those held out."""
    parts: list[tuple[Basis, Bools]] = [("apparent" if model.is_fitted else "external", ~rows.held_out)]
    if rows.held_out.any():
        parts.append(("holdout", rows.held_out))
    return [Sample(model.name, basis, model.scores.take(keep), rows.cases.take(keep)) for basis, keep in parts]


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
