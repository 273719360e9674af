"""The plans of cross-validation: folds at random, by a column's values, or forward in time."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil

import numpy as np

from fitreport.data.cohort import Rows
from fitreport.data.draws import draw_cases
from fitreport.errors import InputError
from fitreport.numbers import counted
from fitreport.resampling.draws import draws_counted_cases
from fitreport.resampling.protocols import Plan, Split
from fitreport.resampling.whole_clusters import with_clusters_whole
from fitreport.settings import FoldSettings
from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.cases import Cases
from fitreport.words import quoted

FOLDS, MOST_REPEATS, ROWS_JUDGED = 10, 5, 5000
_STREAM = int.from_bytes(b"folds")


@dataclass(frozen=True)
class Folds(Plan):
    """A plan that judges each training row at most once in each repeat. A subclass gives `draw` and `describe`."""

    settings: FoldSettings
    cases: Cases
    blocks: Ints
    """As in `Rows`, and empty where the data set no folds."""

    are_groups = False
    """Whether each fold is a group of its own, such as a centre."""
    leans = True
    """Whether a fit is of all the rows but those that judge it, and so leans away from them."""

    @abstractmethod
    def draw(self) -> Iterator[Split]:
        """Gives the folds repeat by repeat, and the same ones whenever it is called."""

    @abstractmethod
    def describe(self) -> str:
        """Completes "Cross-validation used"."""

    @cached_property
    def count(self) -> int:
        """The number of folds in one repeat."""
        return sum(1 for _ in self.draw()) // self.repeats

    @property
    def repeats(self) -> int:
        return 1

    def splits(self) -> Iterator[Split]:
        for fold in self.draw():
            if not self.cases.take(fold.training > 0).has_both_classes:
                raise InputError(
                    "The rows that one fold of the cross-validation would learn from have a single class. "
                    "Change `cross_validation`, or gather more cases of the rarer class."
                )
            are_counts = self.cases.weighting == "frequency"
            yield fold if are_counts else replace(fold, as_sampled=self.cases.base_weight * (fold.training > 0))

    def peers(self, fold: int, folds: Ints) -> list[Bools]:
        """Marks those of `folds` whose predictions may pick this fold's thresholds. The best choice comes first."""
        return [(folds // self.count == fold // self.count) & (folds != fold)]

    def weighed(self, cases: Cases) -> Cases:
        """The cases of some of the folds, with the weights under which they pick a threshold."""
        return cases


class RandomFolds(Folds):
    @cached_property
    def count(self) -> int:
        return min(self.settings.folds or FOLDS, self.cases.units)

    @property
    def repeats(self) -> int:
        return self.settings.repeats or min(ceil(ROWS_JUDGED / self.cases.n), MOST_REPEATS)

    def draw(self) -> Iterator[Split]:
        for repeat in range(self.repeats):
            random = np.random.default_rng([self.settings.seed, _STREAM, repeat])
            yield from (Split(self.cases.weight - part, part) for part in dealt(self.cases, self.count, random))

    def describe(self) -> str:
        times = f", drawn {self.repeats} times" if self.repeats > 1 else ""
        return f"{self.count} random folds, stratified by outcome{times}"


class BlockFolds(Folds):
    """Folds that the data set. Other periods or centres may be followed for longer, so they have no say in weights."""

    @abstractmethod
    def sides(self) -> Iterator[tuple[Bools, Bools]]:
        """Marks, for each block, the rows that train and those that judge."""

    @cached_property
    def count(self) -> int:
        return sum(1 for _ in self._sides_in_turns())

    def draw(self) -> Iterator[Split]:
        weight = self._judging_weights()
        for training, judged in self._sides_in_turns():
            yield Split(self._own_weights(training, "learns from in one fold"), weight * judged)

    def weighed(self, cases: Cases) -> Cases:
        own = cases.on_their_own()
        return cases if own.obstacle else own

    def _sides_in_turns(self) -> Iterator[tuple[Bools, Bools]]:
        for sides in self.sides():
            yield from [sides] if self.settings.splits_clusters else with_clusters_whole(*sides, self.cases)

    def _judging_weights(self) -> Floats:
        return self.cases.weight

    def _own_weights(self, rows: Bools, role: str) -> Floats:
        weight, own = np.zeros(len(rows)), self.cases.take(rows).on_their_own()
        if rows.any() and (obstacle := own.obstacle):
            raise InputError(
                f"the rows that the cross-validation {role} {obstacle.of_rows}. "
                f"{obstacle.remedy}, or change `cross_validation`."
            )
        weight[rows] = own.weight
        return weight


class ColumnFolds(BlockFolds):
    are_groups = True

    def sides(self) -> Iterator[tuple[Bools, Bools]]:
        return ((self.blocks != block, self.blocks == block) for block in range(self.blocks.max() + 1))

    def describe(self) -> str:
        return f"each of the {self.count:,} values of {quoted(self.settings.column)} left out in turn"


class ForwardFolds(BlockFolds):
    leans = False

    def sides(self) -> Iterator[tuple[Bools, Bools]]:
        blocks = self.blocks
        return (((blocks >= 0) & (blocks < block), blocks == block) for block in range(1, blocks.max() + 1))

    def describe(self) -> str:
        spans = counted(self.count, "later span")
        return f"{spans} of {quoted(self.settings.column)}, each judged by a fit to all before it"

    def peers(self, fold: int, folds: Ints) -> list[Bools]:
        return [folds < fold, *super().peers(fold, folds)]

    def _judging_weights(self) -> Floats:
        return self._own_weights(self.blocks > 0, "judges")


PLANS: dict[str, type[Folds]] = {"random": RandomFolds, "column": ColumnFolds, "forward": ForwardFolds}
"""By `FoldSettings.kind`."""


def folds_of(settings: FoldSettings, rows: Rows) -> Folds:
    train = ~rows.held_out
    blocks = np.empty(0, int) if rows.blocks is None else rows.blocks[train]
    return PLANS[settings.kind](settings, rows.cases.take(train), blocks)


def dealt(cases: Cases, count: int, random: np.random.Generator) -> Iterator[Floats]:
    """The weights of each fold. The cases that one row counts are dealt apart, as if they were written out."""
    if not draws_counted_cases(cases):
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
