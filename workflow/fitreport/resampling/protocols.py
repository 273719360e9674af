"""What a resampling plan is, and the splits that it gives."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

from fitreport.stats.arrays import Floats


class Splits(Protocol):
    """A batch of splits, as weights on the original rows. Each array has shape (split, row)."""

    @property
    def weight(self) -> Floats:
        """The weights of the rows that train."""

    @property
    def left_out(self) -> Floats:
        """The weights of the rows that judge."""

    @property
    def base_weight(self) -> Floats:
        """`weight` as the rows were drawn, before `Cases.weights_in` adjusts it; `base_left_out` likewise."""
        return self.weight

    @property
    def base_left_out(self) -> Floats:
        return self.left_out


class Plan(Protocol):
    def splits(self) -> Iterator[Splits]:
        """Gives the batches one at a time, so that memory does not grow with their number."""


@dataclass(frozen=True)
class Split(Splits):
    """A batch of one. Both arrays hold a weight for each row, which is 0 for a row that takes no part."""

    training: Floats
    judged: Floats
    as_sampled: Floats | None = None
    """`training` before the cases' own adjustment, such as that for censoring."""

    @property
    def base_weight(self) -> Floats:
        return self.weight if self.as_sampled is None else self.as_sampled[None]

    @property
    def weight(self) -> Floats:
        return self.training[None]

    @property
    def left_out(self) -> Floats:
        return self.judged[None]
