"""Is it alike across groups? The verdict holds no group's name or figure: gaps.csv and measures.csv have those."""

from dataclasses import dataclass
from math import inf, isfinite
from typing import ClassVar, Self

from fitreport.bases import Basis
from fitreport.config.schema import SectionKey
from fitreport.estimates import Estimate
from fitreport.evaluation.fairness import Gap, clearest_gap
from fitreport.evaluation.groups import COMPARED
from fitreport.evaluation.questions.protocol import Evidence, Verdict
from fitreport.words import capital, quoted


@dataclass(frozen=True, kw_only=True)
class GroupsVerdict(Verdict):
    """Its standing is `disparity` or `no_disparity` where reference groups decide, and otherwise that of a test."""

    needs: ClassVar[SectionKey] = "fairness"

    @classmethod
    def judge(cls, evidence: Evidence) -> Self:
        gaps = _against_references(evidence)
        if gap := clearest_gap(gaps):
            reason = f"A group of {quoted(gap.column)} differs from its reference, beyond chance: see gaps.csv."
            figure = Estimate(basis=gap.basis, measure=gap.measure)
            return cls(verdict="fail", reason=reason, figure=figure, standing="disparity")
        if test := next((test for test in evidence.run.group_tests if test.model == evidence.name), None):
            if test.verdict == "no_sign":
                return cls(verdict="pass", reason="No measure differs by group beyond chance.", standing="no_sign")
            measure, is_minor = test.highest.measure, test.verdict == "slight"
            how = "but slightly" if is_minor else "beyond chance"
            return cls(
                verdict="inconclusive" if is_minor else "fail",
                reason=f"{capital(COMPARED[measure].words)} differs by {quoted(test.column)}, {how}.",
                figure=Estimate(basis=test.highest.basis, measure=measure),
                standing=test.verdict,
                is_minor=is_minor,
            )
        if any(isfinite(gap.p_value) for gap in gaps):
            reason = "No group differs from its reference beyond chance."
            return cls(verdict="pass", reason=reason, standing="no_disparity")
        return cls(verdict="not_examined", reason="No two groups could be judged. Name them in `subgroups`.")


def _against_references(evidence: Evidence) -> list[Gap]:
    """The model's gaps between groups that are large enough to decide."""
    run = evidence.run
    counts = [*run.estimates, *(row for each in run.expected for row in each.estimates)]
    sizes = {(row.group, row.basis): row.estimate for row in counts if (row.model, row.measure) == (evidence.name, "n")}

    def may_decide(group: str, basis: Basis) -> bool:
        # A group whose rows all await their outcomes is counted only among the expected figures.
        return evidence.may_decide(sizes.get((group, basis), sizes.get((group, Basis.EXPECTED), inf)))

    own = (gap for gap in run.leading_gaps if gap.model == evidence.name)
    return [gap for gap in own if may_decide(gap.group, gap.basis) and may_decide(gap.reference, gap.basis)]
