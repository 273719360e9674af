"""A model's scores on some of the rows, counted."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from fitreport.bases import Basis
from fitreport.data.cohort import Rows
from fitreport.evaluation import unsteady
from fitreport.outcomes.observed import Times
from fitreport.outcomes.timing import concordance_of, times_among
from fitreport.resampling.protocols import Splits
from fitreport.settings import DecisionRule
from fitreport.stats import calibration, roc
from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.cases import ALL_BUT_CERTAIN, Cases
from fitreport.stats.choices import RocPart
from fitreport.stats.confusion_matrix import ConfusionMatrix
from fitreport.stats.measures import AT_THRESHOLD, Measure
from fitreport.stats.scores import Scores
from fitreport.stats.sufficient import SufficientStatistics
from fitreport.stats.threshold_counts import ThresholdCounts

if TYPE_CHECKING:
    from fitreport.outcomes.concordance import Concordance


@dataclass(frozen=True)
class Sample:
    model: str
    basis: Basis
    scores: Scores
    cases: Cases
    group: str = ""
    overfits: bool = False
    """Whether the model may overfit these very rows so much that they say nothing of it."""
    threshold: float | None = None
    """A threshold that the fit itself restated, and that takes the place of the config's rule."""
    is_unsteady: bool = False
    """As in `Scored`."""
    weakness: float = 0.0
    """From 0 to 1, where other fits of an unsteady recipe stand in for the reported one. See unsteady.py."""
    times: Times | None = None
    reported_rank: Floats | None = None
    """For rows that were left out: the ranks that the reported fit gives them. See leaning.py."""

    @cached_property
    def counts(self) -> ThresholdCounts:
        return ThresholdCounts.of(self.scores.rank, self.cases)

    @property
    def even_rank(self) -> Floats:
        """The ranks, for what counts censored rows too: their probabilities of 1 were lowered, and now tie again."""
        is_plain_risk = self.scores.is_probability and not self.scores.link
        return self.scores.rank.clip(max=ALL_BUT_CERTAIN) if is_plain_risk else self.scores.rank

    @cached_property
    def concordance(self) -> "Concordance | None":
        return concordance_of(self.even_rank, self.cases, self.times)

    def gives(self, measure: Measure) -> bool:
        """Whether the measure has a place among its figures, defined or not."""
        return measure.needs != "follow_up" or self.concordance is not None

    def with_concordance(self, statistics: SufficientStatistics) -> SufficientStatistics:
        """Adds Harrell's and Uno's C, which take a pass of their own, to statistics of the rows as observed."""
        return statistics.with_concordance(self.concordance.observed) if self.concordance else statistics

    @property
    def widening(self) -> float:
        """The factor by which its intervals are widened, for how much the fits behind its scores vary."""
        return 1 + unsteady.WIDER_IF_WEAK * self.weakness

    def more_flagged(self, point: str, cut: float) -> float:
        """How many more cases the reported model flags than the fits behind these scores do."""
        return 0.0

    @property
    def ranked_share(self) -> float:
        """The share of the cases whose fit ranks anything. The others hide the AUC's error, as they all tie."""
        return 1.0

    @property
    def slope_factor(self) -> float:
        """What a calibration slope of these scores is multiplied by, if they spread as the reported model's do."""
        return 1.0

    @property
    def auc_method(self) -> str:
        return "DeLong" if self.cases.independent else "DeLong, with a design-based variance"

    @property
    def calls(self) -> dict[str, Bools]:
        """The rows' flags, by the name of each point at which no single threshold gives them."""
        return {}

    @property
    def drawn_from(self) -> Cases:
        """The cases that the bootstrap draws."""
        return self.cases

    def spread(self, drawn: Splits) -> Splits:
        """Turns resamples of `drawn_from` into resamples of this sample's rows."""
        return drawn

    def ranking_weights(self, weight: Floats, rows: Ints | slice) -> Floats | None:
        """The weights that measures of ranking give these rows in each replicate, or None if they take `weight`."""
        return None

    def for_ranking(self) -> Self:
        """The sample as measures and curves of ranking weigh it."""
        weight = self.ranking_weights(self.cases.weight[None], slice(None))
        return self if weight is None else replace(self, cases=replace(self.cases, weight=weight[0].clip(1e-30)))

    def _ranking(self) -> list[float]:
        return [roc.auc(self.counts), roc.ks(self.counts), roc.average_precision(self.counts)]

    @cached_property
    def _overall(self) -> SufficientStatistics:
        counts, cases = self.counts, self.cases
        with np.errstate(divide="ignore", invalid="ignore"):
            ranking = np.c_[self._ranking()]
        totals = np.array([counts.events]), np.array([counts.non_events]), np.empty((2, 0, 1))
        if not self.scores.is_probability:
            return SufficientStatistics.of(*totals, ranking)
        found = SufficientStatistics.of(*totals, ranking, np.c_[self.scores.losses(cases.outcome, cases.weight)])
        return cases.with_expected(found, lambda: np.array([cases.base_weight @ self.scores.values]))

    @property
    def auc(self) -> float:
        return self._overall.auc.item()

    def auc_influence(self) -> Floats:
        return roc.auc_influence(self.counts, self.scores.rank, self.cases)

    def flags(self, point: str, cut: float) -> Bools:
        return self.calls.get(point, self.scores.rank > cut)

    def at_point(self, point: str, cut: float) -> SufficientStatistics:
        if point not in self.calls:
            return self.statistics(np.array([cut]))
        flagged = flagged_by(self.calls[point], self.cases, self.cases.weight[None])
        return replace(self._overall, flagged=flagged[:, None])

    def positions(self, rows: Rows) -> Ints:
        """The positions of its rows among all those in use."""
        return np.flatnonzero(rows.held_out == self.basis.is_held_out)

    def groups(self, rows: Rows) -> dict[str, Ints]:
        """By `column=value`, the positions of each group's rows in this sample."""
        return rows.groups(self.basis.is_held_out)

    def once(self) -> Self:
        """The sample with each case in it only once, for what needs whole cases."""
        return self

    def take(self, keep: Bools | Ints, cases: Cases) -> Self:
        """The sample of some of its rows, whose cases are given."""
        scores, reported = self.scores.take(keep), None if self.reported_rank is None else self.reported_rank[keep]
        return replace(self, scores=scores, cases=cases, times=times_among(self.times, keep), reported_rank=reported)

    def statistics(self, cuts: Floats | None = None) -> SufficientStatistics:
        """The rows as observed, as a single replicate."""
        if cuts is None:
            return self._overall
        return replace(self._overall, flagged=self.counts.flagged[:, self.counts.step_at(cuts), None])

    def statistics_with_calibration(self) -> SufficientStatistics:
        """Adds the calibration intercept and slope to `statistics`. Each takes a fit."""
        log_odds = self.scores.log_odds()
        shift, fit = calibration.intercept(log_odds, self.cases), calibration.slope(log_odds, self.cases)
        return replace(
            self._overall,
            calibration_intercept=np.array([shift.estimate if shift else np.nan]),
            calibration_slope=np.array([fit.estimate if fit else np.nan]),
        )

    def with_partial_auc(self, found: SufficientStatistics, part: RocPart | None) -> SufficientStatistics:
        """Adds the area over that part of the ROC curve, if there is one, to the statistics of the rows as observed."""
        if part is None or np.isnan(self.auc):
            return found
        counts = self.for_ranking().counts
        return found.with_partial_auc(counts.tp[None], counts.fp[None], part)

    def within(self, group: str, keep: Ints) -> Self:
        """A group within one cluster says nothing of other clusters, so its rows are judged as independent."""
        cases = replace(self.cases, cluster=None) if self.cases.lie_in_one_cluster(keep) else self.cases
        return replace(self.take(keep, cases.take(keep).on_their_own()), group=group)


def flagged_by(flags: Bools, cases: Cases, weight: Floats) -> Floats:
    """Counts the flags as `SufficientStatistics.flagged` does at one cut. `weight` has a row for each replicate."""
    outcome = cases.outcome
    by_row = [flags & outcome, flags & ~outcome]
    if cases.cost_if_wrong is not None and cases.cost_if_right is not None:
        cost = np.where(flags == outcome, cases.cost_if_right, cases.cost_if_wrong)
        by_row += [cost * ~outcome, cost * outcome]
    return np.array(by_row, float) @ weight.T


def for_tuning(samples: list[Sample]) -> int:
    """The position of the sample on which thresholds are picked."""
    return int(samples[0].overfits)


def matrix_of(
    flagged: Floats,
    events: Floats | float,
    non_events: Floats | float,
    decision: DecisionRule,
    risk: Floats | float = np.nan,
) -> ConfusionMatrix:
    """`flagged` is as in ThresholdCounts. `risk` is the threshold, where that is a probability."""
    tp, fp = flagged[:2]
    table = ConfusionMatrix(
        tp, fp, events - tp, non_events - fp, decision.beta, risk, deployed_prevalence=decision.prevalence
    )
    prices = decision.prices
    if prices is None:
        return table
    if prices.false_positive is None or prices.false_negative is None:
        non_event_cost, event_cost = flagged[2:]
    else:
        non_event_cost = prices.false_positive * fp + prices.true_negative * table.tn
        event_cost = prices.false_negative * table.fn + prices.true_positive * tp
    return replace(table, non_event_cost=non_event_cost, event_cost=event_cost)


def matrices_of(
    statistics: SufficientStatistics, decision: DecisionRule, risk: Floats | float = np.nan
) -> ConfusionMatrix:
    """Shape (cut, replicate)."""
    return matrix_of(statistics.flagged, statistics.events, statistics.non_events, decision, risk)


def threshold_measures(decision: DecisionRule) -> list[Measure]:
    """The measures at a threshold for which the config supplies what they need."""
    supplied = {"costs": decision.prices is not None, "deployment": decision.prevalence is not None}
    return [measure for measure in AT_THRESHOLD if supplied.get(str(measure.needs), True)]
