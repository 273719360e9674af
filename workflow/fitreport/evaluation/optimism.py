"""Each measure as it comes out when the whole procedure is repeated on a resample and judged on other rows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fitreport.bases import Basis
from fitreport.evaluation.at_threshold import risk_at
from fitreport.evaluation.operating_points import OperatingPoints
from fitreport.evaluation.replicates import Replicates
from fitreport.evaluation.sample import Sample, matrices_of, threshold_measures
from fitreport.settings import DecisionRule
from fitreport.stats import intervals
from fitreport.stats.arrays import Floats
from fitreport.stats.measures import Measure, overall_measures


@dataclass(frozen=True)
class OptimismEstimate:
    """One measure at one point. Ratios are held as logarithms, on which their errors are symmetric."""

    measure: Measure
    point: str
    apparent: float
    resample: Floats
    original: Floats
    out_of_bag: Floats
    fixed_on_resample: Floats
    """The measure of the reported scores and threshold, with nothing learnt again; `fixed_out_of_bag` likewise."""
    fixed_out_of_bag: Floats
    is_tuned: bool = False
    """Whether a rule picked its threshold."""
    among: float = np.nan
    """For a rate of independent cases: how many it is a share of."""
    is_skewed: bool = False
    """Whether it is a sum of a few large amounts, whose spread grows with it."""

    @cached_property
    def optimism(self) -> Floats:
        """By replicate, with NaN where it has no value. It stands for the apparent figure less the true one."""
        with np.errstate(invalid="ignore"):
            return finite_or_nan(self.resample - self.original)

    @cached_property
    def corrected(self) -> float:
        """Harrell's estimate."""
        return self.centre(Basis.CORRECTED, not self._keeps_bias)

    @cached_property
    def left_out(self) -> float:
        return self.centre(Basis.OUT_OF_BAG, not self._keeps_bias)

    def centre(self, basis: Basis, controlled: bool) -> float:
        """The corrected or out-of-bag estimate. If `controlled`, the fixed scores serve as a control variate.

        A fit that ranks every resample as the reported scores do is then corrected by exactly nothing.
        """
        if basis == Basis.CORRECTED:
            changes, luck = -self.optimism, self.apparent - self.fixed_on_resample
        else:
            changes, luck = finite_or_nan(self.out_of_bag) - self.apparent, self.fixed_out_of_bag - self.apparent
        controlled_mean = typical(changes - finite_or_nan(luck)) if controlled else np.nan
        return self.apparent + (typical(changes) if np.isnan(controlled_mean) else controlled_mean)

    @property
    def _keeps_bias(self) -> bool:
        """The control variate would cancel the bootstrap's estimate of a measure's own bias, as a ratio has."""
        return self.measure.biased or self.measure.unit == "ratio"

    @cached_property
    def error(self) -> float:
        """The standard error of the corrected figure."""
        return float(np.nanstd(self.optimism)) if np.isfinite(self.corrected) else np.nan

    def unscaled(self, values: Floats | float) -> Floats:
        with np.errstate(over="ignore"):
            return np.clip(np.exp(values) if self.measure.unit == "ratio" else values, *self.measure.range)


def finite_or_nan(values: Floats) -> Floats:
    return np.where(np.isfinite(values), values, np.nan)


def typical(values: Floats) -> float:
    """The mean, unless most replicates have no value: that of the rest would describe an unusual few."""
    defined = values[~np.isnan(values)]
    return float(defined.mean()) if len(defined) >= max(len(values) / 2, intervals.FEWEST_REPLICATES) else np.nan


def optimism_estimates(
    sample: Sample,
    operating: OperatingPoints,
    replicates: Replicates,
    decision: DecisionRule,
    points: int | None = None,
) -> Iterator[OptimismEstimate]:
    """Estimates the optimism of every measure of a fit, and of the measures at any model's tuned thresholds.

    `points` limits them to the first so many operating points.
    """
    if sample.overfits:
        return
    repeated, is_fitted = replicates.repeated, sample.basis.is_learnt_from
    refits = (repeated.resample, repeated.original, repeated.out_of_bag)
    controls = (replicates.fixed[0].statistics, repeated.fixed_out_of_bag)
    if is_fitted:
        observed = sample.with_concordance(sample.statistics_with_calibration())
        observed = sample.with_partial_auc(observed, operating.roc_part)
        for measure in (each for each in overall_measures(operating.roc_part) if each.judges and sample.gives(each)):
            yield optimism_of(measure, "", measure(observed), *map(measure, refits + controls))
    for index, point in enumerate(operating.points[:points]):
        if not is_fitted and not point.is_tuned:
            continue
        repicked = sample.scores.value(finite_or_nan(repeated.cuts[index])) if point.is_tuned else point.threshold
        table = matrices_of(sample.statistics(np.array([point.cut])), decision, risk_at(sample, point.threshold))
        tables = [
            matrices_of(statistics.at(slice(index, index + 1)), decision, risk_at(sample, threshold))
            for some, threshold in ((refits, repicked), (controls, point.threshold))
            for statistics in some
        ]
        for measure in (measure for measure in threshold_measures(decision) if measure.judges):
            correction = optimism_of(measure, point.name, measure(table), *map(measure, tables))
            among = measure.share(table)[1].item() if measure.share and sample.cases.independent else np.nan
            yield replace(correction, is_tuned=point.is_tuned, among=among)


def optimism_of(measure: Measure, point: str, *values: Floats) -> OptimismEstimate:
    """`values` are the apparent figure and then the replicates, in the order of the record's fields."""
    with np.errstate(divide="ignore"):
        apparent, *replicates = (np.log(each).ravel() if measure.unit == "ratio" else each.ravel() for each in values)
    return OptimismEstimate(measure, point, float(finite_or_nan(apparent)[0]), *replicates)  # type: ignore[arg-type]
