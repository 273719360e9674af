"""What the latest batches show together, for one of the config's checks that a single batch cannot settle."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import isnan

import numpy as np

from fitreport.estimates import Estimate
from fitreport.monitoring.checks import CheckResult, Pooled
from fitreport.stats.intervals import critical_value
from fitreport.stored.summary import RunSummary, StoredEstimate

WINDOWS = (3, 6, 12)
BIASED = ("psi", "ici", "e50", "e90", "emax", "ks", "recalibration_gain", "average_precision")
"""A small batch overstates these, and so would the mean of many."""


def with_pooled(
    check: CheckResult, batches: Sequence[RunSummary], judged: Callable[[Estimate], CheckResult]
) -> CheckResult:
    """`batches` end with this run. The window is the shortest that settles the check, or else the longest."""
    is_open = check.verdict == "inconclusive" and not (isnan(check.lower) or check.basis.awaits_outcomes)
    if not is_open or check.gap or check.better_than or check.measure in BIASED or check.basis.is_learnt_from:
        return check
    found = [_reading(check, record, batches[-1]) for record in batches]
    usable = np.array([each for each in found if each])
    if found[-1] is None or len(usable) < 2:
        return check
    z = critical_value(batches[-1].level)
    for length in WINDOWS:
        estimates, errors, cases = usable[-length:].T
        weight = cases / cases.sum()
        mean, half = float(weight @ estimates), z * float(np.linalg.norm(weight * errors))
        place = {key: getattr(check, key) for key in ("model", "basis", "group", "class_name", "point", "measure")}
        result = judged(Estimate(**place, estimate=mean, lower=mean - half, upper=mean + half))
        if result.verdict != "inconclusive":
            break
    figures = {key: getattr(result, key) for key in ("estimate", "lower", "upper", "verdict")}
    return replace(check, pooled=Pooled(batches=len(weight), **figures))


def _reading(check: CheckResult, record: RunSummary, run: RunSummary) -> tuple[float, float, float] | None:
    """The figure, its standard error and its cases. None unless it is on the check's basis and at its threshold."""

    def find(summary: RunSummary, measure: str, point: str, group: str, of: str) -> StoredEstimate | None:
        rows = (each for each in summary.figures(check.model) if each.class_name == of)
        return next((each for each in rows if (each.measure, each.point, each.group) == (measure, point, group)), None)

    row = find(record, check.measure, check.point, check.group, check.class_name)
    size = find(record, "n", "", check.group, "")
    if not (row and size and size.estimate) or row.basis != check.basis:
        return None
    if row.estimate is None or row.lower is None or row.upper is None:
        return None
    cuts = (find(each, "threshold", check.point, "", check.class_name) for each in (record, run))
    if check.point and len({each.estimate if each else None for each in cuts}) > 1:
        return None
    return row.estimate, (row.upper - row.lower) / (2 * critical_value(record.level)), size.estimate
