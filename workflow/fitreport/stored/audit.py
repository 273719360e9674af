"""The validator's findings and the decision, as summary.json and the history hold them. Dates are YYYY-MM-DD."""

from dataclasses import dataclass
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


@dataclass(frozen=True, kw_only=True)
class StoredAudit:
    decision: Decision | None = None
    review_every: str = ""
    findings: tuple[StoredFinding, ...] = ()
    """Open ones first, the gravest and then the soonest due."""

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
