"""Figures that allow for what was learnt from the rows."""

from dataclasses import replace

import numpy as np
from scipy.special import expit, logit

from fitreport.analysis.calls import SPARSE
from fitreport.analysis.cuts import Cuts
from fitreport.analysis.design import Design
from fitreport.analysis.instability import instability_of
from fitreport.analysis.optimism import Trial, trials
from fitreport.analysis.records.estimates import Alert, Basis, Estimate
from fitreport.analysis.records.validation import Validation
from fitreport.analysis.replicates import Replicates
from fitreport.analysis.settings import Policy
from fitreport.analysis.uncertainty import Estimator
from fitreport.analysis.views import View
from fitreport.stats import intervals
from fitreport.stats.arrays import Floats

FEW_EVENTS = 50
MOST_SKEW = 2


def validate(
    view: View, cuts: Cuts, design: Design | None, replicates: Replicates | None, policy: Policy, level: float
) -> Validation:
    """`view` holds the rows that were learnt from."""
    learnt = view.basis == "apparent" or cuts.points[0].is_tuned
    if replicates is None:
        text = "With no resamples nothing corrects for fitting or tuning, so figures on those rows are optimistic."
        return Validation(view.model, (), None, (Alert("caution", text, view.model),) if learnt else ())
    rows = [row for trial in trials(view, cuts, replicates, policy) for row in validated(view, trial, level)]
    instability = None if design is None else instability_of(view, cuts, design, replicates.repeated, level)
    alerts = (_few_events(view),) if learnt and view.cases.rarer < FEW_EVENTS else ()
    return Validation(view.model, tuple(rows), instability, alerts)


def _few_events(view: View) -> Alert:
    text = (
        f"The rarer class has only {view.cases.rarer:,.0f} cases to learn from. Below {FEW_EVENTS}, corrected and "
        "out-of-bag intervals can be too narrow, above all that of the AUC."
    )
    return Alert("caution" if view.cases.rarer < FEW_EVENTS / 2 else "note", text, view.model)


def validated(view: View, trial: Trial, level: float) -> list[Estimate]:
    """The corrected and the out-of-bag row."""
    return [_row(view, trial, basis, level) for basis in ("corrected", "out_of_bag")]


def _row(view: View, trial: Trial, basis: Basis, level: float) -> Estimate:
    """The intervals are for the reported model's performance on new rows. Their form was chosen by simulation."""
    estimator, measure = Estimator(replace(view, basis=basis), level, trial.point), trial.measure
    centre = trial.corrected if basis == "corrected" else trial.left_out
    if np.isnan(trial.apparent):
        return estimator.missing(measure)
    if np.isnan(centre):
        return estimator.row(measure.name, note="undefined: too few resamples give it a value")
    value = float(trial.unscaled(centre))
    # Resamples of a rate with almost no misses, or no hits, hardly vary. Its count of cases then sets the least doubt.
    is_sparse = min(trial.apparent, 1 - trial.apparent) * trial.among < SPARSE
    least = intervals.wilson(value, trial.among, estimator.z) if is_sparse else (value, value)
    if not trial.error > 1e-12:
        if is_sparse:
            return estimator.bounded(measure, value, least, "Wilson")
        return estimator.row(measure.name, value, note="no interval: the resamples do not show how much it could vary")
    if basis == "out_of_bag":
        # Out of bag undersells a model that has seen every row, and the correction oversells a weak one.
        middle, doubt = (trial.corrected + centre) / 2, (trial.corrected - centre) / 2
        bounds = _around(trial, middle, doubt, estimator)
        method = "bootstrap optimism, spanning corrected and out of bag"
    elif isinstance(measure.better, float):
        # A weak model's calibration slope has a long tail, which a standard error would spread to both sides.
        lower, upper = intervals.percentiles(trial.optimism, level)
        margins = trial.apparent - trial.corrected - np.array([upper, lower])
        bounds = trial.corrected + margins * estimator.z / intervals.critical_value(level)
        method = "bootstrap optimism, percentile"
    else:
        # The bootstrap finds only about three quarters of the optimism that comes from picking a threshold.
        doubt = (trial.apparent - centre) / 3 if trial.is_tuned else 0.0
        bounds, method = _around(trial, centre, doubt, estimator), "bootstrap optimism, standard error"
    lower, upper = trial.unscaled(bounds)
    return estimator.bounded(measure, value, (min(lower, least[0]), max(upper, least[1])), method)


def _around(trial: Trial, centre: float, doubt: float, estimator: Estimator) -> Floats:
    """A bounded measure varies less near its bounds, so its interval is built on the logit of its range."""
    half, (low, high) = estimator.z * np.hypot(trial.error, doubt), trial.measure.range
    if not np.isfinite(high - low):
        return centre + np.array([-half, half])
    # The spread was seen around the apparent figure, but a loss varies more in an overfitted refit, not less.
    seen_at = centre if trial.measure.better == "lower" and not trial.point else trial.apparent
    edge = min(trial.error / (high - low) / 2, 0.25)
    middle, seen_at = np.clip((np.array([centre, seen_at]) - low) / (high - low), edge, 1 - edge)
    margins = np.array([-half, half]) / (high - low) / (seen_at * (1 - seen_at))
    # On a bound the logit's slope is infinite, and would carry the inner end across most of the range.
    return np.clip(low + (high - low) * expit(logit(middle) + margins), *centre + MOST_SKEW * np.array([-half, half]))
