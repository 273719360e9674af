"""Riley and colleagues' criteria for the fewest cases with which to develop or to validate a prediction model.

Development: Statistics in Medicine 2019;38:1276, and BMJ 2020;368:m441. Validation: Statistics in Medicine
2021;40:4230. Where they simulate a linear predictor, it is integrated here, so no result depends on a seed.
"""

from dataclasses import dataclass
from math import asinh, exp, log, log1p, pi, sqrt

import numpy as np
from scipy.special import expit, log_expit, logit, ndtri

from fitreport.stats.arrays import Floats

Z = 1.96
SHRINKAGE = 0.9
OPTIMISM = 0.05
MARGIN = 0.05

# With fewer events per parameter than this, Harrell's correction falls short.
FEW_EVENTS_PER_PARAMETER = 10


@dataclass(frozen=True)
class Widths:
    """The whole widths of the 95% intervals that a validation aims at, by measure."""

    observed_expected: float = 0.2
    calibration_slope: float = 0.2
    auc: float = 0.1


def highest_r_squared(prevalence: float) -> float:
    """Cox and Snell's R² of perfect predictions."""
    return 1 - exp(2 * (prevalence * log(prevalence) + (1 - prevalence) * log(1 - prevalence)))


def highest_r_squared_over_time(event_share: float) -> float:
    """The same for times to an event, of which `event_share` are seen and the rest are censored."""
    return 1 - exp(2 * event_share * (log(event_share) - 1))


def minimum_cases(parameters: int, r_squared: float, prevalence: float) -> tuple[float, float, float]:
    """The fewest cases for slight shrinkage, for slight optimism in Nagelkerke's R², and for a precise event rate.

    `parameters` leaves out the intercept, and `r_squared` is the Cox and Snell R² expected on new rows.
    """
    event_rate = (Z / MARGIN) ** 2 * prevalence * (1 - prevalence)
    return *_against_overfitting(parameters, r_squared, highest_r_squared(prevalence)), event_rate


def minimum_cases_over_time(
    parameters: int, r_squared: float, rate: float, mean_follow_up: float, horizon: float
) -> tuple[float, float, float]:
    """As `minimum_cases`, for a model of the time to an event. `rate` is the events for each unit of time at risk.

    The risk by the horizon is 1 - exp(-rate × horizon), and the rate's variance is rate / (cases × mean follow-up).
    """
    survival = exp(-rate * horizon)
    # The interval of the risk reaches further down than up, unless 0 stops it.
    room = log1p(MARGIN / survival) if survival + MARGIN < 1 else -log1p(-MARGIN / survival)
    risk = (Z * horizon / room) ** 2 * rate / mean_follow_up
    return *_against_overfitting(parameters, r_squared, highest_r_squared_over_time(rate * mean_follow_up)), risk


def _against_overfitting(parameters: int, r_squared: float, highest: float) -> tuple[float, float]:
    def for_shrinkage(factor: float) -> float:
        return parameters / ((factor - 1) * log1p(-r_squared / factor))

    return for_shrinkage(SHRINKAGE), for_shrinkage(r_squared / (r_squared + OPTIMISM * highest))


def r_squared_of_auc(auc: float, prevalence: float) -> float:
    """Cox and Snell's R² of a calibrated model whose log-odds are normal, with one variance, in either class."""
    log_odds, weight = _binormal(auc, prevalence)
    log_likelihood = weight @ (expit(log_odds) * log_expit(log_odds) + expit(-log_odds) * log_expit(-log_odds))
    return 1 - (1 - highest_r_squared(prevalence)) * exp(-2 * log_likelihood)


def r_squared_of_concordance(concordance: float, event_share: float) -> float:
    """Cox and Snell's R² from Harrell's C, by way of Royston's D and the likelihood ratio that D implies per event."""
    d = 5.50 * (concordance - 0.5) + 10.26 * (concordance - 0.5) ** 3
    return 1 - exp(-event_share * log1p(pi / 8 * d**2))


def validation_cases(auc: float, prevalence: float, widths: Widths) -> dict[str, float]:
    """By measure, the fewest cases that give its interval that width, if the model is calibrated."""
    return {
        "observed_expected": cases_for_observed_expected(prevalence, widths.observed_expected),
        "calibration_slope": cases_for_slope(*_binormal(auc, prevalence), widths.calibration_slope),
        "auc": cases_for_auc(auc, prevalence, widths.auc),
    }


def cases_for_observed_expected(prevalence: float, width: float) -> float:
    """The variance of log(O/E) is (1 - prevalence) / (cases × prevalence), and the interval exp(±1.96 SE)."""
    return (1 - prevalence) / prevalence * (Z / asinh(width / 2)) ** 2


def cases_for_slope(log_odds: Floats, weight: Floats, width: float) -> float:
    """From the information of one case on the calibration intercept and slope. `weight` adds up to 1."""
    information = weight * expit(log_odds) * expit(-log_odds)
    centred = log_odds - information @ log_odds / information.sum()
    return float((2 * Z / width) ** 2 / (information @ centred**2))


def cases_for_auc(auc: float, prevalence: float, width: float) -> float:
    """Solves Newcombe's variance, C (1 - C) (1 + (n/2 - 1) q) / (n² p (1 - p)), for n."""
    q = (1 - auc) / (2 - auc) + auc / (1 + auc)
    scale = auc * (1 - auc) / (prevalence * (1 - prevalence)) * (2 * Z / width) ** 2
    return scale * q / 4 + sqrt((scale * q / 4) ** 2 + scale * (1 - q))


def _binormal(auc: float, prevalence: float) -> tuple[Floats, Floats]:
    """A grid of log-odds, and its weights. Calibration sets the classes' means one variance apart."""
    spread, z = sqrt(2) * ndtri(auc), np.linspace(-10, 10, 801)
    density = np.exp(-(z**2) / 2) / np.exp(-(z**2) / 2).sum()
    non_events = logit(prevalence) - spread**2 / 2 + spread * z
    return np.r_[non_events, non_events + spread**2], np.r_[(1 - prevalence) * density, prevalence * density]
