"""The stages' results, gathered into what the report is written from."""

from collections.abc import Iterable
from dataclasses import replace
from math import isnan, nan
from typing import TypeVar, get_args

from fitreport.data.cohort import DataSummary
from fitreport.estimates import Alert, Severity
from fitreport.evaluation.bases import BASES, leading_basis
from fitreport.evaluation.calibration import Calibration, corrected_gaps
from fitreport.evaluation.cautions import cautions, holdout_gap
from fitreport.evaluation.classification import Classification
from fitreport.evaluation.comparison import Comparison, adjusted
from fitreport.evaluation.costs import CostAnalysis
from fitreport.evaluation.discrimination import Discrimination
from fitreport.evaluation.effects.records import Effects
from fitreport.evaluation.expected import Expectation
from fitreport.evaluation.findings import Evaluation, ModelFindings, indexed, on_topic
from fitreport.evaluation.follow_up import FollowUp
from fitreport.evaluation.groups import Subgroups
from fitreport.evaluation.lack_of_fit.alerts import misfit_alerts, overall_p
from fitreport.evaluation.overdispersion import rescaled, rescaled_pair
from fitreport.evaluation.sweep import Sweep
from fitreport.evaluation.validation import Validation
from fitreport.models.out_of_fold import FoldSummary
from fitreport.models.summary import ModelSummary

Run = TypeVar("Run", bound=Evaluation)


def model_findings(
    summary: ModelSummary,
    classification: Classification,
    sweeps: list[Sweep],
    discrimination: Discrimination,
    calibration: Calibration,
    validation: Validation,
) -> ModelFindings:
    basis = discrimination.basis
    has_resamples = any(not isnan(row.estimate) for row in validation.estimates)
    overall, at_threshold = (
        leading_basis(basis, summary.events_per_parameter, is_tuned, has_resamples)
        for is_tuned in (False, classification.points[0].is_tuned)
    )
    if basis.is_learnt_from:
        more = corrected_gaps(calibration, validation.estimates)
        validation = replace(validation, estimates=(*validation.estimates, *more))
    parts = classification, tuple(sweeps), discrimination, calibration, validation
    seen_in_training = holdout_gap(discrimination.estimates) == "lower"
    return ModelFindings(summary, basis, overall, at_threshold, *parts, seen_in_training)


def completed(model: ModelFindings, effects: Effects, folds: FoldSummary | None) -> ModelFindings:
    """Adds how often the resamples kept each term and, if the terms were selected, the folds' test against chance."""
    summary = model.summary
    shares = dict(zip(summary.terms_kept or (), model.validation.terms_kept, strict=False))
    terms = tuple(replace(row, selected=shares.get(row.term, nan)) for row in effects.terms)
    if folds and summary.is_chosen:
        summary = replace(summary, against_chance=folds.against_chance, why_no_test="no fold holds both classes")
    return replace(model, summary=summary, effects=replace(effects, terms=terms), folds=folds)


def assemble(
    data: DataSummary,
    models: list[ModelFindings],
    costs: CostAnalysis | None,
    comparisons: list[Comparison],
    subgroups: Subgroups,
    follow_up: FollowUp | None = None,
) -> Evaluation:
    models, comparisons = list(map(rescaled, models)), [rescaled_pair(pair, models) for pair in comparisons]
    comparisons = adjusted(comparisons, models[0].discrimination.level)
    estimates, alerts = [], on_topic("data", data.alerts)
    for model in models:
        parts = (model.discrimination, model.calibration, model.summary, model.classification, model.validation)
        in_groups = [row for row in subgroups.estimates if row.model == model.summary.name]
        search = model.lack_of_fit, model.summary.name
        rows = [row for part in parts for row in part.estimates] + overall_p(*search) + in_groups
        estimates += sorted(rows, key=lambda row: (bool(row.group), BASES.index(row.basis)))
        alerts += on_topic("model", model.summary.alerts)
        alerts += on_topic("classification", model.classification.alerts)
        alerts += on_topic("new_rows", model.validation.alerts)
        alerts += on_topic("fit", misfit_alerts(*search))
        alerts += on_topic("new_rows", model.folds.alerts if model.folds else ())
    if costs is not None:
        estimates += costs.estimates
    findings = Evaluation(
        data=data,
        models=tuple(models),
        estimates=tuple(estimates),
        costs=costs,
        comparisons=tuple(comparisons),
        groups=subgroups.groups,
        group_tests=subgroups.tests,
        gaps=subgroups.gaps,
        group_calibrations=subgroups.calibrations,
        pooled=subgroups.pooled,
        follow_up=follow_up,
    )
    alerts += cautions(findings, indexed(models, estimates))
    return with_alerts(findings, alerts)


def without_figures(data: DataSummary) -> Evaluation:
    """A batch with no outcomes has only the account of its data."""
    return Evaluation(data=data, alerts=tuple(on_topic("data", data.alerts)))


def with_expectations(findings: Evaluation, expected: list[Expectation]) -> Evaluation:
    gaps = (*findings.gaps, *(gap for each in expected for gap in each.gaps))
    alerts = on_topic("model", (alert for each in expected for alert in each.alerts))
    return with_alerts(replace(findings, expected=tuple(expected), gaps=gaps), alerts)


def with_alerts(findings: Run, more: Iterable[Alert]) -> Run:
    alerts = sorted(
        dict.fromkeys([*findings.alerts, *more]), key=lambda alert: get_args(Severity).index(alert.severity)
    )
    return replace(findings, alerts=tuple(alerts))
