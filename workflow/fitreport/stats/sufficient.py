"""What one pass over ranked rows yields. Every measure of predictions is a function of it."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from fitreport.stats import partial_auc
from fitreport.stats.arrays import Floats
from fitreport.stats.choices import RocPart


@dataclass(frozen=True)
class SufficientStatistics:
    """Each field has one entry per replicate; the rows as observed are a single replicate.

    The sums that need probabilities are NaN for other scores.
    """

    events: Floats
    non_events: Floats
    flagged: Floats
    """Shape (quantity, cut, replicate): TP and FP and, with costs by row, what the non-events and the events cost."""
    auc: Floats
    ks: Floats
    average_precision: Floats
    squared_error: Floats
    log_loss: Floats
    """Summed over the rows, like `squared_error`."""
    risk_of_events: Floats
    """The probabilities given to the events, summed; `risk_of_non_events` likewise."""
    risk_of_non_events: Floats
    calibration_intercept: Floats
    calibration_slope: Floats
    expected: Floats
    """The probabilities of all the rows, summed by their base weights. See `Cases.with_expected`."""
    harrell_c: Floats
    """NaN where the outcome has no times, like `uno_c`."""
    uno_c: Floats
    partial_auc: Floats
    """NaN unless it was asked for, like `standardized_partial_auc`."""
    standardized_partial_auc: Floats

    @property
    def n(self) -> Floats:
        return self.events + self.non_events

    @property
    def prevalence(self) -> Floats:
        return self.events / self.n

    @property
    def null_log_loss(self) -> Floats:
        """The summed log loss of giving every row the event rate."""
        return -self.events * np.log(self.prevalence) - self.non_events * np.log1p(-self.prevalence)

    def at(self, cuts: slice) -> Self:
        """The same statistics with only some of its cuts."""
        return replace(self, flagged=self.flagged[:, cuts])

    def with_concordance(self, both: Floats) -> Self:
        return replace(self, harrell_c=both[0], uno_c=both[1])

    def with_partial_auc(self, tp: Floats, fp: Floats, part: RocPart | None) -> Self:
        """`tp` and `fp` have shape (replicate, step)."""
        if part is None:
            return self
        area = partial_auc.area(tp, fp, part)
        return replace(self, partial_auc=area, standardized_partial_auc=partial_auc.standardized(area, part))

    @classmethod
    def of(
        cls,
        events: Floats,
        non_events: Floats,
        flagged: Floats,
        ranking: Floats | None = None,
        losses: Floats | None = None,
        calibration: Floats | None = None,
    ) -> Self:
        """The last three hold their fields row by row, in the order above. What is not given is NaN."""
        blank = np.full((4, len(events)), np.nan)
        given = ((ranking, 3), (losses, 4), (calibration, 2))
        rows = [row for block, size in given for row in (blank[:size] if block is None else block)]
        return cls(events, non_events, flagged, *rows, rows[5] + rows[6], *blank)  # type: ignore[call-arg]
