"""The C statistics of scores on rows that have times, under the weights that the rows' censoring calls for."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fitreport.outcomes.censored.cases import CensoredCases
from fitreport.outcomes.observed import Times
from fitreport.stats import concordance
from fitreport.stats.arrays import Floats, Ints
from fitreport.stats.cases import Cases
from fitreport.stats.concordance import Pairs
from fitreport.stats.resampled_counts import Ordering


@dataclass(frozen=True)
class Concordance:
    """Harrell's and Uno's C of some scores, in that order."""

    rank: Floats
    cases: Cases
    times: Times
    fold: Ints | None = None
    """Where given, only rows that share a fold make a pair."""

    @property
    def _has_one_curve(self) -> bool:
        return not isinstance(self.cases, CensoredCases) or self.cases.censoring_strata is None

    @cached_property
    def _parts(self) -> list[tuple[Ints | slice, Pairs, Ordering]]:
        parts: list[Ints | slice] = [slice(None)]
        if self.fold is not None:
            order = np.argsort(self.fold, kind="stable")
            parts = list(np.split(order, np.flatnonzero(np.diff(self.fold[order])) + 1))
        time, event, competing = self.times.time, self.cases.outcome, self.times.competing
        return [
            (
                rows,
                Pairs.of(time[rows], event[rows], competing[rows], self._has_one_curve),
                Ordering.of_fixed(self.rank[rows], event[rows]),
            )
            for rows in parts
        ]

    @cached_property
    def observed(self) -> Floats:
        """Shape (2, 1)."""
        return self.under(self.cases.base_weight[None], self.cases.weight[None])

    def under(self, base: Floats, weight: Floats) -> Floats:
        """Shape (2, replicate), for the weights of some resamples: as drawn, and as they allow for censoring."""
        counts = [pairs.counts(ordering, base[:, rows], weight[:, rows]) for rows, pairs, ordering in self._parts]
        return concordance.concordance(np.sum(counts, axis=0))

    def of_refits(self, ordering: Ordering, base: Floats, weight: Floats) -> Floats:
        """As `under`, where each replicate ranks all the rows in its own way."""
        [(_, pairs, _)] = self._parts
        return concordance.concordance(pairs.counts(ordering, base, weight))

    def errors(self) -> tuple[float, float]:
        """The standard errors, by the infinitesimal jackknife."""
        cases, by_row = self.cases, np.empty((4, len(self.rank)))
        base, weight, sampled = cases.base_weight.astype(float), cases.weight.astype(float), cases.as_sampled()
        for rows, pairs, ordering in self._parts:
            by_row[:, rows] = pairs.by_row(ordering, base[rows], weight[rows])
        harrell, uno = concordance.influence(by_row)
        for_uno = sampled if self._has_one_curve else cases
        return sampled.standard_error(harrell / base), for_uno.standard_error(uno / for_uno.weight)
