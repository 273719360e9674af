"""A model's recipe and its training rows, for the stages that repeat it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fitreport.evaluation.sample import Sample
from fitreport.models.classes import refits
from fitreport.models.classes.design import ClassDesign
from fitreport.models.design import BaseDesign
from fitreport.models.protocols import Repeater
from fitreport.models.refits import Batched, OneByOne
from fitreport.models.repeaters import AsScored, Replayed, WholeFits
from fitreport.models.scoring import recipe_of, training_cases
from fitreport.outcomes.classes.cases import ClassCases
from fitreport.stages import declarations as declared
from fitreport.stages.study import Study

if TYPE_CHECKING:
    import pandas as pd

    from fitreport.formula import Formula
    from fitreport.resampling.folds import Folds


def repeater_of(study: Study, model: int, training: Sample) -> Repeater | None:
    """The quickest way to refit the model. None where nothing was fitted, or where only whole new fits will do."""
    job = study.job
    if not training.basis.is_learnt_from or training.overfits:
        return None
    if (design := job.read(declared.DESIGN, model=model)) and design.is_all:
        return Batched(design, training.cases, training.scores)
    formula, frame = training_columns(study, model)
    recipe = recipe_of(formula, study.settings(model))
    refitter = recipe.refitter(frame, training_cases(recipe, study.rows))
    terms = len(job.read(declared.MODEL_SUMMARY, model=model).terms_kept or ())
    return OneByOne(refitter, training.cases, training.scores, terms, recipe.models_time)


def class_repeater(study: Study, model: int) -> Repeater | None:
    """As `repeater_of`, for an outcome of several classes."""
    summary = study.job.read(declared.MODEL_SUMMARY, model=model)
    if not summary.is_fitted or summary.overfits:
        return None

    cases, (formula, frame) = study.rows.cases.take(~study.rows.held_out), training_columns(study, model)
    assert isinstance(cases, ClassCases)
    return refits.repeater_of(recipe_of(formula, study.settings(model)), class_design(study, model), frame, cases)


def fold_repeater(study: Study, model: int, folds: Folds) -> Repeater:
    """What gives the probabilities of classes for the rows that each fold leaves out, whatever the kind of model."""
    job = study.job
    if not job.read(declared.MODEL_SUMMARY, model=model).overfits:
        return class_repeater(study, model) or AsScored(
            job.read(declared.SCORES, model=model).scores.rank[~study.rows.held_out]
        )
    if given := job.read(declared.GIVEN, model=model):
        return Replayed(given.out_of_fold, given.importance, folds)
    settings, (formula, frame) = study.settings(model), training_columns(study, model)
    return WholeFits(recipe_of(formula, settings), frame, folds, settings.per_row)


def class_design(study: Study, model: int) -> ClassDesign | None:
    design: BaseDesign | None = study.job.read(declared.DESIGN, model=model)
    return design if isinstance(design, ClassDesign) else None


def training_columns(study: Study, model: int) -> tuple[Formula, pd.DataFrame]:
    formula = list(study.job.read(declared.SOURCES).values())[model]
    assert not isinstance(formula, str)
    return formula, study.frame(formula.columns)[~study.rows.held_out]
