"""Bootstrap resamples as weights on the original rows, never as copies of them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from fitreport.resampling.protocols import ResamplingPlan, Splits
from fitreport.stats import kernels
from fitreport.stats.arrays import Floats, Ints
from fitreport.stats.cases import Cases

# Rows times replicates in one batch: enough to keep Python out of the way, and few enough to stay in cache.
BATCH_CELLS = 1 << 19
LARGEST_BATCH = 250
# Few enough to share among the shards, and to keep the progress bar moving.
SLOW_BATCH = 10


@dataclass(frozen=True)
class Resamples(Splits):
    cases: Cases
    times_drawn: Ints
    """Shape (replicate, row)."""

    @classmethod
    def as_observed(cls, cases: Cases) -> Self:
        """The rows themselves, as one replicate."""
        return cls(
            cases, cases.weight[None].copy() if _draws_counted_cases(cases) else np.ones((1, len(cases)), np.uint8)
        )

    @cached_property
    def weight(self) -> Floats:
        if self.cases.weighting == "none" or _draws_counted_cases(self.cases):
            return self.times_drawn
        return self.times_drawn * self.cases.weight

    @cached_property
    def left_out(self) -> Floats:
        """The weight of what was not drawn. Of a row's f counted cases, c draws are expected to miss f(1 - 1/f)^c."""
        weight = self.cases.weight
        if _draws_counted_cases(self.cases):
            return weight * (1 - 1 / weight) ** self.times_drawn
        absent = (self.times_drawn == 0).view(np.uint8)
        return absent if self.cases.weighting == "none" else weight * absent


@dataclass(frozen=True)
class CensoredResamples(Splits):
    """The curve or model of censoring is estimated again in each, and in the rows that each leaves out."""

    drawn: Splits
    cases: Cases

    @property
    def base_weight(self) -> Floats:
        return self.drawn.base_weight

    @property
    def base_left_out(self) -> Floats:
        return self.drawn.base_left_out

    @cached_property
    def weight(self) -> Floats:
        return self.cases.censoring.weights(self.base_weight)

    @cached_property
    def left_out(self) -> Floats:
        return self.cases.censoring.weights(self.base_left_out)


@dataclass(frozen=True)
class Bootstrap(ResamplingPlan):
    replicates: int
    seed: int
    is_slow: bool = False

    def batches(self, rows: int) -> list[range]:
        size = min(max(BATCH_CELLS // rows, 1), SLOW_BATCH if self.is_slow else LARGEST_BATCH)
        return [range(start, min(start + size, self.replicates)) for start in range(0, self.replicates, size)]

    def draw(self, cases: Cases, stream: int, replicates: range) -> Splits:
        """As many units as the data has, with replacement."""
        if cases.exit is None:
            return self._plain(cases, stream, replicates)
        base = cases.base_weight
        uncensored = replace(cases, weight=base, weighting="none" if (base == 1).all() else "sampling")
        return CensoredResamples(self._plain(uncensored, stream, replicates), cases)

    def _plain(self, cases: Cases, stream: int, replicates: range) -> Resamples:
        if _draws_counted_cases(cases):
            generators = (np.random.default_rng([self.seed, stream, replicate]) for replicate in replicates)
            shares = cases.weight / cases.n
            return Resamples(cases, np.array([each.multinomial(cases.units, shares) for each in generators], float))
        # A byte is enough: the chance that a unit is drawn 256 times is below 1e-500.
        times = np.zeros((len(replicates), cases.units), np.uint8)
        key = np.random.SeedSequence([self.seed, stream]).generate_state(1, np.uint64)[0]
        kernels.draw(key, replicates.start, times)
        return Resamples(cases, times if cases.cluster is None else times.take(cases.cluster, axis=1))


def _draws_counted_cases(cases: Cases) -> bool:
    return cases.weighting == "frequency" and cases.cluster is None
