"""Measures and curves of ranking."""

import numpy as np

from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.cases import Cases
from fitreport.stats.threshold_counts import ThresholdCounts

# Where the bands of the ROC and precision-recall curves are evaluated: denser where the curves are steep.
BAND_GRID = np.linspace(0, 1, 61) ** 1.5
TOP_SHARES = np.array([0.01, 0.05, 0.1, 0.2, 0.3, 0.5])


def auc(counts: ThresholdCounts) -> float:
    """The Mann-Whitney statistic. Trapezoids give tied scores half credit."""
    return np.trapezoid(counts.tp, counts.fp) / (counts.events * counts.non_events)


def ks(counts: ThresholdCounts) -> float:
    return np.abs(counts.tp / counts.events - counts.fp / counts.non_events).max()


def precision(counts: ThresholdCounts) -> Floats:
    """The precision at every step but the first, which flags nothing."""
    return counts.tp[1:] / (counts.tp[1:] + counts.fp[1:])


def average_precision(counts: ThresholdCounts) -> float:
    """The step sum: a trapezoid would credit precisions that no threshold gives."""
    return (np.diff(counts.tp) * precision(counts)).sum() / counts.events if counts.non_events else np.nan


def auc_influence(counts: ThresholdCounts, rank: Floats, cases: Cases) -> Floats:
    """Each row's pull on the AUC. Its variance is DeLong's, and that of two models' difference is DeLong's paired one.

    A row's placement is the share of the other class that it is ranked correctly against. NaN if a class has one case.
    """
    level = np.unique(-rank, return_inverse=True)[1]
    non_events_below = 1 - (counts.fp[1:] + counts.fp[:-1]) / (2 * counts.non_events)
    events_above = (counts.tp[1:] + counts.tp[:-1]) / (2 * counts.events)
    placement = np.where(cases.outcome, non_events_below[level], events_above[level])
    size = np.array([counts.non_events, counts.events])
    if cases.independent:
        size = np.sqrt(np.where(size > 1, size * (size - 1), np.nan))
    else:
        size = np.where(np.bincount(cases.outcome, minlength=2) > 1, size, np.nan)
    return (placement - auc(counts)) / size[cases.outcome.astype(int)]


def auc_within(fold: Ints, rank: Floats, cases: Cases) -> tuple[float, Floats]:
    """The AUC of the pairs that share a fold, and each row's pull on it. NaN where no fold has both classes."""
    level = np.unique(rank, return_inverse=True)[1]
    keys, place = np.unique(fold.astype(np.int64) * (level.max(initial=0) + 1) + level, return_inverse=True)
    owner, outcome = keys // (level.max(initial=0) + 1), cases.outcome
    below, totals = [], []
    for members in (~outcome, outcome):
        at_key = np.bincount(place, cases.weight * members)
        in_fold = np.bincount(owner, at_key)
        below.append((at_key.cumsum() - at_key / 2 - (in_fold.cumsum() - in_fold)[owner])[place])
        totals.append(in_fold[fold])
    rivals, beaten = np.where(outcome, totals[0], totals[1]), np.where(outcome, below[0], totals[1] - below[1])
    if not (pairs := (cases.weight * outcome) @ rivals) > 0:
        return np.nan, np.full(len(rank), np.nan)
    area = float(np.round((cases.weight * outcome) @ beaten / pairs, 14))
    return area, (beaten - area * rivals) / pairs


def balanced(fold: Ints, outcome: Bools, weight: Floats) -> Floats:
    """Weights under which every fold has the same event rate, so that a row's fold says nothing of its outcome.

    Each class keeps its total, and each fold has the share of both that it has of the pairs in `auc_within`.
    `weight` has a row for each replicate. One in which no fold has both classes is left as it is.
    """
    cell, cells = 2 * fold + outcome, 2 * (fold.max(initial=0) + 1)
    totals = np.array([np.bincount(cell, each, cells) for each in weight]).reshape(len(weight), -1, 2)
    pairs = totals.prod(axis=2).sum(axis=1)[:, None, None]
    factor = np.divide(
        totals[..., ::-1] * totals.sum(axis=1, keepdims=True), pairs, out=np.ones(totals.shape), where=pairs > 0
    )
    return weight * factor.reshape(len(weight), -1).take(cell, axis=1)


def gains(counts: ThresholdCounts, shares: Floats) -> Floats:
    """The sensitivity on flagging each share of the cases. Tied rows at the edge count in proportion."""
    flagged = counts.tp + counts.fp
    return np.interp(shares * flagged[-1], flagged, counts.tp) / counts.events


def thin(counts: ThresholdCounts, most: int = 400) -> Ints:
    """Steps spaced evenly along the ROC curve, ends included, so that a drawing does not grow with the rows."""
    if len(counts.tp) <= most:
        return np.arange(len(counts.tp))
    distance = counts.tp / counts.events + counts.fp / counts.non_events
    return np.unique(np.append(np.searchsorted(distance, np.linspace(0, 2, most)[:-1]), len(distance) - 1))
