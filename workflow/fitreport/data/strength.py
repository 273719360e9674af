"""How well one column alone tells events from non-events, so that a proposal can say what it gave up."""

import numpy as np
import pandas as pd

from fitreport.stats.arrays import Bools


def strength(column: pd.Series, event: Bools) -> float:
    """The AUC, in whichever direction is better. Gaps may tell too: they rank first, last or in the middle."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return auc(pd.Series(event).groupby(column.cat.codes.to_numpy()).transform("mean"), event)
    fills = (-np.inf, column.median(), np.inf) if column.hasnans else (0,)
    return 0.5 + max(abs(auc(column.fillna(fill), event) - 0.5) for fill in fills)


def auc(values: pd.Series, event: Bools) -> float:
    """From the events' mean rank, as in the Mann-Whitney test."""
    return float((values.rank().to_numpy()[event].mean() - (event.sum() + 1) / 2) / (~event).sum())
