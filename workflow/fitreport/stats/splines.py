"""Restricted cubic splines, with Harrell's knots."""

import numpy as np

from fitreport.stats.arrays import Floats

HEAPED = 0.05
SMALL_SAMPLE = 100


def spline_columns(x: Floats, knots: Floats) -> Floats:
    """Ones, x, and the terms of a restricted cubic spline, which is straight beyond its outer knots."""
    columns = np.ones((len(x), max(len(knots), 2)), order="F")
    columns[:, 1] = x

    def beyond(knot: float) -> Floats:
        excess = np.maximum(x - knot, 0)
        return excess * excess * excess

    for position, knot in enumerate(knots[:-2]):
        share = (knots[-1] - knot) / (knots[-1] - knots[-2])
        columns[:, position + 2] = beyond(knot) - share * beyond(knots[-2]) + (share - 1) * beyond(knots[-1])
    return columns


def harrell_knots(x: Floats, count: int) -> Floats:
    """The knots, where R's rms puts them. Ties may leave fewer.

    They stand at evenly spaced quantiles. A heap of rows on the least or greatest value alone gets a knot beside it,
    and in a small sample the outer knots are the fifth value from each end.
    """
    values, counts = np.unique(x, return_counts=True)
    if len(values) - 2 <= count:
        return values[1:-1]
    outer = 0.1 if count == 3 else 0.05 if count <= 6 else 0.025
    is_heap = counts >= HEAPED * len(x)
    low, high = is_heap[[0, -1]] & ~is_heap[1:-1].any()
    rest = np.sort(x[(x > (values[1] if low else -np.inf)) & (x < (values[-2] if high else np.inf))])
    free = count - int(low) - int(high)
    knots = np.quantile(rest, np.linspace(outer if free > 2 else 0.5, 1 - outer, free))
    if len(np.unique(knots)) < min(free, 3):
        knots = np.quantile(rest, np.linspace(outer, 1 - outer, 2 * free))
    if free > 1 and 5 <= len(rest) < SMALL_SAMPLE:
        knots[0], knots[free - 1] = knots[0] if low else rest[4], knots[free - 1] if high else rest[-5]
    return np.unique([*values[[1, -2]][[low, high]], *knots])
