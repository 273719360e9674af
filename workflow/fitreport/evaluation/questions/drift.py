"""Has it drifted? The population is one, so every model is judged by the shifts of all the scores and predictors."""

from dataclasses import dataclass
from typing import ClassVar, Self

from fitreport.config.schema import SectionKey
from fitreport.estimates import Estimate, is_small
from fitreport.evaluation.questions.protocol import Evidence, Result, Verdict
from fitreport.evaluation.since_baseline import KINDS, SEVERE_PSI
from fitreport.words import quoted

MODERATE_PSI = 0.1
ANSWERS: dict[str, tuple[Result, str]] = {
    "severe": ("fail", f"The PSI of {{}} is {SEVERE_PSI} or more, beyond chance."),
    "moderate": ("inconclusive", f"The PSI of {{}} is over {MODERATE_PSI}, but the shift is not shown to be severe."),
    "ruled_out": ("pass", f"Every PSI is shown to be under {SEVERE_PSI}. The figure is that of {{}}."),
    "unsure": ("inconclusive", f"A PSI of {SEVERE_PSI} is not ruled out. The figure is that of {{}}."),
}


@dataclass(frozen=True, kw_only=True)
class DriftVerdict(Verdict):
    needs: ClassVar[SectionKey] = "baseline"

    predictor: str = ""
    """The column that the figure is of; empty if it is of scores. The figure's `group` is its period, if any."""

    @classmethod
    def judge(cls, evidence: Evidence) -> Self:
        if (since := evidence.since) is None:
            return cls(verdict="not_examined", reason="There is no baseline. `baseline` names earlier results.")
        if not since.shifts:
            return cls(verdict="not_examined", reason="Nothing could be compared.")
        periods = (each for each in since.by_period if each.is_severe and evidence.may_decide(each.cases))
        worst = max(
            (*since.shifts, *periods),
            key=lambda each: (each.is_severe, each.lower > MODERATE_PSI, each.kind == "score", each.psi),
        )
        if worst.is_severe:
            standing = "severe"
        elif worst.lower > MODERATE_PSI:
            standing = "moderate"
        else:
            standing = "ruled_out" if all(each.upper < SEVERE_PSI for each in since.shifts) else "unsure"
        verdict, reason = ANSWERS[standing]
        figure = Estimate(group=worst.group, measure="psi", estimate=worst.psi, lower=worst.lower, upper=worst.upper)
        return cls(
            verdict=verdict,
            reason=reason.format(f"{KINDS[worst.kind]} {quoted(worst.name)}{' in one period' if worst.group else ''}"),
            figure=None if worst.group and is_small(worst.cases) else figure,
            standing=standing,
            is_minor=standing == "moderate",
            predictor=worst.name if worst.kind == "predictor" else "",
        )
