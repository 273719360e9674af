"""The reported fit of a binomial GLM."""

import warnings
from dataclasses import dataclass

import numpy as np

from fitreport.stats.arrays import Bools, Floats
from fitreport.stats.cases import Cases
from fitreport.stats.links import LINKS
from fitreport.stats.newton import RIDGE, Likelihood

STATSMODELS_LINKS = {
    "logit": "Logit",
    "probit": "Probit",
    "cloglog": "CLogLog",
    "loglog": "LogLog",
    "cauchit": "Cauchy",
}
# Its reweighted least squares holds ten copies of the design. Beyond this size it takes Newton steps, which hold two.
MOST_CELLS_FOR_IRLS = 1 << 21


@dataclass(frozen=True)
class Fit:
    """A fit, on the likelihood's own columns."""

    coefficients: Floats
    covariance: Floats
    converged: bool
    separated: Bools
    """Which rows are predicted perfectly."""


def fit(likelihood: Likelihood, cases: Cases, design: Floats | None = None) -> Fit:
    """Fits by statsmodels, started from our own solution. Firth's method and separated fits, which it lacks, are ours.

    `design` is the matrix that the columns were made from, whose zeros speed up the search for separation.
    """
    start = likelihood.head_start(cases.weight, cold_start(likelihood, cases))
    ours = likelihood.maximise(cases.weight[None], start, tolerance=1e-13)
    coefficients, converged = ours.coefficients[0], bool(ours.converged[0])
    separated = np.zeros(len(cases), bool)
    if (ours.flat[0] or not converged) and not likelihood.firth:
        from fitreport.stats.separation import separated_rows  # Late: it loads SciPy's optimisers.

        separated = separated_rows(likelihood.columns if design is None else design, cases.outcome)
    if converged and not separated.any() and not likelihood.firth:
        coefficients = _by_statsmodels(likelihood, cases, coefficients)
    return Fit(coefficients, covariance(likelihood, cases, coefficients), converged, separated)


def cold_start(likelihood: Likelihood, cases: Cases) -> Floats:
    """As much of an offset as the columns can cancel, lest a large one start every row at 0 or 1."""
    if likelihood.offset is None:
        return np.zeros(likelihood.columns.shape[1])
    return -(cases.weight * likelihood.offset) @ likelihood.columns / cases.n


def covariance(likelihood: Likelihood, cases: Cases, coefficients: Floats) -> Floats:
    """The inverse Fisher information or, with clusters or sampling weights, the sandwich estimator."""
    if cases.independent:
        return inverse_information(likelihood, cases, coefficients)
    pull = influence(likelihood, cases, coefficients)
    if cases.cluster is not None and has_a_cluster_a_row(cases):
        # Counts come in few rows, and the fit takes up a share of each one's residual: MacKinnon and White's HC2.
        weight = cases.weight * likelihood.information(coefficients)
        spread = likelihood.columns @ inverse_information(likelihood, cases, coefficients)
        leverage = np.bincount(cases.cluster, weight * np.vecdot(spread, likelihood.columns)).clip(max=1 - 1e-9)
        pull *= np.sqrt((1 - 1 / cases.clusters) / (1 - leverage))[cases.cluster, None]
    return cases.covariance(pull)


def has_a_cluster_a_row(cases: Cases) -> bool:
    """Whether the clusters are just the rows of a file of counts."""
    if cases.cluster is None or cases.weighting != "frequency":
        return False
    return len(np.unique(cases.row)) == cases.clusters == len(np.unique(np.c_[cases.row, cases.cluster], axis=0))


def inverse_information(likelihood: Likelihood, cases: Cases, coefficients: Floats) -> Floats:
    weight = cases.weight * likelihood.information(coefficients)
    information = likelihood.cross_products(weight[None])[0]
    return np.linalg.inv(information + RIDGE * np.eye(len(information)))


def influence(likelihood: Likelihood, cases: Cases, coefficients: Floats, contrast: Floats | None = None) -> Floats:
    """Each row's pull on each coefficient, or on one combination of them."""
    slope = LINKS[likelihood.link].derivatives(likelihood.predictor(coefficients), cases.outcome)[1]
    bread = inverse_information(likelihood, cases, coefficients)
    if contrast is not None:
        return slope * (likelihood.columns @ (bread @ contrast))
    return slope[:, None] * likelihood.columns @ bread


def null_deviance(likelihood: Likelihood, cases: Cases) -> float:
    """The deviance of the model with no predictors, which keeps any offset."""
    if likelihood.offset is None:
        counts = np.array([cases.events, cases.n - cases.events])
        return float(-2 * counts @ np.log(counts / cases.n))
    null = Likelihood(np.ones((len(cases), 1)), cases.outcome, likelihood.link, offset=likelihood.offset)
    fitted = null.maximise(cases.weight[None], cold_start(null, cases), 1e-13).coefficients[0]
    return deviance(null, cases, fitted * likelihood.has_intercept)


def deviance(likelihood: Likelihood, cases: Cases, coefficients: Floats) -> float:
    return likelihood.deviance(likelihood.predictor(coefficients), cases.weight)


def information_criteria(deviance: float, parameters: int, n: float) -> dict[str, float]:
    aic = deviance + 2 * parameters
    spare = n - parameters - 1
    aicc = aic + 2 * parameters * (parameters + 1) / spare if spare > 0 else np.nan
    return {"aic": aic, "aicc": aicc, "bic": deviance + parameters * float(np.log(n))}


def _by_statsmodels(likelihood: Likelihood, cases: Cases, start: Floats) -> Floats:
    from statsmodels.genmod import families
    from statsmodels.genmod.generalized_linear_model import GLM

    family = families.Binomial(getattr(families.links, STATSMODELS_LINKS[likelihood.link])())
    model = GLM(
        cases.outcome.astype(float),
        likelihood.columns,
        family,
        offset=likelihood.offset,
        var_weights=cases.weight,
        hasconst=likelihood.has_intercept,
    )
    with warnings.catch_warnings():
        # Separation and convergence are judged here, and reported in words.
        warnings.simplefilter("ignore")
        if likelihood.columns.size <= MOST_CELLS_FOR_IRLS:
            result = model.fit(start_params=start, tol=1e-9, rtol=1e-12, wls_method="qr")
        else:
            result = model.fit(start_params=start, method="newton", max_start_irls=0, tol=1e-9)
    # statsmodels clips probabilities at 2e-16, which sends it astray on extreme rows. The likelihood is the judge.
    link = LINKS[likelihood.link]
    theirs, ours = (
        cases.weight @ link.log_likelihood(likelihood.predictor(b), cases.outcome) for b in (result.params, start)
    )
    return result.params if theirs >= ours - 1e-9 * (1 + abs(ours)) else start
