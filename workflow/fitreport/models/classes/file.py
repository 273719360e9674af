"""A model file of several classes as a predictor."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import softmax

from fitreport.errors import InputError
from fitreport.models.classes.columns import are_probabilities, rescaled
from fitreport.models.files.predictor import FilePredictor, summary_of
from fitreport.settings import ModelSettings
from fitreport.stats.arrays import Floats, Ints
from fitreport.stats.class_scores import ClassScores
from fitreport.stored.equations import ClassFileEquation
from fitreport.words import listed, quoted


@dataclass(frozen=True)
class ClassFilePredictor(FilePredictor):
    equation: ClassFileEquation

    def score(self, frame: pd.DataFrame, rows: Ints) -> ClassScores:
        file, found = self.equation.file, self.outputs(frame)
        found = softmax(found, axis=1) if file.layout.output == "log_odds" else found
        if not (is_sound := are_probabilities(found)).all():
            place = int(is_sound.argmin())
            raise InputError(f"{file.name} cannot score row {rows[place]}: {self._fault(frame, place)}.")
        return ClassScores(np.take(rescaled(found), self.equation.outputs, axis=1))

    def contributions(self, frame: pd.DataFrame, rows: Ints) -> dict[str, Floats]:
        return {}


def from_file(equation: ClassFileEquation, settings: ModelSettings) -> ClassFilePredictor:
    pairs = sorted(zip(equation.outputs, equation.classes, strict=True))
    judged, own = "its probability of each class", equation.file.layout.classes
    if renamed := [f"{own[output]} as {quoted(name)}" for output, name in pairs if own[output] != name]:
        judged += f", with {listed(renamed)}"
    return ClassFilePredictor(summary_of(equation, settings, judged), equation)
