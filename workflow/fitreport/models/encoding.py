"""What a formula learns from the training rows before any fit: its levels, knots and means."""

import numpy as np
import pandas as pd

from fitreport import formula as formulas
from fitreport.formula import Encoding, Formula
from fitreport.formula.limits import MAX_LEVELS
from fitreport.stats.arrays import Ints
from fitreport.stats.cases import Cases

MOST_REPEATED_ROWS = 2_000_000


def encoding_of(formula: Formula, frame: pd.DataFrame, cases: Cases) -> Encoding:
    teaching = _as_counted(cases)
    return formulas.learn(formula, frame.iloc[teaching], cases.row[teaching])


def text_columns_of(frame: pd.DataFrame) -> dict[str, tuple[str, ...]]:
    return {
        name: tuple(column.cat.remove_unused_categories().cat.categories[:MAX_LEVELS])
        for name, column in frame.items()
        if column.dtype != np.float64
    }


def _as_counted(cases: Cases) -> Ints | slice:
    """Each row as often as its frequency weight, so that knots and means are those of the rows written out.

    Beyond a size, the counts are scaled down in proportion.
    """
    if cases.weighting != "frequency":
        return slice(None)
    return np.repeat(np.arange(len(cases)), np.ceil(cases.weight * min(MOST_REPEATED_ROWS / cases.n, 1)).astype(int))
