"""Predictions of classes as the user saved them: a column of probabilities for each class, or one column of labels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fitreport.errors import InputError
from fitreport.estimates import Alert
from fitreport.formula import Encoding, Formula, names
from fitreport.formula.records import Part
from fitreport.models.matching import NO_CLASS, positions_of
from fitreport.models.protocols import Predictor
from fitreport.models.summary import Description, ModelSummary
from fitreport.numbers import counted
from fitreport.settings import ModelSettings
from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.class_scores import LABELS_ALONE, ClassScores, shares
from fitreport.stats.scores import ROUNDING
from fitreport.stored.equations import ClassScoresEquation, LabelEquation
from fitreport.words import listed, quoted, some_of

SLACK, SLACK_IF_ROUNDED = 0.01, 0.005
"""How far a row's sum may be from 1: the first or, if that is more, the second for each value in whole hundredths."""


def are_probabilities(values: Floats) -> Bools:
    """By row: whether each value lies from 0 to 1, and they add up to 1 but for rounding."""
    rounded = np.count_nonzero(np.abs(values - values.round(2)) <= ROUNDING * values, axis=1)
    adds_up = np.abs(values.sum(axis=1) - 1) <= np.maximum(SLACK, SLACK_IF_ROUNDED * rounded) + ROUNDING
    return adds_up & (np.abs(values - 0.5) <= 0.5 + ROUNDING).all(axis=1)


def rescaled(values: Floats) -> Floats:
    """A row that adds up to 1 keeps its values to the last bit, so that they still tie with those of other rows."""
    values = values.clip(0, 1) + 0.0
    is_off = _is_off(values)
    values[is_off] = shares(values[is_off])
    return values


@dataclass(frozen=True)
class ProbabilityColumns(Predictor):
    summary: ModelSummary
    equation: ClassScoresEquation

    def score(self, frame: pd.DataFrame, rows: Ints) -> ClassScores:
        values = _values(self.equation, frame)
        if not (is_sound := are_probabilities(values)).all():
            raise InputError(self._fault(values[~is_sound], rows[~is_sound]))
        return ClassScores(rescaled(values), not_probability="" if self.summary.is_probability else LABELS_ALONE)

    def can_score(self, frame: pd.DataFrame) -> Bools:
        return are_probabilities(_values(self.equation, frame))

    def _fault(self, values: Floats, rows: Ints) -> str:
        first, total = values[0], values[0].sum()
        fault = f"the probabilities in row {rows[0]} add up to {total:.6g}, not 1."
        remedy = "Check that `scores` gives each class its own column, and that these hold one model's probabilities."
        if are_probabilities(values / 100).all():
            remedy = "If they are in percent, divide them by 100 or save them with % signs."
        elif (is_outside := np.abs(first - 0.5) > 0.5 + ROUNDING).any():
            column = self.equation.formula.columns[is_outside.argmax()]
            fault = f"column '{column}' holds {first[is_outside.argmax()]:.6g} in row {rows[0]}: it is no probability."
            remedy = "Save the model's probabilities, or give the classes that it predicts as `predicted`."
        others = f" The same kind of fault is in {counted(len(rows) - 1, 'other row')}." if len(rows) > 1 else ""
        return f"{fault}{others} {remedy}"


@dataclass(frozen=True)
class LabelColumn(Predictor):
    summary: ModelSummary
    equation: LabelEquation

    def score(self, frame: pd.DataFrame, rows: Ints) -> ClassScores:
        predicted, classes = self._predicted(frame), self.equation.classes
        if (is_stray := predicted == NO_CLASS).any():
            value = names.shortened(_label(frame.iloc[is_stray.argmax(), 0]))
            raise InputError(
                f"column '{frame.columns[0]}' holds '{value}' in row {rows[is_stray.argmax()]}, and the classes are "
                f"{some_of(map(quoted, classes))}. Spell the predicted classes as `data.classes` does or, if it stands "
                "for no prediction, list it under `data.missing`."
            )
        return ClassScores.of_labels(predicted, len(classes))

    def can_score(self, frame: pd.DataFrame) -> Bools:
        return self._predicted(frame) != NO_CLASS

    def _predicted(self, frame: pd.DataFrame) -> Ints:
        codes, values = pd.factorize(frame.iloc[:, 0])
        return np.array([*positions_of(list(map(_label, values)), self.equation.classes), NO_CLASS])[codes]


def scores_equation(columns: Sequence[str], settings: ModelSettings) -> ClassScoresEquation:
    """`columns` are in the order of the classes."""
    return ClassScoresEquation(
        text_columns={}, encoding=_encoding(tuple(columns)), classes=settings.classes, ordered=settings.ordered
    )


def label_equation(column: str, settings: ModelSettings) -> LabelEquation:
    classes = settings.classes
    return LabelEquation(
        text_columns={column: classes}, encoding=_encoding((column,)), classes=classes, ordered=settings.ordered
    )


def from_scores(equation: ClassScoresEquation, frame: pd.DataFrame | None, name: str) -> ProbabilityColumns:
    """`frame` holds any rows that it will be judged on."""
    values = np.empty((0, len(equation.classes))) if frame is None else _values(equation, frame)
    values = values[are_probabilities(values)]
    are_labels = bool(len(values) and ((values == 0) | (values == 1)).all())
    phrase = f"the probabilities in the columns {some_of(map(quoted, equation.formula.columns))}"
    pairs = zip(equation.formula.columns, equation.classes, strict=True)
    matched = listed(quoted(column) + ("" if column == label else f" for {quoted(label)}") for column, label in pairs)
    summary = ModelSummary(
        name=name,
        source=", ".join(equation.formula.columns),
        description=_description(phrase, "probabilities", f"was taken, as supplied, from the columns {matched}."),
        is_fitted=False,
        is_probability=not are_labels,
        has_net_benefit=False,
        alerts=tuple(Alert("note", text, name) for text in _notes(values, are_labels)),
    )
    return ProbabilityColumns(summary, equation)


def from_labels(equation: LabelEquation, name: str) -> LabelColumn:
    [column] = equation.formula.columns
    description = _description(
        f"the predicted classes in the column {quoted(column)}",
        "predicted classes",
        f"was taken from the column {quoted(column)}, as supplied. It gives classes, and no probabilities.",
    )
    summary = ModelSummary(
        name=name,
        source=column,
        description=replace(description, column=column),
        is_fitted=False,
        is_probability=False,
        has_net_benefit=False,
    )
    return LabelColumn(summary, equation)


def _notes(values: Floats, are_labels: bool) -> Iterator[str]:
    if are_labels:
        yield (
            "Its columns hold only 0 and 1, so they are read as predicted classes, which have no ranking or "
            "calibration to judge. Supply the probabilities, if there are any."
        )
    if (is_off := _is_off(values)).any():
        yield (
            f"In {counted(int(is_off.sum()), 'row')} its probabilities add up to 1 only to within "
            f"{np.abs(values.sum(axis=1) - 1).max():.1g}, as after rounding. They were divided by their sum."
        )


def _description(phrase: str, label: str, method: str) -> Description:
    return Description(
        phrase=phrase,
        label=label,
        account=f"Nothing was fitted: the report judges {phrase}. If the model was built on these same rows, the "
        "figures will tend to flatter it.",
        method=method,
        kind="supplied prediction",
        about_kind="Supplied predictions are judged as they stand. If their model was built on these same rows, the "
        "figures will tend to flatter it.",
        held_elsewhere="how the supplied predictions were computed",
    )


def _encoding(columns: tuple[str, ...]) -> Encoding:
    factors = tuple(map(names.quoted, columns))
    formula = Formula(None, " + ".join(factors), columns, False, tuple((factor,) for factor in factors))
    return Encoding(formula, columns, columns, tuple((Part(factor, 0),) for factor in factors), {}, {})


def _values(equation: ClassScoresEquation, frame: pd.DataFrame) -> Floats:
    # In one layout, so that a row's sum does not depend on how the frame is held.
    return np.ascontiguousarray(
        frame[[names.find_column(name, list(frame)) for name in equation.formula.columns]], float
    )


def _is_off(values: Floats) -> Bools:
    return np.abs(values.sum(axis=1) - 1) > ROUNDING


def _label(value: object) -> str:
    return names.number_label(value) if isinstance(value, float) else str(value)
