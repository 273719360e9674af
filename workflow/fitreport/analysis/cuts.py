"""The thresholds of a model: the chosen one, each rule's optimum, and the sweep's grid."""

from dataclasses import dataclass, replace

import numpy as np

from fitreport.analysis.records.curves import Point
from fitreport.analysis.settings import Policy
from fitreport.analysis.views import View, table_of
from fitreport.errors import InputError
from fitreport.stats import thresholds
from fitreport.stats.arrays import Floats
from fitreport.stats.choices import Rule


@dataclass(frozen=True)
class Cuts:
    """Wherever counts are kept by cut, the points come first and the grid follows."""

    points: tuple[Point, ...]
    grid: Floats
    grid_cuts: Floats

    @property
    def at_points(self) -> Floats:
        return np.array([point.cut for point in self.points])

    @property
    def everywhere(self) -> Floats:
        return np.concatenate([self.at_points, self.grid_cuts])

    @property
    def rules(self) -> list[Rule]:
        return [Rule(point.rule, point.target) for point in self.points]


def find_cuts(view: View, policy: Policy) -> Cuts:
    """`view` holds only rows that may be learnt from."""
    optima = [name for name in thresholds.GAINS if name != "min_cost" or policy.prices is not None]
    points = [_tuned(view, Rule(name), policy) for name in optima]
    rule = policy.rules.get(view.model, Rule("fixed", 0.5) if view.scores.has_net_benefit else Rule("youden"))
    chosen = _tuned(view, rule, policy) if rule.is_tuned else _fixed(view, rule, policy)
    chosen = replace(chosen, name="chosen", by_default=view.model not in policy.rules)
    grid = thresholds.grid(view.scores, view.ladder)
    return Cuts((chosen, *points), grid, view.scores.cut(grid, policy.inclusive))


def _fixed(view: View, rule: Rule, policy: Policy) -> Point:
    assert rule.value is not None
    if view.scores.is_probability and not 0 <= rule.value <= 1:
        raise InputError(
            f"The threshold {rule.value:g} is not a probability, but model '{view.model}' gives probabilities. "
            "Give a `threshold` from 0 to 1, for all models or under this one."
        )
    cut = view.scores.cut(rule.value, policy.inclusive)
    return _point(view, rule, int(view.ladder.step_at(cut)), rule.value, float(cut))


def _tuned(view: View, rule: Rule, policy: Policy) -> Point:
    ladder, scores = view.ladder, view.scores
    pick = thresholds.pick(rule, ladder, lambda flagged: table_of(flagged, ladder.events, ladder.non_events, policy))
    low, high = ladder.cuts_of(pick.step)
    notes = []
    if np.isinf(low) or np.isinf(high):
        threshold, cut = np.nan, (low if np.isinf(low) else high)
    elif (shortest := thresholds.shortest_threshold(scores, low, high, policy.inclusive)) is not None:
        threshold, cut = shortest, float(scores.cut(shortest, policy.inclusive))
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
    point = _point(view, rule, pick.step, threshold, cut)
    return replace(point, ties=pick.ties, met=pick.met, note="; ".join(filter(None, [point.note, *notes])))


def _point(view: View, rule: Rule, step: int, threshold: float, cut: float) -> Point:
    same = np.sort(view.scores.value(np.array(view.ladder.cuts_of(step))))
    if view.scores.is_probability:
        same = same.clip(0, 1)
    last = len(view.ladder.levels)
    return Point(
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
