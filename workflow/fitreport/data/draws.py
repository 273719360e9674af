"""Draws a random holdout, stratified by outcome."""

import numpy as np

from fitreport.stats.arrays import Bools, Floats, Ints

_MAX_EXACT_CASES = 10**9
"""NumPy's limit for a hypergeometric draw."""


def _members(strata: Bools | Ints) -> list[Bools]:
    """The rows of each class that occurs, from the last."""
    return [strata == code for code in np.flatnonzero(np.bincount(strata))[::-1]]


def draw_rows(strata: Bools | Ints, fraction: float, random: np.random.Generator) -> Bools:
    held_out = np.zeros(len(strata), bool)
    for rows in map(np.flatnonzero, _members(strata)):
        held_out[random.choice(rows, round(fraction * len(rows)), replace=False, shuffle=False)] = True
    return held_out


def draw_cases(strata: Bools | Ints, counts: Floats, fraction: float, random: np.random.Generator) -> Floats:
    """How many of each row's counted cases are held out."""
    held_out = np.zeros(len(strata))
    for rows in _members(strata):
        cases = counts[rows].astype(np.int64)
        if (total := int(cases.sum())) < _MAX_EXACT_CASES:
            held_out[rows] = random.multivariate_hypergeometric(cases, round(fraction * total))
        else:
            held_out[rows] = random.binomial(cases, fraction)
    return held_out


def draw_clusters(
    strata: Bools | Ints, cluster: Ints, counts: Floats | None, fraction: float, random: np.random.Generator
) -> Bools:
    """The clusters are ranked by event rate and cut into runs, and each run gives one to the smaller part.

    With more than two classes, they are ranked by the share of the rarest, then by that of the next, and so on.
    """
    members = _members(strata)
    events = sorted(members, key=np.count_nonzero, reverse=True)[1:] if len(members) > 2 else members[:1]
    size = np.bincount(cluster, counts)
    rates = (np.bincount(cluster, event if counts is None else event * counts) / size for event in events)
    ranked = np.lexsort((random.random(len(size)), *rates))
    runs = round(min(fraction, 1 - fraction) * len(size))
    edges = np.arange(runs + 1) * len(size) // max(runs, 1)
    drawn = np.zeros(len(size), bool)
    drawn[ranked[random.integers(edges[:-1], edges[1:])]] = True
    return (drawn if fraction <= 0.5 else ~drawn)[cluster]
