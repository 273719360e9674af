"""The classifications at the threshold in use."""

from math import isfinite

from fitreport.evaluation.bases import CHOSEN
from fitreport.numbers import count
from fitreport.report import panels
from fitreport.report.drawing import canvas, marks
from fitreport.report.drawing.canvas import BLUE, GREY, ORANGE, PALE_BLUE, PALE_ORANGE, SMALL, Axes
from fitreport.report.view import CELLS, ModelView, View

HEIGHT = 2.1
RATES = {
    "accuracy": "Accuracy",
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "precision": "Precision",
    "npv": "NPV",
    "f1": "F1",
}


@panels.per_model("mosaic", "The confusion matrix, with each cell's area in proportion to its count")
def mosaic(view: View, model: ModelView) -> Axes:
    """Labels stand at the sides, where even a sliver of a cell leaves room for them."""
    from matplotlib.patches import Rectangle  # Late: see `canvas.Axes`.

    tp, fn, fp, tn = (model.value(name, CHOSEN) for name in CELLS)
    title = canvas.title(model, "a", "Counts, to scale")
    axes = canvas.panel(title, "Actual outcome", "", height=HEIGHT, left=0.78, right=0.78)
    axes.set(xlim=(0, 1), ylim=(0, 1))
    axes.set_axis_off()
    split = (tp + fn) / (tp + fn + fp + tn)
    events = ((tp, "hits", BLUE), (fn, "misses", PALE_ORANGE))
    others = ((fp, "false alarms", ORANGE), (tn, "correct\nrejections", PALE_BLUE))
    columns = ((0.0, split, view.terms.event, events), (split, 1 - split, view.terms.non_event, others))
    for side, (start, width, heading, cells) in enumerate(columns):
        total, top = cells[0][0] + cells[1][0], 1.0
        heights = [cases / total if total else 0 for cases, _, _ in cells]
        places = marks.spaced([1 - heights[0] / 2, heights[1] / 2], 0.27, 0.12, 0.92)
        for (cases, name, colour), height, place in zip(cells, heights, places, strict=True):
            top -= height
            axes.add_patch(Rectangle((start, top), width, height, facecolor=colour, linewidth=0))
            ink = BLUE if colour in (BLUE, PALE_BLUE) else ORANGE
            marks.label(axes, f"{count(cases)}\n{name}", side, place, (4 if side else -4, 0), ink)
        axes.text(side, -0.04, f"{heading.capitalize()}s", ha="right" if side else "left", va="top", size=SMALL)
    axes.axvline(split, color="white", linewidth=0.6)
    return axes


@panels.per_model("rates", "Rates at the threshold in use, with intervals and no-model values")
def rates(view: View, model: ModelView) -> Axes:
    axes = canvas.panel(canvas.title(model, "b", "Rates, against no model"), "Rate", "", height=HEIGHT, left=0.8)
    axes.set_xlim(-0.02, 1.02)
    marks.rows(axes, list(RATES.values()))
    axes.spines["left"].set_visible(False)
    rows = [model.observed(name, CHOSEN) for name in RATES]
    places = range(len(rows))
    axes.hlines(places, 0, 1, color="#e6eaee", linewidth=0.6)
    axes.hlines(places, [row.lower for row in rows], [row.upper for row in rows], color=BLUE, linewidth=1.4)
    axes.plot([row.no_model for row in rows], places, "|", color=ORANGE, markersize=9, mew=1.4)
    axes.plot([row.estimate for row in rows], places, "o", color=BLUE, markersize=4)
    for place, row in enumerate(rows):
        if not isfinite(row.estimate):
            marks.label(axes, "undefined", 0.5, place, (0, 0), GREY, backed=True)
    return axes
