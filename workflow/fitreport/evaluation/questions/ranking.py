"""Does it rank events above non-events, beyond chance?"""

from dataclasses import dataclass
from typing import ClassVar, Literal, Self

import numpy as np

from fitreport.config.schema import SectionKey
from fitreport.evaluation.questions.protocol import Evidence, Result, Verdict

Standing = Literal["better", "unconfirmed", "unproven", "worse", "perfect", "constant", "untested"]
WEAK_AUC = 0.6
ANSWERS: dict[Standing, tuple[Result, str]] = {
    "better": ("pass", "It ranks events above non-events, beyond chance."),
    "perfect": ("inconclusive", "It ranks perfectly, so check that it does not give the outcome away."),
    "unconfirmed": ("inconclusive", "The fit is beyond chance, but the held-out rows do not confirm it."),
    "unproven": ("fail", "There is no evidence that it ranks better than chance."),
    "worse": ("fail", "It ranks non-events above events, beyond chance."),
    "constant": ("fail", "It gives every row the same score."),
    "untested": ("not_examined", "These rows give neither a test nor an interval."),
}


@dataclass(frozen=True, kw_only=True)
class RankingVerdict(Verdict):
    needs: ClassVar[SectionKey] = "discrimination"

    standing: Standing = "untested"
    interval_disagrees: bool = False
    """The leading AUC's interval points the other way from the test that decides."""
    is_slight: bool = False
    """The leading AUC is weak."""
    rests_on_holdout: bool = False
    """The held-out rows show it better than chance, though the test of the fit does not."""

    @classmethod
    def judge(cls, evidence: Evidence) -> Self:
        summary, auc = evidence.model.summary, evidence.figures.leading("auc")
        p_value = summary.against_chance.p_value if summary.against_chance else np.nan
        standing, is_slight = _standing(evidence, p_value), auc.estimate < WEAK_AUC
        verdict, reason = ANSWERS[standing]
        if is_minor := standing == "better" and is_slight:
            verdict, reason = "inconclusive", f"It ranks better than chance, but its AUC is under {WEAK_AUC}."
        disagrees = (standing == "unproven" and auc.lower > 0.5) or (standing == "better" and auc.lower <= 0.5)
        return cls(
            verdict=verdict,
            reason=reason,
            figure=auc,
            standing=standing,
            is_minor=is_minor,
            interval_disagrees=disagrees,
            is_slight=is_slight,
            rests_on_holdout=summary.learns_ranking and standing == "better" and not p_value < evidence.alpha,
        )


def _standing(evidence: Evidence, p_value: float) -> Standing:
    """A fit is judged by its test, because fitting inflates its AUC; any other model by its AUC's interval."""
    auc = evidence.figures.observed("auc")
    if evidence.model.summary.learns_ranking:
        if auc.basis.is_held_out and auc.lower > 0.5:
            return "better"
        if np.isnan(p_value):
            return "untested"
        if p_value >= evidence.alpha:
            return "unproven"
        return "unconfirmed" if auc.basis.is_held_out and np.fmin(auc.lower, auc.estimate) <= 0.5 else "better"
    if len(evidence.model.discrimination.roc.x) <= 2 and auc.estimate == 0.5:
        return "constant"
    if auc.lower <= auc.upper:
        return "better" if auc.lower > 0.5 else "worse" if auc.upper < 0.5 else "unproven"
    return "perfect" if auc.estimate == 1 else "untested"
