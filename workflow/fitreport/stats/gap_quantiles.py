"""Quantiles of the distance between a calibration curve and the diagonal, such as E50, E90 and Emax."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit, logit

from fitreport.stats.arrays import Floats
from fitreport.stats.calibration import FARTHEST_LOG_ODDS
from fitreport.stats.calibration_gap import DRAWS, stretch
from fitreport.stats.intervals import critical_value
from fitreport.stats.quantiles import quantiles

POINTS = 101


def of_cases(values: Floats, weight: Floats, shares: Floats) -> Floats:
    """Weighted quantiles, of which those at 0 and 1 are the extremes however little weight these have."""
    order = np.argsort(values)
    order = order[weight[order] > 0]
    inner = quantiles(values[order], weight[order], shares)
    return np.select([shares == 0, shares == 1], [values[order[0]], values[order[-1]]], inner)


@dataclass(frozen=True)
class GapQuantiles:
    """The quantiles over all the cases, and the curve at `POINTS` evenly spaced quantiles of the probabilities."""

    shares: Floats
    estimates: Floats
    predicted: Floats
    log_odds: Floats
    """Of the observed rate."""
    margins: Floats
    """Shape (share, point): half the width of each quantile's band about `log_odds`. NaN where there is none."""

    @classmethod
    def of(
        cls,
        shares: Floats,
        estimates: Floats,
        predicted: Floats,
        curve: tuple[Floats, Floats, Floats],
        level: float,
        z: float,
        seed: int,
    ) -> Self:
        """`curve` holds the fit's columns at `predicted`, its coefficients and their covariance.

        Each quantile's band holds the true curve for that share of the cases, with probability `level`. So that of the
        maximum is a simultaneous band. None is narrower than the pointwise one.
        """
        columns, coefficients, covariance = curve
        margins = np.full((len(shares), len(predicted)), np.nan)
        if np.isfinite(covariance).all() and (variance := np.vecdot(columns @ covariance, columns)).min() > 0:
            random, errors = np.random.default_rng(seed), np.sqrt(variance)
            draws = random.multivariate_normal(np.zeros(len(covariance)), covariance, DRAWS, check_valid="ignore")
            needed = np.quantile(np.quantile(np.abs(draws @ columns.T) / errors, shares, axis=1), level, axis=1)
            margins = z * np.maximum(needed / critical_value(level), 1)[:, None] * errors
        return cls(shares, estimates, predicted, columns @ coefficients, margins)

    def figures(self, slope: float = 1.0) -> Floats:
        """Shape (share, 3): each quantile, and the least and the most that a curve within its band would give.

        With a `slope`, the curve's log-odds are first multiplied by it, and shifted to keep the event rate.
        """
        own = rates = expit(self.log_odds)
        if slope != 1:
            rates = stretch(own, np.full(len(own), 1 / len(own)), slope)
        middle = logit(rates).clip(-2 * FARTHEST_LOG_ODDS, 2 * FARTHEST_LOG_ODDS)
        found = []
        for share, estimate, margin in zip(self.shares, self.estimates, self.margins, strict=True):
            low, high = expit(middle - margin) - self.predicted, expit(middle + margin) - self.predicted
            gaps = np.abs(own - self.predicted), np.abs(rates - self.predicted)
            before, after, *ends = np.quantile(
                [*gaps, np.maximum(low, -high).clip(0), np.maximum(high, -low)], share, 1
            )
            estimate = max(estimate + (after - before), 0)
            found.append([estimate, np.minimum(ends[0], estimate), np.maximum(ends[1], estimate)])
        return np.array(found)
