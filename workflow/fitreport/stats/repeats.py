"""Tests of whether rows belong together: those that share an identifier, and those that agree in every predictor."""

import numpy as np
from scipy.special import bdtrc

from fitreport.stats.arrays import Bools, Floats, Ints

SEED = 0
"""Which rows belong together is a fact of the data, so the config's seed has no say in it."""
SHUFFLES, MOST_ROWS, MOST_OF_A_GROUP = 399, 5000, 100
NEIGHBOURS, MOST_TIES, MOST_PATTERNS = 3, 300, 10_000
ALPHA = 0.0025
LEAST_CORRELATION, LEAST_EXCESS = 0.3, 0.1


def repeated_rows(group: Ints) -> Ints:
    """A sample of the rows that share their group with another, group after group."""
    random = np.random.default_rng(SEED)
    size = np.bincount(group)
    drawn = random.permutation(np.flatnonzero(size > 1))
    drawn = drawn[np.minimum(size[drawn], MOST_OF_A_GROUP).cumsum() <= MOST_ROWS]
    rows = random.permutation(np.flatnonzero(np.isin(group, drawn)))
    rows = rows[np.argsort(group[rows], kind="stable")]
    return rows[np.arange(len(rows)) - np.searchsorted(group[rows], group[rows]) < MOST_OF_A_GROUP]


def differ_by_group(group: Ints, values: Floats) -> bool:
    """Whether some column of `values` varies more between the groups than in any shuffle of the rows.

    `group` is sorted. By chance that happens in one case of 400.
    """
    if (columns := _standardised(values)).shape[1] == 0:
        return False
    random, observed = np.random.default_rng(SEED), _between(group, columns).max()
    return all(_between(group, random.permutation(columns)).max() < observed - 1e-9 for _ in range(SHUFFLES))


def intraclass_correlation(group: Ints, values: Floats) -> float:
    """The mean over the columns, by the analysis of variance. `group` is sorted."""
    groups, columns = len(np.unique(group)), _standardised(values)
    return float((_between(group, columns).mean() - groups) / (len(group) - groups))


def are_copies(pattern: Ints, outcome: Bools | Ints, coordinates: Floats, is_category: Bools) -> bool:
    """Whether rows with the same predictors share their outcome much more often than rows with the most similar ones.

    Ties that arise by chance lie where the rows are dense, so their neighbours have nearly the same risk, whatever
    model holds. `coordinates` has a row for each pattern: ranks from 0 to 1, or the codes of a category.
    """
    random = np.random.default_rng(SEED)
    rows = random.permutation(len(pattern))
    rows = rows[np.argsort(pattern[rows], kind="stable")]
    size = np.bincount(pattern)
    start = size.cumsum() - size
    first, others = outcome[rows[start]], random.permutation(len(size))[:MOST_PATTERNS]
    sides = np.unique(outcome)[::-1]
    for side in sides:
        tied = random.permutation(np.flatnonzero((size > 1) & (first == side)))[:MOST_TIES]
        if not len(tied):
            continue
        twins = outcome[rows[start[tied] + 1]] == side
        near = first[_nearest(coordinates, is_category, tied, others)] == side
        excess = twins.mean() - near.mean()
        p_value = bdtrc(twins.sum() - 1, twins.sum() + near.sum(), 1 / (1 + NEIGHBOURS))
        if excess >= max(LEAST_CORRELATION * (1 - near.mean()), LEAST_EXCESS) and p_value < ALPHA * 2 / max(
            len(sides), 2
        ):
            return True
    return False


def _nearest(coordinates: Floats, is_category: Bools, of: Ints, among: Ints) -> Ints:
    """The nearest patterns by Gower's distance. No pattern is its own neighbour."""
    distance = np.where(of[:, None] == among, np.inf, 0).astype(np.float32)
    for column, is_code in zip(coordinates.T.astype(np.float32), is_category, strict=True):
        difference = column[of, None] - column[among]
        distance += difference != 0 if is_code else np.abs(difference)
    return among[np.argpartition(distance, NEIGHBOURS, axis=1)[:, :NEIGHBOURS]]


def _standardised(values: Floats) -> Floats:
    varied = values[:, np.ptp(values, axis=0) > 0]
    return (varied - varied.mean(axis=0)) / varied.std(axis=0)


def _between(group: Ints, columns: Floats) -> Floats:
    """Each centred column's sum of squares between the groups."""
    starts = np.flatnonzero(np.diff(group, prepend=-1))
    return (1 / np.diff(starts, append=len(group))) @ np.add.reduceat(columns, starts) ** 2
