"""What an interval must allow for when a recipe can learn quite another model from slightly different rows.

Folds and resamples judge other fits than the reported one. After a penalty, a selection, multiple imputation or trees,
those can be unlike it, the more so the less there is to learn. So can those of a plain fit that has learnt much noise.
The constants were chosen by benchmarks/recipes.py.
"""

from dataclasses import replace

import numpy as np

from fitreport.estimates import Estimate
from fitreport.stats.arrays import Floats
from fitreport.stats.cases import Cases
from fitreport.stats.measures import Measure

WEAK = 3.0
"""A model is wholly weak if its AUC lies no more than so many standard errors above 0.5."""
WIDER_IF_WEAK = 0.5
TOO_WEAK_FOR_SLOPE, WIDEST_SLOPE = 0.5, 1.3
OVERFITTED, ROUNDING = 0.15, 1e-9
BY_HEART = 0.5
"""The leverage from which a model's scores on its own rows say nothing of those on others."""
NO_SLOPE = "no interval: the model is so weak that other fits of its recipe say little of its slope"
NO_VALUE = "no interval: the folds' fits give it a value, but the reported model gives it no finite one"


def weakness(auc: float, error: float) -> float:
    """1 for a model that is hard to tell from chance, falling towards 0 as the evidence for it grows."""
    return (WEAK * error / (auc - 0.5)) ** 2 if auc - 0.5 > WEAK * error else 1.0


def overfitting(apparent: float, left_out: float) -> float:
    """The weakness of a plain fit: the share of its apparent AUC above 0.5 that is lost on rows left out, if large."""
    lost = apparent - left_out
    share = lost / max(apparent - 0.5, lost) if lost > ROUNDING else 0.0
    return share if share > OVERFITTED else 0.0


def widening_of_slope(widening: float) -> float:
    """A slope is divided by the fit's own spread, which varies too. So it is widened twice as much, up to a limit."""
    return max(widening, min(2 * widening - 1, WIDEST_SLOPE))


def leverage(reported: Floats, left_out: Floats, cases: Cases) -> float:
    """How far a row's own outcome moves its reported probability: 0 if not at all, and 1 if it is learnt by heart.

    It is the outcome's coefficient, in a regression of that probability on it and on the one from the folds.
    """
    root = np.sqrt(cases.weight)
    columns = np.column_stack([cases.outcome, left_out, np.ones(len(cases))])
    return float(np.linalg.lstsq(columns * root[:, None], reported * root)[0][0].clip(0, 1))


def trust(leverage: float, weakness: float) -> float:
    """From 0 to 1: how far a model's scores on its own rows are spread as those on new rows will be."""
    return max(1 - leverage / BY_HEART, weakness**0.5)


def moved(flagged: Floats, ends: Floats, change: float) -> Floats:
    """The counts at a cut if `change` more cases, taken at random, were flagged. `ends` flag none and all."""
    end = ends[:, [int(change > 0)], None]
    room = abs((end - flagged)[:2].sum())
    return flagged + min(abs(change) / room, 1) * (end - flagged) if room else flagged


def stretched(row: Estimate, measure: Measure, other: float) -> Estimate:
    """Stretches the interval to take in one as wide around `other`, the figure as the reported model would have it."""
    shift = other - row.estimate
    if np.isnan(row.lower) or not np.isfinite(row.estimate) or shift == 0:
        return row
    if not np.isfinite(shift):
        return replace(row, lower=np.nan, upper=np.nan, method="", note=NO_VALUE)
    lower, upper = np.clip([row.lower + min(shift, 0), row.upper + max(shift, 0)], *measure.range)
    return replace(row, lower=float(lower), upper=float(upper), method=f"{row.method}, stretched to the reported model")
