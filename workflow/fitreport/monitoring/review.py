"""From an evaluation to the findings, by way of the checks and all the stored files that the run uses."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import msgspec

from fitreport import artifacts
from fitreport.config.schema import Data
from fitreport.estimates import Alert
from fitreport.evaluation.assembly import with_alerts
from fitreport.evaluation.findings import Evaluation, on_topic
from fitreport.evaluation.since_baseline import Shift
from fitreport.monitoring import agreement
from fitreport.monitoring.accrual import accrued_checks, series_names
from fitreport.monitoring.audit import audit_of, unanswered_by_model
from fitreport.monitoring.monitor import Findings, leading_up_to, monitor, summarise, with_checks
from fitreport.monitoring.scale import Scale
from fitreport.monitoring.series import next_revision
from fitreport.monitoring.stated import stated_in
from fitreport.settings import Batch
from fitreport.stored import history
from fitreport.stored.audit import TRAIL, Trail
from fitreport.stored.events import Event
from fitreport.stored.frozen import load_frozen
from fitreport.stored.manifest import Manifest
from fitreport.stored.summary import RunSummary


def review(
    evaluation: Evaluation,
    batch: Batch,
    kept: dict[str, str],
    shifts: list[Shift],
    data: Data,
    inclusive: bool,
    sketch: str = "",
    model_files: Mapping[str, str] = {},
) -> tuple[Findings, RunSummary, dict[str, str]]:
    """`kept` are the stored files by name. They are returned too, with only the history that leads up to this run.

    `model_files` has the SHA-256 of each model's file, for those that have one.
    """
    baseline = msgspec.json.decode(kept.get("baseline/summary.json", "null"), type=RunSummary | None)
    manifest = msgspec.json.decode(kept.get("baseline/manifest.json", "null"), type=Manifest | None)
    if baseline and manifest and not baseline.stated:
        baseline = replace(baseline, stated=stated_in(manifest.config))
    if baseline:
        Scale.of(evaluation.data).refuse_another(baseline, "The baseline", "or name another `baseline`")
    findings = monitor(evaluation, batch, baseline, shifts, bool(data.match_case))
    monitoring = findings.monitoring
    records = artifacts.from_json(kept.get("history.json", "[]"), list[RunSummary])
    earlier = leading_up_to(monitoring.as_of, batch, records)
    matched = monitoring.baseline.matched if monitoring.baseline else {}
    alerts = on_topic("model", _frozen_alerts(findings, kept, manifest, matched))
    for name in (name for name in model_files if name in matched):
        assert manifest
        alerts += on_topic("model", agreement.with_approved_file(name, model_files[name], matched[name], manifest))
    if baseline:
        event = agreement.event_of(baseline, manifest, Event.of(data))
        alerts += on_topic("baseline", agreement.with_baseline(evaluation.data, baseline, event, inclusive))
    alerts += on_topic("history", agreement.with_history(evaluation.data, earlier, batch.config_sha256))
    trail = artifacts.from_json(kept.get(TRAIL, "{}"), Trail)
    trail = replace(trail, earlier=tuple(run for run in trail.earlier if run[0] <= monitoring.as_of))
    kept = {name: text for name, text in kept.items() if name != TRAIL}
    kept |= {TRAIL: artifacts.to_json(trail).decode()} if trail != Trail() else {}
    audit = audit_of(batch, monitoring.as_of, trail, baseline)
    monitoring = replace(monitoring, alerts=(*alerts, *monitoring.alerts), audit=audit)
    summary = summarise(replace(findings, monitoring=monitoring), batch, inclusive)
    # What came to be known of this date later stays out, as later batches do.
    earlier = [each for each in earlier if not history.is_superseded(summary, [each])]
    revision = next_revision(monitoring.as_of, earlier)
    summary = replace(summary, series=series_names(batch, baseline), sketch=sketch, revision=revision)
    monitoring = replace(monitoring, checks=accrued_checks(findings, summary, earlier, baseline, batch))
    summary = with_checks(summary, monitoring.checks)
    if audit:
        failed = [check for check in summary.checks if check.verdict == "fail"]
        audit = replace(audit, unanswered=unanswered_by_model(audit, summary.verdicts, failed))
        summary, monitoring = replace(summary, audit=audit), replace(monitoring, audit=audit)
    if "history.json" in kept:
        trend = [each for each in earlier if not history.is_superseded(each, [*earlier, summary])]
        replaced = (each for each in earlier if history.is_superseded(each, [summary]))
        foreseen = max(replaced, key=lambda each: each.pending_share, default=None)
        drawn = tuple(
            replace(each, tallies=(), sketch="", attributions={}) for each in (*trend, history.as_record(summary))
        )
        monitoring = replace(monitoring, history=drawn, foreseen=foreseen)
        kept = kept | {"history.json": artifacts.to_json(earlier).decode()}
    return with_alerts(replace(findings, monitoring=monitoring), monitoring.alerts), summary, kept


def _frozen_alerts(
    findings: Findings, kept: dict[str, str], baseline: Manifest | None, matched: dict[str, str]
) -> Iterator[Alert]:
    for position, name in enumerate(findings.verdicts, 1):
        if content := kept.get(f"frozen-{position}.json", "").encode():
            yield from agreement.with_frozen(findings.data, name, load_frozen(content, name))
            if baseline and name in matched:
                yield from agreement.with_approved(name, content, matched[name], baseline)
