"""From what the config says of a model to its predictor, and that predictor's scores on all the rows."""

from __future__ import annotations

from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

import numpy as np

from fitreport.stats.scores import Scores

if TYPE_CHECKING:
    import pandas as pd

    from fitreport.data.cohort import Rows
    from fitreport.formula import Formula
    from fitreport.models.protocols import Predictor, Recipe
    from fitreport.settings import ModelSettings
    from fitreport.stats.arrays import Floats
    from fitreport.stored.frozen import FrozenModel


@dataclass(frozen=True)
class Scored:
    """A model, reduced to its scores on all the rows."""

    name: str
    scores: Scores
    is_fitted: bool = False
    """Whether it was fitted to these rows."""
    events_per_parameter: float = np.inf
    memorises: bool = False


def recipe_of(formula: Formula, settings: ModelSettings) -> Recipe:
    module = f"methods.{settings.method}"
    if settings.learner or settings.impute or settings.penalty or settings.select:
        module = "trees" if settings.learner else "pipeline"
    return import_module(f"fitreport.models.{module}").RECIPE(formula, settings)


def predictor_of(
    source: Formula | str, frozen: FrozenModel | None, frame: pd.DataFrame, rows: Rows, settings: ModelSettings
) -> Predictor:
    """A recipe learns from the training rows alone."""
    # Late: the stages that only use the scores need neither pandas nor the formulas.
    from fitreport.models.equation import from_frozen
    from fitreport.models.score_column import from_column

    if isinstance(source, str):
        return from_column(frame[source].to_numpy(), source, settings, rows.cases.events / rows.cases.n)
    if frozen is not None and frozen.equation.trees:
        return import_module("fitreport.models.trees").from_frozen(frozen, settings)
    if frozen is not None:
        return from_frozen(frozen, settings)
    train = ~rows.held_out
    return recipe_of(source, settings).fit(frame if train.all() else frame[train], rows.cases.take(train))


def scored_by(predictor: Predictor, frame: pd.DataFrame, rows: Rows) -> Scored:
    summary = predictor.summary
    scores = predictor.score(frame, rows.cases.row)
    return Scored(summary.name, scores, summary.is_fitted, summary.events_per_parameter, summary.memorises)


def values_where_possible(predictor: Predictor, frame: pd.DataFrame) -> Floats:
    """The scores in the user's units, with NaN for a row that has none."""
    values, rows = np.full(len(frame), np.nan), np.flatnonzero(predictor.can_score(frame))
    if len(rows):
        values[rows] = predictor.score(frame.iloc[rows], rows).values
    return values
