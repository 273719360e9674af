"""The columns as the baseline had them, to stand beside this run's in the report's first table."""

from collections.abc import Iterator
from dataclasses import replace
from math import isfinite, nan

import numpy as np

from fitreport.data.cohort import BASELINE, HELD_OUT, ColumnSummary, DataSummary, Size
from fitreport.data.summary import standardised_difference
from fitreport.estimates import FEWEST_SHOWN
from fitreport.formula.names import plain
from fitreport.monitoring.baseline import counterpart
from fitreport.stored.summary import Distribution, Distributions, Spread

FEWEST_DESCRIBED = 4 * FEWEST_SHOWN


def with_spreads(stored: Distributions, data: DataSummary) -> Distributions:
    """Adds what a later run's table needs of each number. As in the report, a quartile has four digits."""
    spreads = {}
    for column in (_judged(each) for each in data.columns if each.name in stored.predictors):
        if column.present.individuals >= FEWEST_DESCRIBED and isfinite(column.deviation):
            lower, median, upper = (float(f"{each:.4g}") for each in column.quantiles[1:4])
            spreads[column.name] = Spread(column.mean, column.deviation, (lower, median, upper))
    return replace(stored, spreads=spreads)


def beside_baseline(data: DataSummary, stored: Distributions) -> DataSummary:
    """Gives each column that the baseline had, with the same type, a part for it."""
    return replace(data, columns=tuple(_beside(column, stored) for column in data.columns))


def _judged(column: ColumnSummary) -> ColumnSummary:
    return column.parts.get(HELD_OUT, column)


def _beside(column: ColumnSummary, stored: Distributions) -> ColumnSummary:
    name = counterpart(column.name, list(stored.predictors), plain)
    bins = stored.predictors.get(name)
    if bins is None or (bins.levels is None) != (column.kind == "number") or not any(bins.counts[:-1]):
        return column
    present, absent = sum(bins.counts[:-1]), bins.counts[-1]
    before = ColumnSummary(column.name, column.kind, 0, 0, present=Size(present, present), absent=Size(absent, absent))
    now = _judged(column)
    if bins.levels is not None:
        before = replace(before, sizes=dict(_levels(bins, column)))
        # The baseline lists no rare level, so on both sides those join the levels that are not listed.
        now = replace(now, sizes={level: now.sizes[level] for level in before.sizes})
    elif spread := stored.spreads.get(name):
        before = replace(before, quantiles=(nan, *spread.quartiles, nan), mean=spread.mean, deviation=spread.deviation)
        if column.sizes and _is_zero_or_one(spread, present):
            counts = {"0": present * (1 - spread.mean), "1": present * spread.mean}
            before = replace(before, sizes={level: Size(n, n) for level, n in counts.items()})
    else:
        before = replace(before, quantiles=(nan, nan, _median(bins), nan, nan))
    before = replace(before, difference=standardised_difference(before, now))
    return replace(column, parts=column.parts | {BASELINE: before})


def _levels(bins: Distribution, column: ColumnSummary) -> Iterator[tuple[str, Size]]:
    stored = dict(zip(bins.levels or (), bins.counts, strict=False))
    others = [level for level in stored if level not in column.sizes]
    for level in column.sizes:
        if (spelt := level if level in stored else counterpart(level, others, plain)) in stored:
            yield level, Size(stored[spelt], stored[spelt])
        elif not bins.counts[-2]:
            yield level, Size()


def _is_zero_or_one(spread: Spread, cases: float) -> bool:
    """Only such a column has the variance p(1 − p), where p is its mean, along with quartiles from 0 to 1."""
    share = spread.mean * (1 - spread.mean)
    is_within = 0 <= spread.quartiles[0] <= spread.quartiles[2] <= 1 and cases > 1
    return is_within and share * (1 - 1e-9) <= spread.deviation**2 <= share * FEWEST_DESCRIBED / (
        FEWEST_DESCRIBED - 1.01
    )


def _median(bins: Distribution) -> float:
    """The median is one of the bins' edges, to within the gap between two rows, unless it lies past the last."""
    below = np.cumsum(bins.counts[:-1])
    return (*bins.edges, nan)[np.searchsorted(below, below[-1] / 2)] if bins.edges else nan
