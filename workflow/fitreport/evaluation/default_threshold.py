"""The rule that sets a model's threshold, where the config may have given none."""

from fitreport.evaluation.sample import Sample
from fitreport.settings import DecisionRule
from fitreport.stats.choices import Rule

HALF = Rule("fixed", 0.5)
LEAST_RIGHT = 0.25
"""The share of each class that 0.5 must get right."""


def rule_for(sample: Sample, decision: DecisionRule) -> Rule:
    scores, counts = sample.scores, sample.counts
    if sample.threshold is not None:
        return Rule("fixed", sample.threshold)
    if sample.model in decision.rules:
        return decision.rules[sample.model]
    if (earlier := earlier_threshold(sample, decision)) is not None:
        return Rule("fixed", earlier)
    if scores.has_net_benefit and not scores.is_probability:
        # A column of classifications has made its calls already.
        return HALF
    if decision.prices is not None:
        return Rule("min_cost")
    if not scores.is_probability:
        return Rule("youden")
    tp, fp = counts.flagged[:2, counts.step_at(scores.cut(0.5, decision.inclusive))]
    is_lopsided = tp < LEAST_RIGHT * counts.events or fp > (1 - LEAST_RIGHT) * counts.non_events
    return Rule("youden") if is_lopsided and len(counts.levels) > 1 else HALF


def earlier_threshold(sample: Sample, decision: DecisionRule) -> float | None:
    """The baseline's threshold, unless the scores have changed their scale since."""
    earlier = decision.earlier.get(sample.model)
    return earlier.value if earlier and earlier.is_probability == sample.scores.is_probability else None


def implied_by_costs(decision: DecisionRule, prevalence: float) -> Rule:
    """The probability at which a flag costs as much as none. Costs that vary by row imply no single one."""
    prices = decision.prices
    if prices is None or prices.regrets is None:
        return Rule("min_cost")
    in_use, (false_alarm, miss) = prices.prevalence or prevalence, prices.regrets
    false_alarm, miss = false_alarm * (1 - in_use) / (1 - prevalence), miss * in_use / prevalence
    return Rule("fixed", false_alarm / (false_alarm + miss))
