"""Rating grades: observed against predicted rates."""

import numpy as np

from fitreport.evaluation.grades import GradeTests
from fitreport.numbers import trimmed
from fitreport.report import panels
from fitreport.report.drawing import canvas, marks
from fitreport.report.drawing.canvas import BLUE, GUIDE, ORANGE, Axes, Spot
from fitreport.report.topics.grades import answer
from fitreport.report.view import ModelView, View

LOWEST_RATE = 1e-6
"""Where the log scales stop."""
MOST_TICKS = 7
MOST_LABELS = 4


def _shown(model: ModelView) -> GradeTests | None:
    found = model.findings.grades
    return found if found and found.shown else None


@panels.per_model(
    "grades", "Each grade's observed event rate, with its interval, against its mean probability", panels.FEW, of=_shown
)
def rates(view: View, model: ModelView, found: GradeTests) -> Axes:
    """Drawn as logarithms on plain axes, so that the grades of a low-default book do not share one corner."""
    grades = found.shown
    axes = canvas.square(
        canvas.title(model, "", "Rates by grade"),
        f"Mean {answer.probability(view)} (%)",
        f"Observed {view.terms.event} rate (%)",
    )
    values = np.array([(each.predicted, each.observed, each.lower, each.upper) for each in grades]).T
    floor = values[:2][values[:2] >= LOWEST_RATE].min(initial=0.5) / 2
    top = min(1.3 * np.nanmax(values, initial=4 * floor), 1)
    x, y, lower, upper = np.log10(np.where(values < LOWEST_RATE, floor, values).clip(min=floor))
    limits = np.log10([floor, top])
    ticks = _ticks(floor, top)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_ticks(np.log10(ticks), [trimmed(100 * tick) for tick in ticks])
    axes.set(xlim=limits, ylim=limits)
    axes.plot(limits, limits, **GUIDE)
    fails = np.array([each.verdict == "too_low" for each in grades])
    is_off_scale = values[:2].min(axis=0) < LOWEST_RATE
    for these, colour, shape in ((~fails, BLUE, "o"), (fails, ORANGE, "s")):
        marks.segments(axes, (x[these], x[these]), (lower[these], upper[these]), colour, 0.8)
        for points, marker in ((these & ~is_off_scale, shape), (these & is_off_scale, "v")):
            if points.any():
                axes.plot(x[points], y[points], marker, color=colour, markersize=3.6, clip_on=False, zorder=5)
    # A band is named by its place on the axis already.
    if found.column and fails.sum() <= MOST_LABELS:
        for at in np.flatnonzero(fails):
            spots = [Spot(x[at], y[at], across, up) for across in (-4, 4) for up in (2, -2)]
            marks.roaming(axes, canvas.short(grades[at].grade, 12, (each.grade for each in grades)), spots, ORANGE)
    return axes


def _ticks(low: float, high: float) -> list[float]:
    """The finest round steps that leave room for their labels."""
    for steps in ((1, 2, 5), (1, 3), (1,)):
        ticks = [tick for power in range(-7, 1) for step in steps if low <= (tick := step * 10.0**power) <= high]
        if len(ticks) <= MOST_TICKS:
            break
    return ticks
