"""What a model is, and how its fit went."""

from dataclasses import dataclass
from math import nan
from typing import Literal

from fitreport.estimates import Alert, Estimate
from fitreport.stats.arrays import Floats


@dataclass(frozen=True)
class Coefficient:
    """One row of coefficients.csv. Where no Wald figure is sound they are NaN, and `note` says why."""

    term: str
    estimate: float
    std_error: float
    lower: float
    upper: float
    p_value: float
    note: str = ""


@dataclass(frozen=True)
class Test:
    name: str
    statistic: float
    df: float
    p_value: float


@dataclass(frozen=True)
class FittedCurve:
    """A model with one numeric predictor, drawn over its data."""

    predictor: str
    x: Floats
    probability: Floats
    lower: Floats
    upper: Floats
    marks_x: Floats
    """The data: one mark for each distinct value and outcome or, if `binned`, for each bin and outcome."""
    marks_outcome: Floats
    marks_cases: Floats
    binned: bool


@dataclass(frozen=True)
class SampleSize:
    """The fewest cases that Riley's three criteria ask for, to fit this many parameters."""

    for_shrinkage: float
    """So that the slopes need shrinking by no more than 10%."""
    for_optimism: float
    """So that Nagelkerke's R² is overstated by no more than 0.05."""
    for_event_rate: float
    """So that the overall risk is known to within 0.05."""
    r_squared: float
    """The Cox and Snell R² that the first two assume."""
    r_squared_source: str
    """Where it comes from, as a phrase."""

    @property
    def needed(self) -> float:
        return max(self.for_shrinkage, self.for_optimism, self.for_event_rate)


@dataclass(frozen=True)
class Diagnostics:
    """Residuals and influence, on the rows that were fitted."""

    bin_risk: Floats
    """The mean fitted probability in bins of equal size."""
    bin_residual: Floats
    """The mean of outcome less probability in each."""
    bin_limit: Floats
    """A right model keeps this far from 0, in either direction, in the config's share of bins."""
    leverage: Floats
    """One mark for each row or, if `binned`, for each cell of a grid that holds any."""
    residual: Floats
    """Deviance residuals."""
    cooks_distance: Floats
    """In a cell, the largest."""
    marks_cases: Floats
    binned: bool


@dataclass(frozen=True, kw_only=True)
class ModelSummary:
    name: str
    kind: Literal["fitted", "score", "frozen"]
    source: str
    """The formula's right side, or the score's column."""
    is_probability: bool
    has_net_benefit: bool = True
    direction: Literal["higher", "lower"] = "higher"
    link: str = ""
    method: str = ""
    """How it was fitted and where its standard errors come from, in words."""
    coefficients: tuple[Coefficient, ...] = ()
    parameters: int = 0
    """Estimated coefficients, the intercept included."""
    events_per_parameter: float = nan
    """Cases of the rarer class for each coefficient beside the intercept."""
    likelihood_ratio: Test | None = None
    """Against the model with no predictors."""
    against_chance: Test | None = None
    """The test that decides whether the report says that the fit beats chance. None with no predictors."""
    estimates: tuple[Estimate, ...] = ()
    """The deviance and the information criteria."""
    cases: float = nan
    """Of the rows that were fitted, in this run or, for a frozen model, in its own; `events` likewise."""
    events: float = nan
    sample_size: SampleSize | None = None
    diagnostics: Diagnostics | None = None
    curve: FittedCurve | None = None
    alerts: tuple[Alert, ...] = ()
