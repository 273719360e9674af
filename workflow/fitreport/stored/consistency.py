"""Whether a record's verdicts follow from its own figures and rules: the only test of one that has no checksum."""

import re
from math import inf, isclose
from operator import attrgetter

from fitreport.stored.summary import CheckOutcome, RunSummary

LIMIT = re.compile(r"\b(at_least|at_most|worse_than_baseline_by_at_most) (-?\d+(?:\.\d+)?(?:e[+-]\d+)?)")
ROUNDING = 1e-11
"""A rule states its limits to twelve digits."""


def contradiction(summary: RunSummary) -> str:
    """As a clause. Empty if there is none."""
    verdicts = {check.verdict for check in summary.checks}
    worst = next((each for each in ("fail", "inconclusive", "pass") if each in verdicts), None)
    if summary.verdict != worst:
        return f"its verdict is {summary.verdict or 'empty'}, but its checks give {worst or 'none'}"
    for check in summary.checks:
        if not _follows_its_rule(check):
            return f"the verdict {check.verdict} on {check.measure} does not follow from its figures and `{check.rule}`"
        if not _has_the_figure_of(summary, check):
            return f"its check on {check.measure} has another figure than its model"
    return ""


def _follows_its_rule(check: CheckOutcome) -> bool:
    """An end that is None may have been undefined or infinite, so it contradicts only what neither would give."""
    if check.basis == "expected":
        return check.verdict == "inconclusive"
    least, most = _limits(check)
    if check.lower is None and check.upper is None:
        return check.verdict != "pass" or check.estimate is None
    lower, upper = -inf if check.lower is None else check.lower, inf if check.upper is None else check.upper
    if any(
        isclose(end, limit, rel_tol=ROUNDING) for end in (lower, upper) for limit in (least, most) if abs(end) < inf
    ):
        return True
    if upper < least or lower > most:
        return check.verdict == "fail"
    return check.verdict != "pass" or (least <= lower and upper <= most)


def _limits(check: CheckOutcome) -> tuple[float, float]:
    limits = {key: float(value) for key, value in LIMIT.findall(check.rule.partition(" for ")[0])}
    if (loss := limits.get("worse_than_baseline_by_at_most")) is None:
        return limits.get("at_least", -inf), limits.get("at_most", inf)
    from fitreport.stats.measures import MEASURES  # Late: it loads NumPy.

    if check.measure not in MEASURES:
        return -inf, inf
    return (-loss, inf) if MEASURES[check.measure].better == "higher" else (-inf, loss)


def _has_the_figure_of(summary: RunSummary, check: CheckOutcome) -> bool:
    # A flag rate may be of all the rows in one place, and of those with outcomes in the other.
    if check.gap or "baseline" in check.rule or check.measure == "flag_rate" or check.estimate is None:
        return True
    place = attrgetter("measure", "point", "group", "class_name", "basis")
    rows = (row for row in summary.models.get(check.model, ()) if place(row) == place(check))
    return all(row.estimate == check.estimate for row in rows)
