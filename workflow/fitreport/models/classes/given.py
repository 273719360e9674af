"""The predictors of classes that come from elsewhere: columns of predictions, a model file or a frozen file."""

from dataclasses import dataclass, replace
from typing import Any, assert_never

import numpy as np
import pandas as pd

from fitreport.estimates import Alert
from fitreport.models.classes import columns, file
from fitreport.models.classes.equation import ClassEquationPredictor
from fitreport.models.imputation import FILLS
from fitreport.models.matching import outputs_of
from fitreport.models.protocols import Predictor
from fitreport.models.summary import Description, ModelSummary
from fitreport.numbers import counted
from fitreport.settings import ModelSettings
from fitreport.stats.arrays import Bools, Ints
from fitreport.stats.scores import Scores
from fitreport.stored.equations import (
    ClassFileEquation,
    ClassGlmEquation,
    ClassScoresEquation,
    ClassTreesEquation,
    LabelEquation,
)
from fitreport.stored.frozen import FrozenClasses
from fitreport.words import capital

FITS = {"multinomial": "multinomial logit", "proportional_odds": "proportional-odds"}
OTHER_COSTS = (
    "This run's costs are not those that it was frozen with. Its predicted classes follow this run's, and so may "
    "differ from those that `fitreport predict` gives."
)


@dataclass(frozen=True)
class InOrder(Predictor):
    """A frozen model, with its probabilities in the order in which this run lists the classes."""

    summary: ModelSummary
    frozen: Predictor
    outputs: tuple[int, ...]

    def score(self, frame: pd.DataFrame, rows: Ints) -> Scores:
        scores = self.frozen.score(frame, rows)
        return replace(scores, rank=np.take(scores.rank, self.outputs, axis=1))

    def can_score(self, frame: pd.DataFrame) -> Bools:
        return self.frozen.can_score(frame)


def given_classes(frozen: FrozenClasses | None, frame: pd.DataFrame, settings: ModelSettings) -> Predictor:
    """`frame` holds the rows that it will be judged on. Columns of probabilities are in the order of the classes."""
    if frozen:
        found = frozen_class_predictor(frozen, settings, frame)
        summary, alert = found.summary, Alert("caution", OTHER_COSTS, settings.name)
        summary = replace(summary, description=replace(summary.description, brings_costs=settings.brings_costs))
        if settings.overrides_threshold:
            summary = replace(summary, alerts=(*summary.alerts, alert))
        return InOrder(summary, found, outputs_of(frozen.classes, settings.classes))
    if settings.given_as == "predicted":
        return columns.from_labels(columns.label_equation(frame.columns[0], settings), settings.name)
    return columns.from_scores(columns.scores_equation(list(frame), settings), frame, settings.name)


def frozen_class_predictor(
    model: FrozenClasses, settings: ModelSettings, frame: pd.DataFrame | None = None
) -> Predictor:
    """Its probabilities are in the order of its own classes. `frame` holds any rows that it will be judged on."""
    match equation := model.equation:
        case ClassGlmEquation():
            name, fills = FITS[equation.link], FILLS[equation.imputation.method] if equation.imputation else ""
            summary = _summary(model, settings, f"a {name} model", f"{name} fit", "coefficients", fills=fills)
            return ClassEquationPredictor(summary, equation)
        case ClassTreesEquation():
            from fitreport.models.classes.trees import ClassTreesPredictor  # Late: they load LightGBM.
            from fitreport.models.trees import NAMES, ON_MISSING

            name = NAMES[equation.trees[0].kind]
            summary = _summary(model, settings, name, name.removeprefix("a "), "trees", fills=ON_MISSING)
            return ClassTreesPredictor(summary, equation)
        case ClassScoresEquation():
            return columns.from_scores(equation, frame, settings.name)
        case LabelEquation():
            return columns.from_labels(equation, settings.name)
        case ClassFileEquation():
            return file.from_file(equation, settings)
        case _:
            assert_never(equation)


def _summary(
    model: FrozenClasses, settings: ModelSettings, name: str, label: str, parts: str, **own: Any
) -> ModelSummary:
    """`parts` names what was stored."""
    origin, terms = f"fitted earlier to {counted(model.cases, 'case')}", model.equation.formula.in_full
    description = Description(
        phrase=f"{name}, {origin} and not refitted here",
        label=f"frozen {label}",
        detail=origin,
        family=f"{capital(name)}, frozen",
        account=f"It was {origin}. Nothing was refitted: its stored {parts} scored these rows. If any of these rows "
        "were among those that it was fitted to, the figures will tend to flatter it.",
        method=f"was {name} on {terms}, {origin} and then frozen. Nothing was refitted.",
        kind="frozen model",
        about_kind="A frozen model was fitted earlier and is not refitted, and is judged against chance by the "
        "interval of its AUC.",
        notice="Frozen, and not refitted here: {}.",
        held_elsewhere=f"where the frozen model's {parts} can be had",
        **own,
    )
    return ModelSummary(name=settings.name, source=terms, description=description, is_fitted=False)
