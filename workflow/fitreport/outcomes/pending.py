"""A batch in which no outcome is in yet. It has no cases to judge, only scores to describe."""

from fitreport.outcomes.binary import Binary
from fitreport.outcomes.protocol import Question, Words

ANSWERABLE = ("summary", "checks", "expected", "fairness", "baseline", "history", "glossary", "provenance", "signoff")


class Pending(Binary, frozen=True, tag="pending"):
    @property
    def words(self) -> Words:
        return Words(
            within=f"within {self.period}" if self.period else "",
            unanswered="It awaits the outcomes",
            on_fairness="Until the outcomes are in, only the flag and approval rates can be compared.",
        )

    def applies(self, question: Question) -> bool:
        return question in ANSWERABLE

    def events(self, total: float, noun: str) -> str:
        return "no outcomes yet"

    def disagreement(self, period: str) -> str:
        return ""
