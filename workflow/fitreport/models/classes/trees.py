"""Boosted trees and forests for several classes."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import nan

import lightgbm
import numpy as np
import pandas as pd

from fitreport.formula import Formula
from fitreport.models.protocols import Predictor, Recipe
from fitreport.models.summary import ModelSummary
from fitreport.models.trees import EDGE, Training, booster_of, filled_features, has_known_levels
from fitreport.settings import ModelSettings
from fitreport.stats.arrays import Bools, Ints
from fitreport.stats.cases import Cases
from fitreport.stats.class_scores import ClassScores, shares
from fitreport.stored.equations import ClassTreesEquation

LEAST_BOOSTED = 1e-6
"""Boosting gives next to nothing to a class that its rows lack, and one such case would rule the log loss."""


@dataclass(frozen=True)
class ClassTreesPredictor(Predictor):
    """A fit and its frozen form both score from the stored text, so their probabilities agree to the last bit."""

    summary: ModelSummary
    equation: ClassTreesEquation

    @cached_property
    def _boosters(self) -> list[lightgbm.Booster]:
        return list(map(booster_of, self.equation.trees))

    def score(self, frame: pd.DataFrame, rows: Ints) -> ClassScores:
        first = self.equation.trees[0]
        values = filled_features(self.equation.encoding, first, frame)
        found = np.column_stack([np.asarray(booster.predict(values, num_threads=1)) for booster in self._boosters])
        # A rare class's share of a forest may rightly be small, so the classes share the edge.
        return ClassScores(shares(found, EDGE / found.shape[1] if first.kind == "forest" else LEAST_BOOSTED))

    def can_score(self, frame: pd.DataFrame) -> Bools:
        return has_known_levels(self.equation.encoding, frame)


@dataclass(frozen=True)
class GrowingForClasses(Recipe):
    """Boosting minimises the multinomial log loss. A forest is grown for each class, and their shares are rescaled."""

    formula: Formula
    settings: ModelSettings

    def fit(self, frame: pd.DataFrame, cases: Cases) -> ClassTreesPredictor:
        training, classes = Training(self.formula, self.settings, frame, cases), self.settings.classes
        label = training.written.strata
        if training.learner.kind == "forest":
            boosters = [training.grow(label == k) for k in range(len(classes))]
        else:
            boosters = [training.grow(label, objective="multiclass", num_class=len(classes))]
        equation = ClassTreesEquation(
            tuple(map(training.stored, boosters)),
            text_columns=training.text_columns,
            encoding=training.encoding,
            classes=classes,
            ordered=self.settings.ordered,
        )
        return ClassTreesPredictor(replace(training.summary(boosters, " a class"), events=nan), equation)


RECIPE = GrowingForClasses
