"""What a frozen model of several classes says of each new row, or why it cannot."""

import numpy as np
import pyarrow as pa

from fitreport.data.new_rows import Part
from fitreport.models.predictions import CANNOT_TAKE, notes, scorable_in
from fitreport.models.protocols import Predictor
from fitreport.stats.class_decisions import predicted_class
from fitreport.stored.frozen import FrozenClasses

NO_PROBABILITIES = "the probabilities leave 0 to 1, or do not add up to 1"
NO_CLASS = "the predicted class is none of the model's"


def column_names(model: FrozenClasses) -> list[str]:
    names = model.classes if model.equation.gives_probabilities else ()
    return [*(f"probability_{name}" for name in names), "predicted", "note"]


def predictions(model: FrozenClasses, predictor: Predictor, part: Part, first: int) -> list[pa.Array]:
    """The columns of `column_names`. `first` is the number of the part's first row."""
    equation, scored = model.equation, scorable_in(predictor, part)
    values, predicted = np.zeros((len(scored), len(model.classes))), np.zeros(len(scored), np.int64)
    if scored.any():
        scores = predictor.score(part.frame[scored], first + np.flatnonzero(scored))
        values[scored] = scores.rank
        # A label is a decision already.
        predicted[scored] = predicted_class(scores.rank, model.costs if scores.is_probability else None)
    why = CANNOT_TAKE
    if equation.holds_predictions:
        why = NO_PROBABILITIES if equation.gives_probabilities else NO_CLASS
    return [
        *(pa.array(column, mask=~scored) for column in values.T if equation.gives_probabilities),
        pa.array(model.classes, pa.string()).take(pa.array(predicted, mask=~scored)),
        notes(equation, part, scored, why),
    ]
