"""How far predictions move when the model is fitted again."""

from fitreport.evaluation.validation import Instability
from fitreport.report import panels
from fitreport.report.drawing import canvas, marks
from fitreport.report.drawing.canvas import LOW_PANEL, Axes
from fitreport.report.view import ModelView, View


@panels.per_model(
    "instability",
    "The range of refitted probabilities against the reported one",
    panels.PAIR,
    of=lambda m: m.findings.validation.instability,
    singles_out_rows=True,
)
def instability(view: View, model: ModelView, found: Instability) -> Axes:
    title = canvas.title(model, "", "Probabilities on refitting")
    axes = canvas.panel(title, "Reported probability", "Refitted probability", height=LOW_PANEL)
    axes.set(xlim=(-0.01, 1.01), ylim=(-0.01, 1.01))
    marks.band(axes, found.spread.x, found.spread.lower, found.spread.upper)
    marks.diagonal(axes)
    marks.threshold_in_use(axes, model, at_top=True)
    return axes
