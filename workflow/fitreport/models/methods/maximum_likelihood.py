"""A binomial GLM, fitted by maximum likelihood."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
import pandas as pd

from fitreport import formula as formulas
from fitreport.formula import Formula
from fitreport.formula.limits import MAX_LEVELS
from fitreport.models.equation import EquationPredictor
from fitreport.models.fitted_curve import fitted_curve
from fitreport.models.fitting import fit_model, without_offsets
from fitreport.models.protocols import Recipe
from fitreport.settings import ModelSettings
from fitreport.stats.arrays import Ints
from fitreport.stats.cases import Cases
from fitreport.stored.frozen import Equation, FrozenTerm

MOST_REPEATED_ROWS = 2_000_000


@dataclass(frozen=True)
class MaximumLikelihood(Recipe):
    formula: Formula
    settings: ModelSettings
    firth: ClassVar[bool] = False

    def fit(self, frame: pd.DataFrame, cases: Cases) -> EquationPredictor:
        teaching = _as_counted(cases)
        encoding = formulas.learn(self.formula, frame.iloc[teaching], cases.row[teaching])
        values = formulas.design_matrix(encoding, frame, cases.row)
        if self.settings.has_holdout:
            # The layout in memory sets the last bit of a sum, and so the hash of a frozen model that is fitted again.
            values = np.ascontiguousarray(values)
        matrix, free = without_offsets(encoding, values)
        fitted = fit_model(matrix, cases, self.settings, self.firth)
        centre, coefficients = np.zeros(len(free)), ~free * 1.0
        kept = np.flatnonzero(free)[fitted.basis.kept]
        centre[kept], coefficients[kept] = fitted.basis.centre, fitted.centred_coefficients
        terms = tuple(map(FrozenTerm, encoding.names, centre.tolist(), coefficients.tolist()))
        text_columns = {
            name: tuple(column.cat.remove_unused_categories().cat.categories[:MAX_LEVELS])
            for name, column in frame.items()
            if column.dtype != np.float64
        }
        summary = fitted.summary
        if len(self.formula.columns) == 1 and not text_columns and free.all():
            summary = replace(summary, curve=fitted_curve(fitted, encoding, frame, cases, self.settings.level))
        return EquationPredictor(summary, Equation(self.settings.link, terms, text_columns, encoding), fitted.design)


def _as_counted(cases: Cases) -> Ints | slice:
    """Each row as often as its frequency weight, so that knots and means are those of the rows written out.

    Beyond a size, the counts are scaled down in proportion.
    """
    if cases.weighting != "frequency":
        return slice(None)
    return np.repeat(np.arange(len(cases)), np.ceil(cases.weight * min(MOST_REPEATED_ROWS / cases.n, 1)).astype(int))


RECIPE = MaximumLikelihood
