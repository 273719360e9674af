"""What summary.json holds of each model's calibration curve, and of why a later run's figures differ from it.

These are stored formats. They hold sums over rows, and no row's value.
"""

from dataclasses import dataclass
from typing import Literal

from fitreport import artifacts

Pair = tuple[float, float]
"""For the level of the log-odds, and for their slope."""
Remedy = Literal["none", "recalibrate", "refit", "undecided"]
Cause = Literal["population", "relation", "both", "none"]


@dataclass(frozen=True, kw_only=True)
class OnOwnRows:
    """A measure as the curve expects it of the rows that it was fitted to."""

    expected: float
    variance: float
    """From which rows were drawn, whatever their outcomes."""
    gradient: tuple[float, ...]
    """By the curve's coefficients."""


@dataclass(frozen=True, kw_only=True)
class StoredCurve:
    """The log-odds of the event, as a restricted cubic spline in the score."""

    scale: Literal["log_odds", "higher", "lower"]
    """The spline is in the log-odds of a probability. Any other score goes by the end that points to the event."""
    centre: float = 0.0
    spread: float = 1.0
    """With `centre`, it standardises a score that is no probability."""
    knots: tuple[float, ...]
    coefficients: tuple[float, ...]
    covariance: tuple[tuple[float, ...], ...]
    basis: str
    """Of the predictions that it was fitted to."""
    stretches: int = 0
    variation: Pair = (0.0, 0.0)
    """The variance between that many stretches of the rows, beyond chance."""
    correlation: float = 0.0
    """Between the outcomes of one cluster."""
    measures: dict[str, OnOwnRows]

    @property
    def identity(self) -> str:
        return artifacts.digest(" ".join(f"{each:.6g}" for each in (*self.knots, *self.coefficients)).encode())[:16]


@dataclass(frozen=True, kw_only=True)
class Departure:
    """How far a batch's outcomes lie from a baseline's curve."""

    curve: str
    """The curve's `identity`."""
    estimate: Pair
    variance: Pair
    """From the batch's outcomes alone."""


@dataclass(frozen=True, kw_only=True)
class Part:
    """One measure's change since the baseline, split in two. A row of attribution.csv."""

    point: str
    measure: str
    before: float
    expected: float
    now: float
    population: float
    """`expected` less `before`."""
    population_lower: float
    population_upper: float
    relation: float
    """`now` less `expected`."""
    relation_lower: float
    relation_upper: float

    @property
    def population_is_clear(self) -> bool:
        return not self.population_lower <= 0 <= self.population_upper

    @property
    def relation_is_clear(self) -> bool:
        return not self.relation_lower <= 0 <= self.relation_upper


@dataclass(frozen=True, kw_only=True)
class Attribution:
    """Why one model's figures differ from the baseline's, and what to do."""

    cause: Cause
    """What is shown to have changed."""
    remedy: Remedy
    reason: str
    inputs: tuple[str, ...]
    """Those that moved most, among those that moved beyond chance."""
    parts: tuple[Part, ...]
    departure: Departure | None

    @property
    def population_lowers_auc(self) -> bool:
        """Whether the AUC fell, and the population is shown to have lowered it."""
        auc = self.find("auc")
        return bool(auc and self.cause in ("population", "both") and auc.population_upper < 0 and auc.now < auc.before)

    def find(self, measure: str) -> Part | None:
        return next((part for part in self.parts if part.measure == measure), None)


@dataclass(frozen=True)
class HandedOn:
    """What a baseline gives one model of a later run: its curve, or else why it gives none."""

    curve: StoredCurve | None = None
    why_none: str = ""
    """A clause."""
