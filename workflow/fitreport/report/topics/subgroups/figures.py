"""A column's groups against the overall value. The measures share one set of axes, which draws faster than several."""

import numpy as np

from fitreport.numbers import trimmed
from fitreport.report import panels, tables
from fitreport.report.drawing import canvas, marks
from fitreport.report.drawing.canvas import GREY, INK, LINE_STYLES, SMALL, Axes
from fitreport.report.topics.subgroups import splits
from fitreport.report.topics.subgroups.splits import RATIO, WIDEST_RATIO, Split
from fitreport.report.view import View
from fitreport.stats.arrays import Floats

STRIDE = 1.16
"""From one measure's 0 to the next one's."""
SHAPES = "osD"
SHARES, RATIOS = np.array([0, 0.5, 1]), np.array([0.5, 1, 2])


def _placed(measure: str, values: Floats) -> Floats:
    """From 0 to 1 across the measure's own stretch of the axis."""
    if measure != RATIO:
        return values
    return 0.5 + np.log(values.clip(1 / WIDEST_RATIO, WIDEST_RATIO)) / np.log(WIDEST_RATIO**2)


@panels.each(lambda view: {part.key: part for split in splits.splits(view) for part in splits.parts(view, split)})
def forest(view: View, split: Split) -> Axes:
    models, places = splits.models(view), np.arange(len(split.groups))
    row = 0.1 + 0.045 * len(models)
    height = 0.68 + row * (len(places) + 0.2)
    labels = [group.label for group in view.findings.groups if group.column == split.column]
    axes = canvas.panel("", "", "", width=canvas.WIDE, height=height, left=1.5, right=0.1)
    measures = splits.plotted(view)
    starts = STRIDE * np.arange(len(measures))
    axes.set(xlim=(-0.04, starts[-1] + 1.04), ylim=(len(places) - 0.4, -0.6))
    axes.set_yticks([])
    ticks = [RATIOS if name == RATIO else SHARES for name, _ in measures]
    across = [_placed(name, own) for (name, _), own in zip(measures, ticks, strict=True)]
    axes.set_xticks((starts[:, None] + across).ravel(), list(map(trimmed, np.concatenate(ticks))))
    axes.spines[["left", "bottom"]].set_visible(False)
    for place, group in enumerate(split.groups):
        tail = (" (training)" if splits.is_training(view, group) else "") + ("*" if group.caveat else "")
        marks.label(axes, canvas.short(group.label, 25 - len(tail), labels) + tail, -0.04, place, (-2, 0))
    for start, (measure, point) in zip(starts, measures, strict=True):
        axes.annotate(
            "O/E ratio" if measure == RATIO else tables.label(view, measure), (start + 0.5, -0.6), (0, 4),
            textcoords="offset points", ha="center", weight="bold", color=INK, annotation_clip=False,
        )  # fmt: skip
        left = np.full(len(places), start)
        marks.segments(axes, (left, left + 1), (places, places), "#e6eaee", 0.6)
        axes.plot([start, start + 1], [len(places) - 0.4] * 2, color=GREY, linewidth=0.6, clip_on=False)
        for index, model in enumerate(models):
            colour, y = LINE_STYLES[index][0], places + 0.26 * (index - (len(models) - 1) / 2)
            rows = [splits.estimate(view, model, group, measure, point) for group in split.groups]
            figures = [(row.estimate, row.lower, row.upper, model.value(measure, point)) for row in rows]
            middle, lower, upper, overall = start + _placed(measure, np.transpose(figures))
            axes.plot([overall[0]] * 2, axes.get_ylim(), color=colour, lw=0.5)
            marks.segments(axes, (lower, upper), (y, y), colour, 1.1)
            axes.plot(middle, y, SHAPES[index], color=colour, markersize=3.4 if view.single else 2.6)
    columns = (group.column for group in view.findings.groups)
    axes.figure.text(0.003, 1 - 0.2 / height, canvas.short(split.column, 21, columns), weight="bold")
    for index, model in enumerate([] if view.single else models):
        text = f"{'●■◆'[index]} {canvas.model_name(model, 22)}"
        axes.figure.text(0.26 + 0.25 * index, 0.05 / height, text, color=LINE_STYLES[index][0], size=SMALL)
    return axes
