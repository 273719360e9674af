"""What becomes of the other verdicts where the data do not pass."""

from dataclasses import replace
from typing import Any

from fitreport.evaluation.expected import NEEDS_NO_OUTCOME
from fitreport.evaluation.questions.data import DataVerdict
from fitreport.evaluation.questions.groups import GroupsVerdict
from fitreport.evaluation.questions.protocol import Evidence, Verdict
from fitreport.evaluation.questions.value import ValueVerdict
from fitreport.words import capital

OF_EVERY_ROW = (*NEEDS_NO_OUTCOME, "threshold", "psi")
"""The measures that count every scored row."""


def held_back(question: str, found: Verdict, data: DataVerdict, evidence: Evidence) -> Any:
    """Unless the data pass, nothing that needs outcomes does.

    A leak can only flatter, so a fault stands. An unfair sample fails only what its missing rows could not account for.
    """
    if not data.cause or question in ("data", "drift"):
        return found
    if isinstance(found, ValueVerdict) and found.by_benefit == "pass":
        found = replace(found, by_benefit="inconclusive")
    if isinstance(found, ValueVerdict):
        in_range, by_costs = (
            each and held_back(question, each, data, evidence) for each in (found.in_range, found.by_costs)
        )
        found = replace(found, in_range=in_range, by_costs=by_costs)
    if found.verdict == "pass" and not data.unseen_share:
        return replace(found, verdict="inconclusive", reason=f"No fault shows, but {data.cause}.")
    if found.verdict == "not_examined" or not data.unseen_share:
        return found
    if found.verdict == "fail" and _stands(question, data.unseen_share, evidence):
        return found
    if question == "groups" and (on_rates := GroupsVerdict.judge(_with_rates_alone(evidence))).verdict == "fail":
        return on_rates
    reason = f"{capital(data.cause)}."
    return replace(found, verdict="inconclusive", reason=reason, more_events=None)


def _with_rates_alone(evidence: Evidence) -> Evidence:
    """Without the groups' outcomes. What is left are the gaps in flag and approval rates."""
    gaps = tuple(gap for gap in evidence.run.gaps if gap.measure in OF_EVERY_ROW)
    return replace(evidence, run=replace(evidence.run, groups=(), group_tests=(), gaps=gaps))


def _stands(question: str, unseen: float, evidence: Evidence) -> bool:
    """Whether the fault would remain if every row left out went the model's way."""
    if question not in ("ranking", "calibration"):
        return False
    rate = evidence.event_rate
    if question == "ranking":
        rarer = min(rate, 1 - rate) * (1 - unseen)
        pairs_seen = min(rarer / (rarer + unseen), (1 - unseen) ** 2)
        return 1 - (1 - evidence.figures.leading("auc").upper) * pairs_seen < evidence.margins.auc
    if not (ratio := evidence.figures.find("observed_expected", "")):
        return False
    if not (ratio.lower > 1 or 0 < ratio.upper < 1):
        return False
    gap = abs(rate - rate / (ratio.lower if ratio.lower > 1 else ratio.upper))
    return gap * (1 - unseen) > unseen
