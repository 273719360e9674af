"""Judgements that page one passes on beside the verdicts, on a model's calls at its threshold."""

from typing import Literal

from fitreport.estimates import Estimate
from fitreport.evaluation.bases import CHOSEN, Estimates
from fitreport.evaluation.costs import CostAnalysis
from fitreport.evaluation.operating_points import OperatingPoint

VAGUE = 0.35
FEW_CAUGHT = 5
MOST_NON_EVENTS, NEARLY_ALL = 0.9, 0.99
WORTH_MOVING = 0.98
"""A threshold is worth moving where another would cost less than this share of what it does."""


def is_vague(share: Estimate) -> bool:
    """Whether its interval is so wide that its estimate alone would mislead."""
    return share.upper - share.lower > VAGUE


def separates_classes(figures: Estimates) -> bool:
    return figures.observed("auc").estimate == 1


def catches_few(figures: Estimates) -> bool:
    return figures.observed("tp", CHOSEN).estimate < FEW_CAUGHT


def flags_nearly_all(figures: Estimates) -> bool:
    fpr, flag_rate = (figures.observed(measure, CHOSEN).estimate for measure in ("fpr", "flag_rate"))
    return fpr > MOST_NON_EVENTS and flag_rate > NEARLY_ALL


def cheapest_threshold(
    figures: Estimates, point: OperatingPoint, costs: CostAnalysis
) -> Literal["saves_nothing", "worth_moving_to", "much_the_same"]:
    """How the threshold of least cost, `point`, stands to using no model and to the threshold in use."""
    best, in_use = (figures.leading("expected_cost", name).estimate for name in (point.name, CHOSEN))
    if not (point.flags == "some" and best < costs.without_model.expected_cost):
        return "saves_nothing"
    return "worth_moving_to" if best < WORTH_MOVING * in_use else "much_the_same"
