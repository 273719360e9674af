"""Draws a random holdout, stratified by outcome."""

import numpy as np

from fitreport.stats.arrays import Bools, Floats, Ints

_MAX_EXACT_CASES = 10**9
"""NumPy's limit for a hypergeometric draw."""


def draw_rows(event: Bools, fraction: float, random: np.random.Generator) -> Bools:
    held_out = np.zeros(len(event), bool)
    for rows in map(np.flatnonzero, (event, ~event)):
        held_out[random.choice(rows, round(fraction * len(rows)), replace=False, shuffle=False)] = True
    return held_out


def draw_cases(event: Bools, counts: Floats, fraction: float, random: np.random.Generator) -> Floats:
    """How many of each row's counted cases are held out."""
    held_out = np.zeros(len(event))
    for rows in (event, ~event):
        cases = counts[rows].astype(np.int64)
        if (total := int(cases.sum())) < _MAX_EXACT_CASES:
            held_out[rows] = random.multivariate_hypergeometric(cases, round(fraction * total))
        else:
            held_out[rows] = random.binomial(cases, fraction)
    return held_out


def draw_clusters(
    event: Bools, cluster: Ints, counts: Floats | None, fraction: float, random: np.random.Generator
) -> Bools:
    """The clusters are ranked by event rate and cut into runs, and each run gives one to the smaller part."""
    rate = np.bincount(cluster, event if counts is None else event * counts) / np.bincount(cluster, counts)
    ranked = np.lexsort((random.random(len(rate)), rate))
    runs = round(min(fraction, 1 - fraction) * len(rate))
    edges = np.arange(runs + 1) * len(rate) // max(runs, 1)
    drawn = np.zeros(len(rate), bool)
    drawn[ranked[random.integers(edges[:-1], edges[1:])]] = True
    return (drawn if fraction <= 0.5 else ~drawn)[cluster]
