"""A run's findings and summaries without single rows, small groups and the names of rare levels."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from math import isnan
from typing import Any, TypeVar

from fitreport import artifacts
from fitreport.estimates import Alert
from fitreport.evaluation.classes.records import ClassModel
from fitreport.evaluation.findings import ModelFindings
from fitreport.evaluation.grades import GradeTests
from fitreport.models.binning import in_cells, marks_by_value
from fitreport.models.summary import FittedCurve, ModelSummary
from fitreport.models.written import Written
from fitreport.monitoring.monitor import Findings, Monitoring
from fitreport.sharing import groups, levels, thresholds
from fitreport.sharing.calibration import without_single_rows
from fitreport.sharing.columns import column_without
from fitreport.sharing.equation import equation_without
from fitreport.sharing.follow_up import without_single_times
from fitreport.sharing.groups import Hidden
from fitreport.sharing.names import Aliases
from fitreport.sharing.rows import RowValues, hidden_among
from fitreport.stored.summary import RunSummary

SUMMARY, BASELINE, HISTORY = "summary.json", "inputs/baseline/summary.json", "inputs/history.json"
Model = TypeVar("Model", ModelFindings, ClassModel)


@dataclass(frozen=True)
class Redaction:
    """What must be hidden of one run, and its results without that. Each verdict stays."""

    whole: Findings
    own: RunSummary
    baseline: RunSummary | None
    history: list[RunSummary] | None
    rows: RowValues
    against_subtraction: bool = False
    """Whether to hide, too, each group, level or grade whose figures would give a small one away."""

    @classmethod
    def of(cls, whole: Findings, files: dict[str, str], rows: RowValues) -> "Redaction":
        """`files` are the run's own, by their names in the results folder."""
        own = artifacts.from_json(files[SUMMARY], RunSummary)
        baseline = artifacts.from_json(files[BASELINE], RunSummary) if BASELINE in files else None
        history = artifacts.from_json(files[HISTORY], list[RunSummary]) if HISTORY in files else None
        return cls(whole, own, baseline, history, rows)

    @cached_property
    def aliases(self) -> Aliases:
        return Aliases.of(self.rows)

    @cached_property
    def hidden(self) -> Hidden:
        return groups.hidden_groups(self.whole, self.rows, self.against_subtraction)

    @cached_property
    def hidden_levels(self) -> dict[str, set[str]]:
        """The levels to hide, by column. One that is hidden as a covering group is hidden as a predictor's too."""
        found = {column: hidden_among(sizes, self.against_subtraction) for column, sizes in self.rows.levels.items()}
        for group, _ in self.hidden.covering:
            column, _, label = group.partition("=")
            found.setdefault(column, set()).add(label)
        return found

    @cached_property
    def findings(self) -> Findings:
        before = groups.hidden_in(self.baseline, self.against_subtraction) if self.baseline else Hidden(set(), set())
        found = groups.without_groups(self.whole, self.hidden, before)
        small = {f"class {name}" for name in hidden_among(found.data.class_cases, self.against_subtraction)}
        columns = (
            column_without(each, self.hidden_levels.get(each.name, ()), small, self.against_subtraction)
            for each in found.data.columns
        )
        found = replace(
            found,
            data=replace(found.data, columns=tuple(columns)),
            class_models=tuple(map(self._class_model, found.class_models)),
            models=tuple(map(self._model, found.models)),
            estimates=tuple(
                replace(row, rows="", note=thresholds.without_range(row.note))
                if row.rows or row.measure == "threshold"
                else row
                for row in found.estimates
            ),
            groups=tuple(replace(each, label=self.aliases.name(each.column, each.label)) for each in found.groups),
            pooled=tuple(levels.pooled_without(each, self.aliases) for each in found.pooled),
            follow_up=found.follow_up and without_single_times(found.follow_up, self.against_subtraction),
            alerts=_without_rows(found.alerts),
            monitoring=self._monitoring(found.monitoring),
        )
        found = self.aliases.applied(found)
        models, class_models = _with_blanks(found.models, self.rows), _with_blanks(found.class_models, self.rows)
        return replace(found, models=models, class_models=class_models)

    @property
    def summary(self) -> RunSummary:
        own = groups.summary_without(self.own, self.hidden)
        warnings = own.warnings
        for alert in (alert for alert in self.whole.alerts if alert.without_rows):
            warnings = tuple(text.replace(alert.text, alert.without_rows) for text in warnings)
        pairs = zip(own.checks, self.findings.monitoring.checks, strict=True)
        checks = tuple(groups.blank(stored) if isnan(check.estimate) else stored for stored, check in pairs)
        return replace(own, warnings=warnings, checks=checks)

    def earlier_runs(self, then: Callable[[RunSummary], RunSummary] = lambda run: run) -> dict[str, Any]:
        """The baseline's summary and the history, by their files' names. `then` is applied to each run in them."""
        records: dict[str, Any] = {BASELINE: then(self._another_run(self.baseline))} if self.baseline else {}
        if self.history is not None:
            records[HISTORY] = [then(self._another_run(run)) for run in self.history]
        return records

    def _another_run(self, summary: RunSummary) -> RunSummary:
        """Another run's summary, without the groups that were small in that run."""
        return groups.summary_without(summary, groups.hidden_in(summary, self.against_subtraction))

    def _monitoring(self, monitoring: Monitoring) -> Monitoring:
        if since := monitoring.baseline:
            shifts = (levels.shift_without(each, self.hidden_levels) for each in since.shifts)
            since = replace(since, shifts=tuple(shifts))
        checks = tuple(replace(check, rows="") for check in monitoring.checks)
        return replace(
            monitoring, checks=checks, baseline=since, history=tuple(map(self._another_run, monitoring.history))
        )

    def _model(self, model: ModelFindings) -> ModelFindings:
        curve, diagnostics, search = model.summary.curve, model.summary.diagnostics, model.lack_of_fit
        summary = replace(
            model.summary,
            alerts=_without_rows(model.summary.alerts),
            written=self._written(model.summary),
            influence=model.summary.influence and replace(model.summary.influence, rows=(), places=()),
            curve=_in_bins(curve) if curve and not curve.binned else curve,
            diagnostics=in_cells(diagnostics) if diagnostics and not diagnostics.binned else diagnostics,
        )
        if search:
            # The picture of dispersion has a mark for each row of the file.
            kept = (
                replace(each, residuals=None) if each.test.test == "dispersion" else each for each in search.findings
            )
            search = replace(search, findings=tuple(kept))
        return replace(
            model,
            summary=summary,
            calibration=without_single_rows(model.calibration, self.against_subtraction),
            sweeps=thresholds.coarse_sweeps(model, self.rows),
            effects=levels.effects_without(model.effects, self.aliases),
            grades=model.grades and _without_small_grades(model.grades, self.against_subtraction),
            lack_of_fit=search,
        )

    def _written(self, model: ModelSummary) -> Written | None:
        return model.written and equation_without(model.written, self.rows, self.aliases)

    def _class_model(self, model: ClassModel) -> ClassModel:
        summary = replace(
            model.summary, alerts=_without_rows(model.summary.alerts), written=self._written(model.summary)
        )
        curves = tuple(without_single_rows(each, self.against_subtraction) for each in model.calibration.by_class)
        effects = levels.effects_without(model.effects, self.aliases)
        return replace(model, summary=summary, effects=effects, calibration=replace(model.calibration, by_class=curves))


def _with_blanks(models: tuple[Model, ...], rows: RowValues) -> tuple[Model, ...]:
    return tuple(replace(model, summary=levels.with_blank_coefficients(model.summary, rows)) for model in models)


def _without_rows(alerts: tuple[Alert, ...]) -> tuple[Alert, ...]:
    return tuple(replace(alert, text=alert.without_rows or alert.text) for alert in alerts)


def _without_small_grades(found: GradeTests, against_subtraction: bool) -> GradeTests:
    """An empty band stays. An empty grade of a column goes, as its label may be that of a single training row."""
    hidden = hidden_among({each.grade: each.individuals for each in found.grades}, against_subtraction)
    kept = (each for each in found.grades if each.grade not in hidden or not (each.cases or found.column))
    return replace(found, grades=tuple(kept))


def _in_bins(curve: FittedCurve) -> FittedCurve:
    x, outcome, cases = marks_by_value(curve.marks_x, curve.marks_outcome, curve.marks_cases, binned=True)
    return replace(curve, marks_x=x, marks_outcome=outcome, marks_cases=cases, binned=True)
