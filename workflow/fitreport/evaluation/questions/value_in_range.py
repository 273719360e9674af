"""Does it beat using no model at every threshold of the config's range?"""

from dataclasses import replace
from math import isnan

import numpy as np

from fitreport.estimates import Estimate
from fitreport.evaluation.questions.protocol import Evidence, Verdict
from fitreport.evaluation.questions.settling import events_to_settle, would_settle
from fitreport.numbers import exact
from fitreport.stats.arrays import Floats

NO_CURVE = "Net benefit over `decision_range` needs a probability, and rows with both events and non-events."
FLATTERED = (
    "It seems to beat using no model, but only on the rows that it was learnt from. "
    "Raise `bootstrap.replicates`, or set `data.holdout`."
)
NEXT_TO_NONE = 0.001
"""A rule that treats under this share of the cases differently from the rest flags all, or none."""


def over_range(evidence: Evidence) -> Verdict:
    """A pass needs every threshold's lower bound above 0, so it needs no allowance for their number. A fail does."""
    curve = evidence.model.decision_curve
    if curve is None or (gains := curve.gains) is None:
        return Verdict(verdict="not_examined", reason=NO_CURVE)
    thresholds, whole = curve.thresholds, _where(curve.thresholds)
    estimate = min(float(gains.estimate.min()), gains.between[0])
    row = Estimate(model=evidence.name, basis=curve.basis, measure="least_net_benefit_gain", estimate=estimate)
    row = replace(row, note=f"over the thresholds {whole}")
    if np.isfinite(gains.lower + gains.upper_of_all).all():
        lower, upper = min(float(gains.lower.min()), gains.between[1]), float(gains.upper_of_all.min())
        row = replace(row, lower=lower, upper=upper, method="paired, MOVER; the upper end by Bonferroni's rule")
    found = Verdict(verdict="inconclusive", reason="", figure=row, standing="unclear")
    if row.upper <= 0:
        reason = f"At {_some(thresholds[gains.upper_of_all <= 0])} it has less net benefit than using no model."
        return replace(found, verdict="fail", reason=reason, standing="loses")
    if (is_constant := (gains.flagged == 0) | (gains.flagged == 1)).any():
        share = gains.flagged[is_constant][0]
        extent = "every case" if share else "no case"
        reason = f"At {_some(thresholds[gains.flagged == share])} it flags {extent}, which needs no model."
        # A few rows may by chance hold none of the cases that lie beyond a threshold.
        if is_constant.all() or (1 - NEXT_TO_NONE) ** gains.cases < evidence.alpha / 2:
            return replace(found, verdict="fail", reason=reason, standing="constant")
        return replace(found, reason=f"{reason} More rows may hold cases on both sides.")
    if row.lower > 0 and row.basis.is_learnt_from:
        return replace(found, reason=FLATTERED, standing="flattered")
    if row.lower > 0:
        reason = f"At every threshold {whole} it has more net benefit than the better of flagging all and none."
        return replace(found, verdict="pass", reason=reason, standing="saves")
    if isnan(row.lower):
        return replace(found, reason="The gain has no interval, as the rows come from too few clusters.")
    is_open = gains.lower <= 0
    needed = [
        events_to_settle(replace(row, estimate=middle, lower=lower, upper=upper), evidence.events, 0)
        for middle, lower, upper in np.c_[gains.estimate, gains.lower, gains.upper_of_all][is_open].tolist()
    ]
    # A loss at one threshold would settle it, but a pass needs a gain at them all.
    losses = [each for each, middle in zip(needed, gains.estimate[is_open], strict=True) if each and middle < 0]
    more = min(losses) if losses else max(filter(None, needed), default=None)
    where = _some(thresholds[is_open]) if is_open.any() else f"every threshold {whole}"
    reason = f"The data do not show whether it beats using no model at {where}. {would_settle(more)}"
    return replace(found, reason=reason, more_events=more)


def _where(thresholds: Floats) -> str:
    return f"from {exact(thresholds[0])} to {exact(thresholds[-1])}"


def _some(thresholds: Floats) -> str:
    """They need not be neighbours."""
    if len(thresholds) == 1:
        return f"the threshold {exact(thresholds[0])}"
    return f"{len(thresholds)} thresholds {_where(thresholds)}"
