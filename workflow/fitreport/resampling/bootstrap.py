"""The bootstrap, and its plan."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from fitreport.resampling.draws import Resamples, draws_counted_cases
from fitreport.resampling.protocols import Plan
from fitreport.stats import kernels
from fitreport.stats.arrays import Ints
from fitreport.stats.cases import Cases

# Rows times replicates in one batch: enough to keep Python out of the way, and few enough to stay in cache.
BATCH_CELLS = 1 << 19
LARGEST_BATCH = 250
# Few enough to share among the shards, and to keep the progress bar moving.
SLOW_BATCH = 10


@dataclass(frozen=True)
class Bootstrap:
    replicates: int
    seed: int
    is_slow: bool = False

    def batches(self, rows: int) -> list[range]:
        """The runs of replicates that are computed together. They depend on the data alone, never on the cores."""
        size = min(max(BATCH_CELLS // rows, 1), SLOW_BATCH if self.is_slow else LARGEST_BATCH)
        return [range(start, min(start + size, self.replicates)) for start in range(0, self.replicates, size)]

    def draw(self, cases: Cases, stream: int, replicates: range) -> Resamples:
        """Draws as many units as the data has. Replicate i depends only on the seed, the stream and i."""
        sampled = cases.as_sampled()
        return Resamples(cases, sampled, self._times_drawn(sampled, stream, replicates))

    def _times_drawn(self, cases: Cases, stream: int, replicates: range) -> Ints:
        if draws_counted_cases(cases):
            generators = (np.random.default_rng([self.seed, stream, replicate]) for replicate in replicates)
            shares = cases.weight / cases.n
            return np.array([each.multinomial(cases.units, shares) for each in generators], float)
        # A byte is enough: the chance that a unit is drawn 256 times is below 1e-500.
        times = np.zeros((len(replicates), cases.units), np.uint8)
        key = np.random.SeedSequence([self.seed, stream]).generate_state(1, np.uint64)[0]
        kernels.draw(key, replicates.start, times)
        return times if cases.cluster is None else times.take(cases.cluster, axis=1)


@dataclass(frozen=True)
class BootstrapPlan(Plan):
    """Some batches of the bootstrap of the training rows: all of them, or one shard's."""

    bootstrap: Bootstrap
    cases: Cases
    batches: Sequence[range]

    def splits(self) -> Iterator[Resamples]:
        return (self.bootstrap.draw(self.cases, 0, batch) for batch in self.batches)
