"""Multiplies out an equation's design columns, and gathers the coefficients of like expressions."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from math import ceil, log10, prod

import numpy as np
import pandas as pd

from fitreport.formula import scorable
from fitreport.formula.evaluation import Evaluator
from fitreport.models.equation import with_missing_filled
from fitreport.models.writing import factors, fills
from fitreport.models.writing.factors import ONE, Piece, Sum
from fitreport.models.writing.kinds import PROBABILITY, linear
from fitreport.models.written import Line, Written
from fitreport.numbers import exact
from fitreport.stats.arrays import Floats
from fitreport.stored.equations import Equation

TOLERANCE = 1e-4
"""The most by which rounding the coefficients may move a linear predictor."""
FEWEST_DIGITS, MOST_DIGITS = 6, 15
MOST_LINES, ROWS_SEEN = 200, 5000
LINKED = {"logit": "log(risk / (1 − risk))", "cloglog": "log(−log(1 − risk))"}


def written_out(equation: Equation, frame: pd.DataFrame) -> Written | None:
    """The rows of `frame` show how large each expression gets, and so how many digits its coefficient needs."""
    if (found := linear(equation)) is None:
        return None
    too_long = Written(withheld=f"it has over {MOST_LINES} terms")
    if len(equation.encoding.names) > MOST_LINES:
        return too_long
    sums = dict(_sums(equation, frame.iloc[:: len(frame) // ROWS_SEEN + 1]))
    gathered: dict[tuple[Piece, ...], Floats] = {(): -(found.centres * found.coefficients).sum(axis=0)}
    for parts, coefficients in zip(equation.encoding.products, found.coefficients, strict=True):
        for chosen in product(*(sums[part.factor][part.index].items() for part in parts)):
            key = tuple(piece for piece, _ in chosen if piece != ONE)
            gathered[key] = gathered.get(key, 0) + coefficients * prod(weight for _, weight in chosen)
    gathered = {key: each for key, each in gathered.items() if each.any() or not key}
    if len(gathered) > MOST_LINES:
        return too_long
    total = sum(float(np.abs(each).max()) * prod(piece.size for piece in key) for key, each in gathered.items())
    lines = (
        Line(" × ".join(each.text for each in key), tuple(own.tolist()), sum((each.levels for each in key), ()))
        for key, own in gathered.items()
    )
    has_moments = bool(equation.imputation and equation.imputation.moments)
    return replace(
        found.written,
        lines=tuple(lines),
        steps=(*found.written.steps, *_recalibrations(equation)),
        notes=(*found.written.notes, *([fills.TOGETHER] if has_moments else [])),
        takes=fills.inputs_of(equation),
        digits=int(
            np.clip(ceil(log10(5 * min(10.0**MOST_DIGITS, max(total, 1)) / TOLERANCE)), FEWEST_DIGITS, MOST_DIGITS)
        ),
        at_extremes=tuple(
            name for factor in equation.formula.factors for name in factors.has_knots_at_extremes(factor)
        ),
    )


def _sums(equation: Equation, frame: pd.DataFrame) -> Iterator[tuple[str, list[Sum]]]:
    encoding, frame = equation.encoding, with_missing_filled(equation, frame)
    frame = frame[scorable(encoding, frame)]
    evaluator = Evaluator(frame, np.arange(len(frame)), encoding.state)
    for factor in encoding.formula.factors:
        if factor in encoding.levels:
            yield factor, factors.of_category(factor, encoding)
            continue
        values = np.asarray(evaluator.factor(factors.operand_of(factor)), float) if len(frame) else np.ones(1)
        yield factor, factors.of_number(factor, encoding, (float(values.min()), float(values.max())))


def _recalibrations(equation: Equation) -> Iterator[str]:
    for step in equation.recalibrations or ():
        link = equation.recalibration_link
        intercept, slope = (exact(float(f"{each:.8g}")) for each in (step.intercept, step.slope))
        yield f"new = {intercept} + {slope} × {LINKED[link]}"
        yield f"risk = {PROBABILITY[link].format('new')}"
