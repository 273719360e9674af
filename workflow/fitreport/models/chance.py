"""The test that decides whether a GLM beats chance."""

import numpy as np

from fitreport.models.design import Design
from fitreport.models.summary import Test
from fitreport.stats import chance, score_test
from fitreport.stats.arrays import Floats
from fitreport.stats.basis import OrthogonalBasis
from fitreport.stats.cases import Cases

# Below this many events per parameter the likelihood-ratio test rejects too often, and outcomes are permuted instead.
PERMUTE_BELOW = 50
MOST_PERMUTED_CASES = 20_000


def free_predictors(design: Design, cases: Cases) -> Floats:
    """What the design holds beyond a constant, as centred and uncorrelated columns."""
    return design.columns[:, 1:] if design.has_intercept else beyond_constant(design.columns, cases)


def beyond_constant(columns: Floats, cases: Cases) -> Floats:
    with_constant = np.column_stack([np.ones(len(cases)), columns])
    return OrthogonalBasis.of(with_constant, cases.weight).columns(with_constant)[:, 1:]


def against_chance(design: Design, cases: Cases, ratio: Test | None, seed: int) -> Test | None:
    """An offset predicts too, so it is tested with the rest. As its sign is not fitted, it may point the wrong way."""
    if design.offset is None:
        return of_predictors(free_predictors(design, cases), cases, ratio, seed)
    test = of_predictors(beyond_constant(np.column_stack([design.columns, design.offset]), cases), cases, None, seed)
    eta = design.likelihood(cases.outcome).predictor(design.coefficients)
    points_right = (cases.weight * eta) @ (cases.outcome - cases.events / cases.n) > 0
    return test and Test(test.name, test.statistic, test.df, test.p_value if points_right else 1.0)


def of_predictors(predictors: Floats, cases: Cases, ratio: Test | None, seed: int) -> Test | None:
    if not (df := predictors.shape[1]):
        return None
    if cases.independent and cases.rarer / df < PERMUTE_BELOW and cases.n <= MOST_PERMUTED_CASES:
        statistic, p_value = chance.permutation_test(predictors, cases, seed)
        return Test("permutation test", statistic, df, p_value)
    if ratio is not None:
        return ratio
    null = np.full(len(cases), np.log(cases.events / (cases.n - cases.events)))
    test = score_test.design_based(np.ones((len(cases), 1)), predictors, null, "logit", cases, seed)
    return Test(test.name, test.statistic, df, test.p_value)
