"""A multinomial or proportional-odds equation as a predictor: one just fitted, or one from a frozen file."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from fitreport import formula
from fitreport.models.equation import with_missing_filled
from fitreport.models.protocols import Predictor
from fitreport.models.summary import ModelSummary
from fitreport.stats.arrays import Bools, Ints
from fitreport.stats.basis import linear_predictor
from fitreport.stats.class_links import CLASS_LINKS
from fitreport.stats.class_scores import ClassScores
from fitreport.stored.equations import ClassGlmEquation


@dataclass(frozen=True)
class ClassEquationPredictor(Predictor):
    """A fit and its frozen form both score here, so their probabilities agree to the last bit."""

    summary: ModelSummary
    equation: ClassGlmEquation
    design: Any = None

    def score(self, frame: pd.DataFrame, rows: Ints) -> ClassScores:
        terms = self.equation.terms
        matrix = formula.design_matrix(self.equation.encoding, with_missing_filled(self.equation, frame), rows)
        centre, coefficients = np.array([term.centre for term in terms]), np.array([t.coefficients for t in terms])
        eta = np.array([linear_predictor(matrix, np.arange(len(terms)), centre, each) for each in coefficients.T])
        return ClassScores(np.ascontiguousarray(CLASS_LINKS[self.equation.link].probabilities(eta).T))

    def can_score(self, frame: pd.DataFrame) -> Bools:
        return formula.scorable(self.equation.encoding, with_missing_filled(self.equation, frame))
