"""Random-effects meta-analysis."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtri, stdtrit

from fitreport.stats.arrays import Floats


@dataclass(frozen=True)
class Pool:
    estimate: float
    lower: float
    upper: float
    prediction_lower: float
    """For a new group. NaN with fewer than three."""
    prediction_upper: float
    tau: float


def pool(y: Floats, variance: Floats, level: float) -> Pool:
    """The standard error is the larger of the usual one and Hartung and Knapp's, and the quantiles are Student's."""
    between, groups = reml(y, variance), len(y)
    weight = 1 / (variance + between)
    mean = weight @ y / weight.sum()
    error = np.sqrt(max(1, weight @ (y - mean) ** 2 / (groups - 1)) / weight.sum())
    half = stdtrit(groups - 1, (1 + level) / 2) * error
    reach = stdtrit(groups - 2, (1 + level) / 2) * np.sqrt(error**2 + between) if groups > 2 else np.nan
    return Pool(*map(float, (mean, mean - half, mean + half, mean - reach, mean + reach, np.sqrt(between))))


def cochran_q(y: Floats, variance: Floats) -> float:
    return float(((y - np.average(y, weights=1 / variance)) ** 2 / variance).sum())


def most_tau(y: Floats, variance: Floats, level: float) -> float:
    """A one-sided upper bound on tau: any larger, and the groups would seldom agree as well as they do."""
    least_q = chdtri(len(y) - 1, level)
    low, high = 0.0, float(np.sqrt(len(y) * y.var() / least_q))
    for _ in range(40):
        tau = (low + high) / 2
        low, high = (tau, high) if cochran_q(y, variance + tau**2) > least_q else (low, tau)
    return low


def reml(y: Floats, variance: Floats) -> float:
    """The variance between groups. Its likelihood can have two peaks, so a grid is searched, and then finer ones."""
    grid = np.r_[0, np.geomspace(1e-6 * variance.min(), 2 * np.ptp(y) ** 2 + variance.max(), 200)]
    for _ in range(5):
        weight = 1 / (variance + grid[:, None])
        mean = weight @ y / weight.sum(axis=1)
        deviance = np.vecdot(weight, (y - mean[:, None]) ** 2) - np.log(weight).sum(axis=1) + np.log(weight.sum(axis=1))
        found = grid[best := int(deviance.argmin())]
        grid = np.linspace(grid[max(best - 1, 0)], grid[min(best + 1, len(grid) - 1)], 41)
    return float(found)
