"""A model's calibration curve, as a run stores it, and the chances that a later batch's rows take from it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import floor, log10
from typing import Literal, Self

import numpy as np
from scipy.special import expit, logit

from fitreport.evaluation.sample import Sample
from fitreport.stats import expected, risk_curve
from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.calibration import FARTHEST_LOG_ODDS
from fitreport.stats.cases import Cases
from fitreport.stats.quantiles import quantiles
from fitreport.stats.scores import Scores
from fitreport.stats.splines import spline_columns
from fitreport.stored.curves import Departure, OnOwnRows, StoredCurve

FEWEST_STRETCHES, MOST_STRETCHES, RARER_IN_STRETCH = 4, 10, 25
FEWEST_BATCHES, MOST_BATCHES = 4, 24
SORTED_FROM = 0.5
"""Neighbouring rows whose residuals correlate so much were sorted by their outcomes."""
STRAIGHT_WITHIN = 3.0
"""Beyond about so many spreads from its centre, a score that is no probability counts by its logarithm."""
SUREST = 30.0
"""Log-odds beyond this would round to a chance of 0 or 1."""


@dataclass(frozen=True)
class Chances:
    """Each row's chance of the event, with the errors that the rows share."""

    chance: Floats
    columns: Floats
    """By row, how its log-odds move with each coefficient of the curve, and then with a batch's level and slope."""
    covariance: Floats
    """Of those."""
    correlation: float = 0.0

    @classmethod
    def as_scored(cls, scores: Scores) -> Self:
        """The raw probabilities, taken to be right."""
        return cls(scores.values, np.empty((len(scores.rank), 0)), np.empty((0, 0)))

    @classmethod
    def by_curve(cls, curve: StoredCurve, scores: Scores, weight: Floats, history: Sequence[Departure] = ()) -> Self:
        """The variation between batches is the baseline's or the history's, whichever is larger."""
        design = spline_columns(_position(scores, curve.centre, curve.spread), np.array(curve.knots))
        log_odds = (design @ curve.coefficients).clip(-SUREST, SUREST)
        variation = own = np.array(curve.variation)
        if len(latest := history[-MOST_BATCHES:]) >= FEWEST_BATCHES:
            found = np.array([(each.estimate, each.variance) for each in latest])
            variation = np.maximum(own, risk_curve.between_batches(found[:, 0], found[:, 1]))
        # The curve is itself the mean of only so many stretches.
        covariance = np.diag(np.r_[np.zeros(design.shape[1]), variation + own / max(curve.stretches, 1)])
        covariance[:-2, :-2] = curve.covariance
        columns = np.c_[design, risk_curve.directions(log_odds, weight)]
        return cls(expit(log_odds), columns, covariance, curve.correlation)

    def take(self, rows: Ints) -> Self:
        return replace(self, chance=self.chance[rows], columns=self.columns[rows])

    def gradient(self, by_outcome: Floats, cases: Cases) -> Floats:
        """How a figure moves with each of `columns`. `by_outcome` is as in `Expected`, or several such."""
        return (by_outcome * cases.weight * self.chance * (1 - self.chance)) @ self.columns

    def noise(self, cases: Cases) -> Floats:
        """By row, the variance of its events that it shares with no other. A sampling weight enters it twice."""
        weight = cases.weight**2 if cases.weighting == "sampling" else cases.weight
        return self.chance * (1 - self.chance) * weight * (1 if cases.cluster is None else 1 - self.correlation)

    def in_clusters(self, by_outcome: Floats, cases: Cases) -> Floats:
        """The covariance of several figures from what the outcomes of a cluster have in common."""
        if cases.cluster is None:
            return np.zeros((len(by_outcome), len(by_outcome)))
        spread = cases.weight * np.sqrt(self.chance * (1 - self.chance))
        sums = np.array([np.bincount(cases.cluster, spread * each) for each in by_outcome])
        return self.correlation * sums @ sums.T

    def of_curve(self, by_outcome: Floats, cases: Cases) -> Floats:
        """Their covariance from the curve's error and the variation between batches."""
        gradient = self.gradient(by_outcome, cases)
        return gradient @ self.covariance @ gradient.T

    def of_outcomes(self, by_outcome: Floats, cases: Cases) -> float:
        """One figure's variance, were the chances exact."""
        return float(self.noise(cases) @ by_outcome**2 + self.in_clusters(by_outcome[None], cases).item())


def scale_of(scores: Scores) -> Literal["log_odds", "higher", "lower"]:
    return "log_odds" if scores.is_probability else "higher" if scores.sign > 0 else "lower"


def measures_of(scores: Scores, chance: Floats, cases: Cases, flags: Bools | None) -> dict[str, expected.Expected]:
    """Rows are ranked and flagged by their raw scores."""
    risk = scores.values if scores.is_probability else None
    return expected.measures(scores.rank, chance, cases.weight, risk, flags)


def curve_of(sample: Sample, cut: float, period: Ints | None = None) -> StoredCurve | None:
    """Fits the curve to predictions of rows that were not learnt from. None if they are too few, or are separated.

    `period` puts the rows in order of time. Within a period, or without one, they keep the file's order.
    """
    scores, cases = sample.scores, sample.cases
    allowed = [count for count, rarer in risk_curve.RARER_FOR_KNOTS.items() if cases.rarer >= rarer]
    if not allowed or not np.ptp(scores.rank) > 0:
        return None
    centre, spread = (0.0, 1.0) if scores.is_probability else _centre_and_spread(scores.rank, cases)
    if (found := risk_curve.fit(_position(scores, centre, spread), cases, max(allowed))) is None:
        return None
    curve = StoredCurve(
        scale=scale_of(scores),
        centre=centre,
        spread=spread,
        knots=tuple(found[0].tolist()),
        coefficients=tuple(found[1].tolist()),
        covariance=tuple(map(tuple, found[2].tolist())),
        basis=sample.basis.value,
        measures={},
    )
    chances = Chances.by_curve(curve, scores, cases.weight)
    measures = {
        name: OnOwnRows(
            expected=each.value,
            variance=cases.standard_error(each.by_row(chances.chance)) ** 2,
            gradient=tuple(chances.gradient(each.by_outcome, cases)[:-2].tolist()),
        )
        for name, each in measures_of(scores, chances.chance, cases, scores.rank > cut).items()
    }
    curve = replace(curve, measures=measures, correlation=risk_curve.correlation_in_clusters(chances.chance, cases))
    if len(stretches := list(_by_stretch(chances.chance, cases, period))) < FEWEST_STRETCHES:
        return curve
    level, slope = risk_curve.between_stretches(*map(np.array, zip(*stretches, strict=True))).tolist()
    return replace(curve, stretches=len(stretches), variation=(level, slope))


def _position(scores: Scores, centre: float, spread: float) -> Floats:
    if scores.is_probability:
        with np.errstate(divide="ignore"):
            return scores.log_odds().clip(-FARTHEST_LOG_ODDS, FARTHEST_LOG_ODDS)
    return STRAIGHT_WITHIN * np.arcsinh((scores.rank - centre) / spread / STRAIGHT_WITHIN)


def _centre_and_spread(rank: Floats, cases: Cases) -> tuple[float, float]:
    """Rounded to two digits of the spread, so that neither is a row's own score."""
    order = np.argsort(rank)
    low, middle, high = quantiles(rank[order], cases.weight[order], np.array([0.16, 0.5, 0.84]))
    spread = (high - low) / 2 or np.average(abs(rank - middle), weights=cases.weight)
    unit = 10.0 ** (floor(log10(spread)) - 1)
    return (floor(middle / unit) + 0.5) * unit, round(spread / unit) * unit


def _by_stretch(chance: Floats, cases: Cases, period: Ints | None) -> Iterator[tuple[Floats, Floats]]:
    """Each stretch's departure, with its variances. Where a row's place tells its outcome, only whole periods do."""
    count = min(int(cases.rarer // RARER_IN_STRETCH), MOST_STRETCHES)
    if count < FEWEST_STRETCHES:
        return
    order = cases.row if period is None else period.astype(np.int64) * (cases.row.max() + 1) + cases.row
    # The events and non-events that one row of the file counts stay together.
    place = np.unique(order, return_inverse=True)[1]
    if _is_placed_by_outcome(place, cases.outcome - chance, cases):
        if period is None:
            return
        place = np.unique(period, return_inverse=True)[1]
    weight = np.bincount(place, cases.base_weight)
    stretch = (count * (weight.cumsum() - weight / 2) / weight.sum()).astype(int)[place]
    log_odds = logit(chance)
    for rows in (np.flatnonzero(stretch == each) for each in np.unique(stretch)):
        own = cases.take(rows).on_their_own()
        if not own.obstacle and (found := risk_curve.departure(log_odds[rows], own)):
            yield found[:2]


def _is_placed_by_outcome(place: Ints, residual: Floats, cases: Cases) -> bool:
    """Whether the file is sorted by outcome, or its rows each count the events, or the non-events, of a kind."""
    if cases.weighting == "frequency" and place.max() + 1 == len(cases) and (cases.weight > 1).any():
        return True
    by_row = np.bincount(place, cases.weight * residual) / np.bincount(place, cases.weight)
    return bool(by_row[1:] @ by_row[:-1] > SORTED_FROM * by_row @ by_row)
