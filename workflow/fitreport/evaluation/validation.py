"""Figures that allow for what was learnt, and how far single predictions move."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, logit

from fitreport.bases import Basis
from fitreport.estimates import Alert, Band, Estimate
from fitreport.evaluation import unsteady
from fitreport.evaluation.at_threshold import SPARSE
from fitreport.evaluation.operating_points import OperatingPoints
from fitreport.evaluation.optimism import OptimismEstimate, optimism_estimates, typical
from fitreport.evaluation.replicates import Repeated, Replicates
from fitreport.evaluation.sample import Sample
from fitreport.evaluation.uncertainty import NO_SPREAD, Estimator
from fitreport.models.design import Design
from fitreport.settings import DecisionRule
from fitreport.stats import intervals
from fitreport.stats.arrays import Floats
from fitreport.stats.quantiles import spread_evenly

FEW_EVENTS = 50
MOST_SKEW = 2

MOST_REFITS, BINS = 1000, 40


@dataclass(frozen=True)
class Instability:
    """How one row's prediction moves when the model is fitted to a resample."""

    spread: Band
    """By reported probability: the central range, at the config's level, of what the refits give such rows."""
    mean_change: float
    """The mean absolute change in probability, over rows and refits."""
    mean_flips: float
    """The share of rows that a refit, at its own threshold, gives the other call."""


@dataclass(frozen=True)
class Validation:
    estimates: tuple[Estimate, ...]
    """Corrected and out of bag: all that judge a fitted model, and those at tuned thresholds for other scores."""
    instability: Instability | None
    alerts: tuple[Alert, ...]
    terms_kept: tuple[float, ...] = ()
    """For each term that the recipe may drop, the share of the resamples that kept it."""


def validate(
    sample: Sample,
    operating: OperatingPoints,
    design: Design | None,
    replicates: Replicates | None,
    decision: DecisionRule,
    level: float,
) -> Validation:
    """`sample` holds the rows that were learnt from."""
    if sample.overfits:
        return Validation((), None, ())
    learnt = sample.basis.is_learnt_from or operating.points[0].is_tuned
    if replicates is None:
        text = "With no resamples nothing corrects for fitting or tuning, so figures on those rows are optimistic."
        return Validation((), None, (Alert("caution", text, sample.model),) if learnt else ())
    rows = bootstrapped_estimates(sample, operating, replicates, decision, level)
    instability = (
        instability_of(sample, operating, design, replicates.repeated, level) if sample.basis.is_learnt_from else None
    )
    alerts = (_few_events(sample),) if learnt and sample.cases.rarer < FEW_EVENTS else ()
    shares = tuple(map(typical, replicates.repeated.terms_kept))
    return Validation(tuple(rows), instability, alerts, shares)


def bootstrapped_estimates(
    sample: Sample, operating: OperatingPoints, replicates: Replicates, decision: DecisionRule, level: float
) -> list[Estimate]:
    """The corrected and the out-of-bag row of every measure."""
    corrections = list(optimism_estimates(sample, operating, replicates, decision))
    for auc in (each for each in corrections if each.measure.name == "auc"):
        if sample.is_unsteady:
            sample = replace(sample, weakness=unsteady.weakness(auc.left_out, auc.error))
        else:
            sample = replace(sample, weakness=unsteady.overfitting(auc.apparent, auc.left_out))
    bases = (Basis.CORRECTED, Basis.OUT_OF_BAG)
    return [corrected_row(sample, correction, basis, level) for correction in corrections for basis in bases]


def _few_events(sample: Sample) -> Alert:
    text = (
        f"The rarer class has only {sample.cases.rarer:,.0f} cases to learn from. Below {FEW_EVENTS}, corrected and "
        "out-of-bag intervals can be too narrow, above all that of the AUC."
    )
    return Alert("caution" if sample.cases.rarer < FEW_EVENTS / 2 else "note", text, sample.model)


def corrected_row(sample: Sample, correction: OptimismEstimate, basis: Basis, level: float) -> Estimate:
    """The intervals are for the reported model's performance on new rows. Their form was chosen by simulation."""
    estimator, measure = Estimator(replace(sample, basis=basis), level, correction.point), correction.measure
    centre = correction.corrected if basis == Basis.CORRECTED else correction.left_out
    if np.isnan(correction.apparent):
        return estimator.missing(measure)
    if np.isnan(centre):
        return estimator.row(measure.name, note="undefined: too few resamples give it a value")
    value = float(correction.unscaled(centre))
    # Resamples of a rate with almost no misses, or no hits, hardly vary. Its count of cases then sets the least doubt.
    is_sparse = min(correction.apparent, 1 - correction.apparent) * correction.among < SPARSE
    least = intervals.wilson(value, correction.among, estimator.z) if is_sparse else (value, value)
    if not correction.error > 1e-12:
        if is_sparse:
            return estimator.bounded(measure, value, least, "Wilson")
        return estimator.row(measure.name, value, note=NO_SPREAD)
    # Resamples of clusters find only about three quarters of a fit's optimism, and too little of its spread.
    is_understated = sample.basis.is_learnt_from and sample.cases.cluster is not None
    if sample.weakness and np.isfinite(correction.corrected + correction.left_out):
        # Resamples take the noise that was learnt for signal, so they find too little optimism. Out of bag errs the
        # other way, and the truth can lie near either.
        ends = np.array([_around(correction, at, 0.0, estimator) for at in (correction.corrected, correction.left_out)])
        bounds = np.array([ends.min(), ends.max()])
        method = "bootstrap optimism, around both corrected and out of bag"
    elif basis == Basis.OUT_OF_BAG or (is_understated and np.isfinite(correction.left_out)):
        # Out of bag undersells a model that has seen every row, and the correction oversells a weak one.
        doubt = (correction.corrected - correction.left_out) / 2
        unfound = (correction.apparent - correction.corrected) / 2 if is_understated else 0.0
        middle = (correction.corrected + correction.left_out) / 2
        bounds = _around(correction, middle, np.hypot(doubt, unfound), estimator)
        method = "bootstrap optimism, spanning corrected and out of bag"
    elif isinstance(measure.better, float):
        # A weak model's calibration slope has a long tail, which a standard error would spread to both sides.
        lower, upper = intervals.percentiles(correction.optimism, level)
        margins = correction.apparent - correction.corrected - np.array([upper, lower])
        bounds = correction.corrected + margins * estimator.z / intervals.critical_value(level)
        method = "bootstrap optimism, percentile"
    else:
        # The bootstrap finds only about three quarters of the optimism that comes from picking a threshold.
        doubt = (correction.apparent - centre) / 3 if correction.is_tuned else 0.0
        bounds, method = _around(correction, centre, doubt, estimator), "bootstrap optimism, standard error"
    lower, upper = correction.unscaled(bounds)
    return estimator.bounded(measure, value, (min(lower, least[0]), max(upper, least[1])), method)


def _around(correction: OptimismEstimate, centre: float, doubt: float, estimator: Estimator) -> Floats:
    """A bounded measure varies less near its bounds, so its interval is built on the logit of its range."""
    half, (low, high) = estimator.z * np.hypot(correction.error, doubt), correction.measure.range
    if correction.is_skewed and centre > half / MOST_SKEW:
        return np.minimum(centre * np.exp(np.array([-half, half]) / centre), centre + MOST_SKEW * half)
    if correction.is_skewed:
        return np.array([0, centre + MOST_SKEW * half])
    if not np.isfinite(high - low):
        return centre + np.array([-half, half])
    # The spread was seen around the apparent figure, but a loss varies more in an overfitted refit, not less.
    seen_at = centre if correction.measure.better == "lower" and not correction.point else correction.apparent
    edge = min(correction.error / (high - low) / 2, 0.25)
    middle, seen_at = np.clip((np.array([centre, seen_at]) - low) / (high - low), edge, 1 - edge)
    margins = np.array([-half, half]) / (high - low) / (seen_at * (1 - seen_at))
    # On a bound the logit's slope is infinite, and would carry the inner end across most of the range.
    return np.clip(low + (high - low) * expit(logit(middle) + margins), *centre + MOST_SKEW * np.array([-half, half]))


def instability_of(
    sample: Sample, operating: OperatingPoints, design: Design | None, repeated: Repeated, level: float
) -> Instability | None:
    usable = np.flatnonzero(~np.isnan(repeated.cuts[0]))[:MOST_REFITS]
    if len(usable) < intervals.FEWEST_REPLICATES:
        return None
    rows, kept = spread_evenly(sample.scores.rank, sample.cases.weight), repeated.kept[:, usable]
    design = design if design and design.is_all else None
    eta = kept if design is None else design.columns[rows] @ kept
    if design and design.offset is not None:
        eta += design.offset[rows, None]
    reported, refitted = sample.scores.value(sample.scores.rank[rows]), sample.scores.value(eta)
    flips = (eta > repeated.cuts[0, usable]) != (sample.scores.rank[rows, None] > operating.points[0].cut)
    bins = np.digitize(reported, np.linspace(reported[0], reported[-1], BINS + 1)[1:-1])
    members = [bins == each for each in np.unique(bins)]
    x = np.array([reported[each].mean() for each in members])
    changes = refitted - reported[:, None]
    margins = np.transpose([intervals.percentiles(changes[each].ravel(), level) for each in members])
    lower, upper = (x + margins).clip(0, 1)
    return Instability(Band(x, lower, upper), float(np.abs(changes).mean()), float(flips.mean()))
