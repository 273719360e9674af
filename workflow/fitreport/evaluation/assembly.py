"""The stages' results, gathered into what the report is written from."""

from collections.abc import Iterable
from dataclasses import replace
from math import isnan, nan
from typing import get_args

from fitreport.data.cohort import DataSummary
from fitreport.estimates import Alert, Severity
from fitreport.evaluation.bases import BASES, Estimates, leading_basis
from fitreport.evaluation.calibration import Calibration, judge_calibration
from fitreport.evaluation.cautions import cautions, holdout_gap
from fitreport.evaluation.classification import Classification
from fitreport.evaluation.comparison import Comparison
from fitreport.evaluation.costs import CostAnalysis, judge_cost, judge_net_benefit
from fitreport.evaluation.discrimination import Discrimination, judge_discrimination
from fitreport.evaluation.effects.records import Effects
from fitreport.evaluation.expected import Expectation
from fitreport.evaluation.findings import Evaluation, ModelFindings, Verdicts, indexed
from fitreport.evaluation.follow_up import FollowUp
from fitreport.evaluation.groups import Subgroups, group_alerts
from fitreport.evaluation.lack_of_fit.alerts import misfit_alerts, overall_p
from fitreport.evaluation.overdispersion import rescaled, rescaled_pair
from fitreport.evaluation.sweep import Sweep
from fitreport.evaluation.validation import Validation, judge_holding
from fitreport.models.out_of_fold import FoldSummary
from fitreport.models.summary import ModelSummary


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
    parts = classification, tuple(sweeps), discrimination, calibration, validation
    seen_in_training = holdout_gap(discrimination.estimates) == "lower"
    return ModelFindings(summary, basis, overall, at_threshold, *parts, seen_in_training)


def completed(model: ModelFindings, effects: Effects, folds: FoldSummary | None) -> ModelFindings:
    """With what the resamples and the folds say of its terms, and of chance."""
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
    estimates, alerts = [], list(data.alerts)
    for model in models:
        parts = (model.discrimination, model.calibration, model.summary, model.classification, model.validation)
        in_groups = [row for row in subgroups.estimates if row.model == model.summary.name]
        search = model.lack_of_fit, model.summary.name
        rows = [row for part in parts for row in part.estimates] + overall_p(*search) + in_groups
        estimates += sorted(rows, key=lambda row: (bool(row.group), BASES.index(row.basis)))
        alerts += [*model.summary.alerts, *model.classification.alerts, *model.validation.alerts]
        alerts += [*misfit_alerts(*search), *(model.folds.alerts if model.folds else ())]
    if costs is not None:
        estimates += costs.estimates
    figures = indexed(models, estimates)
    verdicts = tuple(_verdicts(*each, costs) for each in zip(models, figures, strict=True))
    groups = subgroups.groups, subgroups.tests
    findings = Evaluation(data, tuple(models), tuple(estimates), verdicts, costs, tuple(comparisons), *groups, ())
    findings = replace(
        findings,
        gaps=subgroups.gaps,
        group_calibrations=subgroups.calibrations,
        pooled=subgroups.pooled,
        follow_up=follow_up,
    )
    return with_alerts(findings, [*alerts, *cautions(findings, figures), *group_alerts(subgroups.tests)])


def with_expectations(findings: Evaluation | DataSummary, expected: list[Expectation]) -> Evaluation:
    """With no outcomes, there is only the account of the data to add them to."""
    if isinstance(findings, DataSummary):
        findings = Evaluation(findings, (), (), (), None, (), (), (), findings.alerts)
    gaps = (*findings.gaps, *(gap for each in expected for gap in each.gaps))
    alerts = [alert for each in expected for alert in each.alerts]
    return with_alerts(replace(findings, expected=tuple(expected), gaps=gaps), alerts)


def _verdicts(model: ModelFindings, figures: Estimates, costs: CostAnalysis | None) -> Verdicts:
    alpha, chosen = round(1 - model.discrimination.level, 12), model.classification.points[0]
    return Verdicts(
        judge_discrimination(figures, model.summary, model.discrimination, alpha),
        judge_calibration(figures, alpha, model.lack_of_fit),
        judge_cost(figures, costs),
        judge_net_benefit(figures, chosen, costs),
        judge_holding(figures, model.summary, model.seen_in_training),
    )


def with_alerts(findings: Evaluation, more: Iterable[Alert]) -> Evaluation:
    alerts = sorted(
        dict.fromkeys([*findings.alerts, *more]), key=lambda alert: get_args(Severity).index(alert.severity)
    )
    return replace(findings, alerts=tuple(alerts))
