"""Inverse probability of censoring weights, from the Kaplan-Meier curve G of censoring.

A row's place in time is one code. With the distinct times of censoring numbered from 0, a row censored at time j has
2j + 1. Any other has 2j, where j of those times lie before its own: so at a tie, events come before censorings.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.caching import cached_njit

NEXT_TO_NOTHING = 1e-30
"""The weight of a censored row. It counts for nothing, and yet keeps its place, its group and its score."""


def exit_codes(time: Floats | Ints, censored: Bools) -> Ints:
    return (2 * np.searchsorted(np.unique(time[censored]), time) + censored).astype(np.int32)


@cached_njit(error_model="numpy", nogil=True)
def _weigh(codes: Ints, order: Ints, base: Floats, out: Floats) -> None:
    """Rows censored together can be taken one by one, as their factors multiply to that of the tie."""
    is_censored = (codes[order] & 1).astype(np.uint8)
    for b in range(base.shape[0]):
        own, found, inverse = base[b], out[b], 1.0
        left = float(own.sum())
        least = 1e-12 * left + 1e-300
        for i in range(len(order)):
            row = np.uint64(order[i])
            lost = float(own[row] * is_censored[i])
            left -= own[row]
            found[row] = (own[row] - lost) * inverse
            inverse *= 1 + lost / max(left, least)


@dataclass(frozen=True)
class KaplanMeier:
    """One curve for all the rows."""

    codes: Ints
    base: Floats
    """The weights before any allowance for censoring."""

    @cached_property
    def _order(self) -> Ints:
        return np.argsort(self.codes, kind="stable").astype(np.int32)

    def weights(self, base: Floats) -> Floats:
        """`base` / G just before each row's time, and 0 for a censored row. `base` has a row for each replicate."""
        out = np.empty(base.shape)
        _weigh(self.codes, self._order, np.ascontiguousarray(base), out)
        return out

    def influence(self, weight: Floats, terms: Floats) -> Floats:
        """What each row adds to the column sums of weighted `terms` by its say in G."""
        through = [_influence_through_g(self.codes, self.base, column) for column in terms.T]
        return np.reshape(through, terms.T.shape).T


def _risk_sets(codes: Ints, values: Floats) -> tuple[Floats, Floats]:
    """By time of censoring: the sum of `values` over the rows censored then, and over those that outlast it."""
    totals = np.bincount(codes, values, codes.max() // 2 * 2 + 3)
    return totals[1::2], totals[::-1].cumsum()[::-1][2::2]


def _influence_through_g(codes: Ints, base: Floats, terms: Floats) -> Floats:
    """The integral over each row's censoring martingale."""
    (censored, outlasting), (_, later) = _risk_sets(codes, base), _risk_sets(codes, terms)
    mean = np.divide(later, outlasting, out=np.zeros(len(later)), where=outlasting > 0)
    hazard = np.divide(censored, censored + outlasting, out=np.zeros(len(later)), where=censored > 0)
    return base * (codes % 2 * mean[codes // 2] - np.r_[0, (mean * hazard).cumsum()][(codes + 1) // 2])
