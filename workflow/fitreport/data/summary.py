"""Describes the columns in use, for the report's first table."""

from dataclasses import replace
from math import nan, sqrt

import numpy as np
import pandas as pd

from fitreport.data.cohort import HELD_OUT, TRAINING, ColumnSummary, Size
from fitreport.data.columns import Column
from fitreport.estimates import FEWEST_SHOWN
from fitreport.formula.names import number_label
from fitreport.stats import standardised
from fitreport.stats.arrays import Bools, Floats
from fitreport.stats.cases import Cases
from fitreport.stats.quantiles import quantiles

LEVELS_SHOWN = 8
QUANTILES = np.linspace(0, 1, 5)


def size_of(cases: Cases, rows: Bools) -> Size:
    total = float(cases.weight.sum(where=rows))
    return Size(total, total if cases.weighting == "frequency" else float(np.count_nonzero(rows)))


def summarise(
    name: str, column: Column, missing: int, cases: Cases, parts: dict[str, Bools], is_category: bool = False
) -> ColumnSummary:
    """`cases` are weighted as they were sampled, with no weights for censoring.

    `is_category` says that the models take it only as one, though it may hold numbers.
    """
    codes = () if isinstance(column, pd.Categorical) else _codes(column, is_category)
    whole = _summary(name, column, missing, cases, codes)
    found = {part: _summary(name, column[rows], missing, cases.take(rows), codes) for part, rows in parts.items()}
    difference = standardised_difference(found[TRAINING], found[HELD_OUT]) if HELD_OUT in found else nan
    is_ordered = isinstance(column, pd.Categorical) and column.ordered
    occurring = [level for level, size in whole.sizes.items() if size.cases]
    commonest = set(sorted(occurring, key=lambda level: 0 if is_ordered else -whole.sizes[level].cases)[:LEVELS_SHOWN])

    def shortened(each: ColumnSummary) -> ColumnSummary:
        return replace(each, sizes={level: size for level, size in each.sizes.items() if level in commonest})

    return replace(
        shortened(whole), parts={part: shortened(each) for part, each in found.items()}, difference=difference
    )


def standardised_difference(first: ColumnSummary, second: ColumnSummary) -> float:
    """Among the rows that have a value. Any levels that a summary does not list count as one."""
    if not (first.present.cases and second.present.cases):
        return nan
    if not (first.sizes and second.sizes):
        return standardised.of_means((first.mean, second.mean), (first.deviation, second.deviation))
    levels = list(first.sizes | second.sizes)
    shares = ([each.sizes.get(level, Size()).cases for level in levels] + [each.unlisted] for each in (first, second))
    return standardised.of_shares(*shares)


def _codes(column: Floats, is_category: bool) -> tuple[float, ...]:
    """The values of a number that is better counted than given by its quartiles. Any other has none."""
    low, high = np.fmin.reduce(column, initial=np.inf), np.fmax.reduce(column, initial=-np.inf)
    if not ((column > low) & (column < high)).any():
        if {low, high} <= {0, 1}:
            return 0, 1
        # A rare value would be that of a few rows.
        if low < high and min(np.count_nonzero(column == each) for each in (low, high)) >= FEWEST_SHOWN:
            return low, high
    values = np.unique(column[~np.isnan(column)]).tolist() if is_category else []
    return tuple(values) if len(values) <= LEVELS_SHOWN else ()


def _summary(name: str, column: Column, missing: int, cases: Cases, codes: tuple[float, ...]) -> ColumnSummary:
    present = ~np.asarray(pd.isna(column))
    found = ColumnSummary(name, "number", missing, 0, present=size_of(cases, present), absent=size_of(cases, ~present))
    if not present.all():
        column, cases = column[present], cases.take(present)
    if isinstance(column, pd.Categorical):
        weights = np.bincount(column.codes, cases.weight, len(column.categories))
        people = weights if cases.weighting == "frequency" else np.bincount(column.codes, minlength=len(weights))
        sizes = {str(each): Size(float(weights[k]), float(people[k])) for k, each in enumerate(column.categories)}
        return replace(found, kind="category", distinct=int(np.count_nonzero(people)), sizes=sizes)
    found = replace(found, sizes={number_label(float(code)): size_of(cases, column == code) for code in codes})
    return _of_numbers(found, column, cases) if len(column) else found


def _of_numbers(found: ColumnSummary, column: Floats, cases: Cases) -> ColumnSummary:
    ordered = np.sort(column)
    distinct = 1 + int(np.count_nonzero(ordered[1:] != ordered[:-1]))
    if cases.weighting == "none":
        ends = np.quantile(ordered, QUANTILES, overwrite_input=True)
    elif cases.weighting == "frequency":
        ends = quantiles(ordered, cases.weight[np.argsort(column)], QUANTILES)
    else:
        ends = np.quantile(column, QUANTILES, weights=cases.weight, method="inverted_cdf")
        ends[[0, -1]] = ordered[[0, -1]]
    # Scaled first, so that no square overflows.
    scale, n = float(np.abs(ends).max()) or 1.0, found.present.individuals
    with np.errstate(invalid="ignore"):
        mean = float(np.average(column / scale, weights=cases.weight))
        variance = float(np.average((column / scale - mean) ** 2, weights=cases.weight))
    deviation = scale * sqrt(variance * n / (n - 1)) if n > 1 else nan
    return replace(found, distinct=distinct, quantiles=tuple(ends.tolist()), mean=scale * mean, deviation=deviation)
