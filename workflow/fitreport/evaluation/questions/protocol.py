"""What a question is given, and the record that it gives back."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar, Literal, Protocol, Self

from fitreport.config.schema import SectionKey
from fitreport.estimates import Estimate, is_small
from fitreport.evaluation.bases import Estimates
from fitreport.evaluation.findings import Evaluation, ModelFindings, indexed
from fitreport.evaluation.grades import GradeTests
from fitreport.evaluation.since_baseline import SinceBaseline
from fitreport.models.summary import ModelSummary
from fitreport.settings import Margins
from fitreport.stats.calibration_gap import CalibrationGap

Result = Literal["pass", "fail", "inconclusive", "not_examined"]
GRAVITY = ("fail", "inconclusive", "not_examined", "pass")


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
    by_class: "dict[str, Verdict]" = field(default_factory=dict)
    """Where each of several classes, or each cut of grades, is judged by itself: their verdicts, gravest first."""

    @property
    def failed_classes(self) -> list[str]:
        return [name for name, each in self.by_class.items() if each.verdict == self.verdict == "fail"]


@dataclass(frozen=True)
class Evidence:
    """All that is known of one model when it is judged."""

    name: str
    run: Evaluation
    since: SinceBaseline | None
    alpha: float
    hides_small_groups: bool
    margins: Margins
    peers: int = 1
    """How many classes are judged side by side, and so share the rate of false alarms."""

    asks: tuple[str, ...] = ("ranking", "calibration", "baseline")
    """What must hold on new rows. Ordered grades leave their ranking to their cuts, which are asked nothing else."""

    unit: ClassVar[str] = "event"
    """What is counted where more data are asked for; `units` is how many the run has."""
    rates: ClassVar[str] = "the event rate"
    early: ClassVar[str] = "events"
    """The outcomes that may be reported before the others."""

    @property
    def units(self) -> float:
        return self.run.data.events

    @property
    def alarm_level(self) -> float:
        """The p-value under which a fault is shown."""
        return self.alpha / self.peers

    @cached_property
    def model(self) -> ModelFindings:
        """Its findings. A batch with no outcomes has none."""
        return next(model for model in self.run.models if model.summary.name == self.name)

    @property
    def summary(self) -> ModelSummary:
        return self.model.summary

    @property
    def gap(self) -> CalibrationGap | None:
        return self.model.calibration.gap

    @property
    def grades(self) -> GradeTests | None:
        return self.model.grades

    @property
    def is_constant(self) -> bool:
        """Whether every row has the same score."""
        return len(self.model.discrimination.roc.x) <= 2 and self.figures.observed("auc").estimate == 0.5

    @property
    def calibration_figures(self) -> Estimates:
        """The figures on the basis of `gap`."""
        return self.figures

    @cached_property
    def figures(self) -> Estimates:
        return indexed([self.model], self.run.estimates)[0]

    @property
    def events(self) -> float:
        """How many events its figures rest on. Sampling weights do not add to them."""
        data, events = self.run.data, self.figures.observed("events").estimate
        return events * data.event_rows / data.events if data.effective_cases else events

    @property
    def event_rate(self) -> float:
        return self.run.data.events / self.run.data.cases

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
