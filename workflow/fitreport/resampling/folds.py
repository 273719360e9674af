"""Cross-validation's folds, as weights on the original rows: random, by a column's values, or forward in time."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import ceil

import numpy as np

from fitreport.data.cohort import Rows
from fitreport.data.draws import draw_cases
from fitreport.errors import InputError
from fitreport.resampling.whole_clusters import with_clusters_whole
from fitreport.settings import FoldSettings
from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.cases import Cases

FOLDS, MOST_REPEATS, ROWS_JUDGED = 10, 5, 5000
_STREAM = int.from_bytes(b"folds")


@dataclass(frozen=True)
class Fold:
    weight: Floats
    """Of the rows that train."""
    left_out: Floats
    repeat: int = 0


@dataclass(frozen=True)
class Folds:
    settings: FoldSettings
    cases: Cases
    blocks: Ints | None = None

    @cached_property
    def count(self) -> int:
        """In one repeat."""
        if self.blocks is not None:
            return sum(1 for _ in self._set_by_data(self.blocks))
        return min(self.settings.folds or FOLDS, self.cases.units)

    @property
    def repeats(self) -> int:
        if self.blocks is not None:
            return 1
        return self.settings.repeats or min(ceil(ROWS_JUDGED / self.cases.n), MOST_REPEATS)

    def __iter__(self) -> Iterator[Fold]:
        for fold in self._drawn():
            if not self.cases.take(fold.weight > 0).has_both_classes:
                raise InputError(
                    "The rows that one fold of the cross-validation would learn from have a single class. "
                    "Change `cross_validation`, or gather more cases of the rarer class."
                )
            yield fold

    def _set_by_data(self, blocks: Ints) -> Iterator[tuple[Bools, Bools]]:
        """The rows that train, and those that they judge."""
        is_forward = self.settings.kind == "forward"
        for block in range(is_forward, blocks.max() + 1):
            split = (blocks >= 0) & (blocks < block) if is_forward else blocks != block, blocks == block
            yield from [split] if self.settings.splits_clusters else with_clusters_whole(*split, self.cases)

    def _drawn(self) -> Iterator[Fold]:
        weight, blocks = self.cases.weight, self.blocks
        if blocks is not None:
            if self.settings.kind == "forward":
                weight = self._own_weights(blocks > 0, "judges")
            for training, judged in self._set_by_data(blocks):
                yield Fold(self._own_weights(training), weight * judged)
        else:
            for repeat in range(self.repeats):
                random = np.random.default_rng([self.settings.seed, _STREAM, repeat])
                yield from (Fold(weight - part, part, repeat) for part in dealt(self.cases, self.count, random))

    def _own_weights(self, rows: Bools, role: str = "learns from in one fold") -> Floats:
        """Other periods or centres may be followed for more or less long, so they have no say in these weights."""
        weight, own = np.zeros(len(rows)), self.cases.take(rows).with_own_censoring()
        if rows.any() and not own.reaches_horizon:
            raise InputError(
                f"the rows that the cross-validation {role} were not followed to the horizon. "
                "Shorten `data.follow_up.horizon`, or change `cross_validation`."
            )
        weight[rows] = own.weight
        return weight


def folds_of(settings: FoldSettings, rows: Rows) -> Folds:
    train = ~rows.held_out
    return Folds(settings, rows.cases.take(train), None if rows.blocks is None else rows.blocks[train])


def dealt(cases: Cases, count: int, random: np.random.Generator) -> Iterator[Floats]:
    """The weights of each fold. The cases that one row counts are dealt apart, as if they were written out."""
    if cases.weighting != "frequency" or cases.cluster is not None:
        fold = fold_of(cases, count, random)
        yield from (cases.weight * (fold == each) for each in range(count))
        return
    left = cases.weight
    for remaining in range(count, 0, -1):
        yield (part := draw_cases(cases.outcome, left, 1 / remaining, random))
        left = left - part


def fold_of(cases: Cases, count: int, random: np.random.Generator) -> Ints:
    """Rows or clusters are ranked by their event rate, at random among equals, and dealt out in turn."""
    unit = np.arange(len(cases)) if cases.cluster is None else cases.cluster
    rate = np.bincount(unit, cases.weight * cases.outcome) / np.bincount(unit, cases.weight)
    ranked, fold = np.lexsort((random.random(len(rate)), rate)), np.empty(len(rate), int)
    turns = np.tile(np.arange(count), (ceil(len(rate) / count), 1))
    # Clusters' rates seldom tie, so each round is dealt in another order.
    fold[ranked] = (turns if cases.cluster is None else random.permuted(turns, axis=1)).ravel()[: len(rate)]
    return fold[unit]
