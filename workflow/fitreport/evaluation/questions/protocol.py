"""What a question is given, and the record that it gives back."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Literal, Protocol, Self

from fitreport.config.schema import SectionKey
from fitreport.estimates import Estimate, is_small
from fitreport.evaluation.bases import Estimates
from fitreport.evaluation.findings import Evaluation, ModelFindings, indexed
from fitreport.evaluation.since_baseline import SinceBaseline
from fitreport.settings import Margins

Result = Literal["pass", "fail", "inconclusive", "not_examined"]


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """The answer to one question about one model."""

    verdict: Result
    reason: str
    """One or two sentences. They are passed on as they are, so they name no row, group or level."""
    figure: Estimate | None = None
    """The figure that the verdict mostly rests on. It is never that of a small group."""
    standing: str = "untested"
    """The question's own finer grade, by which the report picks its words."""
    more_events: float | None = None
    """Where it is inconclusive for want of data, roughly how many more events would settle it."""


@dataclass(frozen=True)
class Evidence:
    """All that is known of one model when it is judged."""

    name: str
    run: Evaluation
    since: SinceBaseline | None
    alpha: float
    hides_small_groups: bool
    margins: Margins

    @cached_property
    def model(self) -> ModelFindings:
        """Its findings. A batch with no outcomes has none."""
        return next(model for model in self.run.models if model.summary.name == self.name)

    @cached_property
    def figures(self) -> Estimates:
        return indexed([self.model], self.run.estimates)[0]

    @property
    def events(self) -> float:
        """How many events its figures rest on. Sampling weights do not add to them."""
        data, events = self.run.data, self.figures.observed("events").estimate
        return events * data.event_rows / data.events if data.effective_cases else events

    def may_decide(self, cases: float) -> bool:
        """Whether a group of this size may decide a verdict. One that the report hides may not."""
        return not (self.hides_small_groups and is_small(cases))


class Question(Protocol):
    """A subclass of `Verdict` that can work itself out. Each field that it adds has a default."""

    needs: ClassVar[SectionKey]
    """It is judged only where the outcome's type has this section, and is otherwise not examined."""

    def __init__(self, *, verdict: Result, reason: str) -> None: ...

    @classmethod
    def judge(cls, evidence: Evidence) -> Self: ...
