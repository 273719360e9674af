"""The record of an outcome under follow-up, with its words."""

from collections.abc import Iterator
from typing import Self

from fitreport.config.schema.data import FollowUp
from fitreport.numbers import count, counted
from fitreport.outcomes.binary import Binary
from fitreport.outcomes.protocol import Question, Words
from fitreport.words import listed, quoted


class Censored(Binary, frozen=True, tag="censored"):
    competing: tuple[str, ...] = ()
    """The values of the outcome's column that prevent the event."""
    censored_rows: int = 0
    is_modelled: bool = False
    """Whether each row has its own curve of censoring."""

    @classmethod
    def of(cls, asked: FollowUp, censored_rows: int = 0, is_modelled: bool = False) -> Self:
        return cls(asked.words, tuple(asked.competing or ()), censored_rows, is_modelled)

    @property
    def words(self) -> Words:
        within, methods = f"within {self.period}", tuple(self._methods())
        if not self.censored_rows:
            return Words(within=within, methods_lead="Follow-up.", methods=methods)
        return Words(
            within=within,
            allowing="Allowing for the censoring",
            weighted="are weighted for censoring",
            on_sample=f"{count(self.censored_rows)} were censored, which the figures allow for.",
            observed_events="the events observed, as against those estimated",
            methods_lead="Follow-up.",
            methods=methods,
        )

    def applies(self, question: Question) -> bool:
        return True

    def events(self, total: float, noun: str) -> str:
        return f"an estimated {counted(round(total), noun)}" if self.censored_rows else counted(total, noun)

    def total_events(self, total: float, noun: str, as_counted: str) -> str:
        return f"{self.events(total, noun)} by the horizon" if self.censored_rows else as_counted

    def definition(self, event: str, non_event: str) -> str:
        return f"{event}."

    def _methods(self) -> Iterator[str]:
        yield f"The outcome was the event within {self.period}."
        if self.competing:
            yield f"{listed(map(quoted, self.competing))} competed with it, and counted as no event."
        if not self.censored_rows:
            yield "No row was censored before then."
            return
        source = "the Kaplan-Meier curve of censoring"
        if self.is_modelled:
            source = "a Cox model of censoring on the scores and predictors (log-rank tests rejected one curve at 1%)"
        yield (
            f"The {counted(self.censored_rows, 'row')} censored before then entered through inverse probability of "
            f"censoring weights, from {source}, with events before censorings at tied times. "
            "That was estimated again in each resample and subgroup, and closed-form errors allow for its "
            "estimation. Any fit used the same weights. Observed over expected is the Aalen-Johansen risk over the "
            "mean probability of all the rows."
        )
