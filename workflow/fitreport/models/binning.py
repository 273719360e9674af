"""Plots of single rows, turned into plots of bins: for large data, and for reports that must show no individual."""

from dataclasses import replace

import numpy as np

from fitreport.models.summary import Diagnostics
from fitreport.stats.arrays import Floats

GRID = 24
MOST_BINS = 40
CASES_PER_BIN = 10


def marks_by_value(x: Floats, outcome: Floats, weight: Floats, binned: bool) -> tuple[Floats, Floats, Floats]:
    """The position, outcome and number of cases of each mark."""
    if binned:
        # Edges may coincide, where the values differ only in their last digits. Halves cannot overflow.
        halves = np.linspace(x.min() / 2, x.max() / 2, int(np.clip(weight.sum() // CASES_PER_BIN, 2, MOST_BINS)) + 1)
        x = (halves[:-1] + halves[1:])[np.searchsorted(halves[1:-1], x / 2, "right")]
    values, position = np.unique(x, return_inverse=True)
    counts = np.bincount(2 * position + outcome.astype(int), weight)
    marks = np.flatnonzero(counts)
    return values[marks // 2], marks % 2 * 1.0, counts[marks]


def in_cells(diagnostics: Diagnostics) -> Diagnostics:
    """One mark for each occupied cell of a grid over leverage and residual, at the cell's middle."""
    places = np.stack([diagnostics.leverage, diagnostics.residual])
    low, step = places.min(axis=1, keepdims=True), np.ptp(places, axis=1, keepdims=True) / GRID
    column, row = np.minimum((places - low) / np.where(step > 0, step, 1), GRID - 1).astype(int)
    cell = column * GRID + row
    largest = np.zeros(GRID * GRID)
    np.maximum.at(largest, cell, diagnostics.cooks_distance)
    counts = np.bincount(cell, diagnostics.marks_cases, GRID * GRID)
    occupied = np.flatnonzero(counts)
    leverage, residual = low + step * (np.stack(np.divmod(occupied, GRID)) + 0.5)
    return replace(
        diagnostics,
        leverage=leverage,
        residual=residual,
        cooks_distance=largest[occupied],
        marks_cases=counts[occupied],
        binned=True,
    )
