"""Hand and Till's AUC for several classes, with each row's pull on it."""

from dataclasses import replace
from itertools import permutations

import numpy as np

from fitreport.stats import roc
from fitreport.stats.arrays import Floats, Ints
from fitreport.stats.cases import Cases
from fitreport.stats.threshold_counts import ThresholdCounts


def pairwise_auc(probabilities: Floats, label: Ints, cases: Cases, fold: Ints | None = None) -> tuple[float, Floats]:
    """The mean, over the ordered pairs (i, j) of classes that occur, of the AUC of p(i) among the cases of i and j.

    The influence of a mean is the mean of the influences, so its variance is DeLong's. With `fold`, only cases of one
    fold are paired, and two classes that share no fold are left out. NaN if no pair of classes remains.
    """
    areas, influence = [], np.zeros(len(label))
    for own, other in permutations(np.unique(label), 2):
        rows = np.flatnonzero((label == own) | (label == other))
        pair, rank = replace(cases.take(rows), outcome=label[rows] == own), probabilities[rows, own]
        if fold is None:
            counts = ThresholdCounts.of(rank, pair)
            area, pull = roc.auc(counts), roc.auc_influence(counts, rank, pair)
        else:
            area, pull = roc.auc_within(fold[rows], rank, pair)
        if not np.isnan(area):
            areas.append(area)
            influence[rows] += pull
    return (float(np.mean(areas)), influence / len(areas)) if areas else (np.nan, influence * np.nan)
