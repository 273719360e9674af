"""Keeps a cluster from lying on both sides of a fold that a column or a date sets."""

from collections.abc import Iterator
from math import ceil

import numpy as np

from fitreport.stats.arrays import Bools
from fitreport.stats.cases import Cases

MOST_LOST = 0.2
"""The share of a fold's training rows that one fit should have to do without."""


def with_clusters_whole(training: Bools, judged: Bools, cases: Cases) -> Iterator[tuple[Bools, Bools]]:
    """Marks the rows that train and those that judge. A fit leaves out every cluster that it is judged on.

    Where that would cost many rows, as when the same people come in every period, the clusters are judged in a few
    turns. So each row is still judged once.
    """
    if (cluster := cases.cluster) is None:
        yield training, judged
        return
    present, shared = np.unique(cluster[judged]), np.isin(cluster, cluster[judged])
    turns = ceil(cases.weight @ (training & shared) / (cases.weight @ training) / MOST_LOST - 1e-9)
    for turn in range(turns := min(max(turns, 1), len(present))):
        in_turn = np.isin(cluster, present[turn::turns])
        yield training & ~in_turn, judged & in_turn
