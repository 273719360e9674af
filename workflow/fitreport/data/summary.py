"""Describes the columns in use, for the report."""

import numpy as np
import pandas as pd

from fitreport.data.cohort import ColumnSummary
from fitreport.data.columns import Column
from fitreport.stats.cases import Cases
from fitreport.stats.quantiles import quantiles

LEVELS_SHOWN = 8
QUANTILES = np.linspace(0, 1, 5)


def summarise(name: str, column: Column, missing: int, cases: Cases) -> ColumnSummary:
    if missing and not (present := ~np.asarray(pd.isna(column))).all():
        column, cases = column[present], cases.take(present)
    if isinstance(column, pd.Categorical):
        shares = np.bincount(column.codes, cases.weight) / cases.n
        shown = (np.arange(len(shares)) if column.ordered else np.argsort(-shares, kind="stable"))[:LEVELS_SHOWN]
        levels = tuple((str(column.categories[code]), float(shares[code])) for code in shown)
        return ColumnSummary(name, "category", missing, len(shares), levels=levels)
    ordered = np.sort(column)
    distinct = 1 + int(np.count_nonzero(ordered[1:] != ordered[:-1]))
    if cases.weighting == "none":
        found = np.quantile(ordered, QUANTILES, overwrite_input=True)
    elif cases.weighting == "frequency":
        found = quantiles(ordered, cases.weight[np.argsort(column)], QUANTILES)
    else:
        found = np.quantile(column, QUANTILES, weights=cases.weight, method="inverted_cdf")
        found[[0, -1]] = ordered[[0, -1]]
    return ColumnSummary(name, "number", missing, distinct, quantiles=tuple(found.tolist()))
