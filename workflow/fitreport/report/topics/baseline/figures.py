"""The scores in the baseline and now."""

import numpy as np

from fitreport.evaluation.since_baseline import Shift
from fitreport.report import panels
from fitreport.report.drawing import canvas, marks
from fitreport.report.drawing.canvas import BLUE, GREY, Axes
from fitreport.report.topics.baseline import answer
from fitreport.report.view import View

PALE_GREY = "#c9d0d7"


@panels.each(answer.drawn_scores)
def scores(view: View, shift: Shift) -> Axes:
    whose = ", ".join(filter(None, ("" if view.single else shift.name, shift.class_name)))
    title = (
        f"{canvas.short(whose, 24, view.config.models)}: scores, before and now" if whose else "Scores, before and now"
    )
    axes = canvas.panel(title, "Share of the cases", "", left=1.2)
    marks.rows(axes, shift.bins, 20)
    places = np.arange(len(shift.bins))
    axes.barh(places - 0.19, shift.before, 0.38, color=PALE_GREY)
    axes.barh(places + 0.19, shift.now, 0.38, color=BLUE)
    axes.set_xlim(0, 1.3 * max(*shift.before, *shift.now))
    reach = max(shift.before[0], shift.now[0])
    marks.label(axes, "baseline", reach, -0.27, (3, 0), GREY)
    marks.label(axes, "now", reach, 0.27, (3, 0), BLUE)
    return axes
