"""Standardised differences between two samples, which do not grow with their sizes. All are absolute."""

from collections.abc import Sequence
from math import inf, sqrt

import numpy as np

from fitreport.numbers import ROUNDING_ERROR


def of_means(means: tuple[float, float], deviations: tuple[float, float]) -> float:
    """The difference of the means, over the root of the mean of the two variances."""
    gap, spread = abs(means[1] - means[0]), float(np.hypot(*deviations)) / sqrt(2)
    return gap / spread if spread else inf if gap > ROUNDING_ERROR * abs(means[0]) else 0.0


def of_shares(first: Sequence[float], second: Sequence[float]) -> float:
    """The Mahalanobis distance between the shares of the levels, under the mean of the two multinomial covariances.

    With two levels it is |p − q| / √((p(1 − p) + q(1 − q)) / 2). It is infinite where no level is in both samples.
    """
    p, q = (np.array(each) / sum(each) for each in (first, second))
    if not (p * q).any():
        return inf
    # The covariance is diag(m) − mm' − dd'/4, so the Sherman-Morrison formula spares its inversion.
    mean, gap = (p + q) / 2, q - p
    distance = float((gap[mean > 0] ** 2 / mean[mean > 0]).sum())
    return sqrt(distance / max(1 - distance / 4, ROUNDING_ERROR))
