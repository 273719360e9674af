"""A column of either kind as a few levels, so that one method serves both."""

import numpy as np
import pandas as pd

from fitreport.data.columns import Column
from fitreport.stats.arrays import Ints

MOST_SORTED = 50_000


def codes_of(column: Column, bins: int) -> Ints:
    """0 for a gap; from 1 up, a category's levels, or a number's bins of about equal size in their order."""
    if isinstance(column, pd.Categorical):
        return column.codes.astype(np.int64) + 1
    missing = np.isnan(column)
    some = np.sort(column[~missing][:: len(column) // MOST_SORTED + 1])
    edges = np.unique(some[np.arange(1, bins) * len(some) // bins]) if len(some) else some
    # A value that many rows share has a bin of its own.
    shared = edges[np.searchsorted(some, edges, "right") - np.searchsorted(some, edges) > len(some) / bins]
    return np.where(missing, 0, 1 + np.searchsorted(edges, column, "right") + np.searchsorted(shared, column))
