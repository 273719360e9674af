"""Shifts from the baseline: the PSI against chance, and the scores before and now."""

import numpy as np

from fitreport.evaluation.since_baseline import Shift
from fitreport.report import panels
from fitreport.report.drawing import canvas, marks
from fitreport.report.drawing.canvas import BLUE, GREY, ORANGE, Axes
from fitreport.report.topics.baseline import answer
from fitreport.report.view import View

PALE_GREY = "#c9d0d7"


@panels.each(lambda view: {answer.PSI_KEY: answer.drawn_shifts(view)} if answer.shifts(view) else {})
def indices(view: View, found: list[Shift]) -> Axes:
    axes = _by_row("Shift against chance", "PSI", [answer.label(view, shift) for shift in found])
    psi, limit = np.array([(shift.psi, shift.chance_limit) for shift in found]).T
    moved, places = np.array([shift.is_beyond_chance for shift in found]), np.arange(len(found))
    axes.barh(places, limit, min(0.6, 0.09 * len(found)), color=PALE_GREY)
    axes.plot(psi[moved], places[moved], "D", color=ORANGE, markersize=4, clip_on=False)
    axes.plot(psi[~moved], places[~moved], "o", color=BLUE, markersize=3.6, clip_on=False)
    axes.set_xlim(0, 1.08 * max(psi.max(), limit.max()) or 1)
    return axes


@panels.each(answer.drawn_scores)
def scores(view: View, shift: Shift) -> Axes:
    whose = ", ".join(filter(None, ("" if view.single else shift.name, shift.class_name)))
    title = (
        f"{canvas.short(whose, 24, view.config.models)}: scores, before and now" if whose else "Scores, before and now"
    )
    axes = _by_row(title, "Share of the cases", list(shift.bins))
    places = np.arange(len(shift.bins))
    axes.barh(places - 0.19, shift.before, 0.38, color=PALE_GREY)
    axes.barh(places + 0.19, shift.now, 0.38, color=BLUE)
    axes.set_xlim(0, 1.3 * max(*shift.before, *shift.now))
    reach = max(shift.before[0], shift.now[0])
    marks.label(axes, "baseline", reach, -0.27, (3, 0), GREY)
    marks.label(axes, "now", reach, 0.27, (3, 0), BLUE)
    return axes


def _by_row(title: str, x_label: str, names: list[str]) -> Axes:
    axes = canvas.panel(title, x_label, "", left=1.2)
    marks.rows(axes, names, 20)
    return axes
