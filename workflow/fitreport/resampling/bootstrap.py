"""Bootstrap resamples as weights on the original rows, never as copies of them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from fitreport.stats import kernels
from fitreport.stats.arrays import Floats, Ints
from fitreport.stats.cases import Cases

# Rows times replicates in one batch: enough to keep Python out of the way, and few enough to stay in cache.
BATCH_CELLS = 1 << 18
LARGEST_BATCH = 250


def batches(rows: int, replicates: int) -> list[range]:
    """The replicates in the runs that are computed together. They depend on the data alone, never on the cores."""
    size = min(max(BATCH_CELLS // rows, 1), LARGEST_BATCH)
    return [range(start, min(start + size, replicates)) for start in range(0, replicates, size)]


@dataclass(frozen=True)
class Resamples:
    cases: Cases
    times_drawn: Ints
    """Shape (replicate, row)."""

    @classmethod
    def draw(cls, cases: Cases, seed: int, stream: int, replicates: range) -> Self:
        """Replicate i depends only on the seed, the stream and i. It draws as many units as the data has."""
        if _draws_counted_cases(cases):
            generators = (np.random.default_rng([seed, stream, replicate]) for replicate in replicates)
            shares = cases.weight / cases.n
            return cls(cases, np.array([each.multinomial(cases.units, shares) for each in generators], float))
        # A byte is enough: the chance that a unit is drawn 256 times is below 1e-500.
        times = np.zeros((len(replicates), cases.units), np.uint8)
        kernels.draw(np.random.SeedSequence([seed, stream]).generate_state(1, np.uint64)[0], replicates.start, times)
        return cls(cases, times if cases.cluster is None else times.take(cases.cluster, axis=1))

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


def _draws_counted_cases(cases: Cases) -> bool:
    return cases.weighting == "frequency" and cases.cluster is None
