"""Does it rank events above non-events, with an AUC over the margin?"""

from dataclasses import dataclass
from math import ceil, log
from typing import ClassVar, Literal, Self

import numpy as np
from scipy.special import ndtri

from fitreport.config.schema import SectionKey
from fitreport.estimates import Estimate
from fitreport.evaluation.questions.protocol import Evidence, Result, Verdict
from fitreport.evaluation.questions.settling import events_to_settle, rounded_up, would_settle
from fitreport.numbers import exact

Standing = Literal["better", "unconfirmed", "unproven", "worse", "perfect", "constant", "untested"]
WEAK_AUC = 0.6


@dataclass(frozen=True, kw_only=True)
class RankingVerdict(Verdict):
    needs: ClassVar[SectionKey] = "discrimination"

    standing: Standing = "untested"
    """How it stands to chance, which is a lower bar than the verdict's."""
    interval_disagrees: bool = False
    """The leading AUC's interval points the other way from the test that decides."""
    is_slight: bool = False
    """The leading AUC is weak."""
    rests_on_holdout: bool = False
    """The held-out rows show it better than chance, though the test of the fit does not."""

    @classmethod
    def judge(cls, evidence: Evidence) -> Self:
        summary, auc = evidence.summary, evidence.figures.leading("auc")
        p_value = summary.against_chance.p_value if summary.against_chance else np.nan
        standing = _standing(evidence, p_value)
        verdict, reason, more = _against_margin(evidence, auc, standing)
        if verdict == "pass" and standing == "untested":
            standing = "better"
        disagrees = (standing == "unproven" and auc.lower > 0.5) or (standing == "better" and auc.lower <= 0.5)
        return cls(
            verdict=verdict,
            reason=reason,
            figure=auc,
            standing=standing,
            more_events=more,
            interval_disagrees=disagrees,
            is_slight=auc.estimate < WEAK_AUC,
            rests_on_holdout=summary.learns_ranking and standing == "better" and not p_value < evidence.alpha,
        )


def _against_margin(evidence: Evidence, auc: Estimate, standing: Standing) -> tuple[Result, str, float | None]:
    margin, pairs = evidence.margins.auc, _independent_pairs(evidence)
    needed, learns = exact(margin), evidence.summary.learns_ranking
    lower, upper = auc.lower, auc.upper
    if auc.estimate in (0, 1) and (auc.basis.is_held_out or not learns):
        # The rows show no variation to make an interval of, so their number alone decides.
        lower = upper = auc.estimate
    if standing == "constant":
        return "fail", "It gives every row the same score.", None
    stretch = float(ndtri(evidence.alarm_level / 2) / ndtri(evidence.alpha / 2))
    highest = upper + (stretch - 1) * (upper - auc.estimate)
    if highest < margin and pairs >= _fewest_pairs(1 - margin, evidence.alarm_level):
        backwards = "It ranks non-events above events."
        return "fail", backwards if standing == "worse" else f"The AUC is shown to be under {needed}.", None
    if learns and auc.basis.is_learnt_from:
        return "not_examined", "Fitting flatters the AUC. Resamples or a holdout would judge it.", None
    more = events_to_settle(auc, evidence.events, margin)
    if (fewest := _fewest_pairs(margin, evidence.alpha)) > pairs and not lower <= margin <= upper:
        if evidence.run.data.clusters or 2 * evidence.events > evidence.figures.observed("n").estimate:
            return "inconclusive", "Too few independent cases of one class show it. More would settle it.", None
        more = rounded_up(fewest - pairs)
    elif not lower <= upper:
        return "not_examined", "The AUC has no interval. A holdout, or more rows, would give one.", None
    elif lower > margin and standing in ("unproven", "unconfirmed"):
        return "inconclusive", "A test of the fit does not rule out chance. New rows would settle it.", None
    elif lower > margin:
        return "pass", f"The AUC is shown to be over {needed}.", None
    return "inconclusive", f"The AUC may be over or under {needed}. {would_settle(more)}", more


def _independent_pairs(evidence: Evidence) -> float:
    """The most pairs of an event and a non-event that the rows hold, no two of which share a case or a cluster."""
    data, cases = evidence.run.data, evidence.figures.observed("n").estimate
    if data.effective_cases:
        cases *= data.rows_used / data.cases
    return min(evidence.events, cases - evidence.events, data.clusters or cases)


def _fewest_pairs(chance: float, alpha: float) -> int:
    """Fewer pairs than this, each in order with this chance, are all in order too often for that to show anything."""
    return ceil(log(alpha / 2) / log(chance))


def _standing(evidence: Evidence, p_value: float) -> Standing:
    """A fit is judged by its test, because fitting inflates its AUC; any other model by its AUC's interval."""
    auc = evidence.figures.observed("auc")
    if evidence.summary.learns_ranking:
        if auc.basis.is_held_out and auc.lower > 0.5:
            return "better"
        if np.isnan(p_value):
            return "untested"
        if p_value >= evidence.alpha:
            return "unproven"
        return "unconfirmed" if auc.basis.is_held_out and np.fmin(auc.lower, auc.estimate) <= 0.5 else "better"
    if evidence.is_constant:
        return "constant"
    if auc.lower <= auc.upper:
        return "better" if auc.lower > 0.5 else "worse" if auc.upper < 0.5 else "unproven"
    return "perfect" if auc.estimate == 1 else "untested"
