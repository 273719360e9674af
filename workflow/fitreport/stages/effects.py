"""Test the terms of each regression fitted here, and trace each predictor's effect there and in a model file."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import logit

from fitreport.data.plan import respelt
from fitreport.evaluation.effects import hazards
from fitreport.evaluation.effects.predictors import LogOdds, effects
from fitreport.evaluation.effects.records import Effect, EffectCurve, Effects, TermTest
from fitreport.evaluation.effects.terms import term_tests
from fitreport.models.cox.cases import timed
from fitreport.models.cox.recipe import CoxRows
from fitreport.models.equation import log_odds_with_doubt, reference_levels
from fitreport.models.files.predictor import FilePredictor
from fitreport.models.importance import importance_as_it_stands
from fitreport.models.protocols import Predictor
from fitreport.models.recalibration import EDGE, Recalibrated
from fitreport.models.summary import ModelSummary
from fitreport.stages import declarations as declared
from fitreport.stages.job import Job
from fitreport.stages.repeating import training_columns
from fitreport.stages.study import Study
from fitreport.stats.arrays import Floats
from fitreport.stats.intervals import critical_value
from fitreport.stored.equations import CoxEquation, FileEquation, GlmEquation, TreesEquation

SEPARATED = "no interval: the outcome is separated, and the ratio may have no finite estimate"
MONOTONE = "no interval: the likelihood is monotone, and the ratio may have no finite estimate"
CHOSEN = "no interval: the same rows shrank or selected the terms"
OF_TREES = "no interval: trees have none, and their ratio depends on the other columns"
OF_A_FILE = "no interval: a model file has none, and its ratio may depend on the other columns"
AT_THE_EDGE = f"; probabilities are kept {EDGE:f} from 0 and 1"
OTHER_LINK = "under this link it depends on the other columns, which are at their usual values"


def run(job: Job) -> None:
    study = Study(job)
    job.write(declared.EFFECTS, [_of_model(study, model) for model in study.models])


def _of_model(study: Study, model: int) -> Effects:
    summary = study.job.read(declared.MODEL_SUMMARY, model=model)
    design, equation = study.job.read(declared.DESIGN, model=model), study.job.read(declared.EQUATION, model=model)
    if isinstance(equation, FileEquation):
        return _of_file(study, summary, respelt(equation, study.column_names))
    if equation is None or not summary.learns_ranking:
        return Effects()
    if isinstance(equation, CoxEquation):
        return _of_cox(study, model, equation)
    train = ~study.rows.held_out
    cases, frame = study.rows.cases.take(train), study.frame(equation.formula.columns)
    log_odds: LogOdds
    terms: tuple[TermTest, ...]
    if design is None:
        assert isinstance(equation, TreesEquation)
        from fitreport.models.trees import TreesPredictor  # Late: it loads LightGBM.

        trees, terms, note = TreesPredictor(summary, equation), (), OF_TREES
        log_odds = lambda rows: (trees.score(rows, np.arange(len(rows))).rank, None)  # noqa: E731
    else:
        assert isinstance(equation, GlmEquation)
        is_pooled = bool(equation.imputation and equation.imputation.moments)
        terms = tuple(term_tests(design, equation.encoding, cases, study.resampling.seed, is_pooled))
        log_odds = partial(log_odds_with_doubt, equation, design)
        note = SEPARATED if design.is_separated else "" if design.link == "logit" else OTHER_LINK
        note = CHOSEN if np.isnan(design.covariance).all() else note
    z = critical_value(study.resampling.level, cases)
    found = effects(log_odds, frame if train.all() else frame[train], cases, z, reference_levels(equation), note)
    return replace(_gathered(found), terms=terms)


def _of_cox(study: Study, model: int, equation: CoxEquation) -> Effects:
    """The fit is made again, as that is quick and the equation holds no covariance."""
    cases, (formula, frame) = timed(study.rows).take(~study.rows.held_out), training_columns(study, model)
    fit = CoxRows(formula, study.settings(model), frame, cases).fitted().event
    is_pooled = bool(equation.imputation and equation.imputation.moments)
    log_hazard, z = partial(hazards.log_hazard_with_doubt, equation, fit), critical_value(study.resampling.level, cases)
    note = MONOTONE if fit.infinite.any() else ""
    found = _gathered(effects(log_hazard, frame, cases, z, reference_levels(equation), note, of_hazards=True))
    return replace(found, terms=tuple(hazards.term_tests(fit, equation.encoding, cases, is_pooled)))


def _of_file(study: Study, summary: ModelSummary, equation: FileEquation) -> Effects:
    """On the rows that judge it, with no refit. A recalibration is traced only if it first gave it probabilities."""
    layout, held_out = equation.file.layout, study.rows.held_out
    if (layout.output == "score") != bool(equation.recalibrations):
        return Effects()
    predictor: Predictor = FilePredictor(summary, equation)
    for step in equation.recalibrations or ():
        predictor = Recalibrated(summary=summary, equation=equation, parent=predictor, step=step)

    def log_odds(rows: pd.DataFrame) -> tuple[Floats, None]:
        scores = predictor.score(rows, np.arange(len(rows)))
        return scores.log_odds() if scores.link else logit(scores.rank.clip(EDGE, 1 - EDGE)), None

    judged, columns = held_out if held_out.any() else ~held_out, equation.formula.columns
    frame, cases = study.frame(columns)[judged], study.rows.cases.take(judged)
    note = OF_A_FILE + (AT_THE_EDGE if layout.output == "probability" else "")
    whole = [columns[place] for place in layout.whole]
    found = _gathered(effects(log_odds, frame, cases, 0, reference_levels(equation), note, whole))
    return replace(found, importance=importance_as_it_stands(predictor, frame, cases, study.resampling.seed))


def _gathered(found: Iterable[tuple[list[Effect], EffectCurve | None]]) -> Effects:
    pairs = list(found)
    curves = sorted((curve for _, curve in pairs if curve), key=lambda curve: -curve.reach)
    return Effects(ratios=tuple(ratio for ratios, _ in pairs for ratio in ratios), curves=tuple(curves))
