"""What a standard check is given, and what it returns."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

from fitreport.evaluation.since_baseline import Shift
from fitreport.monitoring.checks import CheckResult
from fitreport.settings import Margins
from fitreport.stored.summary import RunSummary

HORIZON = 24
"""The rate of false alarms is that of a schedule of this many batches."""


@dataclass(frozen=True, kw_only=True)
class Schedule:
    """One model's batches since its baseline."""

    model: str
    baseline: RunSummary
    baseline_model: str
    """The model's name in the baseline."""
    batches: tuple[RunSummary, ...]
    """Oldest first, ending with this run. All are of this model and baseline, and no two share their rows."""
    margins: Margins
    shifts: tuple[Shift, ...] = ()
    """This run's, of all its rows: those of the model's scores and inputs."""
    models: int = 1
    """How many models share the rate of false alarms."""


class StandardCheck(Protocol):
    def __call__(self, schedule: Schedule, /) -> Iterable[CheckResult]:
        """A result for each thing that it watches, with a `reason` unless it passes."""
