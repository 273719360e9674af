"""An outcome that is known to be yes or no for every row used. Its cases are plain `Cases`."""

from collections.abc import Callable
from typing import Self

import msgspec

from fitreport.numbers import counted
from fitreport.outcomes.horizon import COLUMN, standard
from fitreport.outcomes.protocol import Family, Question, Words


class Binary(msgspec.Struct, frozen=True, tag="binary"):
    """The other types start from this one, and override what differs."""

    period: str = ""

    @property
    def family(self) -> Family:
        return "yes_no"

    @property
    def words(self) -> Words:
        return Words()

    def with_labels(self, label: Callable[[str], str]) -> Self:
        return msgspec.structs.replace(self, period=COLUMN.sub(lambda found: label(found[0]), self.period))

    def applies(self, question: Question) -> bool:
        return question != "follow_up"

    def events(self, total: float, noun: str) -> str:
        return counted(total, noun)

    def total_events(self, total: float, noun: str, as_counted: str) -> str:
        return as_counted

    def definition(self, event: str, non_event: str) -> str:
        return f"{event}, and {non_event}."

    def disagreement(self, period: str) -> str:
        if standard(period) in ("", standard(self.period)):
            return ""
        here = self.words.within or "with no horizon"
        return f"is of the event within {period}, but this run is {here}. Check `data.follow_up`."
