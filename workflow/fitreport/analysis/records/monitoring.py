"""This batch against its limits, its baseline and the batches before it."""

from dataclasses import dataclass
from math import nan
from typing import Literal

from fitreport.analysis.records.estimates import Alert, Basis
from fitreport.analysis.records.summary import RunSummary

Verdict = Literal["pass", "fail", "inconclusive"]


@dataclass(frozen=True, kw_only=True)
class CheckResult:
    """One row of checks.csv."""

    model: str
    basis: Basis
    group: str = ""
    point: str = ""
    measure: str
    rule: str
    """As the config has it: `at_least 0.75`."""
    against_baseline: bool = False
    """If so, the estimate, its interval and the limits are of the change: this run less the baseline."""
    at_least: float = nan
    at_most: float = nan
    estimate: float = nan
    lower: float = nan
    upper: float = nan
    verdict: Verdict
    more_events: float = nan
    """If inconclusive: roughly how many more events would settle it, were the estimate to stay. NaN if none would."""
    note: str = ""


@dataclass(frozen=True, kw_only=True)
class Change:
    """A figure on its leading basis, less the baseline's on its own. The two samples are taken as independent."""

    model: str
    group: str = ""
    point: str = ""
    measure: str
    basis: Basis
    baseline_basis: str
    now: float
    before: float
    change: float
    lower: float
    upper: float


@dataclass(frozen=True, kw_only=True)
class Shift:
    """How far a distribution has moved from the baseline's. Rows with no outcome yet count too."""

    kind: Literal["score", "predictor"]
    name: str
    """Of the model, or of the column."""
    psi: float
    by_chance: float
    """The mean PSI of two samples of these sizes from one population."""
    chance_limit: float
    """Chance alone keeps the PSI below this, as often as the config's level."""
    p_value: float
    """How often chance alone gives a PSI as large."""
    is_severe: bool = False
    is_coarse: bool = False
    """The baseline is of format 1, and counted levels that differ in letter case as one."""
    cases: float
    bins: tuple[str, ...]
    before: tuple[float, ...]
    """Shares by bin, as `now`."""
    now: tuple[float, ...]

    @property
    def is_beyond_chance(self) -> bool:
        return self.psi > self.chance_limit


@dataclass(frozen=True)
class SinceBaseline:
    as_of: str
    """The baseline's date; `cases` and `events` are the baseline's too."""
    cases: float
    events: float
    matched: dict[str, str]
    """For each model that has a counterpart in the baseline, its name there."""
    changes: tuple[Change, ...]
    """That of the measure `prevalence` is the shift in the event rate."""
    shifts: tuple[Shift, ...]


@dataclass(frozen=True)
class Monitoring:
    as_of: str
    """The batch's date, as YYYY-MM-DD."""
    checks: tuple[CheckResult, ...] = ()
    baseline: SinceBaseline | None = None
    history: tuple[RunSummary, ...] = ()
    """Oldest first, ending with this run. Empty unless the config keeps a history."""
    alerts: tuple[Alert, ...] = ()
