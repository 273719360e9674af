"""Test the terms of each GLM that was fitted here, and trace each predictor's effect."""

from functools import partial

import numpy as np

from fitreport.evaluation.effects.predictors import LogOdds, effects
from fitreport.evaluation.effects.records import Effects, TermTest
from fitreport.evaluation.effects.terms import term_tests
from fitreport.models.equation import log_odds_with_doubt, reference_levels
from fitreport.stages import declarations as declared
from fitreport.stages.job import Job
from fitreport.stages.study import Study
from fitreport.stats.intervals import critical_value
from fitreport.stored.equations import GlmEquation, TreesEquation

SEPARATED = "no interval: the outcome is separated, and the ratio may have no finite estimate"
CHOSEN = "no interval: the same rows shrank or selected the terms"
OF_TREES = "no interval: trees have none, and their ratio depends on the other columns"
OTHER_LINK = "under this link it depends on the other columns, which are at their usual values"


def run(job: Job) -> None:
    study = Study(job)
    job.write(declared.EFFECTS, [_of_model(study, model) for model in study.models])


def _of_model(study: Study, model: int) -> Effects:
    summary = study.job.read(declared.MODEL_SUMMARY, model=model)
    design, equation = study.job.read(declared.DESIGN, model=model), study.job.read(declared.EQUATION, model=model)
    if equation is None or not summary.learns_ranking:
        return Effects()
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
    found = list(effects(log_odds, frame if train.all() else frame[train], cases, z, reference_levels(equation), note))
    curves = sorted((curve for _, curve in found if curve), key=lambda curve: -curve.reach)
    return Effects(terms, tuple(ratio for ratios, _ in found for ratio in ratios), tuple(curves))
