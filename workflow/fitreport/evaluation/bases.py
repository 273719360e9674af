"""Which basis the summary and the checks rely on."""

from fitreport.estimates import Basis
from fitreport.stats.sample_size import FEW_EVENTS_PER_PARAMETER


def leading_basis(observed: Basis, events_per_parameter: float, is_tuned: bool, has_resamples: bool) -> Basis:
    """`is_tuned` is for a measure at a threshold that a rule picked from the rows."""
    if observed == "holdout" or not has_resamples:
        return observed
    if observed == "external":
        return "corrected" if is_tuned else "external"
    return "out_of_bag" if events_per_parameter < FEW_EVENTS_PER_PARAMETER else "corrected"
