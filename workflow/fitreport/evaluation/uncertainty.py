"""The interval of one figure whose scores and threshold are taken as fixed."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from fitreport.estimates import IGNORES_FIT, Estimate
from fitreport.evaluation import unsteady
from fitreport.evaluation.sample import Sample
from fitreport.stats import intervals
from fitreport.stats.arrays import Floats
from fitreport.stats.measures import Measure

NO_RESAMPLES = "no interval: it needs resampling, and replicates is 0"
FEW_RESAMPLES = "no interval: too few resamples give it a value"
NO_SPREAD = "no interval: the resamples do not show how much it could vary"


def noted(estimate: Estimate, *notes: str) -> Estimate:
    return replace(estimate, note="; ".join(filter(None, [estimate.note, *notes])))


@dataclass(frozen=True)
class Estimator:
    """Makes the rows of measures.csv for one sample at one point."""

    sample: Sample
    level: float
    point: str = ""

    @property
    def z(self) -> float:
        return intervals.critical_value(self.level, self.sample.cases)

    def row(self, measure: str, estimate: float = np.nan, **fields: Any) -> Estimate:
        fields |= {"model": self.sample.model, "basis": self.sample.basis, "group": self.sample.group}
        return Estimate(point=self.point, measure=measure, estimate=float(estimate) + 0.0, **fields)

    def bounded(self, measure: Measure, value: float, bounds: tuple[Any, Any], method: str) -> Estimate:
        """An interval never leaves the measure's range, nor leaves out its own estimate."""
        is_slope = measure.name.endswith("calibration_slope")
        if is_slope and self.sample.weakness > unsteady.TOO_WEAK_FOR_SLOPE:
            return self.row(measure.name, value, note=unsteady.NO_SLOPE)
        widening = unsteady.widening_of_slope(self.sample.widening) if is_slope else self.sample.widening
        if widening > 1 and measure.judges:
            bounds = tuple(np.clip(value + widening * (np.array(bounds) - value), *measure.range))
            method += f", widened by {widening - 1:.0%}"
        lower, upper = np.clip([min(bounds[0], value), max(bounds[1], value)], *measure.range)
        note = IGNORES_FIT if self.sample.basis.is_learnt_from and measure.better is not None else ""
        row = self.row(measure.name, value, lower=float(lower), upper=float(upper), method=method, note=note)
        return unsteady.stretched(row, measure, value * self.sample.slope_factor) if is_slope else row

    def missing(self, measure: Measure) -> Estimate:
        """The row of a measure that has no value here."""
        if measure.needs == "probability" and not self.sample.scores.is_probability:
            return self.row(measure.name, note=self.sample.scores.not_probability)
        return self.row(measure.name, note=f"undefined: {measure.undefined}")

    def counted(self, measure: Measure, observed: Any, draws: Any, method: str = "bootstrap percentile") -> Estimate:
        """`observed` is the rows' ConfusionMatrix or SufficientStatistics, and `draws` the resamples', or None."""
        value = measure(observed).item()
        if not np.isfinite(value):
            return self.missing(measure)
        if measure.share is not None and self.sample.cases.independent:
            return self._wilson(measure, value, observed, None)
        if draws is None:
            return self.row(measure.name, value, note=NO_RESAMPLES)
        if measure.share is not None:
            return self._wilson(measure, value, observed, draws)
        return self._percentile(measure, value, measure(draws).ravel(), method)

    def _wilson(self, measure: Measure, value: float, observed: Any, draws: Any) -> Estimate:
        assert measure.share is not None
        part, whole = (count.item() for count in measure.share(observed))
        share, size, method = part / whole, whole, "Wilson"
        if draws is not None:
            # Korn and Graubard: as many independent cases as would give the variance that the resamples show.
            method = "Wilson, on the bootstrap's effective sample size"
            with np.errstate(invalid="ignore"):
                shares = np.divide(*measure.share(draws)).ravel()
            shares = shares[~np.isnan(shares)]
            if len(shares) < intervals.FEWEST_REPLICATES or not np.isfinite(self.z):
                return self.row(measure.name, value, note="no interval: too few usable resamples")
            cases = self.sample.cases
            cautious = whole / cases.n * min(cases.units, cases.effective_rows)
            size = share * (1 - share) / shares.var() if 0 < share < 1 and shares.var() > 0 else cautious
        scale = whole if measure.unit == "count" else 1
        lower, upper = intervals.wilson(share, size, self.z)
        return self.bounded(measure, value, (lower * scale, upper * scale), method)

    def _percentile(self, measure: Measure, value: float, values: Floats, method: str) -> Estimate:
        lower, upper = intervals.percentiles(values, self.level)
        if np.isnan(lower):
            return self.row(measure.name, value, note=FEW_RESAMPLES)
        if upper - lower <= 1e-12 * abs(value):
            return self.row(measure.name, value, note="no interval: nearly every resample gives the same value")
        missing = np.isnan(values).mean()
        remark = f"{missing:.0%} of the resamples give it no value" if missing >= 0.025 else ""
        return noted(self.bounded(measure, value, (lower, upper), method), remark)
