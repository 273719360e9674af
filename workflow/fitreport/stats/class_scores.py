"""A model's probabilities of several classes."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from fitreport.stats.arrays import Floats, Ints
from fitreport.stats.scores import ROUNDING, Scores

LABELS_ALONE = "the model gives predicted classes alone, and no probabilities"


@dataclass(frozen=True)
class ClassScores(Scores):
    """`rank` holds the probabilities, with shape (row, class), in the order of the scale. Each row adds up to 1.

    A model that gives labels alone has a 1 for the predicted class, and is marked by `not_probability`.
    """

    @classmethod
    def of_labels(cls, predicted: Ints, classes: int) -> Self:
        return cls(np.eye(classes)[predicted], not_probability=LABELS_ALONE)

    @property
    def probabilities(self) -> Floats:
        return self.rank

    def log_likelihood_of(self, label: Ints) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log(np.take_along_axis(self.rank, label[:, None], axis=1)[:, 0])


def tidied(probabilities: Floats) -> Floats:
    """Without the error of a sum or a ratio, so that 0.1 + 0.2 ties with 0.3. None is rounded to 0 or to 1."""
    is_extreme = (probabilities < ROUNDING) | (probabilities > 1 - ROUNDING)
    return np.where(is_extreme, probabilities, probabilities.round(12))


def shares(amounts: Floats, least: float = 0.0) -> Floats:
    """Each row's amounts, raised to `least`, over their sum."""
    raised = np.maximum(amounts, least)
    return tidied(raised / raised.sum(axis=1, keepdims=True))
