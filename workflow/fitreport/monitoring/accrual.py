"""The checks, once the history's batches are added to this one."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from math import isnan

from fitreport import artifacts
from fitreport.estimates import Estimate
from fitreport.monitoring.baseline import changes
from fitreport.monitoring.checks import CheckResult, judge
from fitreport.monitoring.monitor import Findings, gated
from fitreport.monitoring.own_pooled import with_pooled
from fitreport.monitoring.series import series
from fitreport.monitoring.standard import standard_checks
from fitreport.monitoring.standard.protocol import Schedule
from fitreport.settings import Batch, Limit
from fitreport.stored.summary import RunSummary


def series_names(batch: Batch, baseline: RunSummary | None) -> dict[str, str]:
    """By model, a hash that changes with the model or the baseline."""
    reference = baseline.data_sha256 + baseline.config_sha256 if baseline else ""
    return {name: artifacts.digest((each + reference).encode())[:20] for name, each in batch.identities.items()}


def accrued_checks(
    findings: Findings, run: RunSummary, earlier: Sequence[RunSummary], baseline: RunSummary | None, batch: Batch
) -> tuple[CheckResult, ...]:
    """The config's own checks, and then the standard ones. `run` is this run's summary."""
    since, is_dated = findings.monitoring.baseline, bool(batch.as_of or findings.data.latest_time)
    batches = {name: series(name, run, earlier, baseline, is_dated) for name in batch.origins}
    matched = since.matched if since else {}

    def judged(check: CheckResult, row: Estimate) -> CheckResult:
        if check.against_baseline and baseline:
            if not (found := changes([row], baseline, matched[row.model], batch.level, str.casefold)):
                return check
            row = replace(row, estimate=found[0].change, lower=found[0].lower, upper=found[0].upper)
        low, high = (None if isnan(limit) else limit for limit in (check.at_least, check.at_most))
        result = judge(Limit(measure=check.measure, at_least=low, at_most=high), row, None)
        return gated(result, findings.verdicts[check.model].data)

    checks = [with_pooled(each, batches[each.model], partial(judged, each)) for each in findings.monitoring.checks]
    if not (baseline and since and batch.standard_checks):
        return tuple(checks)
    watched = [name for name in batch.origins if name in matched and name not in batch.unchecked]
    for name in watched:
        schedule = Schedule(
            model=name,
            baseline=baseline,
            baseline_model=matched[name],
            batches=batches[name],
            margins=batch.margins,
            shifts=tuple(each for each in since.shifts if name in each.models),
            models=len(watched),
        )
        checks += [gated(each, findings.verdicts[name].data) for each in standard_checks(schedule, checks)]
    return tuple(checks)
