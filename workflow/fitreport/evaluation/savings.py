"""Which model and which threshold cost least, and does either save anything over using no model?"""

from collections.abc import Sequence
from dataclasses import replace
from math import hypot, isnan
from typing import TypeVar

from fitreport.bases import Basis
from fitreport.estimates import Estimate
from fitreport.evaluation.bases import CHOSEN, Estimates
from fitreport.evaluation.classification import Classification
from fitreport.evaluation.costs import CostAnalysis, net_benefit
from fitreport.evaluation.paired_savings import DOUBT

Model = TypeVar("Model", bound=Estimates)
ROUNDING = 1e-9


def saving(measure: str, figures: Estimates, classification: Classification) -> Estimate | None:
    """`saving` or `net_benefit_gain` on the leading basis, against the better of flagging all and flagging none.

    The rule must beat both, so each end of the interval is the lower of the two policies' ends.
    """
    pairs = [each for each in classification.savings if each.measure == measure]
    if not pairs:
        return None
    blank = Estimate(model=figures.name, basis=figures.basis, point=CHOSEN, measure=measure, method="paired, MOVER")
    row, sign = (figures.leading("expected_cost", CHOSEN), -1) if measure == "saving" else (net_benefit(figures)[0], 1)
    observed, optimism, least = figures.observed(row.measure, CHOSEN).estimate, 0.0, 0.0
    # A policy with no model learns nothing, so the optimism of the difference is that of the model's own figure.
    if not isnan(row.estimate) and not any(each.is_that_policy for each in pairs):
        blank, optimism = replace(blank, basis=row.basis), sign * (observed - row.estimate)
        # Out of bag undersells a model that has seen every row, so the upper end starts from the corrected figure.
        corrected = row.basis.is_bootstrapped and figures.find(row.measure, CHOSEN, Basis.CORRECTED)
        least = min(optimism, sign * (observed - corrected.estimate)) if corrected else optimism
    return replace(
        blank,
        estimate=min(each.estimate for each in pairs) - optimism,
        lower=min(each.estimate - hypot(each.below, DOUBT * optimism) for each in pairs) - optimism,
        upper=min(each.estimate + hypot(each.above, DOUBT * least) for each in pairs) - least,
    )


def _cost(figures: Estimates, point: str = CHOSEN) -> float:
    return figures.leading("expected_cost", point).estimate


def cheapest(models: Sequence[Model]) -> Model:
    """The model with the lowest cost per case at its threshold in use."""
    return min(models, key=lambda model: (isnan(_cost(model)), _cost(model)))


def no_model_is_cheaper(figures: Estimates, costs: CostAnalysis) -> bool:
    """Whether flagging all or none costs less than the threshold in use, by more than rounding."""
    return costs.without_model.expected_cost < _cost(figures) - ROUNDING * abs(_cost(figures))


def optimum_saves_nothing(figures: Estimates, costs: CostAnalysis) -> bool:
    """Whether even the threshold picked for the lowest cost is no cheaper than flagging all or none."""
    return _cost(figures, "min_cost") >= costs.without_model.expected_cost


def optimum_is_no_cheaper(figures: Estimates) -> bool:
    """Whether that threshold, once its optimism is removed, costs as much as the one in use."""
    return _cost(figures, "min_cost") >= _cost(figures)


def change_in_benefit(gain: Estimate) -> tuple[str, float]:
    """How net benefit stands to that with no model: `gain`, `loss` or empty, and by how much."""
    return "gain" if gain.estimate > ROUNDING else "loss" if gain.estimate < -ROUNDING else "", abs(gain.estimate)
