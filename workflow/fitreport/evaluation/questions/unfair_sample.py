"""What becomes of the other verdicts where the rows with an outcome may be no fair sample."""

from dataclasses import replace
from typing import TypeVar

from fitreport.evaluation.questions.data import DataVerdict
from fitreport.evaluation.questions.protocol import Evidence, Verdict

Answer = TypeVar("Answer", bound=Verdict)

NEED_NO_OUTCOME = ("n", "flag_rate", "approval_rate", "threshold", "psi")
"""The measures that count every scored row."""


def held_back(question: str, found: Answer, data: DataVerdict, evidence: Evidence) -> Answer:
    """Such a sample passes nothing, and fails only what the rows that it leaves out could not account for."""
    if not data.unseen_share or question in ("data", "drift") or found.verdict == "not_examined":
        return found
    if found.verdict == "fail" and _stands(question, found, data.unseen_share, evidence):
        return found
    reason = f"It cannot be settled, as {data.cause}."
    return replace(found, verdict="inconclusive", reason=reason, is_minor=False, more_events=None)


def _stands(question: str, found: Verdict, unseen: float, evidence: Evidence) -> bool:
    """Whether the fault would remain if every row left out went the model's way."""
    if found.figure and found.figure.measure in NEED_NO_OUTCOME:
        return True
    if question not in ("ranking", "calibration"):
        return False
    rate = evidence.run.data.events / evidence.run.data.cases
    if question == "ranking":
        rarer = min(rate, 1 - rate) * (1 - unseen)
        pairs_seen = min(rarer / (rarer + unseen), (1 - unseen) ** 2)
        return 1 - (1 - evidence.figures.leading("auc").upper) * pairs_seen < evidence.margins.auc
    if not (ratio := evidence.figures.find("observed_expected", "", evidence.model.observed_basis)):
        return False
    if not (ratio.lower > 1 or 0 < ratio.upper < 1):
        return False
    gap = abs(rate - rate / (ratio.lower if ratio.lower > 1 else ratio.upper))
    return gap * (1 - unseen) > unseen
