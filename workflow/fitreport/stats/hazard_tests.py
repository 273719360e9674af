"""Score tests against a Cox fit: of added columns, and of hazard ratios that drift with time.

The second is Grambsch and Therneau's test on Schoenfeld's residuals, as R's `survival::cox.zph` makes it by default.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fitreport.stats.added_columns import Added, hotelling, unit_directions
from fitreport.stats.arrays import Bools, Floats
from fitreport.stats.cases import Cases
from fitreport.stats.chance import chi_square_p
from fitreport.stats.cox import PartialLikelihood, RiskSets


@dataclass(frozen=True)
class Moments:
    """The score and information of any columns at one linear predictor, with Efron's ties.

    The k-th of d tied events has a risk set that lacks k / d of them. Each event counts `emphasis` times: that makes
    the score the one for the columns times a function of time.
    """

    sets: RiskSets
    weight: Floats
    predictor: Floats
    emphasis: Floats
    """By row; the same for rows that share a time."""

    @classmethod
    def of(cls, likelihood: PartialLikelihood, emphasis: Floats | None = None) -> "Moments":
        weight = likelihood.weight
        return cls(
            likelihood.sets, weight, likelihood.predictor, np.ones(len(weight)) if emphasis is None else emphasis
        )

    def _sums(self, columns: Floats) -> Floats:
        """By event, over its risk set and weighted by the hazards."""
        sets, (cell, gone, _) = self.sets, self.sets.ties
        values = (self.weight * np.exp(self.predictor))[:, None] * columns
        return sets.at_risk(values)[cell] - gone[:, None] * sets.totals(values * sets.event[:, None])[cell]

    @cached_property
    def _at_risk(self) -> Floats:
        return self._sums(np.ones((len(self.weight), 1)))

    @cached_property
    def _counts(self) -> Floats:
        """What each event counts for."""
        cell, _, tied = self.sets.ties
        return self.sets.totals(self.weight * self.emphasis * self.sets.event)[cell] / tied

    def _by_cell(self, by_event: Floats) -> Floats:
        cell, cells = self.sets.ties[0], len(self.sets.stratum)
        return np.column_stack([np.bincount(cell, column, cells) for column in by_event.T])

    def _integral(self, by_event: Floats) -> Floats:
        """Integrates each column over each row's own cumulative hazard."""
        sets, steps = self.sets, by_event * self._counts[:, None] / self._at_risk
        unexposed = self._by_cell(steps * sets.ties[1][:, None])[sets.cell] * sets.event[:, None]
        return np.exp(self.predictor)[:, None] * (sets.so_far(self._by_cell(steps))[sets.cell] - unexposed)

    @cached_property
    def expected(self) -> Floats:
        return self._integral(np.ones(self._at_risk.shape))[:, 0]

    @cached_property
    def martingale(self) -> Floats:
        return self.sets.event * self.emphasis - self.expected

    def means(self, columns: Floats) -> Floats:
        """By event, among those at risk."""
        return self._sums(columns) / self._at_risk

    def score(self, columns: Floats) -> Floats:
        return (self.weight * self.martingale) @ columns

    def information(self, columns: Floats, means: Floats, others: Floats, their_means: Floats) -> Floats:
        return (columns.T * (self.weight * self.expected)) @ others - (means.T * self._counts) @ their_means

    def residuals(self, columns: Floats) -> Floats:
        """Each row's contribution to the score, for a unit of its weight."""
        sets, means = self.sets, self.means(columns)
        at_event = self._by_cell(means / sets.ties[2][:, None])[sets.cell]
        observed = (sets.event * self.emphasis)[:, None] * (columns - at_event)
        return observed - columns * self.expected[:, None] + self._integral(means)


@dataclass(frozen=True)
class ScoreTests:
    """The scores are made orthogonal to the fit's own, so a test holds where the fit is not the exact maximum."""

    likelihood: PartialLikelihood
    cases: Cases

    @cached_property
    def plain(self) -> Moments:
        return Moments.of(self.likelihood)

    @cached_property
    def own(self) -> Floats:
        """The fit's columns, uncorrelated and of unit information."""
        x, plain = self.likelihood.x, self.plain
        means = plain.means(x)
        return x @ unit_directions(plain.information(x, means, x, means), self._size(x), 0)[0]

    @cached_property
    def _own_means(self) -> Floats:
        return self.plain.means(self.own)

    @cached_property
    def _own_residuals(self) -> Floats:
        return self.plain.residuals(self.own) if self.own.size else self.own

    def _size(self, columns: Floats) -> Floats:
        return (self.plain.weight * self.plain.expected) @ columns**2

    def of_columns(self, sets: Sequence[tuple[Floats, int]]) -> list[Added]:
        """Each set has its columns, and how many of the first of them are given and not tested."""
        return [self._test(columns, given, self.plain, self.plain) for columns, given in sets]

    def of_drift(self, columns: Floats, clock: Floats) -> Added:
        """Do these columns' coefficients change in step with `clock`, which each row has for its own time?"""
        return self._test(columns, 0, Moments.of(self.likelihood, clock), Moments.of(self.likelihood, clock**2))

    def _test(self, columns: Floats, given: int, once: Moments, twice: Moments) -> Added:
        means = self.plain.means(columns)
        overlap = once.information(columns, means, self.own, self._own_means)
        score = once.score(columns) - overlap @ self.plain.score(self.own)
        information = twice.information(columns, means, columns, means) - overlap @ overlap.T
        directions, first = unit_directions(information, self._size(columns), given)
        scores = score @ directions
        tested, own = directions[:, first:], scores[first:]
        gain, step, df = float(own @ own), tested @ own, len(own)
        statistic, p_value, inflation = gain, chi_square_p(gain, df) if df else np.nan, 1.0
        if df and not self.cases.independent:
            apart = once.residuals(columns @ tested) - self._own_residuals @ (overlap.T @ tested)
            statistic, p_value, inflation = hotelling(apart, self.cases)
        before = float(scores[:first] @ scores[:first])
        return Added(statistic, df, p_value, gain, before, step, -step @ overlap, inflation)


def kaplan_meier_clock(time: Floats, event: Bools, counts: Floats) -> Floats:
    """For each row, the Kaplan-Meier risk just before its time, less the mean of that over the events."""
    place = np.unique(time, return_inverse=True)[1]
    at_risk = np.bincount(place, counts)[::-1].cumsum()[::-1]
    clock = 1 - np.r_[1, np.cumprod(1 - np.bincount(place, counts * event) / at_risk)][place]
    return clock - np.average(clock, weights=counts * event)
