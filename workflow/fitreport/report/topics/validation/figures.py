"""How far predictions move when the model is fitted again."""

from functools import partial

import numpy as np

from fitreport.evaluation.validation import Instability
from fitreport.report import panels
from fitreport.report.drawing import canvas, marks
from fitreport.report.drawing.canvas import BLUE, LOW_PANEL, Axes
from fitreport.report.view import ModelView, View

_of_refits = partial(
    panels.per_model, most=panels.PAIR, of=lambda model: model.findings.validation.instability, singles_out_rows=True
)


@_of_refits("instability", "The range of refitted probabilities against the reported one")
def instability(view: View, model: ModelView, found: Instability) -> Axes:
    title = canvas.title(model, "a", "Probabilities on refitting")
    axes = canvas.panel(title, "Reported probability", "Refitted probability", height=LOW_PANEL)
    axes.set(xlim=(-0.01, 1.01), ylim=(-0.01, 1.01))
    marks.band(axes, found.spread.x, found.spread.lower, found.spread.upper)
    marks.diagonal(axes)
    return axes


@_of_refits("flips", "The share of refits that change the classification, by reported probability")
def flips(view: View, model: ModelView, found: Instability) -> Axes:
    title = canvas.title(model, "b", "Classifications that change")
    axes = canvas.panel(title, "Reported probability", "Share of refits", height=LOW_PANEL)
    axes.set(xlim=(-0.01, 1.01), ylim=(-0.01, 1.15 * np.nanmax([0.5, *found.flips.y])))
    axes.plot(found.flips.x, found.flips.y, color=BLUE)
    marks.dots(axes, found.flips.x, found.flips.y, BLUE, 2.6)
    marks.threshold_in_use(axes, model, at_top=True)
    return axes
