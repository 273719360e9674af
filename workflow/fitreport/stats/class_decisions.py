"""From the probabilities of several classes to the one that is predicted."""

import numpy as np
from numpy.typing import ArrayLike

from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.class_scores import tidied

TIE = 1e-9
"""Expected costs this close, as a share of the spread of the costs, differ by rounding alone."""


def costs_or_errors(costs: ArrayLike | None, classes: int) -> Floats:
    """The cost matrix (actual, predicted). With none each mistake costs 1, so the cheapest class is the likeliest."""
    return 1 - np.eye(classes) if costs is None else np.asarray(costs, float)


def cheapest_classes(probabilities: Floats, costs: ArrayLike | None = None) -> Bools:
    """Marks, along the last axis, the classes whose expected cost is least."""
    matrix = costs_or_errors(costs, probabilities.shape[-1])
    expected = np.tensordot(matrix, probabilities, (0, -1))
    return np.moveaxis(expected <= expected.min(axis=0) + TIE * np.ptp(matrix), 0, -1)


def predicted_class(probabilities: Floats, costs: ArrayLike | None = None) -> Ints:
    """The most probable class or, with costs, that of least expected cost. A tie goes to the earlier class."""
    return cheapest_classes(probabilities, costs).argmax(axis=-1)


def at_least(probabilities: Floats, position: int) -> Floats:
    """The probability of this grade or a later one. It is rounded, so that 0.1 + 0.2 ties with 0.3 + 0."""
    return tidied(probabilities[..., position:].sum(axis=-1)).clip(0, 1)
