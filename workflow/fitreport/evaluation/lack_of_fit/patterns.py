"""Smooth tests of the residuals along one, two and three columns, for faults that no named test resembles.

They add cosines of the columns' ranks, which can follow a wave, a band or a patch. They give no remedy, and so can only
withhold a pass.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import combinations

import numpy as np

from fitreport.evaluation.lack_of_fit.candidates import Candidate
from fitreport.evaluation.lack_of_fit.power import largest_behind
from fitreport.evaluation.lack_of_fit.variables import Variable
from fitreport.evaluation.lack_of_fit.yes_no import YesNoFit
from fitreport.stats.added_columns import Base
from fitreport.stats.arrays import Floats, Ints
from fitreport.stats.cases import Cases

# For one, two and three variables: each added column, as the half-waves of its cosine along each variable.
HALF_WAVES: dict[int, Sequence[tuple[int, ...]]] = {
    1: [(each,) for each in range(1, 9)],
    2: [(2, 0), (0, 2), (3, 0), (0, 3), (1, 1), (1, 2), (2, 1), (2, 2), (1, 3), (3, 1)],
    3: [(1, 1, 0), (1, 0, 1), (0, 1, 1), (1, 1, 1)],
}
BINS = 32
# The added columns in all, and their number times the rows.
MOST_COLUMNS, MOST_CELLS = 1500, 1e8


def unexplained(base: Base, variables: Sequence[Variable], alpha: float) -> float:
    """The largest mean change in probability that may lie behind a pattern beyond chance, or 0 if none shows."""
    candidates = smooth_faults(base.cases, variables)
    # Bonferroni's rule, with an equal part for the tests along one, two and three variables.
    tests = Counter(len(each.along) for each in candidates)
    return max(
        (
            largest_behind(each.change.moved, each.added.statistic)
            for each in YesNoFit(base).scan(candidates)
            if each.added.p_value * tests[len(each.candidate.along)] * len(tests) < alpha
        ),
        default=0.0,
    )


def smooth_faults(cases: Cases, variables: Sequence[Variable], cost: float = 1) -> list[Candidate]:
    """As many as the budget allows. `cost` is the work of one test, in those of a yes/no model."""

    @cache
    def binned(position: int) -> tuple[Ints, Floats]:
        """Each row's bin, and each bin's middle rank as an angle from 0 to pi."""
        codes = variables[position].binned(cases.weight, BINS)[0]
        share = np.bincount(codes, cases.weight) / cases.n
        return codes.astype(np.min_scalar_type(len(share))), np.pi * (share.cumsum() - share / 2)

    def columns(positions: tuple[int, ...], _: Base) -> Floats:
        waves = np.array(HALF_WAVES[len(positions)]).T
        product = np.ones((len(cases), waves.shape[1]))
        for (codes, angles), own in zip(map(binned, positions), waves, strict=True):
            product *= np.cos(np.outer(angles, own)).take(codes, axis=0)
        return product

    room, candidates = min(MOST_COLUMNS, MOST_CELLS / cost / len(cases)), []
    for positions in _sets(len(variables)):
        if (room := room - len(HALF_WAVES[len(positions)])) < 0:
            break
        along = tuple(variables[each] for each in positions)
        candidates.append(
            Candidate("interaction" if along[1:] else "curvature", "", along, partial(columns, positions))
        )
    return candidates


def _sets(count: int) -> Iterator[tuple[int, ...]]:
    """Single variables come first, then all the pairs and threes among ever more of them."""
    yield from combinations(range(count), 1)
    for last in range(count):
        yield from ((*others, last) for size in (1, 2) for others in combinations(range(last), size))
