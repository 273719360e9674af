"""From what the config says of a model to its predictor, and that predictor's scores on all the rows."""

from __future__ import annotations

from dataclasses import dataclass, replace
from importlib import import_module
from typing import TYPE_CHECKING

import numpy as np

from fitreport.models.cox.cases import timed
from fitreport.stats.scores import Scores

if TYPE_CHECKING:
    import pandas as pd

    from fitreport.data.cohort import Rows
    from fitreport.formula import Formula
    from fitreport.models.filling import Filling
    from fitreport.models.protocols import Predictor, Recipe
    from fitreport.settings import ModelSettings
    from fitreport.stats.arrays import Floats
    from fitreport.stats.cases import Cases
    from fitreport.stored.frozen import AnyFrozen


@dataclass(frozen=True)
class Scored:
    """A model, reduced to its scores on all the rows."""

    name: str
    scores: Scores
    is_fitted: bool = False
    """Whether it was fitted to these rows."""
    events_per_parameter: float = np.inf
    overfits: bool = False
    threshold: float | None = None
    """One that the fit itself restated, and that takes the place of the config's rule."""
    is_unsteady: bool = False
    """Whether its recipe searches or draws, and so can learn quite another model from slightly different rows."""


def recipe_of(formula: Formula, settings: ModelSettings) -> Recipe:
    module = f"methods.{settings.method}"
    if settings.method != "cox" and (settings.learner or settings.impute or settings.penalty or settings.select):
        module = "trees" if settings.learner else "multiple" if settings.impute == "multiple" else "pipeline"
    if settings.classes:
        module = "classes.trees" if settings.learner else "classes.formula"
    return import_module(f"fitreport.models.{module}").RECIPE(formula, settings)


def training_cases(recipe: Recipe, rows: Rows) -> Cases:
    return (timed(rows) if recipe.models_time else rows.cases).take(~rows.held_out)


def predictor_of(
    source: Formula | str,
    frozen: AnyFrozen | None,
    frame: pd.DataFrame,
    rows: Rows,
    settings: ModelSettings,
    loaded: Predictor | None = None,
    filling: Filling | None = None,
) -> Predictor:
    """A recipe learns from the training rows alone. `loaded` is the predictor of a model file.

    `filling` is for a published equation that has `impute`.
    """
    train = ~rows.held_out
    cases, learnt_from = rows.cases.take(train), frame if train.all() else frame[train]
    if not (frozen or loaded or settings.coefficients or settings.given_as or isinstance(source, str)):
        recipe = recipe_of(source, settings)
        return recipe.fit(learnt_from, training_cases(recipe, rows))
    # Late: the stages that only use the scores need neither pandas nor the formulas.
    from fitreport.models.filling import without_gaps
    from fitreport.models.given import given
    from fitreport.models.recalibration import recalibrated

    whole = without_gaps(frame) if filling else frame
    found = loaded or given(source, frozen, whole, rows.cases.row, rows.cases.events / rows.cases.n, settings)
    found = filling.of_published(found) if filling else found
    if not settings.recalibrate:
        return found
    threshold = None if found.summary.is_probability else settings.general_threshold
    if frozen:
        threshold = None if settings.overrides_threshold else frozen.threshold
    return recalibrated(found, learnt_from, cases, settings, threshold)


def scored_by(predictor: Predictor, frame: pd.DataFrame, rows: Rows) -> Scored:
    summary = predictor.summary
    scores = predictor.score(frame, rows.cases.row)
    threshold = summary.restated[1] if summary.restated else None
    model = Scored(summary.name, scores, summary.is_fitted, summary.events_per_parameter, summary.overfits, threshold)
    return replace(model, is_unsteady=summary.is_fitted and (summary.is_chosen or summary.imputations > 1))


def ranks_where_possible(predictor: Predictor, frame: pd.DataFrame, per_row: tuple[int, ...] = ()) -> Floats:
    """Each row's rank, or NaN for a row that the predictor cannot score."""
    values, rows = np.full((len(frame), *per_row), np.nan), np.flatnonzero(predictor.can_score(frame))
    if len(rows):
        values[rows] = predictor.score(frame.iloc[rows], rows).rank
    return values
