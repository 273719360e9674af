"""The one route from a recipe and a plan to predictions."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from fitreport.resampling.protocols import Plan, Splits
from fitreport.stats.arrays import Floats, Ints

Progress = Callable[[int], None]
"""Is told how many more splits are done."""


@dataclass(frozen=True)
class Predictions:
    """What a recipe makes of the rows, after it has learnt from each split of a batch."""

    splits: Splits
    rank: Floats
    """Shape (split, row). A recipe ranks at least the rows that a split leaves out, and may give NaN for the rest."""
    trouble: Ints
    """By split: the flags of `models.summary.Trouble`."""

    def rank_in(self, split: int) -> Floats:
        return self.rank[split]


def resample(
    recipe: Callable[[Splits], Predictions], plan: Plan, on_progress: Progress = lambda done: None
) -> Iterator[Predictions]:
    """Repeats the recipe on each of the plan's batches. A batch is drawn only when the caller asks for it."""
    for splits in plan.splits():
        yield recipe(splits)
        on_progress(len(splits.weight))


@dataclass(frozen=True)
class LeftOut:
    """The predictions of the rows that judge. Each array has an entry for each such row, split by split."""

    place: Ints
    """The row's position among the plan's rows."""
    weight: Floats
    split: Ints
    rank: Floats

    @classmethod
    def of(cls, predictions: Iterable[Predictions]) -> Self:
        parts: list[tuple[Ints, Floats, Ints, Floats]] = []
        for batch in predictions:
            for split, weight in enumerate(batch.splits.left_out):
                rows = np.flatnonzero(weight)
                parts.append((rows, weight[rows], np.full(len(rows), len(parts)), batch.rank_in(split)[rows]))
        return cls(*map(np.concatenate, zip(*parts, strict=True)))
