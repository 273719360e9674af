"""A caller's scikit-learn classifier of several classes, as it stands or fitted afresh."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from fitreport.errors import InputError, prefixed
from fitreport.models.classes.columns import are_probabilities, rescaled
from fitreport.models.estimator import (
    EACH_CLASS,
    EDGE,
    NO_CLASSIFIER,
    fitted_afresh,
    probabilities_by,
    summary_as_fitted,
    summary_of,
)
from fitreport.models.matching import outputs_of, positions_of
from fitreport.models.protocols import Predictor, Recipe
from fitreport.models.summary import ModelSummary
from fitreport.settings import ModelSettings
from fitreport.stats.arrays import Ints
from fitreport.stats.cases import Cases
from fitreport.stats.class_scores import ClassScores, shares


@dataclass(frozen=True)
class FittedToClasses(Predictor):
    summary: ModelSummary
    classifier: Any
    positions: tuple[int, ...]
    """For each column of predict_proba, its class in the scale. A class that training lacked has no column."""
    classes: int

    def score(self, frame: pd.DataFrame, rows: Ints) -> ClassScores:
        found, own = np.zeros((len(frame), self.classes)), probabilities_by(self.classifier, frame)
        if own.shape != (len(frame), len(self.positions)):
            raise InputError("the estimator's predict_proba must give a row for each row, and a column for each class.")
        found[:, self.positions] = own
        if not (is_sound := are_probabilities(found)).all():
            raise InputError(
                f"the estimator gives no probabilities that add up to 1 for row {rows[is_sound.argmin()]}."
            )
        return ClassScores(shares(found, EDGE) if self.summary.is_fitted else rescaled(found))


@dataclass(frozen=True)
class CloningForClasses(Recipe):
    classifier: Any
    settings: ModelSettings

    def fit(self, frame: pd.DataFrame, cases: Cases) -> FittedToClasses:
        """It is given the classes by name, as its `class_weight` would have them. XGBoost takes only codes from 0."""
        if self.settings.file_classes:
            raise InputError("`file_classes` is for an estimator that is judged as it stands, not refitted. Remove it.")
        classes, seed = self.settings.classes, self.settings.seed
        are_whole = all(name.removeprefix("-").isdecimal() for name in classes)
        target = np.array([*map(int, classes)] if are_whole else classes)[cases.strata]
        present, codes = np.unique(target, return_inverse=True)
        try:
            fresh = fitted_afresh(self.classifier, seed, frame, cases, target)
            own = getattr(fresh, "classes_", present)
        except InputError:
            fresh = fitted_afresh(self.classifier, seed, frame, cases, codes)
            own = present[getattr(fresh, "classes_", slice(None))]
        positions = positions_of(list(map(str, own)), classes)
        if sorted(positions) != np.unique(cases.strata).tolist():
            raise InputError("the estimator's `classes_` are not the classes that it was fitted to.")
        return FittedToClasses(summary_of(self.settings, "", cases), fresh, tuple(positions), len(classes))


def as_fitted(classifier: Any, settings: ModelSettings) -> FittedToClasses:
    if not hasattr(classifier, "predict_proba"):
        raise InputError(NO_CLASSIFIER)
    count = len(settings.classes)
    if not (hasattr(classifier, "classes_") or settings.file_classes):
        raise InputError("the estimator has no `classes_`. List under `file_classes` the class of each of its columns.")
    with prefixed("the estimator: "):
        own = [str(each) for each in getattr(classifier, "classes_", range(count))]
        outputs = outputs_of(own, settings.classes, settings.file_classes)
    positions = tuple(map(outputs.index, range(count)))
    return FittedToClasses(summary_as_fitted(settings, "", EACH_CLASS), classifier, positions, count)
