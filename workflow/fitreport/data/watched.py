"""Reads the columns that are only watched for drift. One that has changed its type is a finding, and stops no run."""

import numpy as np
import pandas as pd

from fitreport.data.cells import Cells
from fitreport.data.columns import Column, Interpreter
from fitreport.errors import InputError
from fitreport.stats.arrays import Bools
from fitreport.stored.summary import Distribution

MOST_CODES = 30
"""A mixture of numbers and words with no more values than this is a category."""


def read_watched(name: str, cells: Cells, before: Distribution | None, interpreter: Interpreter) -> Column:
    """The column, as the type that it had in the baseline unless it has plainly changed."""
    if before is None or before.is_empty:
        try:
            return interpreter.column(name, cells)
        except InputError:
            # No formula is at hand to settle a mixture with C(x). Any other fault is raised again.
            column = interpreter.column(name, cells, category=True)
            return column if pd.Series(column).nunique() <= MOST_CODES else _as_numbers(name, cells, interpreter)
    if before.levels is None:
        return _as_numbers(name, cells, interpreter)
    # These rows may happen to hold only those levels that look like numbers.
    labels = interpreter.labels(name, cells, known=before.levels)
    if before.levels and _are_numbers(labels.categories).all() and not _are_numbers(pd.Index(before.levels)).any():
        return interpreter.numbers_and_strays(name, cells)[0]
    return labels


def _as_numbers(name: str, cells: Cells, interpreter: Interpreter) -> Column:
    """Words count as gaps, unless they are most of the column."""
    numbers, strays = interpreter.numbers_and_strays(name, cells)
    if strays.sum() > np.isfinite(numbers).sum():
        return interpreter.labels(name, cells)
    if strays.any():
        interpreter.caution(name, f"The input '{name}' has no number in {strays.sum():,} of its cells, taken as gaps.")
    return numbers


def _are_numbers(labels: pd.Index) -> Bools:
    return np.asarray(pd.to_numeric(labels, errors="coerce").notna())
