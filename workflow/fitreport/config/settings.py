"""The config, cut into the slices that the stages depend on."""

from collections.abc import Mapping
from typing import Any

from fitreport.bases import Basis
from fitreport.config.schema import Config, Costs, Target, Threshold, parent_of
from fitreport.config.schema.models import CrossValidation, Penalty
from fitreport.settings import (
    Alternatives,
    DecisionRule,
    EarlierThreshold,
    FoldSettings,
    Learner,
    Limit,
    ModelSettings,
    Resampling,
)
from fitreport.stats.choices import Prices, RocPart, Rule


def model_settings(config: Config, name: str) -> ModelSettings:
    model = config.models[name]
    penalty = Penalty(alpha=float(model.penalty == "lasso")) if isinstance(model.penalty, str) else model.penalty
    is_on_old_scale = model.recalibrate and model.threshold is None
    return ModelSettings(
        name=name,
        link=model.link,
        method=model.method,
        impute=model.imputation,
        penalty=(penalty.alpha, penalty.strength) if penalty else None,
        select=model.select is not None,
        learner=Learner(model.learner, **dict(model.settings or {})) if model.learner else None,
        estimator=model.estimator or "",
        event_class=model.event_class[0] if model.event_class else "",
        coefficients=model.coefficients,
        baseline_survival=model.baseline_survival,
        centre=model.centre,
        recalibrate=model.recalibrate,
        parent=parent_of(name, config.models) or "",
        general_threshold=config.threshold if is_on_old_scale and isinstance(config.threshold, float) else None,
        overrides_threshold=model.frozen is not None and model.threshold is not None,
        has_holdout=config.data.holdout is not None,
        direction=model.direction,
        probability=model.probability,
        level=config.bootstrap.level,
        seed=config.bootstrap.seed,
        classes=tuple(config.data.classes or ()),
        ordered=config.data.ordered,
        file_classes=tuple(model.file_classes or ()),
        given_as="scores" if model.scores else "predicted" if model.predicted else "",
    )


def decision_rule(
    config: Config, frozen_thresholds: Mapping[str, float] = {}, earlier: Mapping[str, EarlierThreshold] = {}
) -> DecisionRule:
    """A frozen model's threshold counts as its own, unless the config gives that model another."""
    thresholds = {name: config.threshold_of(name) for name in config.models}
    thresholds |= {name: value for name, value in frozen_thresholds.items() if config.models[name].threshold is None}
    return DecisionRule(
        rules={name: _rule(threshold) for name, threshold in thresholds.items() if threshold is not None},
        earlier={name: each for name, each in earlier.items() if thresholds[name] is None},
        inclusive=config.positive_when == "at_or_above",
        beta=config.beta,
        prices=None if config.costs is None or config.costs.matrix else _prices(config.costs, config.prevalence_in_use),
        matrix=_matrix(config),
        prevalence=config.prevalence_in_use,
        roc_part=RocPart(*config.partial_auc.lowest) if config.partial_auc else None,
        decision_range=(min(ends), max(ends)) if (ends := config.decision_range) else None,
    )


def resampling(config: Config) -> Resampling:
    return Resampling(config.bootstrap.replicates, config.bootstrap.seed, config.bootstrap.level, config.is_slow)


def folds(config: Config) -> FoldSettings:
    asked = config.cross_validation or CrossValidation()
    column = asked.column or (asked.forward and config.data.time) or ""
    kind: Any = "column" if asked.column else "forward" if asked.forward else "random"
    return FoldSettings(
        kind,
        asked.folds,
        asked.repeats,
        column,
        config.bootstrap.seed,
        config.is_cross_validated,
        config.data.split_clusters,
    )


def alternatives(config: Config) -> Alternatives:
    stated = config.costs.alternatives if config.costs else {}
    return {name: (rates.fpr, rates.fnr) for name, rates in stated.items()}


def limits(config: Config) -> tuple[Limit, ...]:
    return tuple(
        Limit(
            measure=check.measure,
            at_least=check.at_least,
            at_most=check.at_most,
            loss=check.worse_than_baseline_by_at_most,
            model=check.model,
            of_class=check.of_class or "",
            group=check.group or "",
            basis=Basis(check.basis) if check.basis else None,
            column=check.column or "",
            gap=check.gap or "",
            better_than=check.better_than or "",
            lead=check.by_at_least or 0.0,
        )
        for check in config.checks
    )


def _prices(costs: Costs, prevalence: float | None) -> Prices:
    if costs.is_by_row:
        return Prices(None, None, prevalence)
    return Prices(prevalence=prevalence, **{cell: float(cost) for cell, cost in costs.by_cell.items()})


def _matrix(config: Config) -> tuple[tuple[float, ...], ...] | None:
    if config.costs is None or config.costs.matrix is None:
        return None
    matrix, classes = config.costs.matrix, config.data.classes or ()
    return tuple(tuple(matrix[actual].get(predicted, 0.0) for predicted in classes) for actual in classes)


def _rule(threshold: Threshold) -> Rule:
    if isinstance(threshold, Target):
        return Rule(*threshold.model_dump(exclude_none=True).popitem())
    return Rule(threshold) if isinstance(threshold, str) else Rule("fixed", threshold)
