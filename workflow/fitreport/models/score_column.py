"""A column of scores as the user saved it: what it is taken for, and what it may have been meant as."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fitreport.errors import InputError
from fitreport.estimates import Alert, Severity
from fitreport.formula import Encoding, Formula, names
from fitreport.formula.records import Part
from fitreport.models.protocols import Predictor
from fitreport.models.summary import Description, ModelSummary
from fitreport.numbers import exact
from fitreport.settings import ModelSettings
from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.scores import CLASSIFICATIONS, OUT_OF_RANGE, ROUNDING, Scores
from fitreport.stored.equations import ScoreEquation, Supplied
from fitreport.stored.frozen import FrozenModel
from fitreport.words import joined, quoted

# Beyond this, sums and squares of scores overflow. Programs write such numbers for a missing value.
LARGEST = 1e150


@dataclass(frozen=True)
class ScoreColumn(Predictor):
    summary: ModelSummary
    not_probability: str
    equation: ScoreEquation

    def score(self, frame: pd.DataFrame, rows: Ints) -> Scores:
        values, sign = frame.iloc[:, 0].to_numpy(), 1 if self.summary.direction == "higher" else -1
        return Scores(
            sign * values + 0.0 if self.not_probability else values.clip(0, 1), None, sign, self.not_probability
        )

    def can_score(self, frame: pd.DataFrame) -> Bools:
        reach = LARGEST if self.not_probability else 0.5 + ROUNDING
        return np.abs(frame.iloc[:, 0].to_numpy() - 0.5) <= reach


def from_frozen(model: FrozenModel, equation: ScoreEquation, settings: ModelSettings, values: Floats) -> ScoreColumn:
    """`values` are those to be judged, which must be of the kind that was frozen."""
    as_frozen = replace(settings, direction=equation.score.direction, probability=equation.score.is_probability)
    found = from_column(values, equation.source, as_frozen, 0.5)
    said = "The configuration overrides the threshold that came with it."
    if not settings.overrides_threshold:
        said = f"Its direction and its threshold, {exact(model.threshold)}, were frozen earlier."
    description = replace(
        found.summary.description,
        method=joined(found.summary.description.method, said),
        own_threshold="overridden" if settings.overrides_threshold else "kept",
    )
    return replace(found, summary=replace(found.summary, description=description))


def from_column(values: Floats, column: str, settings: ModelSettings, event_rate: float) -> ScoreColumn:
    values = values if len(values) else np.array([0.5])
    if abs(extreme := values[np.abs(values).argmax()]) > LARGEST:
        raise InputError(
            f"column '{column}' holds {extreme}, which is too large for a score. If it stands for a missing "
            "value, list it under `data.missing` as the file spells it."
        )
    scores = Scores.of_column(values, settings.direction, settings.probability)
    alerts = [Alert(*each, settings.name) for each in _doubts(values, column, scores, event_rate)]
    if settings.probability and not scores.is_probability:
        remedy = alerts[0].text if alerts else "Rescale it, or remove `probability: true`."
        raise InputError(f"column '{column}' has values outside 0 to 1. {remedy}")
    summary = ModelSummary(
        name=settings.name,
        source=column,
        description=_description(column, scores.is_probability, settings.direction),
        is_fitted=False,
        is_probability=scores.is_probability,
        has_net_benefit=scores.has_net_benefit,
        direction=settings.direction,
        alerts=tuple(alerts),
    )
    factor = names.quoted(column)
    formula = Formula(None, factor, (column,), False, ((factor,),))
    encoding = Encoding(formula, (column,), (column,), ((Part(factor, 0),),), {}, {})
    equation = ScoreEquation(Supplied(settings.direction, scores.is_probability), text_columns={}, encoding=encoding)
    return ScoreColumn(summary, scores.not_probability, equation)


def _description(column: str, is_probability: bool, direction: str) -> Description:
    phrase, label, limits = f"the probabilities in the column {quoted(column)}", "probability", ""
    if not is_probability:
        phrase = f"the score in the column {quoted(column)}, where {direction} means more likely"
        label = f"score, {direction} for events"
        limits = " It is not read as a probability, so some measures do not apply."
    return Description(
        phrase=phrase,
        label=label,
        account=f"Nothing was fitted: the report judges {phrase}.{limits} If the score was built on these same rows, "
        "the figures will tend to flatter it.",
        method=f"was taken from the column {quoted(column)}, as supplied.",
        kind="supplied score",
        about_kind="A supplied score is judged against chance by the interval of its AUC. If it was built on these "
        "same rows, its figures will tend to flatter it.",
        held_elsewhere="how the supplied score was computed",
        column=column,
    )


def _doubts(values: Floats, column: str, scores: Scores, event_rate: float) -> Iterator[tuple[Severity, str]]:
    if scores.is_probability:
        return
    if scores.not_probability == CLASSIFICATIONS:
        text = f"{column} holds only 0 and 1, so it is read as classifications, which have no calibration to judge."
        yield "note", f"{text} Supply the probabilities, if there are any."
    elif scores.not_probability == OUT_OF_RANGE and _looks_like_percent(values, event_rate):
        text = f"{column} lies from 0 to 100, so its calibration is not judged. If it is a probability in percent, "
        yield "caution", f"{text}divide it by 100 or save it with % signs; if not, set `probability: false`."


def _looks_like_percent(values: Floats, event_rate: float) -> bool:
    """A score mostly under 10 is more often a decile, points or a biomarker, unless its mean is near the event rate."""
    is_plausible = np.quantile(values, 0.95) > 10 or event_rate / 2 < values.mean() / 100 < event_rate * 2
    return bool(values.min() >= 0 and values.max() <= 100 and is_plausible)
