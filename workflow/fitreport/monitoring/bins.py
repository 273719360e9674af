"""A column's distribution as counts by bin. No edge is the value of a few cases, and no rare level is named."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise
from math import floor, log10

import numpy as np

from fitreport.data.cohort import MISSING
from fitreport.estimates import FEWEST_SHOWN
from fitreport.stats.arrays import Floats, Ints
from fitreport.stored.summary import Distribution

BINS = 10
OTHER = "(other)"
SINGLE_PRECISION = 2.0**-22
"""Relative to a number, more than it can move by being cast to single precision and printed."""
ROUNDINGS_IN_A_BIN = 1000


@dataclass(frozen=True)
class Values:
    """Numbers or, given `levels`, positions among them. NaN is missing."""

    values: Floats
    weight: Floats
    effective_cases: float
    levels: tuple[str, ...] | None = None
    dropped: Floats | None = None
    """Weights as `weight`, which is then 0, for the rows that no figure is of."""
    effective_in_all: float | None = None
    """With the dropped rows. By default they count as the others do."""
    is_sampled: bool = False
    """With sampling weights a row is one person, however much it weighs."""
    cluster: Ints | None = None

    @property
    def weight_in_all(self) -> Floats:
        return self.weight if self.dropped is None else self.weight + self.dropped

    def people(self, weight: Floats) -> Floats:
        return (weight > 0).astype(float) if self.is_sampled else weight


def describe(column: Values) -> Distribution:
    present = ~np.isnan(column.values) & (column.weight > 0)
    values, weight = column.values[present], column.weight[present]
    bins = Distribution(counts=(), effective_cases=column.effective_cases)
    if column.levels is None:
        bins = replace(bins, edges=_edges(values, weight, column.people(weight)))
        bins = replace(bins, range=_range(values, column.people(weight)))
        bins = replace(bins, outside=share_outside(column, bins))
    else:
        people = np.bincount(values.astype(int), column.people(weight), len(column.levels))
        bins = replace(bins, levels=tuple(column.levels[k] for k in np.flatnonzero(people >= FEWEST_SHOWN)))
    judged, dropped = (tuple(each.tolist()) for each in count(column, bins, str))
    if column.is_sampled:
        bins = replace(bins, effective_in_bins=effective_in_bins(column.weight, places_in(column, bins, str)[0]))
    return replace(bins, counts=judged, dropped=dropped)


def effective_in_bins(weight: Floats, places: Ints) -> float:
    """The largest size of sample at which a bin that a few heavy rows fill counts as no more rows than those."""
    sums, squares = np.bincount(places, weight), np.bincount(places, weight**2)
    return float(weight.sum() * (sums[squares > 0] / squares[squares > 0]).min())


def _edges(values: Floats, weight: Floats, people: Floats) -> tuple[float, ...]:
    """The deciles, and an edge beyond each end, past which a value is far from those of the end bin."""
    finite = np.isfinite(values)
    distinct, position = np.unique(values[finite], return_inverse=True)
    if not len(distinct):
        return ()
    below, last = np.bincount(position, weight[finite]).cumsum(), len(distinct) - 1
    is_common = np.bincount(position, people[finite]) >= FEWEST_SHOWN
    if not last:
        margin = abs(distinct[0]) / 100 or 0.01
        return (_round_within(distinct[0] - margin, distinct[0]), float(distinct[0])) if is_common[0] else ()
    deciles = np.searchsorted(below, below[-1] * np.arange(1, BINS) / BINS * (1 - 1e-12))
    cuts = np.unique(deciles[deciles < last]) if deciles[0] < last else np.array([last - 1])
    inner = [distinct[k] if is_common[k] else _round_within(distinct[k], distinct[k + 1]) for k in cuts]
    # The medians of the two end bins, which outliers do not move.
    first, final = np.searchsorted(below, [below[cuts[0]] / 2, (below[cuts[-1]] + below[-1]) / 2])
    low, high = distinct[first], distinct[final]
    span = high - low
    # Where most of an end bin is tied at the column's limit, any value past it is of a new kind.
    reach = (distinct[1] - low, 0) if first == 0 and is_common[0] else (1.25 * span, span)
    lowest = _round_within(low - reach[0], low - reach[1])
    highest = high if final == last and is_common[last] else _round_within(high + span, high + 1.25 * span)
    edges = np.unique([lowest, *inner, highest])
    # Rounding would move cases between bins as narrow as those of probabilities that are all but 1.
    narrowest = np.minimum(np.abs(edges) * SINGLE_PRECISION * ROUNDINGS_IN_A_BIN, span / 100)
    return tuple(edges[np.diff(edges, append=np.inf) > narrowest].tolist())


def _range(values: Floats, people: Floats) -> tuple[float, float] | None:
    """The least and the greatest are the values of single rows, so each end lies a few cases further in."""
    finite = np.isfinite(values)
    distinct, position = np.unique(values[finite], return_inverse=True)
    sizes = np.bincount(position, people[finite])
    if sizes.sum() < 4 * FEWEST_SHOWN:
        return None

    def least(distinct: Floats, sizes: Floats) -> float:
        k = np.searchsorted(sizes.cumsum(), FEWEST_SHOWN)
        return float(distinct[k]) if sizes[k] >= FEWEST_SHOWN else _round_within(distinct[k - 1], distinct[k])

    return least(distinct, sizes), 0.0 - least(-distinct[::-1], sizes[::-1])


def share_outside(column: Values, bins: Distribution) -> float:
    if bins.range is None:
        return 0.0
    low, high = bins.range
    room = min(max(-low, high) * SINGLE_PRECISION, (high - low) / ROUNDINGS_IN_A_BIN or np.inf)
    weight = column.weight_in_all
    return float(weight[(column.values < low - room) | (column.values > high + room)].sum() / weight.sum())


def _round_within(low: float, high: float) -> float:
    """A number of few digits in the middle half of the range."""
    middle, reach = float(low / 2 + high / 2), float(high / 4 - low / 4)
    if not 0 < reach < np.inf:
        return middle
    places = -floor(log10(reach))
    rounded = (round(middle, each) + 0.0 for each in range(places - 2, places + 1))
    return next((each for each in rounded if abs(each - middle) <= reach), middle)


def count(column: Values, bins: Distribution, key: Callable[[str], str]) -> list[Floats]:
    """By bin: the cases that the figures are of, and those dropped."""
    places, size = places_in(column, bins, key)
    weights = column.weight, 0 * column.weight if column.dropped is None else column.dropped
    return [np.bincount(places, weight, size) for weight in weights]


def places_in(column: Values, bins: Distribution, key: Callable[[str], str]) -> tuple[Ints, int]:
    """Each row's bin, and how many bins there are with that of the missing values."""
    missing = np.isnan(column.values)
    if bins.levels is None:
        size, position = len(bins.edges or ()) + 1, _bins_of(column.values, np.array(bins.edges or ()))
    else:
        size, recoded = len(bins.levels) + 1, np.array(positions((*(column.levels or ()), ""), bins.levels, key))
        position = recoded[np.where(missing, -1, column.values).astype(int)]
    return np.where(missing, size, position), size + 1


def _bins_of(values: Floats, edges: Floats) -> Ints:
    """A value that only rounding lifts past an edge is on it, unless the bins themselves are that fine."""
    room = np.minimum(np.diff(edges, append=np.inf), np.diff(edges, prepend=-np.inf)) / ROUNDINGS_IN_A_BIN
    # Nothing shows how fine the values are about a lone edge, and large whole numbers may differ by 1.
    room[np.isinf(room) & (edges % 1 == 0)] = 0
    return np.searchsorted(edges + np.minimum(np.abs(edges) * SINGLE_PRECISION, room), values)


def positions(labels: tuple[str, ...], levels: tuple[str, ...], key: Callable[[str], str]) -> list[int]:
    known = {key(level): k for k, level in enumerate(levels)}
    return [known.get(key(label), len(levels)) for label in labels]


def labels_of(bins: Distribution, counts: Floats) -> list[str]:
    """An outermost edge may be no possible value, so it is named only if `counts` has a case beyond it."""
    if bins.levels is not None:
        return [*bins.levels, OTHER, MISSING]
    edges = [f"{float(f'{edge:.4g}'):,.12g}" for edge in bins.edges or ()]
    if not edges:
        return ["all", MISSING]
    inner = [f"> {low} to {high}" for low, high in pairwise(edges)]
    if len(inner) > 1 and not counts[-2]:
        inner[-1] = f"> {edges[-2]}"
    if inner and not counts[0]:
        inner[0] = f"≤ {edges[1]}"
    return [f"≤ {edges[0]}", *inner, f"> {edges[-1]}", MISSING]
