"""One-sided tests that a rating grade's probability is not too low: d events among n independent cases."""

from bisect import bisect_left

import numpy as np
from scipy.special import betainc, betaincinv

from fitreport.stats.arrays import Floats
from fitreport.stats.cases import Cases, effective_size
from fitreport.stats.intervals import critical_value, wilson


def binomial_p(d: float, n: float, probability: float) -> float:
    """P(X >= d) for X ~ Binomial(n, probability), which is the Beta(d, n - d + 1) distribution function.

    >>> binomial_p(2, 2, 0.5)
    0.25
    """
    return float(betainc(d, n - d + 1, probability)) if d else 1.0


def jeffreys_p(d: float, n: float, probability: float) -> float:
    """The Beta(d + 1/2, n - d + 1/2) distribution function at the probability. It is never above `binomial_p`."""
    return float(betainc(d + 0.5, n - d + 0.5, probability))


def jeffreys_rejects(d: float, n: float, probability: float, alpha: float) -> bool:
    """With no events the p-value still falls to 0 with n × probability. That is the prior's doing, and no evidence."""
    return d > 0 and jeffreys_p(d, n, probability) < alpha


def jeffreys_size(n: int, probability: float, alpha: float) -> float:
    """The chance that the test rejects a probability that is right. Where few events are expected it can pass alpha."""
    fewest = bisect_left(range(n + 1), True, key=lambda d: jeffreys_rejects(d, n, probability, alpha))
    return binomial_p(fewest, n, probability) if fewest <= n else 0.0


def jeffreys_interval(d: float, n: float, level: float) -> tuple[float, float]:
    """The central interval of the same Beta distribution, stretched to 0 or 1 where the observed rate is that."""
    lower, upper = betaincinv(d + 0.5, n - d + 0.5, [(1 - level) / 2, (1 + level) / 2])
    return float(lower) if d > 0 else 0.0, float(upper) if d < n else 1.0


def design_interval(cases: Cases, level: float) -> tuple[float, float]:
    """Wilson's interval for the event rate of weighted or clustered rows, on the size that their variance implies."""
    if cases.units < 2:
        return np.nan, np.nan
    rate = cases.events / cases.n
    if cases.has_both_classes:
        # A variance that is small by luck must not make the rows worth more than as many independent ones.
        most = len(cases) if cases.weighting == "sampling" else cases.n
        variance = (cases.standard_error(cases.outcome - rate) / cases.n) ** 2
        size = rate * (1 - rate) / max(variance, rate * (1 - rate) / most)
    else:
        # One class shows no variance, so each cluster is taken to be of one mind, and Kish's formula counts them.
        totals = cases.weight if cases.cluster is None else np.bincount(cases.cluster, cases.weight)
        size = effective_size(totals)
    return wilson(rate, size, critical_value(level, cases))


def holm(p_values: Floats) -> Floats:
    """Holm's adjustment: the i-th smallest of k is multiplied by k - i + 1, and none falls below a smaller one's."""
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return adjusted.clip(max=1)
