"""Whether independent estimates of one quantity differ by more than their errors explain."""

from scipy.special import betainc, fdtrc

from fitreport.stats.arrays import Floats
from fitreport.stats.mover import Bounded

SPARSE = 5


def welch_p(estimates: Floats, errors: Floats, df: Floats) -> float:
    """Welch's test: Cochran's Q, allowing for errors that are themselves estimated, each on `df` degrees of freedom."""
    weight, k = errors**-2.0, len(estimates)
    q = weight @ (estimates - weight @ estimates / weight.sum()) ** 2
    doubt = ((1 - weight / weight.sum()) ** 2 / df).sum() / (k**2 - 1)
    return float(fdtrc(k - 1, 1 / (3 * doubt), q / (k - 1) / (1 + 2 * (k - 2) * doubt)))


def binomial_p(count: float, size: float, chance: float) -> float:
    """Twice the smaller tail. The count and the size may be effective ones, which are not whole."""
    at_least = betainc(count, size - count + 1, chance) if count > 0 else 1
    at_most = betainc(size - count, count + 1, 1 - chance) if count < size else 1
    return float(min(2 * at_least, 2 * at_most, 1))


def sparse_rates_p(first: Bounded, second: Bounded, z: float) -> float:
    """An exact test of two rates with Wilson's intervals, where too few are expected for the normal one. Else 0."""
    (size, rate), (larger, other) = sorted((_size_behind(each, z), each[0]) for each in (first, second))
    common = (size * rate + larger * other) / (size + larger)
    return binomial_p(size * rate, size, common) if size * min(common, 1 - common) < SPARSE else 0.0


def _size_behind(wilson: Bounded, z: float) -> float:
    """The number of independent cases that gives this interval."""
    rate, lower, upper = wilson
    kept = (lower * upper + (1 - lower) * (1 - upper)) / (rate**2 + (1 - rate) ** 2)
    return z**2 * max(kept, 1e-12) / max(1 - kept, 1e-12)
