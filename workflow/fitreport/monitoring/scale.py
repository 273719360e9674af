"""Whether a baseline or a record of the history has the same classes as this run."""

from dataclasses import dataclass
from typing import Self

from fitreport.data.cohort import DataSummary
from fitreport.errors import InputError
from fitreport.outcomes.classes import Classes
from fitreport.stored.summary import RunSummary
from fitreport.words import listed


@dataclass(frozen=True)
class Scale:
    """That of a yes/no outcome has no classes."""

    classes: tuple[str, ...] = ()
    ordered: bool = False

    @classmethod
    def of(cls, data: DataSummary) -> Self:
        outcome = data.outcome_type
        return cls(outcome.names, outcome.ordered) if isinstance(outcome, Classes) else cls()

    @property
    def phrase(self) -> str:
        if not self.classes:
            return "a yes/no outcome"
        return f"the {'ordered grades' if self.ordered else 'classes'} {listed(map(repr, self.classes))}"

    def refuse_another(self, record: RunSummary, what: str, remedy: str) -> None:
        """Figures go by the name of their class, so the order matters only where both have cuts."""
        theirs = Scale(record.classes, record.ordered)
        if set(self.classes) != set(theirs.classes) or (self.ordered and theirs.ordered and self != theirs):
            raise InputError(
                f"{what} is of {theirs.phrase}, but this run is of {self.phrase}. Give `data.classes` as it was there, "
                f"{remedy}."
            )
