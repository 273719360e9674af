"""Can the rows be trusted to judge it? Only their loss to missing values is examined, so nothing passes."""

from dataclasses import dataclass
from typing import ClassVar, Self

from fitreport.config.schema import SectionKey
from fitreport.evaluation.questions.protocol import Evidence, Result, Verdict

LOSSES: dict[str, tuple[Result, str]] = {
    "grave": ("fail", "Most rows were dropped for missing values, or dropping them moved the event rate far."),
    "large": ("inconclusive", "Many rows were dropped for missing values, or dropping them moved the event rate."),
    "": (
        "not_examined",
        "No loss of rows was found that matters. Whether the rows are a fair sample, and whether a predictor gives "
        "the outcome away, is not examined.",
    ),
}


@dataclass(frozen=True, kw_only=True)
class DataVerdict(Verdict):
    needs: ClassVar[SectionKey] = "summary"

    @classmethod
    def judge(cls, evidence: Evidence) -> Self:
        loss = evidence.run.data.loss
        verdict, reason = LOSSES[loss]
        return cls(verdict=verdict, reason=reason, standing=loss or "untested")
