"""`impute` for a frozen model or a published equation. No outcome is in sight here, so no fill can depend on one."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from fitreport.errors import InputError
from fitreport.formula.names import find_column
from fitreport.models import imputation
from fitreport.models.protocols import Predictor
from fitreport.stats.arrays import Floats
from fitreport.stored.equations import Equation, Imputation
from fitreport.stored.frozen import AnyFrozen


@dataclass(frozen=True)
class Filling:
    """The method, and the predictors of the rows that it learns from."""

    method: str
    frame: pd.DataFrame
    weight: Floats

    def __post_init__(self) -> None:
        _refuse_empty(self.frame)

    def of_frozen(self, model: AnyFrozen) -> AnyFrozen:
        equation: Any = model.equation.with_changes(imputation=self._learnt(model.equation))
        return replace(model, equation=equation)

    def of_published(self, predictor: Any) -> Predictor:
        """`predictor` is a dataclass that scores by its `equation`."""
        learnt, summary = self._learnt(predictor.equation), predictor.summary
        description = replace(summary.description, fills=imputation.FILLS[learnt.method])
        equation = predictor.equation.with_changes(imputation=learnt)
        return replace(predictor, equation=equation, summary=replace(summary, description=description))

    def _learnt(self, equation: Equation) -> Imputation:
        """By the equation's own names for its columns, and from the levels that it knows."""
        frame = pd.DataFrame(
            {name: self.frame[find_column(name, list(self.frame))] for name in equation.formula.columns}
        )
        for name, levels in equation.text_columns.items():
            frame[name] = frame[name].astype("category").cat.set_categories(sorted(set(levels)))
        _refuse_empty(frame)
        found = imputation.simple("simple", frame, self.weight, None)
        for name in {*equation.formula.categorical} - {*equation.text_columns}:
            # The median of a category's codes may be none of them.
            found.fills[name] = float(pd.Series(self.weight).groupby(frame[name].to_numpy()).sum().idxmax())
        if self.method == "simple":
            return found
        return replace(found, method="regression", moments=imputation.without_outcome(frame, self.weight))


def without_gaps(frame: pd.DataFrame) -> pd.DataFrame:
    """The rows from which a published equation takes its levels. Each gap has its column's commonest value."""
    _refuse_empty(frame)
    return frame.fillna({name: column.mode()[0] for name, column in frame.items() if column.hasnans})


def _refuse_empty(frame: pd.DataFrame) -> None:
    if (is_empty := frame.isna().all().to_numpy()).any():
        raise InputError(
            f"'{frame.columns[np.argmax(is_empty)]}' has no value in the rows that `impute` learns from. "
            "Give the column a stated value, such as its mean where the model was developed."
        )
