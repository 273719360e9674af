"""Whether counts of events out of trials vary more than binomial ones would."""

import numpy as np

from fitreport.stats.arrays import Floats
from fitreport.stats.chance import chi_square_p

OVERDISPERSED = 1.5
"""The least ratio of Pearson's chi-square to its degrees of freedom that matters."""


def pearson_residuals(events: Floats, trials: Floats, risk: Floats) -> Floats:
    return (events - trials * risk) / np.sqrt(np.maximum(trials * risk * (1 - risk), 1e-300))


def pearson_p(statistic: float, df: int, trials: Floats, risk: Floats) -> float:
    """Where few events are expected in a group, the statistic varies more than a chi-square. One is scaled to match."""
    variance = 2 * df + max((1 / np.maximum(trials * risk * (1 - risk), 1e-300) - 6 / trials).sum(), 0)
    return chi_square_p(statistic * 2 * df / variance, 2 * df**2 / variance)
