"""Verdicts on limits. They rest on the whole interval, so that a small batch raises no false alarm."""

from dataclasses import replace
from math import ceil, floor, inf, isfinite, isnan, log10, nan

from fitreport.analysis.records.estimates import Estimate
from fitreport.analysis.records.monitoring import Change, CheckResult, Verdict
from fitreport.analysis.settings import Limit
from fitreport.stats.measures import MEASURES

# These describe the batch itself, and are known exactly.
EXACT = ("n", "events")


def judge(limit: Limit, row: Estimate, events: float, change: Change | None = None) -> CheckResult:
    """`events` are those of the rows behind `row`. A limit on the loss against a baseline needs `change`."""
    low, high = limit.at_least, limit.at_most
    estimate, lower, upper, note = row.estimate, row.lower, row.upper, row.note
    if row.measure in EXACT:
        lower = upper = estimate
    if limit.loss is not None:
        low, high = (-limit.loss, None) if MEASURES[row.measure].better == "higher" else (None, limit.loss)
        estimate, lower, upper = (nan, nan, nan) if change is None else (change.change, change.lower, change.upper)
        note = note if isnan(row.lower) else "the baseline has no such figure with an interval"
    least, most = -inf if low is None else low, inf if high is None else high
    verdict: Verdict = "inconclusive"
    if least <= lower and upper <= most:
        verdict = "pass"
    elif upper < least or lower > most or (abs(estimate) == inf and not least <= estimate <= most):
        verdict = "fail"
    result = CheckResult(
        model=row.model,
        basis=row.basis,
        group=row.group,
        point=row.point,
        measure=row.measure,
        rule=limit.text,
        against_baseline=limit.loss is not None,
        at_least=nan if low is None else low,
        at_most=nan if high is None else high,
        estimate=estimate,
        lower=lower,
        upper=upper,
        verdict=verdict,
        note=(note or "the figure has no interval") if isnan(lower) else "",
    )
    return _with_events_needed(result, row, events) if verdict == "inconclusive" and not isnan(lower) else result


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
    more = events * ((max(factors) if inside else min(factors)) - 1)
    if not isfinite(more):
        cause = (
            "the baseline's own uncertainty reaches the limit"
            if result.against_baseline
            else "the estimate is on the limit"
        )
        return replace(result, note=f"more events would not settle it: {cause}")
    unit = 10 ** max(floor(log10(max(more, 1))) - 1, 0)
    return replace(result, more_events=float(max(ceil(more / unit), 1) * unit))
