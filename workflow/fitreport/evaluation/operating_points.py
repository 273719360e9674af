"""The operating points of a model: the chosen threshold, each rule's optimum, and the sweep's grid."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from fitreport.errors import InputError
from fitreport.evaluation.default_threshold import earlier_threshold, implied_by_costs, rule_for
from fitreport.evaluation.sample import Sample, matrix_of
from fitreport.settings import DecisionRule
from fitreport.stats import thresholds
from fitreport.stats.arrays import Floats
from fitreport.stats.cases import Cases
from fitreport.stats.choices import RocPart, Rule


@dataclass(frozen=True, kw_only=True)
class OperatingPoint:
    """A threshold, in the score's own units, and how it came about."""

    name: str
    """`chosen`, or the rule that picked it."""
    rule: str
    """`fixed`, an optimum such as `youden`, or a targeted measure such as `sensitivity`."""
    target: float | None = None
    by_default: bool = False
    """The config named no threshold."""
    from_baseline: bool = False
    threshold: float
    """NaN where a rule flags all rows or none."""
    flags: Literal["some", "all", "none"]
    same_from: float
    """Thresholds from here to `same_to` give the same table."""
    same_to: float
    met: bool = True
    """False if no threshold does what the rule asks."""
    cut: float
    """A row is flagged when its rank is above this."""
    note: str = ""

    @property
    def is_tuned(self) -> bool:
        return self.rule != "fixed"


@dataclass(frozen=True)
class OperatingPoints:
    """Wherever counts are kept by cut, the points come first and the grid follows."""

    points: tuple[OperatingPoint, ...]
    grid: Floats
    grid_cuts: Floats
    roc_part: RocPart | None = None

    @property
    def at_points(self) -> Floats:
        return np.array([point.cut for point in self.points])

    @property
    def everywhere(self) -> Floats:
        return np.concatenate([self.at_points, self.grid_cuts])

    @property
    def rules(self) -> list[Rule]:
        return [Rule(point.rule, point.target if point.is_tuned else None) for point in self.points]


def find_operating_points(sample: Sample, decision: DecisionRule) -> OperatingPoints:
    """`sample` holds only rows that may be learnt from."""
    grid = thresholds.grid(sample.scores, sample.counts, between=sample.cases.is_tally)
    if decision.decision_range and sample.scores.has_net_benefit:
        grid = thresholds.covering(grid, *decision.decision_range)
    cuts = sample.scores.cut(grid, decision.inclusive)
    return OperatingPoints(_points(sample, decision), grid, cuts, decision.roc_part)


def point_without_outcomes(sample: Sample, decision: DecisionRule) -> OperatingPoint | None:
    """Finds the chosen point without reading any outcome. Gives None if its rule needs them."""
    scores, twice = sample.scores, np.repeat(np.arange(len(sample.cases)), 2)
    risk = scores.values.clip(1e-12, 1 - 1e-12) if scores.is_probability else np.full(len(scores.rank), 0.5)
    # Each row stands as an event and as a non-event, in the shares that its probability gives.
    weight = np.c_[risk, 1 - risk].ravel() * sample.cases.weight[twice]
    both = replace(sample, scores=scores.take(twice), cases=Cases(np.resize([True, False], len(twice)), weight, twice))
    rule, by_default = rule_for(both, decision), sample.model not in decision.rules
    if scores.is_probability and rule.name == "min_cost":
        rule = implied_by_costs(decision, float(sample.cases.weight @ risk / sample.cases.n))
    if rule.name not in ("fixed", "flag_rate") and not (rule.name == "youden" and by_default and scores.is_probability):
        return None
    point = _points(both, replace(decision, rules={sample.model: rule}, prices=None))[0]
    return replace(point, by_default=by_default)


def with_rule_settled(sample: Sample, decision: DecisionRule) -> DecisionRule:
    """Fixes the rule that all the rows got by default, so that no fold chooses another."""
    return replace(decision, rules={sample.model: rule_for(sample, decision)})


def tuned_cuts(sample: Sample, decision: DecisionRule) -> dict[str, float]:
    """The cut of each point that a rule picks, by the point's name."""
    return {point.name: point.cut for point in _points(sample, decision) if point.is_tuned}


def youden_point(sample: Sample) -> OperatingPoint:
    return _tuned(sample, Rule("youden"), DecisionRule())


def _points(sample: Sample, decision: DecisionRule) -> tuple[OperatingPoint, ...]:
    optima = [name for name in thresholds.GAINS if name != "min_cost" or decision.prices is not None]
    points = [_tuned(sample, Rule(name), decision) for name in optima]
    rule = rule_for(sample, decision)
    chosen = _tuned(sample, rule, decision) if rule.is_tuned else _fixed(sample, rule, decision)
    by_default = sample.model not in decision.rules
    from_baseline = by_default and sample.threshold is None and earlier_threshold(sample, decision) is not None
    chosen = replace(chosen, name="chosen", by_default=by_default, from_baseline=from_baseline)
    return (chosen, *points)


def _fixed(sample: Sample, rule: Rule, decision: DecisionRule) -> OperatingPoint:
    assert rule.value is not None
    if sample.scores.is_probability and not 0 <= rule.value <= 1:
        raise InputError(
            f"The threshold {rule.value:g} is not a probability, but model '{sample.model}' gives probabilities. "
            "Give a `threshold` from 0 to 1, for all models or under this one."
        )
    cut = sample.scores.cut(rule.value, decision.inclusive)
    return _point(sample, rule, int(sample.counts.step_at(cut)), rule.value, float(cut))


def _tuned(sample: Sample, rule: Rule, decision: DecisionRule) -> OperatingPoint:
    counts, scores = sample.counts, sample.scores
    pick = thresholds.pick(rule, counts, lambda flagged: matrix_of(flagged, counts.events, counts.non_events, decision))
    low, high = counts.cuts_of(pick.step)
    notes = []
    if np.isinf(low) or np.isinf(high):
        threshold, cut = np.nan, (low if np.isinf(low) else high)
    elif (shortest := thresholds.shortest_threshold(scores, low, high, decision.inclusive)) is not None:
        threshold, cut = shortest, float(scores.cut(shortest, decision.inclusive))
    else:
        cut = low / 2 + high / 2
        threshold = float(scores.value(cut))
        notes.append("the scores on either side are too close for any decimal to part them")
    if pick.ties:
        others = "1 other threshold does" if pick.ties == 1 else f"{pick.ties} other thresholds do"
        notes.append(f"{others} as well; this is the {'lowest' if scores.sign > 0 else 'highest'}")
    if not pick.met:
        notes.append(
            "no threshold gives this measure a value"
            if rule.value is None
            else f"no threshold reaches a {rule.name} of {rule.value:g}; this one comes nearest"
        )
    point = _point(sample, rule, pick.step, threshold, cut)
    return replace(point, met=pick.met, note="; ".join(filter(None, [point.note, *notes])))


def _point(sample: Sample, rule: Rule, step: int, threshold: float, cut: float) -> OperatingPoint:
    same = np.sort(sample.scores.value(np.array(sample.counts.cuts_of(step))))
    if sample.scores.is_probability:
        same = same.clip(0, 1)
    last = len(sample.counts.levels)
    return OperatingPoint(
        name=rule.name,
        rule=rule.name,
        target=rule.value if rule.is_tuned else None,
        threshold=threshold,
        flags="none" if step == 0 else "all" if step == last else "some",
        same_from=float(same[0]),
        same_to=float(same[1]),
        cut=cut,
        note="no row is flagged" if step == 0 else "every row is flagged" if step == last else "",
    )
