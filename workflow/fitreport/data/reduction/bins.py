"""Joins the fine bins of all the files into as few as the figures need."""

from dataclasses import dataclass

import numpy as np

from fitreport.data.missing_codes import CODES
from fitreport.data.reduction.grid import MOST_DIGITS, edges
from fitreport.data.reduction.records import Binned
from fitreport.stats.arrays import Bools, Floats, Ints

FEWEST_DIGITS = 2
"""So every hundredth of a probability is an edge."""
MOST_EXACT = 10
"""Up to this many distinct values for each bin that is needed, none is joined to another."""


@dataclass(frozen=True)
class Bins:
    """In rising order."""

    low: Floats
    high: Floats
    value: Floats
    """What stands for all the numbers in each."""

    def places(self, values: Floats) -> Ints:
        return np.searchsorted(self.high, values).clip(max=max(len(self.high) - 1, 0))

    @property
    def is_mixed(self) -> Bools:
        return self.low < self.high


def bins_of(
    low: Floats, high: Floats, mean: Floats, rows: Floats, share: Floats, needed: float, column: Binned
) -> Bins:
    """Each fine bin has its least, greatest and mean number, its rows, and its share of the cases of its class.

    A bin is cut in ten for as long as it holds over 1 / `needed` of a class, an end of the range, or what may be a code
    for a missing value, unless some file's bin lies across the new edges.
    """
    if not len(low):
        return Bins(low, high, mean)
    is_single = low == high
    if is_single.all() and len(values := np.unique(low)) <= MOST_EXACT * needed:
        return Bins(values, values, values)
    edge, active = edges(high, FEWEST_DIGITS, column.closed_below), np.arange(len(low))
    is_kept = (is_single & np.isin(low, CODES)) | (low == low.min()) | (high == high.max())
    for digits in range(FEWEST_DIGITS + 1, MOST_DIGITS + 1):
        place = np.unique(edge[active], return_inverse=True)[1]
        lower, upper = (edges(each[active], digits, column.closed_below) for each in (low, high))
        mass, kept, across = (
            np.bincount(place, each)[place] for each in (share[active], is_kept[active], lower != upper)
        )
        is_cut = ((mass > 1 / needed) | (kept > 0)) & (across == 0)
        active = active[is_cut]
        edge[active] = upper[is_cut]
        if not len(active):
            break
    order = np.lexsort((high, edge))
    side = np.searchsorted(column.cuts, high[order])
    by_edge, by_side = np.diff(edge[order]) != 0, np.diff(side) != 0
    starts = np.flatnonzero(np.r_[True, by_edge | by_side])
    least, greatest = np.minimum.reduceat(low[order], starts), np.maximum.reduceat(high[order], starts)
    value = np.add.reduceat((mean * rows)[order], starts) / np.add.reduceat(rows[order], starts)
    # A cut is no short decimal. With no score between it and these values, any threshold between them is as exact.
    at_cut = (by_side & ~by_edge)[starts[1:] - 1]
    value = np.where(np.r_[at_cut, False], greatest, np.where(np.r_[False, at_cut], least, value))
    return Bins(least, greatest, value.clip(least, greatest))
