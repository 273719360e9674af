"""A model of one numeric predictor, traced over its data."""

import numpy as np
import pandas as pd

from fitreport import formula
from fitreport.models.binning import marks_by_value
from fitreport.models.fitting import Fitted
from fitreport.models.summary import FittedCurve
from fitreport.stats.cases import Cases
from fitreport.stats.intervals import critical_value
from fitreport.stats.links import LINKS

POINTS, MOST_MARKS = 200, 300


def fitted_curve(
    fitted: Fitted, encoding: formula.Encoding, frame: pd.DataFrame, cases: Cases, level: float
) -> FittedCurve | None:
    """The fitted curve and its band. None for a formula such as C(x), which has no value between the observed ones."""
    [name] = frame.columns
    x = frame[name].to_numpy()
    grid = np.linspace(x.min(), x.max(), POINTS)
    if not formula.scorable(encoding, on_grid := pd.DataFrame({name: grid})).all():
        return None
    grid_matrix = formula.design_matrix(encoding, on_grid, np.arange(len(grid)))
    link, eta, columns = LINKS[fitted.design.link], fitted.predictor(grid_matrix), fitted.basis.columns(grid_matrix)
    half = np.full(len(grid), np.nan)
    if not fitted.design.is_separated:
        half = critical_value(level, cases) * np.sqrt(np.vecdot(columns @ fitted.design.covariance, columns).clip(0))
    binned = len(np.unique(x)) > MOST_MARKS
    middle, lower, upper = (link.probability(eta + shift) for shift in (0, -half, half))
    return FittedCurve(
        name, grid, middle, lower, upper, *marks_by_value(x, cases.outcome, cases.weight, binned), binned
    )
