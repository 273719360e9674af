"""Whether counts of events out of trials vary more than binomial ones, beyond all that the models could explain."""

from contextlib import suppress

import numpy as np
import pandas as pd

from fitreport import formula as formulas
from fitreport.data.plan import Plan
from fitreport.data.sheet import Sheet
from fitreport.data.trials import CASES
from fitreport.errors import InputError
from fitreport.formula import Formula
from fitreport.stats import dispersion
from fitreport.stats.arrays import Floats
from fitreport.stats.basis import OrthogonalBasis
from fitreport.stats.links import LINKS
from fitreport.stats.newton import Likelihood
from fitreport.stats.splines import spline_columns

ALPHA = 0.005
KNOTS = (0.05, 0.275, 0.5, 0.725, 0.95)
ROWS_FOR_A_PARAMETER = 2
MOST_LINES = 20_000


def is_overdispersed(sheet: Sheet, plan: Plan) -> bool:
    """Pearson's test, against one logistic fit of every model's terms on the rows with no gap.

    Where the rows allow it each number has a spline too, so that a missed curve or link is not taken for dispersion.
    """
    line = np.cumsum(sheet.is_first)
    is_whole = ~np.any([np.zeros(len(line), bool), *map(pd.isna, sheet.columns.values())], axis=0)
    sheet = sheet.take(is_whole & (line % (line[-1] // MOST_LINES + 1) == 0))
    line, weight, event = np.cumsum(sheet.is_first) - 1, sheet.amounts[CASES], sheet.outcome.event
    if event.all() or not event.any() or (trials := np.bincount(line, weight)).max() < 2:
        return False
    terms = np.hstack([np.ones((len(line), 1)), *(_terms(sheet, source) for source in plan.sources.values())])
    curves = [_spline(column) for column in sheet.columns.values() if isinstance(column, np.ndarray)]
    basis = OrthogonalBasis.of(design := np.hstack([terms, *curves]), weight)
    if len(trials) < ROWS_FOR_A_PARAMETER * len(basis.kept):
        basis = OrthogonalBasis.of(design := terms, weight)
    if (df := len(trials) - len(basis.kept)) < 1:
        return False
    likelihood = Likelihood(basis.columns(design), event)
    coefficients = likelihood.maximise(weight[None], np.zeros(len(basis.kept))).coefficients[0]
    risk = LINKS["logit"].probability(likelihood.predictor(coefficients))[sheet.is_first]
    pearson = float(np.square(dispersion.pearson_residuals(np.bincount(line, weight * event), trials, risk)).sum())
    return pearson / df >= dispersion.OVERDISPERSED and dispersion.pearson_p(pearson, df, trials, risk) < ALPHA


def _terms(sheet: Sheet, source: Formula | str) -> Floats:
    if isinstance(source, str):
        score = np.asarray(sheet.columns[source])
        return (LINKS["logit"].predictor(score) if ((score > 0) & (score < 1)).all() else score)[:, None]
    frame = pd.DataFrame({name: sheet.columns[name] for name in source.columns}, pd.RangeIndex(len(sheet.row)))
    # The fit itself refuses a faulty formula, and names the model.
    with suppress(InputError):
        return formulas.design_matrix(formulas.learn(source, frame, sheet.row), frame, sheet.row)
    return np.empty((len(frame), 0))


def _spline(values: Floats) -> Floats:
    scaled = (values - values.min()) / (np.ptp(values) or 1)
    return spline_columns(scaled, np.unique(np.quantile(scaled, KNOTS)))
