"""Verdicts on limits. They rest on the whole interval, so that a small batch raises no false alarm."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import inf, isnan, nan
from typing import Literal

from fitreport.estimates import FEWEST_SHOWN, Alert, Estimate, is_small
from fitreport.evaluation.findings import Evaluation
from fitreport.evaluation.questions.settling import rounded_up
from fitreport.evaluation.since_baseline import Change
from fitreport.settings import Limit
from fitreport.stats.measures import MEASURES
from fitreport.words import some_of

Verdict = Literal["pass", "fail", "inconclusive"]

# These describe the batch itself, and are known exactly.
EXACT = ("n", "events", "lack_of_fit_p")
AWAITS_OUTCOMES = "it awaits the outcomes"

OF_THE_FEED = ("stuck_share", "missing_share", "n")
"""A failure of one of these is a fault in the data's supply, and may be the cause of any other."""


@dataclass(frozen=True)
class Step:
    """The evidence of a fault, as it stood after one batch."""

    as_of: str
    evidence: float
    """As a share of the alarm limit: 0 is none, and from 1 up the check fails."""


@dataclass(frozen=True, kw_only=True)
class Pooled:
    """What the latest batches show together, on the scale of the check that they are pooled for."""

    batches: int
    estimate: float
    lower: float
    upper: float
    verdict: Verdict


@dataclass(frozen=True, kw_only=True)
class CheckResult(Estimate):
    """One row of checks.csv."""

    rule: str
    """As the config has it: `at_least 0.75`."""
    column: str = ""
    gap: str = ""
    against_baseline: bool = False
    """If so, the estimate, its interval and the limits are of the change: this run less the baseline."""
    better_than: str = ""
    """If it names a model, they are of the paired difference: this model less that one."""
    at_least: float = nan
    at_most: float = nan
    verdict: Verdict
    more_events: float = nan
    """If inconclusive: roughly how many more events would settle it, were the estimate to stay. NaN if none would."""
    standard: bool = False
    """If so, it comes with the baseline, and not from the config's `checks`."""
    batches: int = 1
    """How many of the latest batches the estimate and its interval are of."""
    reason: str = ""
    """Of a standard check: a sentence with what it watches, its figure and its limit. It names no row or level."""
    began: str = ""
    """Of a standard check that fails: the date of the batch at which the change most likely began."""
    steps: tuple[Step, ...] = ()
    """Of a standard check that adds up batches: the evidence after each of the latest, oldest first."""
    pooled: Pooled | None = None
    """Of one of the config's checks that is inconclusive, where there are earlier batches."""


def judge(limit: Limit, row: Estimate, events: float | None, change: Change | None = None) -> CheckResult:
    """`events` are those of the rows behind `row`. A limit on the loss against a baseline needs `change`."""
    low, high = limit.at_least, limit.at_most
    estimate, lower, upper, note = row.estimate, row.lower, row.upper, row.note
    if row.measure in EXACT:
        lower = upper = estimate
    if limit.loss is not None:
        low, high = (-limit.loss, None) if MEASURES[row.measure].better == "higher" else (None, limit.loss)
        estimate, lower, upper = (nan, nan, nan) if change is None else (change.change, change.lower, change.upper)
        note = note if isnan(row.lower) else "the baseline has no such figure with an interval"
    if limit.better_than:
        low, high = (limit.lead, None) if MEASURES[row.measure].better == "higher" else (None, 0.0 - limit.lead)
    least, most = -inf if low is None else low, inf if high is None else high
    verdict: Verdict = "inconclusive"
    if least <= lower and upper <= most:
        # An interval that ends on a tie shows neither model to be the better.
        verdict = "inconclusive" if limit.better_than and (lower == least or upper == most) else "pass"
    elif upper < least or lower > most or (abs(estimate) == inf and not least <= estimate <= most):
        verdict = "fail"
    result = CheckResult(
        model=row.model,
        basis=row.basis,
        group=row.group,
        class_name=row.class_name,
        point=row.point,
        measure=row.measure,
        rule=limit.text,
        column=limit.column,
        gap=limit.gap,
        against_baseline=limit.loss is not None,
        better_than=limit.better_than,
        at_least=nan if low is None else low,
        at_most=nan if high is None else high,
        estimate=estimate,
        lower=lower,
        upper=upper,
        verdict=verdict,
        note=(note or "the figure has no interval") if isnan(lower) else "",
        rows=row.rows,
    )
    if row.basis.awaits_outcomes:
        return replace(result, verdict="inconclusive", note=AWAITS_OUTCOMES)
    is_open = verdict == "inconclusive" and not isnan(lower)
    return _with_events_needed(result, row, events) if is_open and events is not None else result


def _with_events_needed(result: CheckResult, row: Estimate, events: float) -> CheckResult:
    """This run's margin shrinks with the root of its events. The baseline's margin stays as it is."""
    limits = [limit for limit in (result.at_least, result.at_most) if result.lower <= limit <= result.upper]
    factors = []
    for limit in limits:
        below = limit < result.estimate
        own = row.estimate - row.lower if below else row.upper - row.estimate
        whole = result.estimate - result.lower if below else result.upper - result.estimate
        room = (limit - result.estimate) ** 2 - (whole**2 - own**2)
        factors.append(own**2 / room if room > 0 else inf)
    inside = not (result.estimate < result.at_least or result.estimate > result.at_most)
    more = rounded_up(events * ((max(factors) if inside else min(factors)) - 1))
    if more is None:
        cause = "the estimate is on the limit"
        if result.against_baseline:
            cause = "the baseline's own uncertainty reaches the limit"
        return replace(result, note=f"more events would not settle it: {cause}")
    return replace(result, more_events=more)


def check_alerts(checks: list[CheckResult], findings: Evaluation) -> Iterator[Alert]:
    """Warns of each check that has no interval, since more rows would not settle it and nobody would notice."""
    known = {"", *(group.name for group in findings.groups), *(row.group for row in findings.estimates)}
    by_group = findings.data.outcome_type.applies("subgroups")
    known |= {check.group for check in checks if check.gap or check.measure == "psi" or not by_group}
    for group in dict.fromkeys(check.group for check in checks if check.group not in known):
        yield Alert(
            "grave",
            f"A check could not be judged, as no row used is in the group '{group}'. {_groups_like(group, findings)}",
        )
    by_cause: dict[tuple[str, str], list[str]] = {}
    for check in checks:
        if (
            check.verdict == "inconclusive"
            and isnan(check.lower)
            and check.group in known
            and not check.basis.awaits_outcomes
        ):
            subject = f"{check.measure} in '{check.group}'" if check.group else check.measure
            subject += f" of '{check.class_name}'" if check.class_name else ""
            # Warnings are shared as they are, so they name no row.
            by_cause.setdefault((check.model, check.note), []).append(subject)
    for (model, cause), subjects in by_cause.items():
        yield Alert("grave", f"The check on {some_of(subjects)} could not be judged ({cause}).", model)


def _groups_like(wanted: str, findings: Evaluation) -> str:
    column = wanted.partition("=")[0].casefold()
    groups = [each for each in findings.groups if each.column.casefold() == column] or findings.groups
    named = [each.name for each in groups if not is_small(each.cases)]
    small = len({each.name for each in groups} - set(named))
    names = [f"'{name}'" for name in named] + ([f"{small} of fewer than {FEWEST_SHOWN} cases"] if small else [])
    return f"The groups are {some_of(names)}."


def is_broken_feed(check: CheckResult) -> bool:
    return check.standard and check.verdict == "fail" and check.measure in OF_THE_FEED
