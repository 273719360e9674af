"""A model of one numeric predictor, traced over its data."""

import numpy as np

from fitreport.models.binning import marks_by_value
from fitreport.models.fitting import Fitted
from fitreport.models.summary import FittedCurve
from fitreport.stats.arrays import Floats
from fitreport.stats.cases import Cases
from fitreport.stats.intervals import critical_value
from fitreport.stats.links import LINKS

MOST_MARKS = 300


def fitted_curve(
    name: str, fitted: Fitted, x: Floats, cases: Cases, grid: Floats, grid_matrix: Floats, level: float
) -> FittedCurve:
    """`grid_matrix` is the design matrix at the predictor's values `grid`."""
    link, eta, columns = LINKS[fitted.design.link], fitted.predictor(grid_matrix), fitted.basis.columns(grid_matrix)
    half = np.full(len(grid), np.nan)
    if not fitted.design.is_separated:
        half = critical_value(level, cases) * np.sqrt(np.vecdot(columns @ fitted.design.covariance, columns).clip(0))
    binned = len(np.unique(x)) > MOST_MARKS
    middle, lower, upper = (link.probability(eta + shift) for shift in (0, -half, half))
    return FittedCurve(
        name, grid, middle, lower, upper, *marks_by_value(x, cases.outcome, cases.weight, binned), binned
    )
