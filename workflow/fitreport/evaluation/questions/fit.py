"""Does it fit? The verdict is that of the search for lack of fit."""

from dataclasses import dataclass
from typing import ClassVar, Self

from fitreport import words
from fitreport.config.schema import SectionKey
from fitreport.estimates import Estimate
from fitreport.evaluation.questions.protocol import Evidence, Result, Verdict

ANSWERS: dict[str, tuple[Result, str]] = {
    "no_sign": ("pass", "The search for lack of fit found no fault."),
    "slight": ("inconclusive", "The search for lack of fit found a slight fault: see fit_tests.csv."),
    "misfit": ("fail", "The search for lack of fit found a sizeable fault: see fit_tests.csv."),
}


@dataclass(frozen=True, kw_only=True)
class FitVerdict(Verdict):
    needs: ClassVar[SectionKey] = "lack_of_fit"

    @classmethod
    def judge(cls, evidence: Evidence) -> Self:
        if (search := evidence.model.lack_of_fit) is None:
            return cls(verdict="not_examined", reason="The search is off. `lack_of_fit` turns it on.")
        if not (standing := search.overall.verdict):
            cause = search.overall.note.removeprefix("no test: ").partition(";")[0]
            return cls(verdict="not_examined", reason=f"{words.capital(cause)}.")
        verdict, reason = ANSWERS[standing]
        figure = Estimate(basis=search.basis, measure="lack_of_fit_p", estimate=search.overall.p_value)
        return cls(verdict=verdict, reason=reason, figure=figure, standing=standing, is_minor=standing == "slight")
