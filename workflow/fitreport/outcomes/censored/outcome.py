"""The record of an outcome under follow-up, with its words."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Self

from fitreport.config.schema.data import FollowUp
from fitreport.numbers import count, counted
from fitreport.outcomes.binary import Binary
from fitreport.outcomes.horizon import COLUMN
from fitreport.outcomes.protocol import Question, Words
from fitreport.words import listed, quoted


class Censored(Binary, frozen=True, tag="censored"):
    unit: str = ""
    competing: tuple[str, ...] = ()
    """The values of the outcome's column that prevent the event."""
    censored_rows: int = 0
    is_modelled: bool = False
    """Whether each row has its own curve of censoring."""
    is_declared_independent: bool = False
    """Whether the config ruled that out."""

    @classmethod
    def of(cls, asked: FollowUp, censored_rows: int = 0, is_modelled: bool = False) -> Self:
        competing, is_independent = tuple(asked.competing or ()), asked.censoring == "independent"
        return cls(asked.words, asked.unit, competing, censored_rows, is_modelled, is_independent)

    @property
    def words(self) -> Words:
        words = Words(
            within=f"within {self.period}",
            time_title=found[0] if (found := COLUMN.search(self.period)) else f"Time in {self.unit}",
            methods_lead="Follow-up.",
            methods=tuple(self._methods()),
        )
        if not self.censored_rows:
            return words
        return replace(
            words,
            allowing="Allowing for the censoring",
            weighted="are weighted for censoring",
            on_sample=f"{count(self.censored_rows)} were censored, which the figures allow for.",
            observed_events="the events observed, as against those estimated",
            assumptions=(
                "Censored rows are neither dropped nor called non-events: the rows that were followed for longer are "
                "weighted to stand for them.",
                self._dependence(),
                "Counts are therefore estimates, and tests that need whole, independent counts are left out: those of "
                "Hosmer and Lemeshow, McNemar and each grade, and a GLM's likelihood ratio and information criteria.",
            ),
        )

    def applies(self, question: Question) -> bool:
        return True

    def events(self, total: float, noun: str) -> str:
        return f"an estimated {counted(round(total), noun)}" if self.censored_rows else counted(total, noun)

    def total_events(self, total: float, noun: str, as_counted: str) -> str:
        return f"{self.events(total, noun)} by the horizon" if self.censored_rows else as_counted

    def definition(self, event: str, non_event: str) -> str:
        return f"{event}."

    def _dependence(self) -> str:
        if self.is_modelled:
            return (
                "Censoring depends on the scores or predictors, so a Cox model on them gives each row its own weight. "
                "That assumes that among rows alike in those, leaving has nothing to do with the outcome."
            )
        if self.is_declared_independent:
            return (
                "As the config asks, leaving is assumed to have nothing to do with the outcome, scores or predictors."
            )
        return (
            "A test at 1% did not find that censoring depends on the scores or predictors, so one curve serves all "
            "rows. That leaving has nothing else to do with the outcome is assumed, and cannot be tested."
        )

    def _methods(self) -> Iterator[str]:
        yield f"The outcome was the event within {self.period}. Harrell's and Uno's C counted pairs up to then."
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
            "estimation. Any fit but a Cox model used the same weights. Observed over expected is the Aalen-Johansen "
            "risk over the mean probability of all the rows."
        )
