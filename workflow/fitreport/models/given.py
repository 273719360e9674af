"""The predictors that come from elsewhere: a column of scores, a published equation or a frozen file."""

from dataclasses import replace
from importlib import import_module

import numpy as np
import pandas as pd
from msgspec import UNSET

from fitreport.formula import Formula
from fitreport.models import equation, recalibration, score_column
from fitreport.models.protocols import Predictor
from fitreport.models.published import published
from fitreport.settings import ModelSettings
from fitreport.stats.arrays import Floats, Ints
from fitreport.stored.frozen import FrozenModel


def given(
    source: Formula | str,
    frozen: FrozenModel | None,
    frame: pd.DataFrame,
    rows: Ints,
    event_rate: float,
    settings: ModelSettings,
) -> Predictor:
    """`frame` holds the rows that it will be judged on, and `rows` their numbers."""
    if frozen is not None:
        return thawed(frozen, settings, frame.iloc[:, 0].to_numpy() if frozen.equation.score else None)
    if isinstance(source, str):
        return score_column.from_column(frame[source].to_numpy(), source, settings, event_rate)
    return published(source, frame, rows, settings)


def thawed(model: FrozenModel, settings: ModelSettings, values: Floats | None = None) -> Predictor:
    """`values`, for a frozen score, are checked against its kind."""
    steps = model.equation.recalibrations or ()
    plain = replace(model, equation=replace(model.equation, recalibrations=UNSET))
    predictor: Predictor
    if model.equation.score:
        predictor = score_column.from_frozen(plain, settings, np.empty(0) if values is None else values)
    elif model.equation.trees:
        predictor = import_module("fitreport.models.trees").from_frozen(plain, settings)
    else:
        predictor = equation.from_frozen(plain, settings)
    for step in steps:
        predictor = recalibration.from_frozen(predictor, model.equation, step)
    return predictor
