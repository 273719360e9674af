"""Each finding's picture: observed less predicted, along the variables that it concerns."""

from collections.abc import Sequence

import numpy as np

from fitreport.data.cohort import MISSING
from fitreport.estimates import FEWEST_SHOWN
from fitreport.evaluation.lack_of_fit.records import Axis, Residuals
from fitreport.evaluation.lack_of_fit.variables import Variable
from fitreport.numbers import trimmed
from fitreport.stats.added_columns import Base
from fitreport.stats.arrays import Floats, Ints
from fitreport.stats.intervals import critical_value

MOST_BINS, BINS_OF_A_PAIR, MOST_LEVELS = 20, 4, 12
EVENTS_PER_BIN = 15


def residuals_along(variables: Sequence[Variable], base: Base, mended: Floats, level: float) -> Residuals:
    cases = base.judged
    bins = BINS_OF_A_PAIR if len(variables) > 1 else int(np.clip(cases.rarer // EVENTS_PER_BIN, 4, MOST_BINS))
    axes, codes = zip(*(_axis(each, cases.weight, bins) for each in variables), strict=True)
    shape = tuple(len(axis.labels) + 1 for axis in axes)
    cell = np.asarray(np.ravel_multi_index(codes, shape))

    def total(values: Floats) -> Floats:
        return np.bincount(cell, cases.weight * values, np.prod(shape))

    residual, size = cases.outcome - base.risk, total(np.ones(len(cases)))
    variance = total(base.risk * (1 - base.risk) * (cases.weight if cases.weighting == "sampling" else 1))
    rows = size if cases.weighting == "frequency" else np.bincount(cell, minlength=len(size))
    size = np.where(rows >= FEWEST_SHOWN, size, np.nan)
    mean = total(residual) / size
    if cases.cluster is not None:
        inside = (np.flatnonzero(cell == each) for each in range(len(size)))
        by_cluster = (
            np.bincount(cases.cluster[at], cases.weight[at] * (residual[at] - mean[cell[at]])) for at in inside
        )
        variance = np.fmax(variance, [np.square(sums).sum() for sums in by_cluster])
    figures = mean, critical_value(level, cases) * np.sqrt(variance) / size, total(mended - base.risk) / size
    return Residuals(axes, *(each.reshape(shape)[(slice(1, None),) * len(shape)] for each in figures))


def _axis(variable: Variable, weight: Floats, bins: int) -> tuple[Axis, Ints]:
    """With each row's bin, from 1 up. The rarest of many levels are in bin 0, and missing numbers in the last."""
    codes, edges = variable.binned(weight, bins)
    size = np.bincount(codes, weight)
    if variable.levels:
        commonest = np.sort(np.argsort(-size[1:], kind="stable")[:MOST_LEVELS])
        commonest = commonest[size[commonest + 1] >= FEWEST_SHOWN]
        place = np.zeros(len(size), int)
        place[commonest + 1] = np.arange(len(commonest)) + 1
        labels = tuple(variable.levels[k] for k in commonest)
        return Axis(variable.label, np.arange(len(labels)) * 1.0, labels, False), place[codes]
    middles = np.bincount(codes, weight * np.nan_to_num(variable.values))[1:] / np.maximum(size[1:], 1e-300)
    labels = (*(f"≤ {trimmed(edge)}" for edge in edges), f"> {trimmed(edges[-1])}" if len(edges) else "all")
    labels = labels[: len(middles)]
    if variable.has_missing:
        middles, labels, codes = np.r_[middles, np.nan], (*labels, MISSING), np.where(codes, codes, len(labels) + 1)
    return Axis(variable.label, middles, labels, True), codes
