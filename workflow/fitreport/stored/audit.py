"""The validator's findings and the decision, as summary.json and the history hold them. Dates are YYYY-MM-DD."""

from dataclasses import dataclass, field
from typing import Literal

from fitreport.settings import AuditFinding, Ruling

TRAIL = "audit.json"
"""The name of a run's `Trail` among its stored inputs."""


@dataclass(frozen=True, kw_only=True)
class StoredFinding(AuditFinding):
    origin: Literal["config", "dropped", "carried"] = "config"
    """This run's config lists it, or did so when the batch was run before, or else an earlier run's did."""

    def is_overdue(self, day: str) -> bool:
        return not self.closed and "" < self.due < day


@dataclass(frozen=True, kw_only=True)
class Decision:
    ruling: Ruling
    decided: str = ""
    """The day on which it was made, if the config gave one."""
    as_of: str
    """Of the run that first recorded it."""
    is_carried: bool = False
    """Whether that was another run than this one."""
    models: tuple[str, ...] = ()
    """Those of that run, by their names and those that they were frozen under. Earlier releases stored none."""

    @property
    def is_approval(self) -> bool:
        return self.ruling != "rejected"

    @property
    def is_earlier(self) -> bool:
        """Whether it was made without this run's results."""
        return self.is_carried or "" < self.decided < self.as_of

    @property
    def date(self) -> str:
        return self.decided or self.as_of

    def outlasts(self, other: "Decision") -> bool:
        """A rejection stands against an approval that was made before it, whichever a run recorded last."""
        return other.is_approval and not self.is_approval and "" < other.decided < self.date


@dataclass(frozen=True, kw_only=True)
class Unanswered:
    """A model's failures that no open finding is about."""

    questions: tuple[str, ...] = ()
    checks: tuple[str, ...] = ()
    """By their measures."""

    def __bool__(self) -> bool:
        return bool(self.questions or self.checks)


@dataclass(frozen=True, kw_only=True)
class StoredAudit:
    decision: Decision | None = None
    review_every: str = ""
    findings: tuple[StoredFinding, ...] = ()
    """Open ones first, the gravest and then the soonest due."""
    undecided: tuple[str, ...] = ()
    """This run's models that the decision was made without. No later run inherits this or `unanswered`."""
    unanswered: dict[str, Unanswered] = field(default_factory=dict)
    """By model, what stands against an approval."""

    @property
    def open_findings(self) -> list[StoredFinding]:
        return [each for each in self.findings if not each.closed]


@dataclass(frozen=True)
class Trail:
    """What a history holds of one model's audit."""

    earlier: tuple[tuple[str, StoredAudit], ...] = ()
    """Of the other runs, each with its date, oldest first."""
    dropped: tuple[StoredFinding, ...] = ()
    """Those that this run's own record lists, and its config no longer does."""
