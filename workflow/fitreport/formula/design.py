"""Builds the design matrix of an encoding on any rows."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from fitreport.errors import InputError
from fitreport.formula.categories import Category
from fitreport.formula.evaluation import Evaluator
from fitreport.formula.limits import MAX_CELLS
from fitreport.formula.names import listed, shortened
from fitreport.formula.records import Encoding
from fitreport.stats.arrays import Bools, Floats, Ints

if TYPE_CHECKING:
    import pandas as pd


def design_matrix(encoding: Encoding, frame: pd.DataFrame, rows: Ints) -> Floats:
    """Rows by design columns, stored column by column. `rows` gives the rows' numbers in the user's file."""
    shape = len(frame), len(encoding.names)
    if shape[0] * shape[1] > MAX_CELLS:
        raise InputError(
            f"The formula '{shortened(encoding.formula.text)}' needs {shape[0]:,} rows by {shape[1]:,} columns, and "
            f"the limit is {MAX_CELLS:,} cells. Use fewer terms or a sample of the rows."
        )
    uses: dict[str, list[tuple[int, int]]] = {}
    for column, parts in enumerate(encoding.products):
        for part in parts:
            uses.setdefault(part.factor, []).append((column, part.index))

    # One factor at a time is multiplied into place, so nothing but the matrix itself is large.
    evaluator = Evaluator(frame, rows, encoding.state)
    matrix = np.ones(shape, order="F")
    for factor, places in uses.items():
        is_category = factor in encoding.levels
        values = _known_codes(encoding, evaluator, factor) if is_category else _numbers(evaluator, factor)
        with np.errstate(over="ignore", invalid="ignore"):
            for column, index in places:
                matrix[:, column] *= (values == index) if is_category else values[:, index]
    for column, parts in enumerate(encoding.products):
        if len(parts) > 1 and not (finite := np.isfinite(matrix[:, column])).all():
            raise InputError(f"The term {encoding.terms[column]} overflows in row {rows[finite.argmin()]}. Rescale it.")
    return matrix


def scorable(encoding: Encoding, frame: pd.DataFrame) -> Bools:
    """True for each row that has no missing value, no level which the encoding did not learn, and no undefined term."""
    mask = frame.notna().all(axis=1).to_numpy(copy=True)
    if mask.any():
        bad = np.zeros(np.count_nonzero(mask), bool)
        evaluator = Evaluator(frame[mask], np.flatnonzero(mask) + 1, encoding.state, undefined=bad)
        for factor in encoding.formula.factors:
            if factor in encoding.levels:
                bad |= evaluator.category(factor).positions(encoding.levels[factor]) < 0
            else:
                evaluator.factor(factor)
        mask[mask] = ~bad
    return mask


def _numbers(evaluator: Evaluator, factor: str) -> Floats:
    value = evaluator.factor(factor)
    if isinstance(value, Category):
        raise InputError(
            f"The term {factor} held numbers when the model was fitted, and now holds text: {listed(value.labels, 3)}. "
            "Correct the data."
        )
    return value if value.ndim == 2 else value[:, None]


def _known_codes(encoding: Encoding, evaluator: Evaluator, factor: str) -> Ints:
    category, levels = evaluator.category(factor), encoding.levels[factor]
    codes = category.positions(levels)
    if (codes < 0).any():
        first = codes.argmin()
        raise InputError(
            f"The term {factor} has the level '{shortened(category.labels[category.codes[first]])}' in row "
            f"{evaluator.rows[first]}, but the model was fitted only to {listed(levels)}. "
            "Recode or remove such rows, or fit the model to rows that hold this level."
        )
    return codes
