"""The plan of a single split, which the data set."""

from collections.abc import Iterator
from dataclasses import dataclass

from fitreport.data.cohort import Rows
from fitreport.resampling.protocols import Plan, Split


@dataclass(frozen=True)
class Holdout(Plan):
    rows: Rows

    def splits(self) -> Iterator[Split]:
        weight, held_out = self.rows.cases.weight, self.rows.held_out
        yield Split(weight * ~held_out, weight * held_out)
