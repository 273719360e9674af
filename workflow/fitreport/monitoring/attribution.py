"""The baseline's curves in a later run: whether each applies, what the history adds, and why the figures moved."""

from dataclasses import replace

from fitreport.data.cohort import DataSummary
from fitreport.evaluation.attribution import AgainstCurve, attribute
from fitreport.evaluation.expected import SMALL_SHARE
from fitreport.evaluation.risk_curve import scale_of
from fitreport.evaluation.since_baseline import SinceBaseline
from fitreport.formula.names import plain
from fitreport.monitoring.checks import is_broken_feed
from fitreport.monitoring.monitor import Findings, leading_up_to
from fitreport.outcomes.horizon import standard
from fitreport.settings import Batch
from fitreport.stats.scores import Scores
from fitreport.stored.curves import Departure, HandedOn, StoredCurve
from fitreport.stored.summary import RunSummary

MOST_INPUTS = 3


def usable(handed: HandedOn, scores: Scores, data: DataSummary, baseline: RunSummary) -> HandedOn:
    """Takes the curve away where these scores, or this outcome, are not those that it was fitted to."""
    if handed.curve is None:
        return handed
    if handed.curve.scale != scale_of(scores):
        return HandedOn(why_none="the baseline's scores were on another scale")
    period = standard(data.outcome_type.period)
    if plain(baseline.outcome) != plain(data.outcome) or (period and standard(baseline.horizon) not in ("", period)):
        return HandedOn(why_none="the baseline is of another outcome")
    return handed


def departures(curve: StoredCurve, batch: Batch, data: DataSummary, records: list[RunSummary]) -> list[Departure]:
    """Those from this curve of the whole batches before this one, oldest first."""
    as_of, identity, found = batch.as_of or data.latest_time or batch.first_run, curve.identity, []
    for record in leading_up_to(as_of, batch, records):
        if record.as_of < as_of and record.pending_share <= SMALL_SHARE:
            own = (each.departure for each in record.attributions.values())
            found += [each for each in own if each and each.curve == identity][:1]
    return found


def with_attributions(findings: Findings, held: list[AgainstCurve], batch: Batch) -> Findings:
    if (since := findings.monitoring.baseline) is None:
        return findings
    found, why_none = {}, {each.model: each.why_no_curve for each in held if each.why_no_curve}
    for figures in held:
        name = figures.model
        # At another threshold, a measure that uses it has a third cause.
        threshold = since.find(name, "threshold", "chosen")
        points = ("", "chosen") if threshold and threshold.change == 0 else ("",)
        changes = {
            each.measure: each
            for each in since.changes
            if each.model == name and not each.group and each.point in points
        }
        is_broken = any(is_broken_feed(each) for each in findings.monitoring.checks if each.model in ("", name))
        doubt = "the feed looks broken" if is_broken else findings.verdicts[name].data.cause
        if attribution := attribute(figures, changes, batch.level, batch.margins, _moved_most(since, name), doubt):
            found[name] = attribution
    return replace(findings, attributions=found, why_no_attribution=why_none)


def _moved_most(since: SinceBaseline, model: str) -> tuple[str, ...]:
    """Chance would move one of many inputs, so they share their chance of error."""
    inputs = [each for each in since.shifts if each.kind == "predictor" and model in each.models]
    moved = (each for each in inputs if each.is_beyond_chance and each.p_value * len(inputs) < 0.05)
    return tuple(each.name for each in sorted(moved, key=lambda each: -each.psi))[:MOST_INPUTS]
