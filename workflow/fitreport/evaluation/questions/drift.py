"""Have its scores or inputs drifted: from the baseline's or, with none, from the training rows to those held out?"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from typing import ClassVar, Self

from fitreport.config.schema import SectionKey
from fitreport.estimates import Estimate, is_small
from fitreport.evaluation.questions.protocol import Evidence, Result, Verdict
from fitreport.evaluation.since_baseline import Share, Shift
from fitreport.numbers import count, counted
from fitreport.words import capital, joined, listed

FOR_PERIODS = 0.2
"""The part of the rate of false alarms that goes to single periods, where there are any."""
FOR_SHARES = 0.1
"""A share fails at this part of that rate. It must have risen by enough to matter too, so it spends next to none."""
ONLY_SCORES = "It saw only the scores: to watch a score's inputs, name them in `columns`, here and in the baseline."
LEAST_GROWTH, MOST_GROWTH = 1.5, 100


@dataclass(frozen=True, kw_only=True)
class DriftVerdict(Verdict):
    needs: ClassVar[SectionKey] = "baseline"

    predictor: str = ""
    """The column that the figure is of; empty if it is of scores. The figure's `group` is its period, if any."""

    @classmethod
    def judge(cls, evidence: Evidence) -> Self:
        since, margin = evidence.since, evidence.margins.psi
        if since is None and evidence.run.data.holdout is None:
            reason = "There is nothing to compare with. Name earlier results in `baseline`, or set `data.holdout`."
            return cls(verdict="not_examined", reason=reason)
        shifts, periods = (
            [each for each in part if evidence.name in each.models]
            for part in ((since.shifts, since.by_period) if since else (evidence.run.holdout_shifts, ()))
        )
        if not shifts:
            reason = "The baseline has none of its scores or inputs. Run the baseline again with this model."
            return cls(verdict="not_examined", reason=reason)
        periods = [each for each in periods if evidence.may_decide(each.cases)]
        verdict, worst = decide(shifts, periods, margin, evidence.alpha)
        inputs = sum(each.kind == "predictor" for each in shifts)
        scope = "" if inputs else ONLY_SCORES if since else ONLY_SCORES.replace(", here and in the baseline", "")
        if since and (risen := _risen(shifts, evidence.alpha)) and (risen[0] == "fail" or verdict == "pass"):
            return cls._of_share(*risen, scope)
        what = worst.subject
        against, more = "since the baseline" if since else "from the training rows to those held out", None
        if verdict == "pass":
            compared = ["the scores" if inputs < len(shifts) else "", counted(inputs, "input") if inputs else ""]
            reason = f"Drift of a PSI of {margin:g} {against} is ruled out in {listed(filter(None, compared))}."
        elif verdict == "fail":
            reason = f"{capital(what)} drifted {against}{', in one period' if worst.group else ''}."
        else:
            growth = _growth(worst, margin)
            more = float(f"{round(evidence.units * (growth - 1)):.2g}") or None
            reason = f"A PSI of {margin:g} in {what} is not ruled out. Samples about {growth:.2g} times as large"
            reason += (
                f", with {count(more)} more {evidence.unit}s here, would settle it." if more else " would settle it."
            )
        return cls(
            verdict=verdict,
            reason=joined(reason, scope),
            figure=_figure(worst),
            standing={"pass": "ruled_out", "fail": "severe"}.get(verdict, "unsure"),
            more_events=more,
            predictor=worst.name if worst.kind == "predictor" else "",
        )

    @classmethod
    def _of_share(cls, verdict: Result, shift: Shift, share: Share, scope: str) -> Self:
        doubt = "" if verdict == "fail" else ", which chance may explain"
        return cls(
            verdict=verdict,
            reason=joined(f"{capital(shift.on_share(share))}{doubt}.", scope),
            figure=_figure(shift),
            standing="severe" if verdict == "fail" else "unsure",
            predictor=shift.name if shift.kind == "predictor" else "",
        )


def _figure(shift: Shift) -> Estimate | None:
    return None if is_small(shift.cases) else shift.figure


def _risen(shifts: Sequence[Shift], alpha: float) -> tuple[Result, Shift, Share] | None:
    """The share that has risen most, among those whose rise matters. One that is beyond chance comes first."""
    level = alpha * FOR_SHARES / max(sum(len(each.shares) for each in shifts), 1)
    risen = [(each, share) for each in shifts for share in each.shares if share.matters]
    if sure := [(each, share) for each, share in risen if each.fault or share.p_value <= level]:
        # An input that broke is the cause of whatever the scores show.
        return "fail", *max(sure, key=lambda pair: (pair[0].kind == "predictor", pair[1].now - pair[1].before))
    # A rare flag is often absent from a small batch, which is no reason for doubt.
    unsure = [(each, share) for each, share in risen if share.what != "stuck"]
    return ("inconclusive", *min(unsure, key=lambda pair: pair[1].p_value)) if unsure else None


def decide(shifts: Sequence[Shift], periods: Sequence[Shift], margin: float, alpha: float) -> tuple[Result, Shift]:
    """The verdict, and the shift that it rests on. Bonferroni's rule shares `alpha` among the columns.

    All the rows together may hide a period's drift. Periods are too small to rule it out, so only a large one counts.
    """
    unsettled = [each for each in shifts if not each.upper < margin]
    level = alpha * (1 - FOR_PERIODS if periods else 1) / len(shifts)
    drifted = [each for each in unsettled if each.p_value <= level] or [
        each for each in periods if each.psi >= margin and each.p_value <= alpha * FOR_PERIODS / len(periods)
    ]
    if drifted:
        return "fail", max(drifted, key=lambda each: each.psi)
    return "inconclusive" if unsettled else "pass", max(shifts, key=lambda each: each.upper)


def _growth(shift: Shift, margin: float) -> float:
    """By what factor the samples must grow. The root of a PSI has an error that falls with the root of their size."""
    root = sqrt(max(shift.psi - shift.by_chance, 0))
    # What is needed is to rule out the margin, or to tell the shift from none, whichever is nearer.
    factor = ((sqrt(shift.upper) - root) / max(sqrt(margin) - root, root)) ** 2
    return min(max(factor, LEAST_GROWTH), MOST_GROWTH - 1)
