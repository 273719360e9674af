"""Does it hold on new rows: on rows not learnt from, since the baseline, and at a new centre?"""

from dataclasses import dataclass, replace
from math import isnan
from typing import ClassVar, Self

import numpy as np
from scipy.special import ndtri

from fitreport.config.schema import SectionKey
from fitreport.estimates import Estimate
from fitreport.evaluation.pooled import Pooled, around, is_left_out_in_turn
from fitreport.evaluation.questions.calibration import CalibrationVerdict
from fitreport.evaluation.questions.protocol import GRAVITY, Evidence, Verdict
from fitreport.evaluation.questions.ranking import RankingVerdict
from fitreport.evaluation.questions.settling import more_events, would_settle
from fitreport.numbers import trimmed

AT_A_CENTRE = {
    "auc": "it may rank too poorly",
    "observed_expected": "its probabilities may be too high or too low",
    "calibration_slope": "its probabilities may be too extreme or not extreme enough",
}


@dataclass(frozen=True, kw_only=True)
class NewRowsVerdict(Verdict):
    """The gravest of its parts. Of those that are inconclusive, the one that needs the most events speaks."""

    needs: ClassVar[SectionKey] = "validation"

    @classmethod
    def judge(cls, evidence: Evidence) -> Self:
        parts = [*_on_unseen_rows(evidence), *_at_new_centre(evidence)]
        return cls(**vars(min(parts, key=lambda part: (GRAVITY.index(part.verdict), -(part.more_events or np.inf)))))


def _has_baseline(evidence: Evidence) -> bool:
    """A model that is fitted afresh is not the baseline's, and so is not held to it."""
    return bool(evidence.since and evidence.name in evidence.since.matched and not evidence.summary.is_fitted)


def _level(evidence: Evidence) -> float:
    """Calibration, the baseline and the centres can each fail a sound model by chance, so they share `alpha`."""
    return evidence.alarm_level / (1 + _has_baseline(evidence) + bool(evidence.run.pooled))


def rows_judged(evidence: Evidence) -> str:
    if evidence.figures.leading_bases[0].is_held_out:
        return "held-out rows"
    return "new rows" if _has_baseline(evidence) else "resampled rows, not new ones"


def _on_unseen_rows(evidence: Evidence) -> list[Verdict]:
    summary, basis, has_baseline = evidence.summary, evidence.figures.leading_bases[0], _has_baseline(evidence)
    if basis.is_learnt_from:
        return [Verdict(verdict="not_examined", reason="That needs resamples or a holdout.")]
    if not (summary.is_fitted or has_baseline or basis.is_held_out):
        reason = "The score may have been built on these rows. A `baseline` or `data.holdout` would tell."
        return [Verdict(verdict="not_examined", reason=reason)]
    rows = rows_judged(evidence)
    parts: list[Verdict] = [_since_baseline(evidence)] if has_baseline and "baseline" in evidence.asks else []
    if "ranking" in evidence.asks:
        parts.append(_part(RankingVerdict.judge(evidence), rows, "it ranks too poorly", "it ranks well enough"))
    if summary.is_probability and "calibration" in evidence.asks:
        right = CalibrationVerdict.judge(evidence)
        if right.standing == "off" and right.p_value >= _level(evidence):
            right = replace(right, verdict="inconclusive")
        parts.append(_part(right, rows, f"its probabilities are {right.faults or 'wrong'}", "its probabilities hold"))
    if any(part.verdict != "pass" for part in parts):
        return parts
    # With no figure, so that page one gives the reason: it says which rows these were.
    held = "its ranking and its probabilities hold" if summary.is_probability else "its ranking holds"
    since = f", and the AUC has lost less than {trimmed(evidence.margins.auc_loss)}" if has_baseline else ""
    return [Verdict(verdict="pass", reason=f"On {rows}, {held}{since}.", standing="holds")]


def _part(found: Verdict, rows: str, fault: str, soundness: str) -> Verdict:
    """Another question's verdict, as it bears on this one."""
    if found.verdict == "pass":
        return Verdict(verdict="pass", reason=f"On {rows}, {soundness}.", standing="holds")
    if found.verdict == "fail":
        return Verdict(verdict="fail", reason=f"On {rows}, {fault}.", figure=found.figure, standing="loses")
    more = found.more_events
    reason = f"On {rows}, it is not clear that {soundness}. {would_settle(more)}"
    return Verdict(verdict="inconclusive", reason=reason, figure=found.figure, standing="unsure", more_events=more)


def _since_baseline(evidence: Evidence) -> Verdict:
    assert evidence.since
    change, margin = evidence.since.find(evidence.name, "auc"), evidence.margins.auc_loss
    if not (change and change.direction):
        reason = "On new rows, the AUC's change since the baseline has no interval. More events may give it one."
        return Verdict(verdict="inconclusive", reason=reason, standing="unsure")
    figure = Estimate(
        basis=change.basis, measure="auc_change", estimate=change.change, lower=change.lower, upper=change.upper
    )
    if change.lower > -margin:
        return Verdict(verdict="pass", reason="On new rows, the AUC has held.", figure=figure, standing="holds")
    stretch = ndtri(_level(evidence)) / ndtri(evidence.alpha / 2)
    if change.direction == "lower" and change.change + stretch * (change.upper - change.change) < 0:
        reason = "On new rows, the AUC has fallen since the baseline."
        return Verdict(verdict="fail", reason=reason, figure=figure, standing="fallen")
    # More rows shrink only this batch's share of the variance.
    auc, reach = evidence.figures.leading("auc"), change.change - change.lower
    own, allowed = min(auc.estimate - auc.lower, reach) ** 2, max(change.change + margin, -change.change) ** 2
    room = allowed - (reach**2 - own)
    more = more_events(evidence.events, own / room) if room > 0 else None
    remedy = would_settle(more) if more else "That needs a baseline with more events."
    reason = f"On new rows, a loss of {trimmed(margin)} in the AUC since the baseline cannot be ruled out. {remedy}"
    return Verdict(verdict="inconclusive", reason=reason, figure=figure, standing="unsure", more_events=more)


def _at_new_centre(evidence: Evidence) -> list[Verdict]:
    """Gives what stands against a pass, where groups are pooled."""
    rows = [row for row in evidence.run.pooled if (row.model, row.basis) == (evidence.name, evidence.figures.basis)]
    if (gap := evidence.gap) and len(gap.mass) == 1:
        rows = [row for row in rows if row.measure != "calibration_slope"]
    found = [doubt for row in rows if (doubt := _doubt(evidence, row, len(rows)))]
    if found or not rows or not evidence.summary.is_fitted:
        return found
    if is_left_out_in_turn(rows[0].column, evidence.figures.basis, evidence.model.folds):
        return []
    reason = "The centres helped to fit it, so none stands for a new one. Set `cross_validation` by centre."
    return [Verdict(verdict="inconclusive", reason=reason, standing="unsure")]


def _doubt(evidence: Evidence, row: Pooled, tests: int) -> Verdict | None:
    """It fails where the centres differ beyond chance, and the spread that they show reaches a fault by itself."""
    low, high = row.prediction_lower, row.prediction_upper
    if isnan(low):
        reason = "A range for a new centre needs three centres that can be judged."
        return Verdict(verdict="inconclusive", reason=reason, standing="unsure")
    z = float(ndtri(1 - evidence.alpha / 2))
    if not _reaches_fault(evidence, row.measure, low, high):
        # The range takes tau as known, but small centres often seem alike by chance.
        if not _reaches_fault(evidence, row.measure, *around(row, z * row.tau_upper)):
            return None
        reason = "The centres are too few or too small to rule out a fault at a new one. More events would tell."
        return Verdict(verdict="inconclusive", reason=reason, standing="unsure")
    figure = Estimate(basis=row.basis, measure=row.measure, estimate=row.estimate, lower=low, upper=high)
    spread = around(row, z * row.tau)
    if row.homogeneity_p < _level(evidence) / tests and _reaches_fault(evidence, row.measure, *spread):
        reason = f"The centres differ, and at a new one {AT_A_CENTRE[row.measure]}."
        return Verdict(verdict="fail", reason=reason, figure=figure, standing="loses")
    reason = f"At a new centre {AT_A_CENTRE[row.measure]}. More centres, or more events in each, would settle it."
    return Verdict(verdict="inconclusive", reason=reason, figure=figure, standing="unsure")


def _reaches_fault(evidence: Evidence, measure: str, low: float, high: float) -> bool:
    if measure == "auc":
        return low <= evidence.margins.auc
    gap = evidence.gap
    assert gap
    rate = evidence.figures.observed("prevalence").estimate
    if measure == "observed_expected":
        gaps = [rate * abs(1 - 1 / max(ratio, 1e-9)) for ratio in (low, high)]
    else:
        gaps = [gap.of_slope(slope) for slope in (low, high)]
    return max(gaps) >= evidence.margins.calibration * min(rate, 1 - rate)
