"""The findings without single rows, small groups and the names of rare levels."""

from dataclasses import replace

from fitreport.estimates import Alert
from fitreport.evaluation.findings import ModelFindings
from fitreport.evaluation.grades import GradeTests
from fitreport.models.binning import in_cells, marks_by_value
from fitreport.models.summary import FittedCurve
from fitreport.monitoring.monitor import Findings
from fitreport.report.sharing import groups, levels, names, thresholds
from fitreport.report.sharing.groups import Hidden
from fitreport.report.sharing.rows import RowValues, hidden_among
from fitreport.stored.summary import RunSummary


def without_individuals(
    findings: Findings, rows: RowValues, baseline: RunSummary | None, against_subtraction: bool = False
) -> Findings:
    """`against_subtraction` also hides each group, level or grade that would give a small one away."""
    hidden, aliases = groups.hidden_groups(findings, rows, against_subtraction), names.aliases_of(rows)
    before = groups.hidden_in(baseline, against_subtraction) if baseline else Hidden(set(), set())
    findings = groups.without_groups(findings, hidden, before)
    rare = hidden_levels(rows, hidden, against_subtraction)
    monitoring, since = findings.monitoring, findings.monitoring.baseline
    if since:
        since = replace(since, shifts=tuple(levels.shift_without(each, rare) for each in since.shifts))
    history = (groups.summary_without(run, groups.hidden_in(run, against_subtraction)) for run in monitoring.history)
    checks = (replace(check, rows="") for check in monitoring.checks)
    columns = (levels.column_without(column, rare.get(column.name, ())) for column in findings.data.columns)
    models = (
        replace(_binned(model, against_subtraction), effects=levels.effects_without(model.effects, aliases))
        for model in findings.models
    )
    findings = replace(
        findings,
        data=replace(findings.data, columns=tuple(columns)),
        models=tuple(thresholds.with_coarse_sweeps(model, rows) for model in models),
        estimates=tuple(
            replace(row, rows="", note=thresholds.without_range(row.note))
            if row.rows or row.measure == "threshold"
            else row
            for row in findings.estimates
        ),
        groups=tuple(
            replace(each, label=aliases.get(each.column, {}).get(each.label, each.label)) for each in findings.groups
        ),
        pooled=tuple(levels.pooled_without(each, aliases) for each in findings.pooled),
        alerts=_without_rows(findings.alerts),
        monitoring=replace(monitoring, checks=tuple(checks), baseline=since, history=tuple(history)),
    )
    findings = names.renamed(findings, aliases, names.other_meanings(rows))
    models = (replace(model, summary=levels.with_blank_coefficients(model.summary)) for model in findings.models)
    return replace(findings, models=tuple(models))


def hidden_levels(rows: RowValues, hidden: Hidden, against_subtraction: bool) -> dict[str, set[str]]:
    """By column. A level that is hidden as a covering group is hidden as a predictor's level too."""
    found = {column: hidden_among(sizes, against_subtraction) for column, sizes in rows.levels.items()}
    for group, _ in hidden.covering:
        column, _, label = group.partition("=")
        found.setdefault(column, set()).add(label)
    return found


def _without_rows(alerts: tuple[Alert, ...]) -> tuple[Alert, ...]:
    return tuple(replace(alert, text=alert.without_rows or alert.text) for alert in alerts)


def _binned(model: ModelFindings, against_subtraction: bool) -> ModelFindings:
    curve, diagnostics = model.summary.curve, model.summary.diagnostics
    summary = replace(
        model.summary,
        alerts=_without_rows(model.summary.alerts),
        influence=model.summary.influence and replace(model.summary.influence, rows=(), places=()),
        curve=_in_bins(curve) if curve and not curve.binned else curve,
        diagnostics=in_cells(diagnostics) if diagnostics and not diagnostics.binned else diagnostics,
    )
    grades, search = model.grades and _without_small_grades(model.grades, against_subtraction), model.lack_of_fit
    if search:
        # The picture of dispersion has a mark for each row of the file.
        shown = (replace(each, residuals=None) if each.test.test == "dispersion" else each for each in search.findings)
        search = replace(search, findings=tuple(shown))
    return replace(model, summary=summary, grades=grades, lack_of_fit=search)


def _without_small_grades(found: GradeTests, against_subtraction: bool) -> GradeTests:
    """An empty band stays. An empty grade of a column goes, as its label may be that of a single training row."""
    hidden = hidden_among({each.grade: each.individuals for each in found.grades}, against_subtraction)
    kept = (each for each in found.grades if each.grade not in hidden or not (each.cases or found.column))
    return replace(found, grades=tuple(kept))


def _in_bins(curve: FittedCurve) -> FittedCurve:
    x, outcome, cases = marks_by_value(curve.marks_x, curve.marks_outcome, curve.marks_cases, binned=True)
    return replace(curve, marks_x=x, marks_outcome=outcome, marks_cases=cases, binned=True)
