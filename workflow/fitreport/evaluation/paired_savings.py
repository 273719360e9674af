"""What the chosen threshold saves over flagging none and over flagging all, row by row."""

from dataclasses import dataclass

import numpy as np

from fitreport.evaluation.at_threshold import risk_at
from fitreport.evaluation.operating_points import OperatingPoint
from fitreport.evaluation.sample import Sample
from fitreport.settings import DecisionRule
from fitreport.stats.arrays import Floats
from fitreport.stats.intervals import critical_value
from fitreport.stats.savings import benefit_of_flag, paired_saving

DOUBT = 2 / 3
"""The share of a correction for optimism that is added to the margins, as the correction is itself unsure."""


@dataclass(frozen=True)
class PairedSaving:
    """Against one of the two policies, with the scores and the threshold taken as fixed."""

    measure: str
    """`saving` or `net_benefit_gain`."""
    estimate: float
    below: float
    """The margin of its interval; `above` likewise."""
    above: float
    is_that_policy: bool
    """Whether the rule is itself that policy."""


def paired_savings(
    sample: Sample, chosen: OperatingPoint, decision: DecisionRule, level: float
) -> tuple[PairedSaving, ...]:
    cases, flags = sample.cases, sample.flags(chosen.name, chosen.cut)
    is_constant = chosen.flags != "some"
    if is_constant and not sample.basis.is_held_out:
        # The folds' own rules may flag some rows, but they are not the rule that would be used.
        flags = np.full(len(cases), chosen.flags == "all")
    prevalence, z = decision.prevalence, critical_value(level, cases)
    found = []
    for measure, worth in _worth_of_flag(sample, chosen, decision).items():
        for stake, differs in ((worth, flags), (-worth, ~flags)):
            if is_constant and not differs.any():
                found.append(PairedSaving(measure, 0.0, 0.0, 0.0, True))
            elif cases.has_both_classes:
                saving, below, above = paired_saving(stake, differs, cases, prevalence, z)
                found.append(PairedSaving(measure, saving, below * sample.widening, above * sample.widening, False))
    return tuple(found)


def _worth_of_flag(sample: Sample, chosen: OperatingPoint, decision: DecisionRule) -> dict[str, Floats]:
    """By measure, what flagging each row gains over not flagging it."""
    outcome, prices, worth = sample.cases.outcome, decision.prices, {}
    if prices and prices.regrets:
        worth["saving"] = np.where(outcome, prices.regrets[1], -prices.regrets[0])
    elif prices and (by_row := sample.cases.costs_of_flagging()):
        worth["saving"] = -by_row[0]
    if (risk := risk_at(sample, chosen.threshold)) < 1:
        worth["net_benefit_gain"] = benefit_of_flag(outcome, risk)
    return worth
