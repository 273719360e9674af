"""The findings and files of a run without single rows or small groups: for `bin_rows`, and for an export."""

from dataclasses import replace
from functools import reduce
from math import isnan, nan

from fitreport import artifacts
from fitreport.estimates import FEWEST_SHOWN, Alert, is_small
from fitreport.evaluation.findings import ModelFindings
from fitreport.evaluation.grades import GradeTests
from fitreport.models.binning import in_cells, marks_by_value
from fitreport.models.summary import FittedCurve
from fitreport.monitoring.checks import CheckResult
from fitreport.monitoring.monitor import Findings
from fitreport.report.renderers import csv_tables
from fitreport.stored.manifest import PREDICTIONS
from fitreport.stored.summary import CheckOutcome, RunSummary

SUMMARY, BASELINE, HISTORY = "summary.json", "inputs/baseline/summary.json", "inputs/history.json"
WITHHELD = f"figures of fewer than {FEWEST_SHOWN} cases are left out"


def shareable(findings: Findings, files: dict[str, str]) -> tuple[Findings, dict[str, str]]:
    """`files` are by their names in the results folder. A check on a small group keeps its verdict, and no figure."""
    small = {(group.name, group.held_out) for group in findings.groups if is_small(group.cases)}
    records: dict[str, RunSummary | list[RunSummary]] = {}
    shown_before = {""}
    if BASELINE in files:
        baseline = records[BASELINE] = _record(artifacts.from_json(files[BASELINE], RunSummary))
        shown_before |= _large_groups(baseline)
    if HISTORY in files:
        records[HISTORY] = [_record(each) for each in artifacts.from_json(files[HISTORY], list[RunSummary])]

    def hides(group: str, basis: str, against_baseline: bool = False) -> bool:
        return (group, basis == "holdout") in small or (against_baseline and group not in shown_before)

    summary = artifacts.from_json(files[SUMMARY], RunSummary)
    models = {
        name: tuple(row for row in rows if not hides(row.group, row.basis)) for name, rows in summary.models.items()
    }
    named = [alert for alert in findings.alerts if alert.without_rows]
    warnings = (
        reduce(lambda text, each: text.replace(each.text, each.without_rows), named, w) for w in summary.warnings
    )
    summary = replace(summary, models=models, warnings=tuple(warnings))
    findings = replace(findings, alerts=_without_rows(findings.alerts))
    estimates = tuple(replace(row, rows="") for row in findings.estimates if not hides(row.group, row.basis))
    findings = replace(findings, models=tuple(map(_binned, findings.models)), estimates=estimates)
    sizes = (row for each in findings.expected for row in each.estimates if row.measure == "n" and row.group)
    unscored = {(row.model, row.group) for row in sizes if is_small(row.estimate)}
    small |= {(group, False) for _, group in unscored}
    expected = (
        replace(each, estimates=tuple(row for row in each.estimates if (row.model, row.group) not in unscored), gaps=())
        for each in findings.expected
    )
    gaps = (gap for gap in findings.gaps if not (hides(gap.group, gap.basis) or hides(gap.reference, gap.basis)))
    findings = replace(findings, expected=tuple(expected), gaps=tuple(gaps))
    if monitoring := findings.monitoring:
        hidden = [
            hides(check.group, check.basis, check.against_baseline and not isnan(check.estimate))
            for check in monitoring.checks
        ]
        outcomes = (_blank(each) if hide else each for each, hide in zip(summary.checks, hidden, strict=True))
        summary = replace(summary, checks=tuple(outcomes))
        since = monitoring.baseline
        since = since and replace(since, by_period=tuple(each for each in since.by_period if not is_small(each.cases)))
        monitoring = replace(
            monitoring,
            checks=tuple(map(_check, monitoring.checks, hidden)),
            baseline=since
            and replace(since, changes=tuple(row for row in since.changes if not hides(row.group, row.basis, True))),
            history=tuple(map(_record, monitoring.history)),
        )
        findings = replace(findings, monitoring=monitoring)
    records[SUMMARY] = summary
    texts = {name: artifacts.to_json(record).decode() for name, record in records.items()}
    files = {name: text for name, text in files.items() if not name.startswith(f"inputs/{PREDICTIONS}")}
    return findings, files | csv_tables.files(findings) | texts


def _without_rows(alerts: tuple[Alert, ...]) -> tuple[Alert, ...]:
    return tuple(replace(alert, text=alert.without_rows or alert.text) for alert in alerts)


def _record(summary: RunSummary) -> RunSummary:
    """Of another run, whose groups' sizes are known only from its own figures."""
    shown = _large_groups(summary)
    return replace(
        summary,
        models={name: tuple(row for row in rows if row.group in shown) for name, rows in summary.models.items()},
        checks=tuple(check if check.group in shown else _blank(check) for check in summary.checks),
    )


def _large_groups(summary: RunSummary) -> set[str]:
    sizes = (row for rows in summary.models.values() for row in rows if row.measure == "n")
    return {"", *(row.group for row in sizes if not is_small(row.estimate or 0))}


def _blank(check: CheckOutcome) -> CheckOutcome:
    return replace(check, estimate=None, lower=None, upper=None, more_events=None)


def _check(check: CheckResult, hide: bool) -> CheckResult:
    if hide:
        return replace(check, estimate=nan, lower=nan, upper=nan, more_events=nan, note=WITHHELD, rows="")
    return replace(check, rows="")


def _binned(model: ModelFindings) -> ModelFindings:
    curve, diagnostics = model.summary.curve, model.summary.diagnostics
    summary = replace(
        model.summary,
        alerts=_without_rows(model.summary.alerts),
        influence=model.summary.influence and replace(model.summary.influence, rows=(), places=()),
        curve=_in_bins(curve) if curve and not curve.binned else curve,
        diagnostics=in_cells(diagnostics) if diagnostics and not diagnostics.binned else diagnostics,
    )
    grades, search = model.grades and _without_small_grades(model.grades), model.lack_of_fit
    if search:
        # The picture of dispersion has a mark for each row of the file.
        shown = (replace(each, residuals=None) if each.test.test == "dispersion" else each for each in search.findings)
        search = replace(search, findings=tuple(shown))
    return replace(model, summary=summary, grades=grades, lack_of_fit=search)


def _without_small_grades(found: GradeTests) -> GradeTests:
    """An empty band stays. An empty grade of a column goes, as its label may be that of a single training row."""
    kept = (each for each in found.grades if not is_small(each.individuals) or not (each.cases or found.column))
    return replace(found, grades=tuple(kept))


def _in_bins(curve: FittedCurve) -> FittedCurve:
    x, outcome, cases = marks_by_value(curve.marks_x, curve.marks_outcome, curve.marks_cases, binned=True)
    return replace(curve, marks_x=x, marks_outcome=outcome, marks_cases=cases, binned=True)
