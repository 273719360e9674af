"""The tables that programs read. Numbers keep full precision, and one that is undefined is an empty cell."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator
from itertools import product
from math import isnan, nan
from operator import attrgetter, call
from typing import Any

from fitreport.evaluation.classes.records import ClassModel
from fitreport.evaluation.findings import ModelFindings
from fitreport.monitoring.monitor import Findings
from fitreport.report.renderers import csv_curves
from fitreport.stored.manifest import OCCASIONAL_TABLES

MEASURES = ("model", "basis", "group", "point", "measure", "estimate", "lower", "upper", "method", "note", "class")
CONFUSION = ("model", "basis", "actual", "predicted", "count", "share", "lower", "upper")
SWEEP = ("model", "basis", "threshold", "measure", "estimate", "lower", "upper", "band_lower", "band_upper")
COEFFICIENTS = ("model", "term", "estimate", "std_error", "lower", "upper", "p_value", "note", "class")
COMPARISONS = (
    "model", "against", "basis", "point", "measure", "difference", "lower", "upper", "p_value", "method", "note",
    "adjusted_p",
)  # fmt: skip
CHECKS = (
    "model", "basis", "group", "point", "measure", "rule", "estimate", "lower", "upper", "verdict", "more_events",
    "note", "standard", "batches", "began", "reason", "class",
)  # fmt: skip
TERMS = ("model", "term", "df", "statistic", "p_value", "selected", "method", "note")
EFFECTS = ("model", "column", "low", "high", "odds_ratio", "lower", "upper", "note", "hazard_ratio")
GRADES = (
    "model", "basis", "grade", "cases", "events", "predicted", "observed", "lower", "upper", "binomial_p",
    "jeffreys_p", "holm_p", "verdict", "method", "note",
)  # fmt: skip
GAPS = (
    "model", "basis", "group", "reference", "point", "measure", "difference", "lower", "upper", "ratio", "ratio_lower",
    "ratio_upper", "p_value", "adjusted_p", "note",
)  # fmt: skip
POOLED = (
    "model", "basis", "measure", "groups", "estimate", "lower", "upper", "prediction_lower", "prediction_upper", "tau",
    "note", "homogeneity_p", "tau_upper",
)  # fmt: skip
OVER_TIME = ("model", "basis", "time", "measure", "estimate", "lower", "upper")
CONTRASTS = ("model", "basis", "group", "measure", "estimate", "lower", "upper", "class")
CHANGES = (
    "model", "basis", "group", "point", "measure", "baseline_basis", "before", "now", "change", "lower", "upper",
    "class",
)  # fmt: skip
ATTRIBUTION = (
    "model", "point", "measure", "before", "expected", "now", "population", "population_lower", "population_upper",
    "relation", "relation_lower", "relation_upper", "cause", "remedy", "inputs", "reason",
)  # fmt: skip
LEAKS = ("model", "column", "kind", "auc", "lower", "upper", "class")
STABILITY = (
    "model", "group", "column", "psi", "chance", "missing_share", "note", "lower", "upper", "chance_limit",
    "missing_lower", "missing_upper", "missing_before",
    "new_levels_share", "new_levels_lower", "new_levels_upper", "new_levels_before",
    "outside_share", "outside_lower", "outside_upper", "outside_before", "fault", "class",
)  # fmt: skip
FIT_TESTS = (
    "model", "basis", "test", "term", "statistic", "df", "p_value", "adjusted_p", "change", "verdict", "remedy", "note",
)  # fmt: skip
VERDICTS = ("model", "question", "verdict", "basis", "measure", "estimate", "lower", "upper", "reason", "class")
WARNINGS = ("model", "topic", "message")
FINDINGS = ("title", "severity", "owner", "due", "question", "closed")
FIELDS = {"class": "class_name"}
"""The records' names for the columns that they call otherwise."""


def files(findings: Findings) -> dict[str, str]:
    """The text of each table, by its path in the results folder."""
    return {f"{name}.csv": to_csv(*table) for name, table in tables(findings).items()}


def tables(findings: Findings) -> dict[str, tuple[tuple[str, ...], Iterable[Iterable[Any]]]]:
    """The header and the rows of each table, by its name."""
    models: list[ModelFindings | ClassModel] = [*findings.models, *findings.class_models]

    def of_models(header: tuple[str, ...], records: str) -> tuple[tuple[str, ...], Iterable[Iterable[Any]]]:
        cells, rows = _cells(header[1:]), attrgetter(records)
        return header, ((model.summary.name, *cells(row)) for model in models for row in rows(model))

    differences = (row for comparison in findings.comparisons for row in comparison.differences)
    grades = [
        (model.summary.name, model.observed_basis, *attrgetter(*GRADES[2:])(grade))
        for model in findings.models
        if model.grades
        for grade in (*model.grades.grades, model.grades.overall)
    ]
    fit_tests = (
        (model.summary.name, found.basis, *attrgetter(*FIT_TESTS[2:])(test))
        for model in models
        if (found := model.lack_of_fit)
        for test in (found.overall, *found.tests)
    )
    checks = findings.monitoring.checks
    expected = [row for each in findings.expected for row in each.estimates]
    verdicts = map(_cells(VERDICTS), findings.stored_verdicts)
    contrasts = (row for each in findings.verdicts.values() for row in each.groups.contrasts)
    leaks = [(model, *_cells(LEAKS[1:])(leak)) for leak in findings.data.leaks for model in leak.models]
    # A tuned threshold is one row's score, which an export must not give.
    since = findings.monitoring.baseline
    changes = (row for row in (since.changes if since else ()) if row.measure != "threshold")
    measures = [*findings.estimates, *expected, *findings.estimates_of_verdicts]
    attribution = [
        (model, *attrgetter(*ATTRIBUTION[1:-4])(part), each.cause, each.remedy, "; ".join(each.inputs), each.reason)
        for model, each in findings.attributions.items()
        for part in each.parts
    ]
    followed = findings.follow_up.models if findings.follow_up else ()
    audit = findings.monitoring.audit
    occasional = {
        "findings": (FINDINGS, list(map(_cells(FINDINGS), audit.findings if audit else ()))),
        "confusion": (CONFUSION, list(_confusion_rows(findings))),
        "calibration": (csv_curves.CALIBRATION, list(csv_curves.calibration_rows(findings))),
        "decision_curve": (csv_curves.DECISION_CURVE, list(csv_curves.decision_rows(findings))),
        "leaks": (LEAKS, leaks),
        "contrasts": (CONTRASTS, list(map(_cells(CONTRASTS), contrasts))),
        "changes": (CHANGES, list(map(_cells(CHANGES), changes))),
        "attribution": (ATTRIBUTION, attribution),
        "grades": (GRADES, grades),
        "gaps": (GAPS, list(map(attrgetter(*GAPS), findings.gaps))),
        "pooled": (POOLED, list(map(attrgetter(*POOLED), findings.pooled))),
        "over_time": (OVER_TIME, [_cells(OVER_TIME)(row) for model in followed for row in model.over_time]),
        "stability": (STABILITY, list(_stability_rows(findings))),
    }
    return {
        "measures": (MEASURES, map(attrgetter(*MEASURES[:-2], "full_note", "class_name"), measures)),
        "sweep": (SWEEP, _sweep_rows(findings)),
        "coefficients": of_models(COEFFICIENTS, "summary.coefficients"),
        "terms": of_models(TERMS, "effects.terms"),
        "effects": of_models(EFFECTS, "effects.ratios"),
        "comparisons": (COMPARISONS, map(attrgetter(*COMPARISONS), differences)),
        "fit_tests": (FIT_TESTS, fit_tests),
        "checks": (CHECKS, map(_cells("full_note" if key == "note" else key for key in CHECKS), checks)),
        "verdicts": (VERDICTS, ([nan if cell is None else cell for cell in row] for row in verdicts)),
        "warnings": (WARNINGS, map(attrgetter("model", "topic", "text"), findings.alerts)),
    } | {name: occasional[name] for name in OCCASIONAL_TABLES if occasional[name][1]}


def _cells(columns: Iterable[str]) -> Callable[[Any], tuple[Any, ...]]:
    return attrgetter(*(FIELDS.get(name, name) for name in columns))


def _confusion_rows(findings: Findings) -> Iterator[tuple[Any, ...]]:
    for model in findings.class_models:
        for table in model.confusions:
            for (i, actual), (j, predicted) in product(enumerate(model.names), repeat=2):
                figures = (each[i, j] for each in (table.counts, table.shares, table.lower, table.upper))
                yield model.summary.name, table.basis, actual, predicted, *figures


def _stability_rows(findings: Findings) -> Iterator[tuple[Any, ...]]:
    since = findings.monitoring.baseline
    for shift in (*since.shifts, *since.by_period) if since else findings.holdout_shifts:
        note = "severe" if shift.is_severe else "beyond chance" if shift.is_beyond_chance else ""
        column = shift.name if shift.kind == "predictor" else ""
        figures = shift.psi, shift.by_chance, shift.missing(shift.now), note, shift.lower, shift.upper
        shares = [
            getattr(shift.share(what), part, nan)
            for what in ("missing", "new_levels", "outside")
            for part in ("now", "lower", "upper", "before")
        ]
        more = shift.chance_limit, *shares[1:], shift.fault, shift.class_name
        yield from ((model, shift.group, column, *figures, *more) for model in shift.models)


def _sweep_rows(findings: Findings) -> Iterator[tuple[Any, ...]]:
    for sweep in (sweep for model in findings.models for sweep in model.sweeps):
        for measure, series in sweep.series.items():
            columns = [column.tolist() for column in attrgetter(*SWEEP[4:])(series)]
            for threshold, *values in zip(sweep.thresholds.tolist(), *columns, strict=True):
                yield sweep.model, sweep.basis, threshold, measure, *values


def to_csv(header: tuple[str, ...], rows: Iterable[Iterable[Any]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(header)
    cells = [_truth if name == "closed" else _cell for name in header]
    writer.writerows(map(call, cells, row) for row in rows)
    return text.getvalue()


def _truth(value: Any) -> str:
    return str(value).lower()


def _cell(value: str | float) -> str:
    if isinstance(value, str):
        # A spreadsheet would run text that starts like a formula. The apostrophe makes it text.
        return f"'{value}" if value.lstrip(" ").startswith(("=", "+", "-", "@", "\t", "\r")) else value
    return "" if isnan(value) else repr(float(value)).removesuffix(".0")
