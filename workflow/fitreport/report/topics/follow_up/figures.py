"""Cumulative incidence by risk group, with the numbers at risk."""

import numpy as np

from fitreport.evaluation.follow_up import STEPS, ModelFollowUp
from fitreport.numbers import fixed
from fitreport.report import panels, privacy
from fitreport.report.drawing import canvas, marks
from fitreport.report.drawing.canvas import GREY, LINE_STYLES, SMALL, Axes
from fitreport.report.view import View

NAMES = {1: ("all",), 2: ("lower", "higher"), 3: ("low", "middle", "high")}


def drawn(view: View) -> dict[str, ModelFollowUp]:
    found = view.findings.follow_up
    shown = view.front_runners(panels.PAIR)
    models = {model.figure_key("incidence"): found.models[model.position] for model in shown} if found else {}
    return {key: own for key, own in models.items() if not any(privacy.hides(view, each.cases) for each in own.groups)}


@panels.each(drawn)
def incidence(view: View, own: ModelFollowUp) -> Axes:
    assert view.findings.follow_up
    horizon, count = view.findings.follow_up.horizon, len(own.groups)
    title = "Cumulative incidence" + ("" if view.single else f": {canvas.short(own.model, 22)}")
    axes = canvas.panel(
        title,
        canvas.short(view.findings.data.outcome_type.words.time_unit, 30),
        "Share with the event",
        height=2.2,
        left=0.68,
        right=0.55,
        below=0.13 * (count + 1),
    )
    x = np.linspace(0, horizon, STEPS + 1)
    top = 1.08 * np.nanmax([0.001, *(value for each in own.groups for value in (each.upper, *each.incidence))])
    ticks = x[:: STEPS // len(view.findings.follow_up.spans)]
    axes.set(xlim=(0, 1.02 * horizon), ylim=(0, top), xticks=ticks)
    heights = marks.spaced([np.nanmax(each.incidence) for each in own.groups], 0.08 * top, 0, top)
    inch = 1 / axes.figure.bbox_inches.height  # type: ignore[union-attr]
    axes.figure.text(0.005, 0.13 * (count + 0.3) * inch, "At risk", size=SMALL, color=GREY)
    for place, (group, name) in enumerate(zip(own.groups, NAMES[count], strict=True)):
        colour, y = LINE_STYLES[place][0], (0.04 + 0.13 * place) * inch
        axes.plot(x, group.incidence, color=colour, drawstyle="steps-post", linewidth=1.1)
        marks.segments(axes, ([horizon], [horizon]), ([group.lower], [group.upper]), colour, 0.9)
        marks.label(axes, name, 1.02 * horizon, heights[place], (2, 0), colour)
        axes.figure.text(0.005, y, name, size=SMALL, color=colour)
        for at, size in zip(ticks, group.at_risk, strict=True):
            across = axes.get_position().x0 + axes.get_position().width * at / (1.02 * horizon)
            axes.figure.text(across, y, fixed(size, 0), size=SMALL, color=colour, ha="center")
    return axes
