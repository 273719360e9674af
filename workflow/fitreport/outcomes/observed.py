"""The outcome of every row of a file, from when it is read until the rows in use become cases."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple, Self, TypeAlias

import numpy as np

from fitreport.estimates import Alert
from fitreport.outcomes import AnyOutcome
from fitreport.outcomes.binary import Binary
from fitreport.outcomes.pending import Pending
from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.cases import Cases

if TYPE_CHECKING:
    import pandas as pd

Columns: TypeAlias = Mapping[str, "Floats | pd.Categorical"]
"""The scores and predictors, by name."""


@dataclass(frozen=True)
class Times:
    """When each row's outcome was settled."""

    time: Floats
    """Of the event, or of the end of follow-up, in the horizon's units. NaN where it is missing."""
    competing: Bools
    """Whether a competing event came at or before the horizon."""
    horizon: float
    cause: Ints | None = None
    """What ended follow-up, before the horizon or after it: 0 is censoring, 1 the event, and 2 on are `rivals`."""
    rivals: tuple[str, ...] = ()
    """The kinds of competing event."""

    def take(self, rows: Bools | Ints) -> Self:
        cause = None if self.cause is None else self.cause[rows]
        return replace(self, time=self.time[rows], competing=self.competing[rows], cause=cause)

    def join(self, other: Self) -> Self:
        cause = None if self.cause is None else np.r_[self.cause, other.cause]
        time, competing = np.r_[self.time, other.time], np.r_[self.competing, other.competing]
        return replace(self, time=time, competing=competing, cause=cause)

    def censored(self, event: Bools) -> Bools:
        return ~event & ~self.competing & (self.time < self.horizon)


class Weighed(NamedTuple):
    """What a type of outcome makes of the rows in use."""

    cases: Cases
    outcome_type: AnyOutcome
    alerts: tuple[Alert, ...] = ()
    times: Times | None = None


@dataclass(frozen=True)
class Observed:
    """A yes or no for each row. A type that reads more than that has a subclass."""

    event: Bools
    known: Bools
    positive: tuple[str, ...]
    """As the data spells them."""
    negative: tuple[str, ...]
    set_aside: int = 0
    """How many outcomes were taken as unknown, because the only ones in so far are all of one class."""

    def take(self, rows: Bools | Ints) -> Self:
        return replace(self, event=self.event[rows], known=self.known[rows])

    def join(self, other: Self) -> Self:
        """These rows, followed by those of a second file."""
        return replace(
            self,
            event=np.r_[self.event, other.event],
            known=np.r_[self.known, other.known],
            positive=tuple(sorted({*self.positive, *other.positive})),
            negative=tuple(sorted({*self.negative, *other.negative})),
            set_aside=0,
        )

    @property
    def is_final(self) -> Bools:
        """The rows whose yes or no can be taken as it stands."""
        return self.known

    @property
    def strata(self) -> Ints:
        """Each row's class as a code. It holds only where the outcome is known."""
        return self.event.astype(np.int64)

    @property
    def contrasts(self) -> dict[str, Bools]:
        """The rows of each class whose share is watched, by its name. The event has no name."""
        return {"": self.event}

    @property
    def out_of_scope(self) -> dict[str, Bools]:
        """By reason, the rows that count for nothing, not even as part of the population."""
        return {}

    @property
    def missing(self) -> dict[str, Bools]:
        """By column, the rows that lack another value that their outcome needs."""
        return {}

    @property
    def numbers(self) -> dict[str, Floats]:
        """By column, the other numbers that were read, in which a code for a missing value might hide."""
        return {}

    def written_out(self, counts: Floats) -> Ints | None:
        """Each row's position once for every case that it counts, if frequency weights cannot serve."""
        return None

    def weighed(self, cases: Cases, held_out: Bools, columns: Columns) -> Weighed:
        """`cases` are these rows as they were sampled."""
        return Weighed(cases, Binary())

    def awaited(self, cases: Cases, period: str) -> Weighed:
        """In place of `weighed`, where no row has an outcome yet."""
        return Weighed(cases, Pending(period))

    def check_learnable(self, training: Bools) -> None:
        """Refuses rows from which a model cannot be fitted, though one could be judged on them."""

    def by_class(self, cases: Cases) -> dict[str, Cases]:
        """The cases that `weighed` gave, as a yes or no for each of `contrasts`."""
        return {"": cases}

    def by_cut(self, cases: Cases) -> dict[str, Cases]:
        """Any further yes/no questions that the outcome answers, by name."""
        return {}

    def parts(self, cases: Cases) -> dict[str, Bools]:
        """The rows of each class, as the summary of a column names them."""
        return {"events": cases.outcome, "non-events": ~cases.outcome & cases.is_known}
