"""Quantiles of values that are counted more than once."""

import numpy as np

from fitreport.stats.arrays import Floats, Ints


def quantiles(ascending: Floats, weight: Floats, shares: Floats) -> Floats:
    """Linear interpolation between order statistics, as if each value were repeated by its weight."""
    ends = weight.cumsum()
    position = np.round((ends[-1] - 1) * shares, 9).clip(0)
    below = np.floor(position)
    low, high = (
        ascending[np.searchsorted(ends, at, side="right").clip(max=len(ends) - 1)] for at in (below, below + 1)
    )
    return low + (position - below) * (high - low)


def spread_evenly(rank: Floats, weight: Floats, most: int = 1000) -> Ints:
    """Rows at even steps through the cases in order of rank, which stand for all of them."""
    order = np.argsort(rank, kind="stable")
    passed, count = weight[order].cumsum(), min(most, round(weight.sum()))
    return order[np.searchsorted(passed, (np.arange(count) + 0.5) / count * passed[-1])]
