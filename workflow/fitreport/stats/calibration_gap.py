"""The mean gap between a calibration curve and the diagonal: how large it may be, and whether there is one."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import chdtrc, expit, fdtrc, logit

from fitreport.stats import glm, intervals
from fitreport.stats.arrays import Floats, Ints
from fitreport.stats.calibration import FARTHEST_LOG_ODDS, Logistic
from fitreport.stats.cases import Cases

DRAWS, MOST_STEPS = 1000, 10
MOST_FINE_STEPS, EVENTS_A_FINE_STEP = 100, 100
_EDGES = (1 - np.cos(np.linspace(0, np.pi, 201))) / 2
SHARES, MASS = (_EDGES[1:] + _EDGES[:-1]) / 2, np.diff(_EDGES)
"""The quantiles that stand for all the cases, and the share of them at each. Rare events crowd into the ends."""
MISSED = 0.05
"""The smooth curve has missed the shape where the steps stray from it by more than chance does this often."""


@dataclass(frozen=True)
class CalibrationGap:
    estimate: float
    lower: float
    upper: float
    predicted: Floats
    """Points along the curve, with `observed`. Each stands for the share `mass` of the cases."""
    observed: Floats
    mass: Floats
    p_value: float
    """Of the test that the curve is the diagonal."""
    bend_p: float = 1.0
    """Of the test that it is straight in the log-odds, which fitting to the same rows does not bring about."""
    rarer_share: float = np.nan
    """The lower end of the interval of the rarer class's share."""
    is_stepped: bool = False
    """Whether the curve is the event rate in each tenth of the cases."""

    def stretched(self, slope: float) -> float:
        """The gap if the curve's log-odds were multiplied by `slope`, and shifted to keep the event rate."""
        change = self._distance(stretch(self.observed, self.mass, slope)) - self._distance(self.observed)
        return max(self.estimate + change, 0.0)

    def of_slope(self, slope: float) -> float:
        """The gap of probabilities like these whose only fault is this calibration slope."""
        return self._distance(stretch(self.predicted, self.mass, slope))

    def _distance(self, rates: Floats) -> float:
        return float(self.mass @ np.abs(rates - self.predicted))


def stretch(rates: Floats, mass: Floats, slope: float) -> Floats:
    log_odds = slope * logit(rates).clip(-FARTHEST_LOG_ODDS, FARTHEST_LOG_ODDS)
    high = np.abs(log_odds).max() + FARTHEST_LOG_ODDS
    low = -high
    for _ in range(50):
        shift = (low + high) / 2
        low, high = (shift, high) if mass @ expit(log_odds + shift) < mass @ rates else (low, shift)
    return expit(log_odds + shift)


def of_curve(
    fit: Logistic,
    covariance: Floats,
    risk: Floats,
    typical: tuple[Floats, Floats],
    cases: Cases,
    level: float,
    seed: int,
) -> CalibrationGap:
    """`typical` holds the probabilities at `SHARES`, and the fit's columns there."""
    (predicted, columns), own = typical, fit.likelihood.columns
    observed, rates = expit(columns @ fit.coefficients), expit(own @ fit.coefficients)
    estimate = float(cases.weight @ np.abs(rates - risk) / cases.n)
    if not np.isfinite(covariance).all():
        return CalibrationGap(estimate, np.nan, np.nan, predicted, observed, MASS, 1.0)
    gradient = (observed * (1 - observed))[:, None] * columns
    bounds = _bounds(estimate, MASS[:, None] * gradient, covariance, cases, level, seed)
    # The columns are orthonormal, so these are the coefficients of the diagonal.
    diagonal = (cases.weight * logit(risk).clip(-FARTHEST_LOG_ODDS, FARTHEST_LOG_ODDS)) @ own / cases.n
    covariances = [covariance]
    if not cases.independent:
        # With few events or clusters the sandwich is often too small, so the binomial variance must reject too.
        binomial = glm.inverse_information(fit.likelihood, cases, fit.coefficients)
        covariances.append(_usual_weight(cases, rates) * binomial)
    whole = max(_wald_p(fit.coefficients - diagonal, each, cases) for each in covariances)
    bend = max(_wald_p(fit.coefficients[2:], each[2:, 2:], cases) for each in covariances)
    return CalibrationGap(estimate, *bounds, predicted, observed, MASS, whole, bend)


def mean_gap(
    curve: tuple[CalibrationGap, Floats] | None, risk: Floats, step: Ints, cases: Cases, level: float, seed: int
) -> CalibrationGap:
    """The gap of the smooth curve, which comes with its rate for each row. `step` is each row's tenth of the cases.

    The steps take its place where there is no curve, or where they show a larger gap that it smooths away.
    """
    mass = np.bincount(step, cases.weight) / cases.n
    excess, covariance = _excess(risk, step, cases)
    predicted, estimate = np.bincount(step, cases.weight * risk) / cases.n / mass, float(np.abs(excess).sum())
    bounds = _bounds(estimate, np.eye(len(mass)), covariance, cases, level, seed)
    observed, p_value = (predicted + excess / mass).clip(0, 1), _wald_p(excess, covariance, cases)
    found, missed_p = CalibrationGap(estimate, *bounds, predicted, observed, mass, p_value, is_stepped=True), 1.0
    if curve is not None:
        smooth, rates = curve
        missed_p = _wald_p(*_excess(rates, step, cases), cases, fitted=2)
        shape = found if missed_p < MISSED and estimate > smooth.estimate else smooth
        found = replace(shape, p_value=smooth.p_value, bend_p=smooth.bend_p)
    level_p = _wald_p(excess.sum(keepdims=True), covariance.sum(keepdims=True), cases)
    rate = cases.events / cases.n
    doubt = intervals.critical_value(level, cases) * cases.standard_error(cases.outcome - rate) / cases.n
    return replace(
        found,
        p_value=any_of(found.p_value, level_p, missed_p),
        bend_p=any_of(found.bend_p, missed_p),
        rarer_share=float(np.fmax(min(rate, 1 - rate) - doubt, 0)),
    )


def fine_steps(cases: Cases) -> int:
    """How many steps the rarer class can fill. With many events a pass can be narrow, so ripples count."""
    rarer = min(cases.events, cases.n - cases.events) / cases.n * cases.effective_cases
    return int(np.clip(rarer / EVENTS_A_FINE_STEP, MOST_STEPS, MOST_FINE_STEPS))


def with_ripples(gap: CalibrationGap, rates: Floats, risk: Floats, step: Ints, cases: Cases) -> CalibrationGap:
    """Smoothing hides part of a gap, so the upper bound takes in what the steps add to the curve's `rates`.

    It does so even where they stray no more than by chance: with few events, a wave that matters may not show.
    """
    excess = np.bincount(step, cases.weight * (cases.outcome - rates))
    mended = rates + (excess / np.bincount(step, cases.weight))[step]
    hidden = float(cases.weight @ np.abs(mended - risk) / cases.n) - gap.estimate
    return replace(gap, upper=float(np.minimum(gap.upper + max(hidden, 0), 1)))


def any_of(*p_values: float) -> float:
    """Bonferroni's p-value for a fault in any of several tests."""
    return min(len(p_values) * min(p_values), 1.0)


def _bounds(
    estimate: float, gradient: Floats, covariance: Floats, cases: Cases, level: float, seed: int
) -> tuple[float, float]:
    """`gradient` turns an error in the parameters into each point's share of the error in the gap.

    The gap is a distance, so the true one is no less than the estimate less the curve's own distance from the truth.
    And the estimate is no less than the sum of the points' gaps with their true signs, which is normal about the true
    gap. Those signs are unknown, so the upper bound takes the ones that give the sum its largest error.
    """
    if not np.isfinite(covariance).all():
        return np.nan, np.nan
    random = np.random.default_rng(seed)
    errors = random.multivariate_normal(np.zeros(len(covariance)), covariance, DRAWS, check_valid="ignore") @ gradient.T
    sums = np.vstack([np.sign(errors), np.ones(len(gradient))]) @ gradient
    error, z = np.sqrt(np.vecdot(sums @ covariance, sums).max()), intervals.critical_value(level, cases)
    below = np.quantile(np.abs(errors).sum(axis=1), level) * z / intervals.critical_value(level)
    # A few cases that all turn out as predicted show no error. As in Wilson's interval, their number sets the least.
    above = np.hypot(z * error, z**2 / cases.effective_cases)
    return max(float(estimate - below), 0.0), min(float(estimate + above), 1.0)


def _excess(risk: Floats, step: Ints, cases: Cases) -> tuple[Floats, Floats]:
    """Each step's events less those expected, as a share of all the cases, and their covariance.

    No step varies less than a binomial count would: one with no events would otherwise seem certain.
    """
    residual = (cases.outcome - risk) / cases.n
    excess = np.bincount(step, cases.weight * residual)
    if cases.independent:
        covariance = np.diag(np.bincount(step, cases.weight * residual**2))
    else:
        influence = np.tile(-excess / cases.n, (len(cases), 1))
        influence[np.arange(len(cases)), step] += residual
        covariance = cases.covariance(influence)
    binomial = _usual_weight(cases, risk) * np.bincount(step, cases.weight * risk * (1 - risk)) / cases.n**2
    return excess, covariance + np.diag((binomial - np.diag(covariance)).clip(0))


def _usual_weight(cases: Cases, risk: Floats) -> float:
    """The factor by which sampling weights raise a binomial variance."""
    squares = cases.weight * (cases.outcome - risk) ** 2
    return float(squares @ cases.weight / squares.sum()) if cases.weighting == "sampling" and squares.any() else 1.0


def _wald_p(values: Floats, covariance: Floats, cases: Cases, fitted: int = 0) -> float:
    """Wald's test that all are 0, in Hotelling's form where there are clusters. It is 1 where there is no test."""
    count, spare = len(values), cases.units - len(values)
    if count <= fitted or not np.isfinite(covariance).all():
        return 1.0
    statistic = max(float(values @ np.linalg.pinv(covariance, hermitian=True) @ values), 0.0)
    if cases.cluster is None:
        return float(chdtrc(count - fitted, statistic))
    scale = spare / (cases.units - 1) / (count - fitted) if spare > 0 else 0.0
    return float(fdtrc(count - fitted, spare, statistic * scale)) if scale else 1.0
