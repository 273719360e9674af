"""The record of an outcome with several classes, with its words."""

from typing import Self

from fitreport.config.schema import Data
from fitreport.config.schema.classes import SECTIONS, cut_name
from fitreport.outcomes.binary import Binary
from fitreport.outcomes.pending import Pending
from fitreport.outcomes.protocol import Family, Question, Words
from fitreport.words import listed, quoted


class Classes(Binary, frozen=True, tag="classes"):
    names: tuple[str, ...] = ()
    """The scale, as the config spells and orders it. It is kept whole, even where a class has no rows."""
    ordered: bool = False
    """Whether they are grades, from the best to the worst."""
    is_pending: bool = False
    """Whether no outcome is in yet."""

    @classmethod
    def of(cls, data: Data, is_pending: bool = False) -> Self:
        return cls(names=tuple(data.classes or ()), ordered=data.ordered, is_pending=is_pending)

    @property
    def cuts(self) -> dict[str, int]:
        """Of ordered grades: each yes/no question by name, with the position of the first grade that is a yes."""
        return {cut_name(name): k for k, name in enumerate(self.names) if k and self.ordered}

    @property
    def family(self) -> Family:
        return "classes"

    @property
    def words(self) -> Words:
        return Words(unanswered=Pending().words.unanswered if self.is_pending else "It does not apply to classes")

    def applies(self, question: Question) -> bool:
        return question in SECTIONS and (not self.is_pending or Pending().applies(question))

    def events(self, total: float, noun: str) -> str:
        return Pending().events(total, noun) if self.is_pending else self._size

    def total_events(self, total: float, noun: str, as_counted: str) -> str:
        return self.events(total, noun)

    def definition(self, event: str, non_event: str) -> str:
        order = ", in that order" if self.ordered else ""
        return f"The outcome has {self._size}: {listed(map(quoted, self.names))}{order}."

    @property
    def _size(self) -> str:
        return f"{len(self.names)} {'grades' if self.ordered else 'classes'}"
