"""Did recalibration help?"""

from collections.abc import Iterable
from math import exp, log, nan

from fitreport.evaluation.bases import Estimates
from fitreport.evaluation.comparison import Comparison
from fitreport.models.summary import ModelSummary

LARGEST_EXPONENT = 700


def lowers_log_loss(before: Estimates, after: Estimates) -> bool:
    return after.leading("log_loss").estimate < before.leading("log_loss").estimate


def change_is_clear(before: Estimates, after: Estimates, pairs: Iterable[Comparison], alpha: float) -> bool:
    """Whether the two log losses differ beyond chance, on rows that the recalibration did not learn from."""
    basis = after.leading("log_loss").basis
    wanted = {before.name, after.name}, basis, "log_loss"
    rows = (row for pair in pairs for row in pair.differences)
    test = next((row for row in rows if ({row.model, row.against}, row.basis, row.measure) == wanted), None)
    return test is not None and not basis.is_learnt_from and test.p_value < alpha


def on_new_scale(threshold: float, recalibrated: ModelSummary) -> float:
    """The probability that the recalibration makes of an old one. NaN unless that lies strictly between 0 and 1."""
    if not 0 < threshold < 1:
        return nan
    intercept, slope, *_ = *(each.estimate for each in recalibrated.coefficients), 1
    log_odds = intercept + slope * log(threshold / (1 - threshold))
    return 1 / (1 + exp(-min(max(log_odds, -LARGEST_EXPONENT), LARGEST_EXPONENT)))
