"""Cost against the threshold and against the prevalence."""

from dataclasses import replace
from itertools import cycle
from math import isfinite

import numpy as np

from fitreport.evaluation.bases import CHOSEN
from fitreport.evaluation.costs import CostAnalysis
from fitreport.report import panels, wording
from fitreport.report.drawing import canvas, marks
from fitreport.report.drawing.canvas import BLUE, DOTTED, GREY, GUIDE, INK, LINE_STYLES, Axes
from fitreport.report.formatter import bracketed
from fitreport.report.tables import LONGEST_SIGN
from fitreport.report.view import ModelView, View

BY_PREVALENCE = "cost-by-prevalence"
PLAIN_RULES = {"flag_all": "flag all", "flag_none": "flag none"}
MOST_RINGS = 10
RARE = 0.05
TALLEST = 6.5


@panels.per_model("cost", "Cost per case against the threshold", panels.FEW, lambda m: m.find("expected_cost", CHOSEN))
def per_case(view: View, model: ModelView) -> Axes:
    measure, name = "expected_cost", "Cost per case"
    costs, sweep = view.findings.costs, model.main_sweep
    assert costs is not None
    axes = canvas.panel(canvas.title(model, "", name), marks.threshold_label(model), _unit(view, name), left=0.62)
    marks.threshold_scale(axes, model)
    x, series = marks.along_thresholds(view, model, sweep, measure)
    plain = {line.kind: getattr(line, measure) for line in costs.lines if line.kind in PLAIN_RULES}
    # One policy may cost a hundred times the other, which would flatten the part that matters.
    top = max(min(max(plain.values()), 6 * min(plain.values())), 1.5 * np.nanmin(series.estimate))
    top = np.fmax(top, 1.1 * model.value(measure, CHOSEN))
    axes.set_ylim(0, 1.2 * (top or max(plain.values())))
    marks.band(axes, x, series.lower, series.upper)
    axes.plot(x, series.estimate, color=BLUE)
    for kind, cost in plain.items():
        at_right = (kind == "flag_all") == (model.summary.direction == "higher")
        marks.level(axes, cost, PLAIN_RULES[kind], at_right)
    marks.threshold_in_use(axes, model, at_top=True)
    point = model.point("min_cost")
    if point and isfinite(point.threshold):
        cost = model.value("expected_cost", point.name)
        word = "picked" if view.has_holdout else "lowest"
        # The axis names the currency, so only a sign is worth its room here.
        numbers = view.numbers if len(view.numbers.currency) <= LONGEST_SIGN else replace(view.numbers, currency="")
        text = f"{word}: {numbers.money(cost)} at {wording.threshold(point)}"
        top = axes.get_ylim()[1]
        marks.optimum(axes, text, point.threshold, cost, min(cost + 0.35 * top, 0.85 * top))
    return axes


@panels.each(lambda view: {BY_PREVALENCE: view.findings.costs} if view.findings.costs else {})
def by_prevalence(view: View, costs: CostAnalysis) -> Axes:
    unit = _unit(view, "Cost per case")
    # Each line's name needs its own height in the margin.
    height = min(max(2.6, 0.7 + 0.105 * len(costs.lines)), TALLEST)
    axes = canvas.panel(
        "Cost by prevalence", "Prevalence", unit, width=canvas.WIDE, height=height, left=0.62, right=1.3
    )
    rules = [line for line in costs.lines if line.kind not in PLAIN_RULES]
    plain = [line for line in costs.lines if line.kind in PLAIN_RULES]
    reach = _reach(costs)
    top = 1.15 * max(max(line.at(reach), line.per_non_event) for line in rules)
    top = top or max(max(line.at(reach), line.per_non_event) for line in plain)
    axes.set(xlim=(0, reach), ylim=(0, top))
    labels = []
    for line, (colour, dashes) in zip(rules, cycle(LINE_STYLES)):
        axes.plot([0, reach], [line.per_non_event, line.at(reach)], color=colour, linestyle=dashes)
        labels.append((canvas.short(line.name, 20, (each.name for each in rules)), line.at(reach), colour))
    for line in plain:
        axes.plot([0, reach], [line.per_non_event, line.at(reach)], **GUIDE)
        if line.at(reach) <= top:
            labels.append((PLAIN_RULES[line.kind], line.at(reach), GREY))
        elif line.kind == "flag_none":
            leaves = (top - line.per_non_event) / (line.per_event - line.per_non_event)
            marks.label(axes, PLAIN_RULES[line.kind], leaves, top, (0, 2), GREY)
    if view.single:
        cheapest = costs.cheapest[view.lead.name]
        axes.plot(cheapest.x, cheapest.y, color=BLUE, linewidth=1, linestyle=DOTTED)
    places = marks.spaced([end for _, end, _ in labels], 0.13 / (height - 0.7) * top, 0.02 * top, top)
    for (text, end, colour), place in zip(labels, places, strict=True):
        axes.plot([1.003 * reach, 1.025 * reach], [end, place], color=colour, linewidth=0.4, clip_on=False)
        marks.label(axes, text, 1.025 * reach, place, (2, 0), colour)
    _ring_break_evens(axes, view, costs)
    marks.upright(axes, costs.prevalence, f"in use: {view.numbers.share(costs.prevalence)}", at_top=True)
    return axes


def _reach(costs: CostAnalysis) -> float:
    """The highest prevalence shown. For a rare event the whole range would hide the part that can occur."""
    return 10 * costs.prevalence if 0 < costs.prevalence < RARE else 1


def _ring_break_evens(axes: Axes, view: View, costs: CostAnalysis) -> None:
    rules = {line.name: line for line in costs.lines if line.kind not in PLAIN_RULES}
    pairs = [pair for pair in costs.break_evens if {pair.cheaper_below, pair.cheaper_above} <= rules.keys()]
    for pair in (pair for pair in pairs if pair.prevalence <= _reach(costs)):
        cost = rules[pair.cheaper_below].at(pair.prevalence)
        marks.ring(axes, pair.prevalence, cost, INK, size=5 if len(pairs) <= MOST_RINGS else 2)
        if len(pairs) <= 3:
            text = f"break-even {view.numbers.share(pair.prevalence)}"
            marks.roaming(axes, text, marks.around(pair.prevalence, cost, 4), INK)


def _unit(view: View, name: str) -> str:
    return bracketed(name, canvas.short(view.numbers.currency, 18))
