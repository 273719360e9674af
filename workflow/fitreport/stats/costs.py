"""What errors cost."""

import numpy as np

from fitreport.stats.arrays import Floats


def cost_per_case(per_non_event: Floats | float, per_event: Floats | float, prevalence: Floats | float) -> Floats:
    """`per_non_event` is what a non-event costs on average, flagged or not; `per_event` likewise."""
    return np.asarray(per_non_event * (1 - prevalence) + per_event * prevalence)


def break_even_prevalence(first: tuple[float, float], second: tuple[float, float]) -> float | None:
    """Where two rules, each as (per non-event, per event), cost the same. None if one is never the dearer."""
    at_zero, at_one = first[0] - second[0], first[1] - second[1]
    return at_zero / (at_zero - at_one) if at_zero * at_one < 0 else None


def break_even_risk(false_positive: float, false_negative: float) -> float:
    """The probability above which flagging costs less than not flagging."""
    return false_positive / (false_positive + false_negative)


def cheapest(per_non_event: Floats, per_event: Floats, prevalences: Floats) -> Floats:
    """The lowest cost per case at each prevalence, over all the steps of a threshold counts."""
    # Only a step that saves on one class can be cheaper than the step before it.
    corner = np.append(True, (np.diff(per_event) < 0) | (np.diff(per_non_event) < 0))
    per_non_event, per_event = per_non_event[corner], per_event[corner]
    return np.array([cost_per_case(per_non_event, per_event, prevalence).min() for prevalence in prevalences])
