"""Gather what the stages found, hold it against the checks, and write the files that programs and later runs read."""

from collections.abc import Iterator
from dataclasses import replace
from operator import add

import msgspec

from fitreport import artifacts
from fitreport.data.cohort import DataSummary
from fitreport.data.request import Request
from fitreport.estimates import Alert
from fitreport.evaluation.assembly import assemble, model_findings, with_alerts
from fitreport.evaluation.calibration import Calibration
from fitreport.evaluation.classification import Classification
from fitreport.evaluation.comparison import Comparison
from fitreport.evaluation.costs import CostAnalysis
from fitreport.evaluation.discrimination import Discrimination
from fitreport.evaluation.findings import Evaluation
from fitreport.evaluation.grades import GradeTests
from fitreport.evaluation.groups import Subgroups
from fitreport.evaluation.sweep import Sweep
from fitreport.evaluation.validation import Validation
from fitreport.models.summary import ModelSummary
from fitreport.monitoring import agreement
from fitreport.monitoring.drift import Shift
from fitreport.monitoring.monitor import Findings, leading_up_to, monitor, summarise
from fitreport.report.renderers import csv_tables
from fitreport.report.sharing import shareable
from fitreport.settings import Batch, DecisionRule
from fitreport.stages.folder import HALVES, Folder, Outputs
from fitreport.stored import frozen, history
from fitreport.stored.events import Event
from fitreport.stored.manifest import Manifest
from fitreport.stored.summary import RunSummary


def run(folder: Folder, part: int) -> Outputs:
    evaluation, batch = _evaluation(folder), folder.load("plan/batch.json", Batch)
    kept = folder.load("plan/kept.json", dict[str, str])
    asked = Request.from_json(folder.read("plan/data.json")).data
    inclusive = folder.load("plan/policy.json", DecisionRule).inclusive
    baseline = msgspec.json.decode(kept.get("baseline/summary.json", "null"), type=RunSummary | None)
    manifest = msgspec.json.decode(kept.get("baseline/manifest.json", "null"), type=Manifest | None)
    shifts = folder.load("shift/shifts.msgpack", list[Shift])
    monitoring = monitor(evaluation, batch, baseline, shifts, asked.match_case)
    records = artifacts.from_json(kept.get("history.json", "[]"), list[RunSummary])
    earlier = leading_up_to(monitoring.as_of, batch, records)
    alerts = list(
        _frozen_alerts(evaluation, kept, manifest, monitoring.baseline.matched if monitoring.baseline else {})
    )
    if baseline:
        event = agreement.event_of(baseline, manifest, Event.of(asked))
        alerts += agreement.with_baseline(evaluation.data, baseline, event, inclusive)
    alerts += agreement.with_history(evaluation.data, earlier, batch.config_sha256)
    monitoring = replace(monitoring, alerts=(*alerts, *monitoring.alerts))
    summary = summarise(evaluation, batch, monitoring, inclusive)
    if "history.json" in kept:
        monitoring = replace(monitoring, history=(*earlier, history.as_record(summary)))
        kept["history.json"] = artifacts.to_json(earlier).decode()
    findings = Findings(**vars(with_alerts(evaluation, monitoring.alerts)), monitoring=monitoring)
    files = csv_tables.files(findings) | _frozen_models(folder, findings)
    files["summary.json"] = artifacts.to_json(summary).decode()
    files["distributions.json"] = folder.read("shift/distributions.json").decode()
    files |= {f"inputs/{name}": text for name, text in kept.items()}
    if batch.bin_rows:
        findings, files = shareable(findings, files)
    return {"tables/findings.msgpack": findings, "tables/files.msgpack": files}


def _evaluation(folder: Folder) -> Evaluation:
    jobs = folder.jobs
    by_model = zip(
        [folder.load(f"fit/{model}/summary.msgpack", ModelSummary) for model in range(jobs.models)],
        folder.load("classify/classification.msgpack", list[Classification]),
        map(add, *(folder.load(f"envelope/{half}.msgpack", list[list[Sweep]]) for half in HALVES)),
        folder.load("roc/discrimination.msgpack", list[Discrimination]),
        folder.load("calibration/calibration.msgpack", list[Calibration]),
        folder.load("validation/validation.msgpack", list[Validation]),
        strict=True,
    )
    models = [model_findings(*parts) for parts in by_model]
    if "grades" in jobs.optional:
        graded = folder.load("grades/grades.msgpack", list[GradeTests])
        models = [replace(model, grades=grades) for model, grades in zip(models, graded, strict=True)]
    return assemble(
        folder.load("ingest/summary.msgpack", DataSummary),
        models,
        folder.load("costs/costs.msgpack", CostAnalysis) if "costs" in jobs.optional else None,
        folder.load("comparison/comparisons.msgpack", list[Comparison]) if "comparison" in jobs.optional else [],
        folder.load("subgroups/subgroups.msgpack", Subgroups) if "subgroups" in jobs.optional else Subgroups((), ()),
    )


def _frozen_alerts(
    findings: Evaluation, kept: dict[str, str], baseline: Manifest | None, matched: dict[str, str]
) -> Iterator[Alert]:
    for position, model in enumerate(findings.models, 1):
        name, content = model.summary.name, kept.get(f"frozen-{position}.json", "").encode()
        if content:
            yield from agreement.with_frozen(findings.data, name, frozen.load_frozen(content, name))
            if baseline and name in matched:
                yield from agreement.with_approved(name, content, matched[name], baseline)


def _frozen_models(folder: Folder, findings: Findings) -> dict[str, str]:
    files, inclusive = {}, folder.load("plan/policy.json", DecisionRule).inclusive
    for position, model in enumerate(findings.models):
        summary, chosen = model.summary, model.classification.points[0]
        if summary.kind == "fitted":
            record = frozen.FrozenModel(
                name=summary.name,
                outcome=findings.data.outcome,
                positive=findings.data.positive,
                negative=findings.data.negative,
                threshold={"all": 0.0, "none": 1.0}.get(chosen.flags, chosen.threshold)
                if chosen.is_tuned
                else chosen.threshold,
                positive_when="at_or_above" if inclusive else "above",
                cases=summary.cases,
                events=summary.events,
                equation=folder.load(f"fit/{position}/equation.msgpack", frozen.Equation),
            )
            files[frozen.file_name(summary.name)] = artifacts.to_json(record).decode()
    return files
