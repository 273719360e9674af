"""Observed against predicted risk over time, by risk group, with the numbers at risk."""

import numpy as np

from fitreport.evaluation.follow_up import ModelFollowUp, RiskGroup
from fitreport.evaluation.over_time import STEPS
from fitreport.numbers import fixed
from fitreport.report import panels
from fitreport.report.drawing import canvas, marks
from fitreport.report.drawing.canvas import GREY, LINE_STYLES, SMALL, Axes
from fitreport.report.view import View
from fitreport.stats.arrays import Floats

NAMES = {1: ("all",), 2: ("lower", "higher"), 3: ("low", "middle", "high")}
MOST_DOTS = 20


def drawn(view: View) -> dict[str, ModelFollowUp]:
    found = view.findings.follow_up
    shown = view.front_runners(panels.PAIR)
    models = {model.figure_key("incidence"): found.models[model.position] for model in shown} if found else {}
    return {key: own for key, own in models.items() if own.groups}


@panels.each(drawn)
def incidence(view: View, own: ModelFollowUp) -> Axes:
    assert view.findings.follow_up
    horizon, count = view.findings.follow_up.horizon, len(own.groups)
    title = "Cumulative incidence" + ("" if view.single else f": {canvas.short(own.model, 22)}")
    axes = canvas.panel(
        title,
        canvas.short(view.findings.data.outcome_type.words.time_title, 30),
        "Share with the event",
        height=2.2,
        left=0.68,
        right=0.55,
        below=0.13 * (count + 1),
    )
    x = np.linspace(0, horizon, STEPS + 1)
    top = 1.08 * np.nanmax(
        [0.001, *(value for each in own.groups for value in (each.upper, each.predicted, *each.incidence))]
    )
    ticks = x[:: STEPS // (len(own.groups[0].at_risk) - 1)]
    axes.set(xlim=(0, 1.02 * horizon), ylim=(0, top), xticks=ticks)
    heights = marks.spaced([np.nanmax([0, *each.incidence]) for each in own.groups], 0.08 * top, 0, top)
    inch = 1 / axes.figure.bbox_inches.height  # type: ignore[union-attr]
    axes.figure.text(0.005, 0.13 * (count + 0.3) * inch, "At risk", size=SMALL, color=GREY)
    for place, (group, name) in enumerate(zip(own.groups, NAMES[count], strict=True)):
        colour, y = LINE_STYLES[place][0], (0.04 + 0.13 * place) * inch
        _curves(axes, x, group, colour, own.is_coarse)
        marks.segments(axes, ([horizon], [horizon]), ([group.lower], [group.upper]), colour, 0.9)
        marks.label(axes, name, 1.02 * horizon, heights[place], (4, 0), colour)
        axes.figure.text(0.005, y, name, size=SMALL, color=colour)
        for at, size in zip(ticks, group.at_risk, strict=True):
            across = axes.get_position().x0 + axes.get_position().width * at / (1.02 * horizon)
            axes.figure.text(across, y, "" if np.isnan(size) else fixed(size, 0), size=SMALL, color=colour, ha="center")
    return axes


def _curves(axes: Axes, x: Floats, group: RiskGroup, colour: str, is_coarse: bool) -> None:
    seen, given = np.isfinite(group.incidence), np.isfinite(group.predicted_over_time)
    style = (
        {"marker": "o", "markersize": 2 if seen.sum() < MOST_DOTS else 0} if is_coarse else {"drawstyle": "steps-post"}
    )
    axes.plot(x[seen], group.incidence[seen], color=colour, linewidth=1.1, **style)
    if given.any():
        axes.plot(x[given], group.predicted_over_time[given], color=colour, linewidth=0.9, linestyle=(0, (3, 2)))
    if np.isfinite(group.predicted):
        axes.plot(x[-1:], [group.predicted], "o", color=colour, markersize=4, fillstyle="none", markeredgewidth=0.8)
