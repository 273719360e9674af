"""A binomial GLM, fitted by maximum likelihood."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
import pandas as pd

from fitreport import formula as formulas
from fitreport.formula import Encoding, Formula
from fitreport.models.encoding import encoding_of, text_columns_of
from fitreport.models.equation import EquationPredictor
from fitreport.models.fitted_curve import fitted_curve
from fitreport.models.fitting import fit_model, without_offsets
from fitreport.models.protocols import Recipe
from fitreport.settings import ModelSettings
from fitreport.stats.arrays import Floats, Ints
from fitreport.stats.cases import Cases
from fitreport.stored.equations import FrozenTerm, GlmEquation


@dataclass(frozen=True)
class MaximumLikelihood(Recipe):
    formula: Formula
    settings: ModelSettings
    firth: ClassVar[bool] = False

    def fit(self, frame: pd.DataFrame, cases: Cases) -> EquationPredictor:
        encoding = encoding_of(self.formula, frame, cases)
        values = formulas.design_matrix(encoding, frame, cases.row)
        if self.settings.has_holdout:
            # The layout in memory sets the last bit of a sum, and so the hash of a frozen model that is fitted again.
            values = np.ascontiguousarray(values)
        matrix, free = without_offsets(encoding, values)
        fitted = fit_model(matrix, cases, self.settings, self.firth)
        kept = np.flatnonzero(free)[fitted.basis.kept]
        equation = equation_of(
            encoding, frame, self.settings.link, kept, fitted.basis.centre, fitted.centred_coefficients
        )
        summary = fitted.summary
        if len(self.formula.columns) == 1 and not equation.text_columns and free.all():
            summary = replace(summary, curve=fitted_curve(fitted, encoding, frame, cases, self.settings.level))
        return EquationPredictor(summary, equation, fitted.design)


def equation_of(
    encoding: Encoding, frame: pd.DataFrame, link: str, kept: Ints, centre: Floats, coefficients: Floats
) -> GlmEquation:
    """`centre` and `coefficients` belong to the `kept` columns of the encoding. An offset gets 1, and any other 0."""
    every = np.stack([np.zeros(len(encoding.names)), np.isin(encoding.names, encoding.formula.offsets)])
    every[:, kept] = centre, coefficients
    terms = tuple(map(FrozenTerm, encoding.names, *every.tolist()))
    return GlmEquation(link, terms, text_columns=text_columns_of(frame), encoding=encoding)


RECIPE = MaximumLikelihood
