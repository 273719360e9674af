"""A step of the remedy is taken because it looked good on these rows. How much of that was luck?"""

import numpy as np
from scipy.special import log_ndtr, ndtri, softmax

from fitreport.stats.added_columns import Base
from fitreport.stats.roc import auc_within

# A step with more luck in it than this is expected to do worse on new rows than leaving the fault alone.
MOST_LUCK = 0.5
# So many standard errors past the limit, a fault would have been found in any sample, and the choice adds no luck.
SURE = 4


def luck(p_value: float, alpha: float) -> float:
    """The share of an effect that is owed to its having been picked for a p-value under `alpha`.

    The true effect is taken as the mean of its likelihood, given that it passed the limit: the winner's curse.
    """
    seen, limit = -ndtri(p_value / 2), -ndtri(alpha / 2)
    if not limit < seen < limit + SURE:
        return 0
    true = np.linspace(0, seen + SURE, 200)
    likelihood = softmax(-((seen - true) ** 2) / 2 - log_ndtr(true - limit))
    return max(float(1 - likelihood @ true / seen), 0)


def flattery(before: Base, after: Base, share: float) -> float:
    """By how much a step with this share of luck overstates the AUC.

    The luck counts twice: it is a gain on these rows, and as much of a loss on others.
    """
    if not share:
        return 0
    old, new = (auc_within(np.zeros(len(fit.cases), int), fit.risk, fit.judged)[0] for fit in (before, after))
    return 2 * share * max(new - old, 0)
