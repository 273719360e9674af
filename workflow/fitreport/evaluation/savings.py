"""Which model and which threshold cost least, and does either save anything over using no model?

These compare estimates alone. `costs.py` has the verdicts that allow for their intervals.
"""

from collections.abc import Sequence
from math import isnan
from typing import TypeVar

from fitreport.evaluation.bases import CHOSEN, Estimates
from fitreport.evaluation.costs import CostAnalysis, net_benefit

Model = TypeVar("Model", bound=Estimates)
ROUNDING = 1e-9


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


def change_in_benefit(figures: Estimates) -> tuple[str, float]:
    """How net benefit stands to that with no model: `gain`, `loss` or empty, and by how much."""
    row, plain = net_benefit(figures)
    change = row.estimate - plain
    return "gain" if change > ROUNDING else "loss" if change < -ROUNDING else "", abs(change)
