"""What each format's module gives, as its `SCORER`. Only the worker process imports those modules."""

from typing import Protocol

import numpy as np

from fitreport.errors import InputError
from fitreport.formula.limits import MAX_COLUMNS
from fitreport.stats.arrays import Floats
from fitreport.stored.model_file import Layout

MOST_CLASSES = 1000


class Scorer(Protocol):
    """`values` has a column for each input, with a level as its position among the input's levels and a gap as NaN."""

    layout: Layout

    def __init__(self, content: bytes, width: int) -> None:
        """`width` is the number of columns that the user listed, or 0. Raises InputError for a model of no use."""

    def outputs(self, values: Floats) -> Floats:
        """A column for each class."""

    def contributions(self, values: Floats) -> Floats:
        """Each input's Shapley value for the second class, if the layout says that there are any."""
        raise NotImplementedError


def both_classes(margin: Floats) -> Floats:
    return np.column_stack([-margin, margin]).astype(float)


def damaged(fault: str) -> InputError:
    return InputError(f"it is damaged: {fault}. Save the model again.")


def no_classifier(what: str) -> InputError:
    return InputError(
        f"it is {what}, not a model of a yes/no outcome or of one class among several. To judge its predictions, "
        "save them as a `score` column."
    )


def codes(classes: int) -> tuple[str, ...]:
    """The names of the classes of a file that has none for them."""
    if classes > MOST_CLASSES:
        raise no_classifier(f"a model with {classes:,} outputs")
    return tuple(map(str, range(max(classes, 2))))


def check_width(inputs: int) -> None:
    if not 0 < inputs <= MAX_COLUMNS:
        raise InputError(f"it takes {inputs:,} inputs, and a model file may take from 1 to {MAX_COLUMNS:,}.")
