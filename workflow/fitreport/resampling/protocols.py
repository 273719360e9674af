"""What a resampling plan is."""

from typing import Protocol

from fitreport.stats.arrays import Floats
from fitreport.stats.cases import Cases


class Splits(Protocol):
    """A batch of replicates, as weights on the original rows. Each array has shape (replicate, row)."""

    @property
    def weight(self) -> Floats:
        """Of the rows that train."""

    @property
    def left_out(self) -> Floats:
        """Of the rows that judge."""

    @property
    def base_weight(self) -> Floats:
        """As `weight`, before any allowance for censoring; `base_left_out` likewise."""
        return self.weight

    @property
    def base_left_out(self) -> Floats:
        return self.left_out


class ResamplingPlan(Protocol):
    def batches(self, rows: int) -> list[range]:
        """The replicates in the runs that are computed together. They depend on the data alone, never on the cores."""

    def draw(self, cases: Cases, stream: int, replicates: range) -> Splits:
        """Replicate i depends only on the plan, the stream and i."""
