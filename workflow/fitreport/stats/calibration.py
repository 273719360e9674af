"""Do probabilities come true as often as they say?"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from fitreport.stats import glm
from fitreport.stats.arrays import Floats, Ints
from fitreport.stats.basis import OrthogonalBasis
from fitreport.stats.cases import Cases
from fitreport.stats.newton import Likelihood
from fitreport.stats.quantiles import quantiles
from fitreport.stats.splines import spline_columns

# Quantiles of the log-odds at which the smooth curve's knots stand. Four knots need 100 cases of the rarer class.
KNOTS = ((0.05, 0.35, 0.65, 0.95), (0.1, 0.5, 0.9))
EVENTS_FOR_FOUR_KNOTS = 100
# The smooth curve alone treats a probability of 0 or 1 as this far out. No measure is clipped.
FARTHEST_LOG_ODDS = 14.0


@dataclass(frozen=True)
class Logistic:
    """A logistic regression of the outcome on functions of the log-odds."""

    likelihood: Likelihood
    basis: OrthogonalBasis
    coefficients: Floats


@dataclass(frozen=True)
class Term:
    """The calibration intercept or slope."""

    estimate: float
    error: float
    influence: Floats
    """Each row's pull on it."""
    risk: Floats
    """The probabilities, once recalibrated by it."""


def regress(design: Floats, cases: Cases) -> Logistic | None:
    """`design` starts with ones and the log-odds. None if these are constant, or separate the classes."""
    if not cases.has_both_classes or not np.isfinite(design[:, 1]).all():
        return None
    basis = OrthogonalBasis.of(design, cases.weight)
    if 1 not in basis.kept:
        return None
    likelihood = Likelihood(basis.columns(design), cases.outcome)
    start = np.zeros(len(basis.kept))
    start[0] = np.log(cases.events / (cases.n - cases.events))
    fits = likelihood.maximise(cases.weight[None], likelihood.head_start(cases.weight, start), tolerance=1e-10)
    return Logistic(likelihood, basis, fits.coefficients[0]) if fits.converged[0] and not fits.flat[0] else None


def observed_over_expected(risk: Floats, cases: Cases) -> tuple[float, float]:
    """The ratio O/E and the standard error of its logarithm. E counts all the rows, even those of unknown outcome."""
    if not (expected := cases.base_weight @ risk) > 0:
        return np.nan, np.nan
    if not cases.events:
        return 0.0, np.nan
    return cases.events / expected, cases.log_ratio_error(risk / expected)


def slope(log_odds: Floats, cases: Cases) -> Term | None:
    """The slope of a logistic regression of the outcome on the log-odds."""
    return _on_uncertain_rows(_slope, log_odds, cases)


def intercept(log_odds: Floats, cases: Cases) -> Term | None:
    """The shift of the log-odds at which the expected events equal the observed."""
    return _on_uncertain_rows(_intercept, log_odds, cases)


def _on_uncertain_rows(fit: Callable[[Floats, Cases], Term | None], log_odds: Floats, cases: Cases) -> Term | None:
    """Fits without the probabilities of 0 or 1 that proved right, since no shift or stretch can change them."""
    uncertain = log_odds != np.where(cases.outcome, np.inf, -np.inf)
    if uncertain.all():
        return fit(log_odds, cases)
    if (term := fit(log_odds[uncertain], cases.take(uncertain))) is None:
        return None
    influence, risk = np.zeros(len(cases)), cases.outcome.astype(float)
    influence[uncertain], risk[uncertain] = term.influence, term.risk
    return replace(term, influence=influence, risk=risk)


def _slope(log_odds: Floats, cases: Cases) -> Term | None:
    if (fit := regress(spline_columns(log_odds, np.empty(0)), cases)) is None:
        return None
    contrast = fit.basis.to_original[1]
    variance = contrast @ glm.covariance(fit.likelihood, cases, fit.coefficients) @ contrast
    pull = glm.influence(fit.likelihood, cases, fit.coefficients, contrast)
    risk = expit(fit.likelihood.columns @ fit.coefficients)
    return Term(float(contrast @ fit.coefficients), float(np.sqrt(variance)), pull, risk)


def _intercept(log_odds: Floats, cases: Cases) -> Term | None:
    if not cases.has_both_classes or not np.isfinite(log_odds).all():
        return None
    shift = 0.0
    for _ in range(1000):
        risk = expit(log_odds + shift)
        information = cases.weight @ (risk * (1 - risk))
        step = (cases.events - cases.weight @ risk) / max(information, 1e-300)
        shift += np.clip(step, -1, 1)
        if abs(step) < 1e-9:
            pull = (cases.outcome - risk) / information
            error = float(information**-0.5) if cases.independent else cases.standard_error(pull)
            return Term(float(shift), error, pull, risk)
    return None


def smooth(log_odds: Floats, cases: Cases) -> tuple[Logistic, Floats] | None:
    """The most flexible curve that the data support, and its knots. With none it is a straight line in the log-odds."""
    if (cases.weight == 1).all():
        values, weight = np.sort(log_odds), cases.weight
    else:
        values, position = np.unique(log_odds, return_inverse=True)
        weight = np.bincount(position, cases.weight)
        del position
    few = cases.rarer < EVENTS_FOR_FOUR_KNOTS
    for shares in (*KNOTS[few:], ()):
        knots = np.unique(quantiles(values, weight, np.array(shares)))
        if (fit := regress(spline_columns(log_odds, knots), cases)) is not None:
            return fit, knots
    return None


def decile_groups(ascending: Floats, weight: Floats, parts: int = 10) -> Ints:
    """Each distinct probability's group: cut at the distinct deciles, closed on the right, empty ones dropped."""
    edges = np.unique(quantiles(ascending, weight, np.arange(parts + 1) / parts))
    group = np.searchsorted(edges[1:-1], ascending, side="left")
    return (np.bincount(group) > 0).cumsum()[group] - 1


def hosmer_lemeshow(observed: Floats, expected: Floats, size: Floats) -> float:
    with np.errstate(divide="ignore", invalid="ignore"):
        return float(((observed - expected) ** 2 / (expected * (1 - expected / size))).sum())


def hosmer_lemeshow_df(groups: int, patterns: int, parameters: int) -> int:
    """On the fitted rows: the groups less 2, but no more than Pearson's statistic has over the covariate patterns.

    Where each group is one pattern, the two statistics are the same.
    """
    return patterns - parameters if parameters and groups == patterns else min(groups - 2, patterns - parameters)


def spiegelhalter_z(risk: Floats, cases: Cases) -> float:
    terms = (cases.outcome - risk) * (1 - 2 * risk)
    total = cases.weight @ terms
    if cases.independent:
        error = np.sqrt(cases.weight @ ((1 - 2 * risk) ** 2 * risk * (1 - risk)))
    else:
        error = cases.standard_error(terms - total / cases.n)
    return float(total / error) if error > 0 else np.nan
