"""Is it worth using? It is held against the better of flagging all and flagging none, by cost or else net benefit."""

from dataclasses import dataclass, field, replace
from typing import ClassVar, Literal, Self

import numpy as np

from fitreport.config.schema import SectionKey
from fitreport.evaluation.bases import CHOSEN, Estimates
from fitreport.evaluation.costs import CostAnalysis, net_benefit
from fitreport.evaluation.operating_points import OperatingPoint
from fitreport.evaluation.questions.protocol import Evidence, Result, Verdict

BenefitStanding = Literal["yes", "maybe", "unlikely", "no", ""]
NO_MODEL = "the better of flagging all and flagging none"
ANSWERS: dict[str, tuple[Result, str]] = {
    "lower": ("pass", f"It costs less than {NO_MODEL}."),
    "higher": ("fail", f"It costs more than {NO_MODEL}."),
    "yes": ("pass", f"It has more net benefit than {NO_MODEL}."),
    "no": ("fail", f"It has no more net benefit than {NO_MODEL}."),
}
UNSURE: tuple[Result, str] = "inconclusive", f"The data do not show whether it beats {NO_MODEL}."


@dataclass(frozen=True)
class CostStanding:
    """How the model's cost at its threshold stands to that of the cheapest policy without it."""

    standing: Literal["lower", "higher", "unclear", ""] = ""
    estimate_is_higher: bool = False
    without_model: tuple[float, ...] = ()
    """The range of that policy's cost, over the prevalence's interval."""


@dataclass(frozen=True, kw_only=True)
class ValueVerdict(Verdict):
    needs: ClassVar[SectionKey] = "costs"

    cost: CostStanding = field(default_factory=CostStanding)
    net_benefit: BenefitStanding = ""

    @classmethod
    def judge(cls, evidence: Evidence) -> Self:
        figures, costs, chosen = evidence.figures, evidence.run.costs, evidence.model.classification.points[0]
        found = cls(
            verdict="not_examined",
            reason="No costs were given. State `costs`, or for a probability a `threshold` that reflects them.",
            cost=_by_cost(figures, costs) if costs else CostStanding(),
            net_benefit=_by_net_benefit(figures, chosen, costs),
        )
        standing: str
        if costs:
            standing, figure = found.cost.standing or "unclear", figures.leading("expected_cost", CHOSEN)
        # Net benefit takes the threshold for a statement of the harms, which a default or a tuned one is not.
        elif found.net_benefit and not (chosen.by_default or chosen.is_tuned):
            standing, figure = found.net_benefit, net_benefit(figures)[0]
        else:
            return found
        verdict, reason = ANSWERS.get(standing, UNSURE)
        return replace(found, verdict=verdict, reason=reason, figure=figure, standing=standing)


def _by_cost(figures: Estimates, costs: CostAnalysis) -> CostStanding:
    """The cost with no model is as unsure as the prevalence, and a claim needs the two intervals to lie apart."""
    row, plain = figures.leading("expected_cost", CHOSEN), costs.without_model
    ends, costs_more = [plain.at(share) for share in _prevalences(figures, costs)], row.estimate > plain.expected_cost
    if not np.isfinite([row.lower, row.upper, *ends]).all():
        return CostStanding("", costs_more)
    low, high = sorted(ends)
    return CostStanding(
        "lower" if row.upper < low else "higher" if row.lower > high else "unclear", costs_more, (low, high)
    )


def _by_net_benefit(figures: Estimates, chosen: OperatingPoint, costs: CostAnalysis | None) -> BenefitStanding:
    """A plain yes or no needs the interval to clear that of the better policy with no model."""
    (row, plain), risk = net_benefit(figures), chosen.threshold
    if not np.isfinite([row.estimate, plain]).all():
        return ""
    low, high = (max((share - risk) / (1 - risk), 0) for share in _prevalences(figures, costs))
    if row.lower > high:
        return "yes"
    if row.upper < low or (chosen.flags != "some" and not figures.basis.is_counted_on_new_rows):
        return "no"
    return "maybe" if row.estimate > plain else "unlikely"


def _prevalences(figures: Estimates, costs: CostAnalysis | None) -> tuple[float, float]:
    here = figures.observed("prevalence")
    return (costs.prevalence, costs.prevalence) if costs and costs.is_stated else (here.lower, here.upper)
