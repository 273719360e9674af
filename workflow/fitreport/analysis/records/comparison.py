"""Paired differences between two models on the same rows."""

from dataclasses import dataclass
from math import nan

from fitreport.analysis.records.estimates import Basis

SMALLEST_P = "the p-value is the smallest that this many resamples can give"


@dataclass(frozen=True, kw_only=True)
class Difference:
    """One row of comparisons.csv: `model` less `against`."""

    model: str
    against: str
    basis: Basis
    point: str = ""
    measure: str
    difference: float = nan
    lower: float = nan
    upper: float = nan
    p_value: float = nan
    method: str = ""
    note: str = ""


@dataclass(frozen=True)
class Comparison:
    model: str
    against: str
    larger: str
    """The one whose terms include all of the other's; empty unless they are nested fits."""
    basis: Basis
    """The basis to rely on for this pair's measures with no threshold."""
    basis_at_threshold: Basis
    deciding: Difference
    """The row for `auc` on `basis` or, for nested fits with no holdout, that for `deviance`, unless the smaller fit
    ranks clearly better. The p-value is NaN where no test can be made."""
    winner: str
    """Empty where the test does not tell them apart, or favours a fit whose lead may be overfitting."""
    differences: tuple[Difference, ...]
