"""The rows as trees and model files take them: one number for each column, with a level as its position."""

import numpy as np
import pandas as pd

from fitreport.formula import Encoding
from fitreport.formula.names import find_column, quoted
from fitreport.stats.arrays import Floats


def features_of(encoding: Encoding, frame: pd.DataFrame) -> Floats:
    """A level that the model never met counts as missing."""
    values = np.empty((len(frame), len(encoding.names)))
    for position, name in enumerate(encoding.names):
        column = frame[find_column(name, list(frame.columns))]
        if (levels := encoding.levels.get(quoted(name))) is None:
            values[:, position] = column
        else:
            category = column.astype("category").cat
            known = pd.Index(levels, dtype=object).get_indexer(category.categories)
            values[:, position] = np.r_[np.where(known < 0, np.nan, known), np.nan][category.codes]
    return values
