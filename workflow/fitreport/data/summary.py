"""Describes the columns in use, for the report."""

from dataclasses import replace

import numpy as np
import pandas as pd

from fitreport.data.cohort import ColumnSummary
from fitreport.data.columns import Column
from fitreport.stats.arrays import Bools
from fitreport.stats.cases import Cases
from fitreport.stats.quantiles import quantiles

LEVELS_SHOWN = 8
QUANTILES = np.linspace(0, 1, 5)


def summarise(name: str, column: Column, missing: int, cases: Cases, parts: dict[str, Bools]) -> ColumnSummary:
    whole, found = _summary(name, column, missing, cases, LEVELS_SHOWN), {}
    for part, rows in parts.items():
        if not pd.isna(own := column[rows]).all():
            each = _summary(name, own, missing, cases.take(rows), whole.distinct)
            found[part] = replace(
                each, levels=tuple((level, dict(each.levels).get(level, 0)) for level, _ in whole.levels)
            )
    return replace(whole, parts=found)


def _summary(name: str, column: Column, missing: int, cases: Cases, most: int) -> ColumnSummary:
    if missing and not (present := ~np.asarray(pd.isna(column))).all():
        column, cases = column[present], cases.take(present)
    if isinstance(column, pd.Categorical):
        shares = np.bincount(column.codes, cases.weight) / cases.n
        shown = (np.arange(len(shares)) if column.ordered else np.argsort(-shares, kind="stable"))[:most]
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
