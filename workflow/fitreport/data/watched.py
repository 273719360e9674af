"""Reads the columns that are only watched for drift. What has gone wrong with one is a finding, and stops no run."""

import numpy as np
import pandas as pd

from fitreport.data.cells import Cells
from fitreport.data.columns import Column, Interpreter
from fitreport.stored.summary import Distribution


def read_watched(name: str, cells: Cells, before: Distribution | None, interpreter: Interpreter) -> Column:
    """The column, as the type that it had in the baseline unless it has plainly changed."""
    if before is None or before.is_empty:
        return interpreter.column(name, cells)
    if before.levels is None:
        numbers, strays = interpreter.numbers_and_strays(name, cells)
        if strays.sum() > np.isfinite(numbers).sum():
            return interpreter.labels(name, cells)
        if strays.any():
            interpreter.caution(
                name, f"In the input '{name}', {strays.sum():,} cells hold no number, and count as gaps."
            )
        return numbers
    # These rows may happen to hold only those levels that look like numbers.
    column = interpreter.labels(name, cells, known=before.levels)
    if before.levels and _are_numbers(column.categories).all() and not _are_numbers(pd.Index(before.levels)).any():
        return interpreter.numbers_and_strays(name, cells)[0]
    return column


def _are_numbers(labels: pd.Index) -> np.ndarray:
    return np.asarray(pd.to_numeric(labels, errors="coerce").notna())
