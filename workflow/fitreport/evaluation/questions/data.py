"""Can the rows be trusted to judge it: are they scored, are their outcomes a fair sample, and is nothing leaked?"""

from dataclasses import dataclass, replace
from math import isfinite
from typing import ClassVar, Self

from scipy.special import ndtri

from fitreport.config.schema import SectionKey
from fitreport.data.cohort import LARGE_LOSS, LEAKING_AUC, Coverage, Leak
from fitreport.estimates import Estimate
from fitreport.evaluation.questions.protocol import Evidence, Verdict
from fitreport.numbers import count
from fitreport.words import capital, few, quoted

MOST_NAMED = 3
SOUND = "Few rows or none lack a score, the outcomes are a fair sample, and no one predictor gives most of them away."


@dataclass(frozen=True, kw_only=True)
class DataVerdict(Verdict):
    needs: ClassVar[SectionKey] = "summary"

    cause: str = ""
    """Why it does not pass, as a clause for the checks and verdicts that it holds back."""
    unseen_share: float = 0.0
    """Where the rows judged may be no fair sample: the share of the rows that they leave out."""

    @classmethod
    def judge(cls, evidence: Evidence) -> Self:
        data = evidence.run.data
        rows, leaks = data.coverage, [leak for leak in data.leaks if evidence.name in leak.models]
        doubt = cls._of_outcomes(evidence, rows)
        unseen = 1 - (1 - rows.unscored) * (1 - rows.no_outcome) if doubt or rows.shifts_event_rate else 0.0
        if rows.shifts_event_rate or round(rows.unscored, 9) > LARGE_LOSS:
            cause = f"{rows.unscored:.1%} of the rows have no score, or lack another value that is needed"
            if rows.shifts_event_rate:
                cause = f"leaving out the {rows.unscored:.1%} of rows that cannot be scored shifts {evidence.rates}"
            reason = f"{capital(cause)}."
            return cls(verdict="fail", reason=reason, standing="unscored", cause=cause, unseen_share=unseen)
        if not data.outcome_type.applies("discrimination"):
            return cls(verdict="not_examined", reason=f"{data.outcome_type.words.unanswered}.")
        leak = cls._of_leaks(leaks, evidence) if leaks else None
        if doubt:
            reason = f"{doubt.reason} {leak.reason}" if leak else doubt.reason
            return replace(doubt, reason=reason, unseen_share=unseen)
        return leak or cls(verdict="pass", reason=SOUND, standing="sound")

    @classmethod
    def _of_outcomes(cls, evidence: Evidence, rows: Coverage) -> Self | None:
        lacking = f"{rows.no_outcome:.1%} of the rows have no outcome"
        if rows.is_selective:
            reason = (
                f"{lacking}, and they differ from the rest, as when {evidence.early} are reported first or only the "
                "accepted have one. If outcomes are still coming in, set `data.outcome_window`."
            )
            cause = "the rows with an outcome are no fair sample"
            return cls(verdict="inconclusive", reason=reason, standing="selective", cause=cause)
        reach, room = (
            float(ndtri(1 - evidence.alpha / 2)) * rows.bias_error,
            evidence.margins.calibration - abs(rows.bias),
        )
        if round(rows.no_outcome, 9) <= LARGE_LOSS or reach < room:
            return None
        more = _rounded(evidence.units * ((reach / room) ** 2 - 1)) if room > 0 and isfinite(reach) else None
        reason = f"{lacking}, and the rest are not shown to be a fair sample.{_would_settle(more, evidence.unit)}"
        cause = "the rows with an outcome are not shown to be a fair sample"
        return cls(verdict="inconclusive", reason=reason, standing="unsure", cause=cause, more_events=more)

    @classmethod
    def _of_leaks(cls, leaks: list[Leak], evidence: Evidence) -> Self:
        first, more = leaks[0], None
        names = few([quoted(leak.column) for leak in leaks], most=MOST_NAMED)
        subject = quoted(first.column) if leaks[1:] else "it"
        how = f"{subject} alone has an AUC of {first.auc:.2f}"
        how += f" for {quoted(first.class_name)}" if first.class_name else ""
        if first.kind == "gaps":
            told = f"{quoted(first.class_name)} from the rest" if first.class_name else "the classes apart"
            how = f"whether {subject} is missing tells {told}"
        if first.kind == "perhaps":
            how += f", and {LEAKING_AUC} is not ruled out"
            more = _rounded(evidence.units * (((first.upper - first.auc) / (LEAKING_AUC - first.auc)) ** 2 - 1))
        return cls(
            verdict="inconclusive",
            reason=f"{names} may give the outcome away: {how}. If known before the outcome, name "
            f"{'them' if leaks[1:] else 'it'} in `data.known_before`.{_would_settle(more, evidence.unit)}",
            figure=Estimate(measure="auc", estimate=first.auc, lower=first.lower, upper=first.upper),
            standing="leak",
            cause=f"{names} may give the outcome away",
            more_events=more,
        )


def _rounded(events: float) -> float:
    return float(f"{max(round(events), 1):.2g}")


def _would_settle(more: float | None, unit: str) -> str:
    return f" About {count(more)} more {unit}s would settle it." if more else ""
