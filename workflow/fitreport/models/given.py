"""The predictors that come from elsewhere: a column of scores, a published equation or a frozen file."""

from typing import assert_never

import numpy as np
import pandas as pd
from msgspec import UNSET

from fitreport.formula import Formula
from fitreport.models import cox_equation, recalibration, score_column
from fitreport.models import equation as glm
from fitreport.models.classes.given import frozen_class_predictor, given_classes
from fitreport.models.files import predictor as files
from fitreport.models.protocols import Predictor
from fitreport.models.published import published
from fitreport.models.published_cox import published_cox
from fitreport.settings import ModelSettings
from fitreport.stats.arrays import Ints
from fitreport.stored.equations import CoxEquation, FileEquation, GlmEquation, ScoreEquation, TreesEquation
from fitreport.stored.frozen import AnyFrozen, FrozenClasses, FrozenModel


def given(
    source: Formula | str,
    frozen: AnyFrozen | None,
    frame: pd.DataFrame,
    rows: Ints,
    event_rate: float,
    settings: ModelSettings,
) -> Predictor:
    """`frame` holds the rows that it will be judged on, and `rows` their numbers."""
    if isinstance(frozen, FrozenModel):
        return frozen_predictor(frozen, settings, frame)
    if settings.classes:
        return given_classes(frozen, frame, settings)
    if isinstance(source, str):
        return score_column.from_column(frame[source].to_numpy(), source, settings, event_rate)
    if settings.baseline_survival is not None:
        return published_cox(source, frame, rows, settings)
    return published(source, frame, rows, settings)


def frozen_predictor(model: AnyFrozen, settings: ModelSettings, frame: pd.DataFrame | None = None) -> Predictor:
    """`frame` holds any rows that it will be judged on. A frozen score checks that they are of its kind."""
    if isinstance(model, FrozenClasses):
        return frozen_class_predictor(model, settings, frame)
    predictor: Predictor
    match equation := model.equation.with_changes(recalibrations=UNSET):
        case GlmEquation():
            predictor = glm.from_frozen(model, equation, settings)
        case CoxEquation():
            predictor = cox_equation.from_frozen(model, equation, settings)
        case TreesEquation():
            from fitreport.models import trees  # Late: it loads LightGBM.

            predictor = trees.from_frozen(model, equation, settings)
        case ScoreEquation():
            values = np.empty(0) if frame is None else frame.iloc[:, 0].to_numpy()
            predictor = score_column.from_frozen(model, equation, settings, values)
        case FileEquation():
            predictor = files.from_frozen(model, equation, settings)
        case _:
            assert_never(equation)
    for step in model.equation.recalibrations or ():
        predictor = recalibration.from_frozen(predictor, model.equation, step)
    return predictor
