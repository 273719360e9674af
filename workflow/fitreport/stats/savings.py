"""The paired difference in cost between two rules that are applied to the same cases."""

import numpy as np
from scipy.special import gammaincinv, ndtr

from fitreport.stats.arrays import Bools, Floats
from fitreport.stats.cases import Cases


def benefit_of_flag(outcome: Bools, risk: Floats | float) -> Floats:
    """What flagging each row adds to the net benefit at the threshold `risk`."""
    return np.where(outcome, 1.0, -risk / (1 - risk))


def paired_saving(
    stake: Floats, differs: Bools, cases: Cases, prevalence: float | None, z: float
) -> tuple[float, float, float]:
    """The saving per case, and the margins of its interval below and above.

    `stake` is what a row saves if the rules differ on it, and is negative for a loss. A few costly errors make the
    saving skewed, and a sample may hold none of them. So gains and losses each get the interval of a count, and the
    two are joined by the method of variance estimates recovery (Zou and Donner).
    """
    share = cases.events / cases.n
    scale = 1.0 if prevalence is None else np.where(cases.outcome, prevalence / share, (1 - prevalence) / (1 - share))
    stakes = (np.c_[stake * scale] * [1, -1]).clip(0) / cases.n
    amounts = stakes * differs[:, None]
    influence = amounts.copy()
    for rows in (np.ones(len(cases), bool),) if prevalence is None else (cases.outcome, ~cases.outcome):
        influence[rows] -= np.average(amounts[rows], axis=0, weights=cases.weight[rows])
    totals, covariance = cases.weight @ amounts, cases.covariance(influence)
    variances = np.diag(covariance)
    gain, loss = (_margins(totals[at], variances[at], _one_more(stakes[:, at], cases), z) for at in (0, 1))
    correlation = covariance[0, 1] / np.sqrt(variances.prod()) if variances.prod() > 0 else 0.0
    below, above = np.sqrt((gain**2 + loss[::-1] ** 2 - 2 * correlation * gain * loss[::-1]).clip(0))
    return float(totals[0] - totals[1]), float(below), float(above)


def _one_more(stakes: Floats, cases: Cases) -> float:
    """What one more case would add to a total. Where they vary, the larger stakes and weights count for more."""
    each, total = stakes * cases.weight if cases.weighting == "sampling" else stakes, cases.weight @ stakes
    return float(cases.weight @ (stakes * each) / total) if total else 0.0


def _margins(total: float, variance: float, unit: float, z: float) -> Floats:
    """From the gamma distribution with half a case added. For a plain count, that is Jeffreys' interval."""
    if not unit:
        return np.zeros(2)
    mean, variance = total + unit / 2, variance + unit**2 / 2
    lower, upper = gammaincinv(mean**2 / variance, ndtr([-z, z])) * variance / mean
    return np.array([total - lower, upper - total]).clip(0)
