"""Bins whose edges are short decimals, so that a threshold that people would write never falls inside one.

With `digits` of 3, the edges are the numbers of three significant digits. Near 1 those are the digits of the distance
from 1, so the bins of a probability are fine in its logit, and 0 and 1 have bins of their own. One more digit cuts a
bin in ten. Bins of any two files are thus nested or apart, and the shortest decimal between two bins is an edge.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fitreport.stats.arrays import Bools, Floats, Ints

MOST_DIGITS = 17
FILE_DIGITS = 4
"""No bin of a file's scores is wider than this makes it."""
_PLACES = 300
_UP = np.array([float(f"1e{max(places, 0)}") for places in range(-_PLACES, _PLACES + 1)])
_DOWN = _UP[::-1].copy()
_AT_ONCE = 1 << 14
_SAMPLE = 1 << 18


def edges(values: Floats, digits: int, closed_below: bool = False) -> Floats:
    """The closed edge of each value's bin. A value that no bin could hold with another is its own edge.

    >>> edges(np.array([0.07, 0.0701, 0.99951, 1, -1234]), 2).tolist()
    [0.07, 0.071, 0.99951, 1.0, -1200.0]
    """
    found = np.empty(len(values))
    with np.errstate(all="ignore"):
        # In pieces that the processor's cache can hold.
        for start in range(0, len(values), _AT_ONCE):
            x = values[start : start + _AT_ONCE]
            from_one = np.abs(1 - x)
            places = digits - 1 - np.floor(np.log10(np.where(from_one < 0.5, from_one, np.abs(x))))
            at = places.astype(np.intp) + _PLACES
            up, down = _UP.take(at, mode="clip"), _DOWN.take(at, mode="clip")
            # Rounding and then comparing is exact, where ceil(0.07 * 100) is 8.
            steps = np.rint(x * up / down)
            nearest = steps * down / up
            steps = steps - (x < nearest) if closed_below else steps + (x > nearest)
            has_bin = (np.abs(places) < _PLACES) & (np.abs(steps) < 1e15)
            found[start : start + _AT_ONCE] = np.where(has_bin, steps * down / up, x)
    return found


def is_edge(cut: float, digits: int, closed_below: bool) -> bool:
    """Whether the bins already part the numbers above `cut` from the others."""
    return bool(np.ptp(edges(np.array([cut, np.nextafter(cut, np.inf)]), digits, closed_below)))


def bins_needed(rarer: float) -> float:
    """How many equally full bins keep the AUC within 1e-6, with this many cases in the rarer class.

    Ties in B bins move it by chance, with a standard deviation of 1 / (B sqrt(12 rarer)), and by about 0.4 / B².
    """
    return float(np.clip(4e6 / np.sqrt(12 * max(rarer, 1)), 1000, 50_000))


def sample_of(rows: int) -> Ints:
    """Positions at random, so that no pattern in a file's order can hide part of it."""
    return np.arange(rows) if rows <= _SAMPLE else np.sort(np.random.default_rng(0).integers(rows, size=_SAMPLE))


def fine_edges(values: Floats, digits: int, closed_below: bool, bins: float, quantiles: Floats) -> Floats:
    """As `edges`, with more digits wherever a bin would hold over 1 / `bins` of the values, or two of `quantiles`.

    The bins also narrow towards both ends, which give the range that later batches are held to.
    """
    sample = values[sample_of(len(values))]
    distinct, sizes = np.unique(sample[np.isfinite(sample)], return_counts=True)
    if np.count_nonzero(sizes == 1) <= len(sample) / 200 and len(distinct) <= len(sample) / 10:
        return values
    most = max(len(sample) / bins, 4)
    sizes[[0, -1]] += int(2 * most)
    distinct, sizes = np.r_[distinct, quantiles], np.r_[sizes, np.full(len(quantiles), 0.6 * most)]

    def in_full_bins(digits: int) -> tuple[Bools, Floats]:
        own, place = np.unique(edges(distinct, digits, closed_below), return_inverse=True)
        is_full = np.bincount(place, sizes, len(own)) > most
        return is_full[place], own[is_full]

    # Scores in a narrow range would otherwise all be binned again for each digit.
    while digits < MOST_DIGITS and len(distinct) and in_full_bins(digits)[0].mean() > 0.99:
        digits += 1
    found, repeated = edges(values, digits, closed_below), distinct[sizes > most]
    rows: Ints | slice = slice(None)
    while digits < MOST_DIGITS and len(full := (split := in_full_bins(digits))[1]):
        distinct, sizes, digits = distinct[split[0]], sizes[split[0]], digits + 1
        within = np.flatnonzero(_among(found[rows], full))
        rows = within if isinstance(rows, slice) else rows[within]
        found[rows] = values[rows]
        rows = rows[~_among(values[rows], repeated)]
        found[rows] = edges(values[rows], digits, closed_below)
    return found


def _among(values: Floats, wanted: Floats) -> Bools:

    return pc.is_in(pa.array(values), pa.array(wanted)).to_numpy(zero_copy_only=False)
