"""A model file as a predictor."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from fitreport.errors import InputError, prefixed
from fitreport.estimates import Alert
from fitreport.formula.names import find_column, number_label
from fitreport.models.features import features_of
from fitreport.models.files.event import event_of
from fitreport.models.files.process import ModelProcess
from fitreport.models.protocols import Predictor
from fitreport.models.summary import Description, ModelSummary
from fitreport.numbers import exact
from fitreport.settings import ModelSettings
from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.cases import Cases
from fitreport.stats.scores import Scores
from fitreport.stored.equations import FileEquation
from fitreport.stored.frozen import FrozenModel
from fitreport.stored.model_file import FORMAT_NAMES
from fitreport.words import joined, quoted

NOT_PROBABILITY = "the model's output is a ranking score, and not a probability"
ROUNDING = 1e-5
"""A sum of many trees in single precision can stray this far from 0 to 1."""


@dataclass(frozen=True)
class FilePredictor(Predictor):
    summary: ModelSummary
    equation: FileEquation

    @cached_property
    def _process(self) -> ModelProcess:
        file = self.equation.file
        process = ModelProcess(file.format, file.content, len(file.layout.levels))
        found, stored = process.layout, file.layout
        is_same_scale = (found.output == "log_odds") == (stored.output == "log_odds")
        if (found.levels, found.classes) != (stored.levels, stored.classes) or not is_same_scale:
            raise InputError("it no longer reads as it did when it was frozen. Load the file itself again.")
        return process

    def outputs(self, frame: pd.DataFrame) -> Floats:
        """A column for each of the file's classes, and NaN in a row that cannot be given to it."""
        values = features_of(self.equation.encoding, frame)
        usable, found = (
            self._can_take(frame, values),
            np.full((len(frame), len(self.equation.file.layout.classes)), np.nan),
        )
        with prefixed(f"{self.equation.file.name}: "):
            found[usable] = self._process.compute("outputs", values[usable])
        return found

    def score(self, frame: pd.DataFrame, rows: Ints) -> Scores:
        values, output = self.outputs(frame)[:, self.equation.event] + 0.0, self.equation.file.layout.output
        is_sound = np.abs(values - 0.5) <= 0.5 + ROUNDING if output == "probability" else np.isfinite(values)
        if not is_sound.all():
            place = int(is_sound.argmin())
            raise InputError(f"{self.equation.file.name} cannot score row {rows[place]}: {self._fault(frame, place)}.")
        if output == "score":
            return Scores(values, not_probability=NOT_PROBABILITY)
        return Scores(values, "logit") if output == "log_odds" else Scores(values.clip(0, 1))

    def can_score(self, frame: pd.DataFrame) -> Bools:
        return self._can_take(frame, features_of(self.equation.encoding, frame))

    def contributions(self, frame: pd.DataFrame, rows: Ints) -> dict[str, Floats]:
        """For trees, each column's Shapley value in each row."""
        equation = self.equation
        if not equation.file.layout.has_contributions:
            return {}
        with prefixed(f"{equation.file.name}: "):
            found = self._process.compute("contributions", features_of(equation.encoding, frame))
        found *= 1 if equation.event else -1
        return {find_column(name, list(frame)): found[:, k] for k, name in enumerate(equation.encoding.names)}

    def _can_take(self, frame: pd.DataFrame, values: Floats) -> Bools:
        return ~np.asarray(self._unusable(frame, values).any(axis=1))

    def _unusable(self, frame: pd.DataFrame, values: Floats) -> Bools:
        """The cells with an unseen level, a gap that it does not take, or a number that its input cannot hold."""
        file, names = self.equation.file, self.equation.encoding.names
        is_gap = frame[[find_column(name, list(frame)) for name in names]].isna().to_numpy()
        found = np.isnan(values) & ~(is_gap & np.array(file.layout.takes_gaps))
        if file.format != "lightgbm":
            found |= np.abs(values) > np.finfo(np.float32).max
        whole = list(file.layout.whole)
        found[:, whole] |= values[:, whole] % 1 > 0
        return found

    def _fault(self, frame: pd.DataFrame, place: int) -> str:
        row = frame.iloc[[place]]
        values = features_of(self.equation.encoding, row)
        if not (cells := self._unusable(row, values)[0]).any():
            return "it gives no probability" if self.summary.is_probability else "it gives no finite score"
        name, value = quoted(self.equation.encoding.names[cells.argmax()]), values[0, cells.argmax()]
        if np.isnan(value):
            return f"{name} has a gap that it does not take, or a level that it never met"
        return f"{name} is {number_label(value)}, " + (
            "and it takes whole numbers" if value % 1 else "which is too large"
        )


def from_file(
    equation: FileEquation,
    frame: pd.DataFrame,
    cases: Cases,
    positive: Sequence[str],
    negative: Sequence[str],
    settings: ModelSettings,
) -> FilePredictor:
    """Settles the event and the kind of output. `frame` and `cases` are the rows to be judged."""
    first, file = FilePredictor(summary_of(equation, settings), equation), equation.file
    found = first.outputs(frame)
    known = np.isfinite(found).all(axis=1)
    event = event_of(file.layout.classes, settings.event_class, positive, negative, found[known, 1], cases.take(known))
    if file.layout.output == "probability" and (np.abs(found[known] - 0.5) > 0.5 + ROUNDING).any():
        remark = joined(file.layout.remark, "Its output leaves 0 to 1.")
        file = replace(file, layout=replace(file.layout, output="score", remark=remark))
    equation = equation.with_changes(event=event, file=file)
    settled = FilePredictor(summary_of(equation, settings), equation)
    # One worker serves both.
    vars(settled)["_process"] = first._process
    return settled


def from_frozen(model: FrozenModel, equation: FileEquation, settings: ModelSettings) -> FilePredictor:
    summary, said = summary_of(equation, settings), f"Its threshold, {exact(model.threshold)}, was frozen with it."
    if settings.overrides_threshold:
        said = "The configuration overrides the threshold that was frozen with it."
    description = replace(
        summary.description,
        method=joined(summary.description.method, said),
        own_threshold="overridden" if settings.overrides_threshold else "kept",
    )
    return FilePredictor(replace(summary, description=description), equation)


def summary_of(equation: FileEquation, settings: ModelSettings, judged: str = "") -> ModelSummary:
    """`judged` says which of its outputs, unless it is that of the event."""
    file, layout, columns = equation.file, equation.file.layout, equation.formula.in_full
    is_probability, library = layout.output != "score", FORMAT_NAMES[file.format]
    model = f"{'a' if file.format == 'lightgbm' else 'an'} {library} model"
    judged = judged or (
        f"its {'probability of' if is_probability else 'score for'} the class {quoted(layout.classes[equation.event])}"
    )
    description = Description(
        phrase=f"{model}, trained elsewhere and not refitted here",
        label=f"{library} model",
        detail=layout.kind,
        family=f"{model[0].upper()}{model[1:]}, as supplied",
        account=joined(
            f"The file {quoted(file.name)} holds {layout.kind}. Nothing was fitted: the report judges {judged}.",
            layout.remark,
            "If it was trained on these same rows, the figures will tend to flatter it.",
        ),
        method=joined(
            f"was {model} on {columns}, with {layout.kind}, as supplied. Its own library gave {judged}.", layout.remark
        ),
        kind="supplied model",
        about_kind="A supplied model is not refitted, and is judged against chance by the interval of its AUC.",
        notice="Trained elsewhere, and not refitted here: {}.",
        remark="" if is_probability else "With no probabilities, effects and importance need `recalibrate: slope`: {}.",
        held_elsewhere="how the supplied model was trained, and where its file can be had",
        fills="is given the gaps as they are" if equation.takes_missing else "",
    )
    return ModelSummary(
        name=settings.name,
        source=columns,
        description=description,
        is_fitted=False,
        is_probability=is_probability,
        has_net_benefit=is_probability,
        alerts=(Alert("note", layout.remark, settings.name),) if layout.remark else (),
    )
