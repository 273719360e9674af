"""What every type of outcome tells the rest of the program."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, Protocol, Self

from fitreport.config.schema.report import SectionKey

Question = SectionKey
"""A question goes by the key of the report's section that answers it."""
Family = Literal["yes_no", "classes"]
"""The types of outcome of one family share their stages."""


@dataclass(frozen=True, kw_only=True)
class Words:
    """A type's own phrases. One that is empty has nothing to add to the usual wording."""

    within: str = ""
    """Follows the description of the event: "within 5 years"."""
    time_title: str = ""
    """For an axis or a column of times to the event: "Time in days", or the name of a column with no known unit."""
    allowing: str = ""
    """Opens the sentence that counts the events: "Allowing for the censoring"."""
    weighted: str = ""
    """Completes "these rows", to say why they are no count of independent cases."""
    unanswered: str = ""
    """Stands in for the answer to a question that does not apply."""
    on_fairness: str = ""
    """A sentence on what can be compared between groups."""
    observed_events: str = ""
    """Names the events that were seen, where the figures count others too."""
    on_sample: str = ""
    """A sentence that follows the size of the sample on page one."""
    assumptions: tuple[str, ...] = ()
    """Sentences on what the weights of the cases take for granted."""
    methods_lead: str = ""
    methods: tuple[str, ...] = ()
    """The sentences of a paragraph for the methods, which `methods_lead` opens."""


class OutcomeType(Protocol):
    """A small record, which travels in the data's summary. The rows and their weights are in `Cases`."""

    @property
    def period(self) -> str:
        """How long the event has to happen in, or "". It is for stored files to record, not to branch on."""

    @property
    def family(self) -> Family: ...

    @property
    def words(self) -> Words: ...

    def with_labels(self, label: Callable[[str], str]) -> Self:
        """The record with the label of any column that its words name."""

    def applies(self, question: Question) -> bool:
        """Whether the question can be answered for an outcome of this type."""

    def events(self, total: float, noun: str) -> str:
        """A sample's events as a phrase: "12 defaults", "an estimated 12 defaults"."""

    def total_events(self, total: float, noun: str, as_counted: str) -> str:
        """The events of all the rows used. `as_counted` is the phrase for events that were simply counted."""

    def definition(self, event: str, non_event: str) -> str:
        """The sentence that defines the outcome, from a clause on the values of each class."""

    def disagreement(self, period: str) -> str:
        """Completes "The baseline", if a stored file that records `period` is of another outcome. Otherwise ""."""
