"""What a type of outcome may ask of the file."""

from collections.abc import Sequence
from datetime import date
from typing import Protocol, Self

from fitreport.outcomes.observed import Observed
from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.days import Days


class Source(Protocol):
    """The outcome's column, and the others that its type named in `columns_of`, which go by their config keys."""

    @property
    def as_of(self) -> date | None: ...

    @property
    def unripe(self) -> Bools | None:
        """The rows that are too young to have an outcome."""

    @property
    def may_wait(self) -> bool:
        """Whether the outcomes may be yet to come, as nothing is fitted."""

    def classes(self, names: Sequence[str]) -> Ints:
        """Each row's position among these classes, or -1 where it has none yet."""

    def status(self, others: list[str] | None = None) -> Observed:
        """The outcome's column as yes or no. If `others` is given, they and any value not named are non-events."""

    def among(self, values: list[str], key: str) -> Bools:
        """The rows whose status is one of the values, which the config lists under `key`."""

    def blank(self) -> Bools:
        """The rows with no status."""

    def with_blanks_as_non_events(self, rows: Bools) -> Self:
        """If the status names only the event, these rows are non-events where they have none."""

    def name(self, key: str) -> str:
        """The column, as the file spells it."""

    def numbers(self, key: str) -> Floats: ...

    def durations(self, key: str) -> Floats | None:
        """The column in days, or None unless it holds lengths of time."""

    def dates(self, key: str) -> Days: ...

    def note(self, label: str, text: str) -> None:
        """Adds a line to the report's account of how the file was read."""
