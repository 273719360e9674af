"""What a model says of its terms and predictors."""

from dataclasses import dataclass
from math import nan

from fitreport.models.out_of_fold import Importance
from fitreport.stats.arrays import Floats


@dataclass(frozen=True)
class TermTest:
    """One row of terms.csv."""

    term: str
    df: float = nan
    statistic: float = nan
    p_value: float = nan
    selected: float = nan
    """The share of the resamples that kept it."""
    method: str = ""
    note: str = ""


@dataclass(frozen=True)
class Effect:
    """One row of effects.csv."""

    column: str
    low: float | str
    high: float | str
    odds_ratio: float = nan
    lower: float = nan
    upper: float = nan
    note: str = ""
    hazard_ratio: float = nan
    """A Cox model has this in place of `odds_ratio`."""


@dataclass(frozen=True)
class EffectCurve:
    column: str
    x: Floats
    levels: tuple[str, ...]
    """For a category, those that `x` numbers."""
    log_odds: Floats
    """For a Cox model, the log of the hazard ratio against the lower quartile or the reference level."""
    margin: Floats
    reach: float
    """How far the log-odds range along it."""

    @property
    def is_flat(self) -> bool:
        return not self.reach > 0


@dataclass(frozen=True)
class Effects:
    terms: tuple[TermTest, ...] = ()
    ratios: tuple[Effect, ...] = ()
    curves: tuple[EffectCurve, ...] = ()
    """Strongest first."""
    importance: tuple[Importance, ...] = ()
    """Of a model that came fitted, on the rows that judge it. One that is fitted here has its own with its folds."""
