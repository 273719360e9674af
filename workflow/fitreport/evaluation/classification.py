"""How well does it classify at each operating point, and how firmly do the data fix those points?"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from fitreport.estimates import TUNED_HERE, Alert, Estimate
from fitreport.evaluation.at_threshold import point_estimates
from fitreport.evaluation.bases import Estimates
from fitreport.evaluation.decision_curve import DecisionCurve, decision_curves
from fitreport.evaluation.operating_points import OperatingPoint, OperatingPoints
from fitreport.evaluation.paired_savings import PairedSaving, paired_savings
from fitreport.evaluation.replicates import Replicates, Trouble
from fitreport.evaluation.sample import Sample
from fitreport.evaluation.uncertainty import FEW_RESAMPLES, NO_RESAMPLES, Estimator, noted
from fitreport.settings import DecisionRule, Resampling
from fitreport.stats import intervals, thresholds
from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.measures import MEASURES, THRESHOLD

LOPSIDED = 0.8
"""From this null accuracy up, accuracy says more about the prevalence than about the model."""


@dataclass(frozen=True)
class Spread:
    """Where a rule puts the threshold, over the resamples."""

    point: str
    quantiles: Floats
    """The interval's lower end, the three quartiles and its upper end."""
    all_or_none: float
    """The share of resamples, left out of the quantiles, in which the rule flags all rows or none."""
    is_representative: bool = False
    """Whether there are quantiles, and they leave out no more resamples than the interval's own tails do."""


@dataclass(frozen=True)
class ResampleCounts:
    requested: int
    used: int
    one_class: int
    """Skipped."""
    failed: int
    """Skipped: the refit did not converge."""
    separated: int
    """Kept."""
    lost_level: int
    """Kept: a term could not be estimated, as when a level is absent."""
    are_merged: bool = False
    """Whether they were drawn from merged cells. See merged_counts.py."""

    @classmethod
    def of(cls, one_class: Bools, trouble: Ints) -> Self:
        trouble = trouble[~one_class]
        failed = (trouble & Trouble.FAILED) > 0
        separated, lost = (int((trouble[~failed] & flag > 0).sum()) for flag in (Trouble.SEPARATED, Trouble.LOST_LEVEL))
        return cls(len(one_class), int((~failed).sum()), int(one_class.sum()), int(failed.sum()), separated, lost)


@dataclass(frozen=True)
class Classification:
    """One model's operating points, the measures at each, and what became of the resamples."""

    points: tuple[OperatingPoint, ...]
    """The chosen one first."""
    spreads: tuple[Spread, ...]
    resamples: ResampleCounts
    estimates: tuple[Estimate, ...]
    alerts: tuple[Alert, ...]
    savings: tuple[PairedSaving, ...] = ()
    """Of the chosen point, on the observed basis."""
    decision_curves: tuple[DecisionCurve, ...] = ()
    """The observed one first. Scores that are neither probabilities nor calls have none."""
    decision_range: tuple[float, float] | None = None
    stated_prevalence: float | None = None


def classify(
    samples: list[Sample],
    operating: OperatingPoints,
    replicates: Replicates | None,
    decision: DecisionRule,
    resampling: Resampling,
) -> Classification:
    estimates, spreads = [], []
    for index, point in enumerate(operating.points):
        spread = None
        if replicates is not None and point.is_tuned:
            spread = spread_of(samples[0], point, replicates.repeated.cuts[index], decision, resampling.level)
            spreads.append(spread)
        for part, sample in enumerate(samples):
            statistics = None if replicates is None else replicates.fixed[part].statistics.at(slice(index, index + 1))
            rows = point_estimates(sample, point, statistics, decision, resampling)
            if part == 0 and point.is_tuned and not sample.overfits:
                rows = [noted(row, TUNED_HERE) if MEASURES[row.measure].judges else row for row in rows]
            estimates += [threshold_estimate(sample, point, spread, resampling.level), *rows]
    resamples = _count(replicates)
    alerts = _alerts(samples[0].model, operating.points[0], resamples)
    savings = paired_savings(samples[-1], operating.points[0], decision, resampling.level)
    found = Classification(operating.points, tuple(spreads), resamples, tuple(estimates), tuple(alerts), savings)
    curves = decision_curves(samples, operating, replicates, decision, resampling.level)
    return replace(
        found, decision_curves=curves, decision_range=decision.decision_range, stated_prevalence=decision.prevalence
    )


def rare_class(figures: Estimates) -> str:
    """`event` or `non_event`, if that class is so rare that high accuracy comes cheaply; otherwise empty."""
    if not figures.observed("null_accuracy").estimate >= LOPSIDED:
        return ""
    return "event" if figures.observed("prevalence").estimate < 0.5 else "non_event"


def threshold_estimate(sample: Sample, point: OperatingPoint, spread: Spread | None, level: float) -> Estimate:
    estimator = Estimator(sample, level, point.name)
    row = estimator.row("threshold", point.threshold, note=point.note)
    if sample.group:
        return estimator.row("threshold", point.threshold, note="no interval: it is the overall threshold")
    if not point.is_tuned:
        return noted(row, "no interval: it is the default" if point.by_default else "no interval: the config sets it")
    if np.isnan(point.threshold):
        return row
    # A tally's scores may be the means of bins, and a threshold between two of them would then split a bin.
    if not sample.cases.is_tally:
        row = noted(row, f"thresholds from {point.same_from:.6g} to {point.same_to:.6g} give the same table")
    if spread is None:
        return noted(row, NO_RESAMPLES)
    if np.isnan(spread.quantiles[0]):
        return noted(row, FEW_RESAMPLES)
    bounded = estimator.bounded(THRESHOLD, point.threshold, tuple(spread.quantiles[[0, -1]]), "")
    row = replace(row, lower=bounded.lower, upper=bounded.upper, method="bootstrap percentile, picked again")
    left_out = f"the interval leaves out the {spread.all_or_none:.0%} of resamples that flag all rows or none"
    return noted(row, left_out if spread.all_or_none >= 0.025 else "")


def spread_of(sample: Sample, point: OperatingPoint, cuts: Floats, decision: DecisionRule, level: float) -> Spread:
    usable, inside = cuts[~np.isnan(cuts)], cuts[np.isfinite(cuts)]
    all_or_none = 1 - len(inside) / len(usable) if len(usable) else np.nan
    if len(inside) < intervals.FEWEST_REPLICATES:
        return Spread(point.name, np.full(5, np.nan), all_or_none)
    lower, upper = intervals.percentiles(inside, level)
    quantiles = [float(lower), *np.quantile(inside, [0.25, 0.5, 0.75], method="nearest"), float(upper)]
    named = np.sort([_as_threshold(sample, cut, decision) for cut in quantiles])
    return Spread(point.name, named, all_or_none, all_or_none <= round(1 - level, 12))


def _as_threshold(sample: Sample, cut: float, decision: DecisionRule) -> float:
    """Scores that were not refitted keep their steps, so a cut is named as the reported threshold would be."""
    if sample.basis.is_as_given:
        low, high = sample.counts.cuts_of(int(sample.counts.step_at(np.asarray(cut))))
        if (shortest := thresholds.shortest_threshold(sample.scores, low, high, decision.inclusive)) is not None:
            return shortest
    return float(sample.scores.value(cut))


def _count(replicates: Replicates | None) -> ResampleCounts:
    if replicates is None:
        return ResampleCounts(0, 0, 0, 0, 0, 0)
    return ResampleCounts.of(np.isnan(replicates.fixed[0].statistics.events), replicates.repeated.trouble)


def _alerts(model: str, chosen: OperatingPoint, resamples: ResampleCounts) -> list[Alert]:
    alerts = []
    if not chosen.met:
        alerts.append(Alert("grave", f"The threshold rule cannot be met: {chosen.note}.", model))
    return alerts + skipped_alerts(model, resamples)


def skipped_alerts(model: str, resamples: ResampleCounts) -> list[Alert]:
    alerts = []
    skipped = resamples.requested - resamples.used
    if skipped > 0.01 * resamples.requested:
        counts = {"held one class": resamples.one_class, "could not be refitted": resamples.failed}
        causes = " and ".join(f"{count:,} {cause}" for cause, count in counts.items() if count)
        text = f"Of {resamples.requested:,} resamples, {causes}. They were skipped"
        alerts.append(Alert("caution", f"{text}, so the bootstrap's intervals may be too narrow.", model))
    return alerts
