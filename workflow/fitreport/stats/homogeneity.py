"""Whether independent estimates of one quantity differ by more than their errors explain."""

from scipy.special import fdtrc

from fitreport.stats.arrays import Floats


def welch_p(estimates: Floats, errors: Floats, df: Floats) -> float:
    """Welch's test: Cochran's Q, allowing for errors that are themselves estimated, each on `df` degrees of freedom."""
    weight, k = errors**-2.0, len(estimates)
    q = weight @ (estimates - weight @ estimates / weight.sum()) ** 2
    doubt = ((1 - weight / weight.sum()) ** 2 / df).sum() / (k**2 - 1)
    return float(fdtrc(k - 1, 1 / (3 * doubt), q / (k - 1) / (1 + 2 * (k - 2) * doubt)))
