"""How large a fault the search could have missed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.special import chdtri, chndtrinc, fdtri, ncfdtrinc, ndtri

from fitreport.stats.added_columns import Added, Base

POWER = 0.95
# A fault seldom has the shape of a test. Of a step or a corner, the nearest test sees about this much.
SEEN = 0.69


@dataclass(frozen=True)
class Reach:
    """The fault that one test finds with that power."""

    root_gain: float
    """The root of the fall in deviance that mending it would give. Infinite if the test could not be made."""
    change: float
    """The mean change in probability, if it has the shape of the test's own columns."""


def reach(base: Base, added: Added, change: float, alpha: float, scale: float) -> Reach:
    """`change` is that of one step, which is in proportion to the root of the gain. `scale` is the overdispersion."""
    if np.isnan(added.p_value):
        return Reach(np.inf, np.inf)
    units = None if base.cases.independent else base.cases.units
    root_gain = float(np.sqrt(_noncentrality(added.df, alpha, units) * added.inflation * scale))
    return Reach(root_gain, change * root_gain / np.sqrt(added.gain) if added.gain > 1e-12 else 0)


def detectable(base: Base, reaches: Sequence[Reach]) -> float:
    """The mean change in probability that every test finds in its own shape, and the median test in any shape.

    By the Cauchy-Schwarz inequality, no fault of a given mean change gains less than one that is spread evenly.
    """
    if not reaches:
        return np.nan
    return float(max(base.evenly * np.median([each.root_gain for each in reaches]), *(each.change for each in reaches)))


def nearness(p_value: float, alpha: float) -> float:
    """The upper confidence limit of a test's effect, over the limit that a just significant one would have."""
    return float(min((ndtri(POWER) - ndtri(p_value / 2)) / (ndtri(POWER) - ndtri(alpha / 2)), 1))


def left_open(detectable: float, nearest: float) -> float:
    """The largest fault that is not ruled out. A test that came near its limit may have seen part of a larger one."""
    return detectable * max(nearest / SEEN, 1)


def largest_behind(change: float, statistic: float) -> float:
    """The largest fault that a significant test may have seen part of, from the upper limit of its mean change."""
    return float(change * (1 + ndtri(POWER) / np.sqrt(statistic)) / SEEN)


@cache
def _noncentrality(df: int, alpha: float, units: int | None) -> float:
    """Of the chi-square test or, given the number of units behind a sandwich variance, of Hotelling's."""
    if units is None or units - df > 1000:
        return float(chndtrinc(chdtri(df, alpha), df, 1 - POWER))
    needed = float(ncfdtrinc(df, units - df, 1 - POWER, fdtri(df, units - df, 1 - alpha)))
    return needed if needed > 0 else np.inf
