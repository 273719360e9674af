"""What the project knows about a measure."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from typing import Any, Literal

import numpy as np

from fitreport.stats.arrays import Floats

Unit = Literal["count", "share", "index", "ratio", "money", "statistic", "p_value", "score"]
Need = Literal["probability", "costs", "deployment", "fit", "follow_up", "partial_auc"]


@dataclass(frozen=True, kw_only=True)
class Measure:
    """One measure. Tables, sweeps, intervals, checks, the glossary and the tests all work from this record."""

    name: str
    label: str
    formula: str
    meaning: str
    caveat: str
    synonyms: tuple[str, ...] = ()
    unit: Unit = "index"
    range: tuple[float, float] = (-inf, inf)
    better: Literal["higher", "lower"] | float | None = None
    """The good direction, or the ideal value. None for a measure that describes and does not judge."""
    function: Callable[[Any], Floats] | None = None
    """Of a ConfusionMatrix for a threshold measure, else of SufficientStatistics. None if it needs more."""
    share: Callable[[Any], tuple[Floats, Floats]] | None = None
    """In place of `function`: a part and its whole. The measure is their ratio or, if it is a count, the part."""
    wald: bool = False
    """Its interval comes from the calibration fits, though every resample yields it."""
    biased: bool = False
    """It runs high in small samples even for fixed scores, and its correction takes that off too."""
    by_slope: bool = False
    """No resample yields it. A fit's corrected figure comes from its calibration curve and its corrected slope."""
    needs: Need | None = None
    no_model: Literal["chance", "constant"] | None = None
    """What it is held against: flags unrelated to the outcome, or the better of flagging all and flagging none."""
    undefined: str = "one class is absent"
    """Why it can have no value."""
    note: Callable[[Any], str] | None = None
    """A remark that belongs beside the value for this table, or the empty string."""

    @property
    def judges(self) -> bool:
        """Whether it judges predictions, and so can be flattered by the rows that were fitted."""
        return self.better is not None and self.unit != "count" and self.needs != "fit" and self.is_counted

    @property
    def is_counted(self) -> bool:
        """Whether every resample yields it."""
        return self.function is not None or self.share is not None

    @property
    def is_resampled(self) -> bool:
        """Whether its record is all that its value and its interval need."""
        return self.is_counted and not self.wald

    def __call__(self, counts: Any) -> Floats:
        """The measure's value: NaN for 0/0, infinite for any other division by 0."""
        with np.errstate(divide="ignore", invalid="ignore"):
            if self.share is not None:
                part, whole = self.share(counts)
                return part if self.unit == "count" else part / whole
            assert self.function is not None, f"{self.name} is not a function of counts"
            return self.function(counts)
