"""The chance of the event as a smooth function of a score, and how other rows depart from such a curve.

A departure has two parts: a shift in the level of the curve's log-odds, and a change in their slope.
"""

import numpy as np
from scipy.special import erf, expit

from fitreport.stats import calibration, glm
from fitreport.stats.arrays import Floats
from fitreport.stats.cases import Cases
from fitreport.stats.quantiles import quantiles
from fitreport.stats.splines import spline_columns

KNOTS = {5: (0.05, 0.275, 0.5, 0.725, 0.95), 3: (0.1, 0.5, 0.9), 0: ()}
"""Harrell's quantiles, by the number of knots. With none the curve is a logistic line."""
RARER_FOR_KNOTS = {5: 300, 3: 150, 0: 10}
"""The cases of the rarer class that each needs. Chosen by benchmarks/curve_choice.py."""


def fit(x: Floats, cases: Cases, most_knots: int) -> tuple[Floats, Floats, Floats] | None:
    """The knots, coefficients and covariance of a logistic spline in x, which must be on a scale of about 1.

    It has fewer knots where more would separate the classes. None if even a line does.
    """
    order = np.argsort(x)
    for count in (count for count in KNOTS if count <= most_knots):
        # Rounded to lie between hundredths, so that no knot gives a row's score away.
        knots = np.unique(np.floor(100 * quantiles(x[order], cases.weight[order], np.array(KNOTS[count]))) + 0.5) / 100
        knots = knots if len(knots) > 2 else knots[:0]
        if found := calibration.regress(design := spline_columns(x, knots), cases):
            back = np.eye(design.shape[1])[:, found.basis.kept] @ found.basis.to_original
            covariance = back @ glm.covariance(found.likelihood, cases, found.coefficients) @ back.T
            return (knots, back @ found.coefficients, covariance) if np.isfinite(covariance).all() else None
    return None


def directions(log_odds: Floats, weight: Floats) -> Floats:
    """How each row's log-odds move with the level and with the slope. The slope turns about the rows' centre."""
    information = weight * expit(log_odds) * expit(-log_odds)
    return np.c_[np.ones(len(log_odds)), log_odds - np.average(log_odds, weights=information)]


def departure(log_odds: Floats, cases: Cases) -> tuple[Floats, Floats, Floats] | None:
    """The departure of these rows' outcomes from `log_odds`, its two variances, and each row's say in it.

    The level is the calibration intercept. The slope, less 1, is one Newton step from there, which exists even where
    the classes are separated. A row's say is how far the departure falls as the row's log-odds rise.
    """
    if (level := calibration.intercept(log_odds, cases)) is None:
        return None
    along = directions(log_odds + level.estimate, cases.weight)
    spread = level.risk * (1 - level.risk)
    information = (cases.weight * spread) @ along**2
    if not information[1] > 1e-12 * information[0]:
        return None
    pull = along * (cases.outcome - level.risk)[:, None] / information
    step = cases.weight @ pull
    say = along * spread[:, None] / information
    variance = 1 / information
    if not cases.independent:
        # A few clusters can show next to no variance, or none at all.
        variance = np.fmax(variance, cases.covariance(pull - say * along * step).diagonal())
    return np.array([level.estimate, step[1]]), variance, say * cases.weight[:, None]


def between_stretches(departures: Floats, variances: Floats) -> Floats:
    """The variance of the true level and slope among stretches of rows, by DerSimonian and Laird's moments."""
    found, weight = departures, 1 / variances
    total = weight.sum(axis=0)
    q = (weight * (found - (weight * found).sum(axis=0) / total) ** 2).sum(axis=0)
    return np.maximum(q - (len(found) - 1), 0) / (total - (weight**2).sum(axis=0) / total)


def between_batches(departures: Floats, variances: Floats) -> Floats:
    """The same among batches in order of time, from the differences between neighbours.

    Half the squared difference, less the noise, estimates the variance. The largest is left out, as one lasting change
    is no variation to allow for. What that takes from ordinary variation is put back: see `_kept_share`.
    """
    squares, noise = np.diff(departures, axis=0) ** 2 / 2, (variances[1:] + variances[:-1]) / 2
    ratios = np.sort(squares / noise, axis=0)[:-1]
    return np.maximum(ratios.mean(axis=0) / _kept_share(len(squares)) - 1, 0) / (1 / noise).mean(axis=0)


def _kept_share(count: int) -> float:
    """The mean of so many chi-squared values of one degree of freedom, without the largest."""
    x = np.linspace(0, 7, 1401)
    largest = np.trapezoid(2 * x * (1 - erf(x / np.sqrt(2)) ** count), x)
    return float((count - largest) / (count - 1))


def correlation_in_clusters(chance: Floats, cases: Cases) -> float:
    """The correlation between the outcomes of two cases of one cluster, given their chances."""
    if cases.cluster is None:
        return 0.0
    residual, spread = cases.outcome - chance, np.sqrt(chance * (1 - chance))
    squared = cases.weight if cases.weighting == "frequency" else cases.weight**2
    seen, most = (
        np.square(np.bincount(cases.cluster, cases.weight * each)).sum() - squared @ each**2
        for each in (residual, spread)
    )
    return float(np.clip(seen / most, 0, 1)) if most > 1e-9 * cases.n else 0.0
