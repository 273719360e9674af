"""What a frozen model says of each new row, or why it cannot."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa

from fitreport import formula
from fitreport.data.new_rows import Part
from fitreport.formula.expressions import columns_of
from fitreport.models.equation import with_missing_filled
from fitreport.models.protocols import Predictor
from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stored.equations import Equation
from fitreport.stored.frozen import FrozenModel

CANNOT_TAKE = "a number is too large for the model, or is not whole where it must be"
OUT_OF_RANGE = "the score is outside its range"


def column_names(model: FrozenModel, reasons: int) -> list[str]:
    own = [] if model.equation.gives_probabilities else ["score"]
    return [*own, "probability", "flagged", "note", *(f"reason_{number}" for number in range(1, reasons + 1))]


def predictions(model: FrozenModel, predictor: Predictor, part: Part, first: int, reasons: int) -> list[pa.Array]:
    """The columns of `column_names`. `first` is the number of the part's first row."""
    frame, count = part.frame, len(part.frame)
    scored = scorable_in(predictor, part)
    rows, usable = first + np.flatnonzero(scored), frame if scored.all() else frame[scored]
    values, flagged, lifts = np.zeros(count), np.zeros(count, np.int8), {}
    if len(rows):
        scores = predictor.score(usable, rows)
        values[scored] = scores.values
        flagged[scored] = scores.rank > scores.cut(model.threshold, model.positive_when == "at_or_above")
        lifts = predictor.contributions(usable, rows) if reasons else {}
    return [
        pa.array(values, mask=~scored),
        *([] if model.equation.gives_probabilities else [pa.nulls(count, pa.float64())]),
        pa.array(flagged, mask=~scored),
        notes(model.equation, part, scored, OUT_OF_RANGE if model.equation.holds_predictions else CANNOT_TAKE),
        *_reasons(lifts, scored, reasons),
    ]


def scorable_in(predictor: Predictor, part: Part) -> Bools:
    return predictor.can_score(part.frame) & ~np.any([np.zeros(len(part.frame), bool), *part.strays.values()], axis=0)


def notes(equation: Equation, part: Part, scored: Bools, why: str) -> pa.Array:
    """Rows with the same faults share one text. `why` is for a row that has no score, though no cell is at fault."""
    faults = [(text, rows) for text, rows in _faults(equation, part, scored) if rows.any()]
    code, texts = np.zeros(len(scored), np.int64), [""]
    unexplained = ~scored & ~np.any([np.zeros(len(scored), bool), *(rows for _, rows in faults)], axis=0)
    for text, rows in (*faults, (why, unexplained)):
        code, distinct = pd.factorize(2 * code + rows)
        texts = ["; ".join(filter(None, [texts[each // 2], text if each % 2 else ""])) for each in distinct.tolist()]
    return pa.array([text or None for text in texts], pa.string()).take(code)


def _faults(equation: Equation, part: Part, scored: Bools) -> Iterator[tuple[str, Bools]]:
    frame = part.frame
    for name, column in frame.items():
        stray = part.strays.get(str(name), np.zeros(len(frame), bool))
        missing = column.isna().to_numpy() & ~stray
        yield f"{name} is not a number", stray
        yield f"{name} is missing{', and was filled' if equation.imputation else ''}", missing
    if scored.all() or equation.holds_predictions:
        return
    places = np.flatnonzero(~scored)
    rest = with_missing_filled(equation, frame.iloc[places])
    for factor in equation.formula.factors:
        names = columns_of([factor], list(rest.columns))
        alone = equation.with_formula(terms=((factor,),)).encoding
        rows = np.zeros(len(frame), bool)
        rows[places] = ~formula.scorable(alone, rest[names]) & rest[names].notna().all(axis=1).to_numpy()
        fault = "has a level that the model never met" if factor in equation.encoding.levels else "is undefined"
        yield f"{factor} {fault}", rows


def _reasons(lifts: dict[str, Floats], scored: Bools, count: int) -> Iterator[pa.Array]:
    """The columns that raised the score, the most first."""
    names, places = pa.array(list(lifts), pa.string()), np.flatnonzero(scored)
    table = np.array(list(lifts.values())).reshape(len(lifts), len(places))
    for _ in range(count):
        best: Ints = np.full(len(scored), -1)
        if table.size:
            top = table.argmax(axis=0), np.arange(len(places))
            best[places], table[top] = np.where(table[top] > 0, top[0], -1), 0
        yield names.take(pa.array(best, mask=best < 0))
