"""Does a fit beat chance? Tests of the predictors as a whole, which the fitting itself cannot flatter."""

import numpy as np
from scipy.special import chdtrc

from fitreport.stats.arrays import Floats
from fitreport.stats.cases import Cases

PERMUTATIONS = 1999
SHARED_ROWS = 2**0.5
"""In cross-validation each row helps to score every other, and is scored by them. Where there is nothing to learn, or
two fits differ only by their noise, that doubles the variance which the rows alone show."""


def permutation_test(predictors: Floats, cases: Cases, seed: int) -> tuple[float, float]:
    """Rao's score statistic, and the share of shuffled outcomes that give one as large.

    `predictors` are centred, uncorrelated and of unit variance, so the statistic is a sum of squares.
    """
    random = np.random.default_rng(seed)
    scale = cases.events * (1 - cases.events / cases.n)
    observed = float((((cases.weight * cases.outcome) @ predictors) ** 2).sum() / scale)
    counts, events = cases.weight.astype(int), round(cases.events)
    as_large = 0
    for chunk in np.array_split(np.arange(PERMUTATIONS), 20):
        shuffled = random.multivariate_hypergeometric(counts, events, len(chunk), method="count")
        as_large += int((((shuffled @ predictors) ** 2).sum(axis=1) / scale >= observed - 1e-9).sum())
    return observed, (1 + as_large) / (1 + PERMUTATIONS)


def chi_square_p(statistic: float, df: float) -> float:
    return float(chdtrc(df, max(statistic, 0)))
