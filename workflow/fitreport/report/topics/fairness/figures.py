"""Calibration within each group."""

from fitreport.evaluation.fairness import GroupCalibration
from fitreport.report import panels, wording
from fitreport.report.drawing import canvas, marks
from fitreport.report.drawing.canvas import LINE_STYLES, Axes
from fitreport.report.topics.calibration.figures import CALIBRATION_AXES
from fitreport.report.topics.fairness import answer
from fitreport.report.view import View

MOST_PANELS = 6


def families(view: View) -> dict[str, list[GroupCalibration]]:
    """By the panel's key, the curves of one model in one column's groups."""
    shown = answer.by_model(view)
    curves = (each for each in view.findings.group_calibrations if each.model in shown and len(each.curve.x) > 1)
    found = [
        each for each in wording.grouped(((each.model, each.column), each) for each in curves).values() if each[1:]
    ]
    return {f"group-calibration-{number}": each for number, each in enumerate(found[:MOST_PANELS], 1)}


@panels.each(families)
def calibration(view: View, groups: list[GroupCalibration]) -> Axes:
    whose = "Calibration" if view.single else canvas.short(groups[0].model, 18)
    axes = canvas.panel(f"{whose} by {canvas.short(groups[0].column, 22)}", *CALIBRATION_AXES, height=2.6, right=0.95)
    top = min(1.05 * max(max(each.curve.x.max(), each.curve.y.max()) for each in groups), 1)
    axes.set(xlim=(0, top), ylim=(0, top))
    marks.diagonal(axes)
    labels = []
    for each, (colour, style) in zip(groups, LINE_STYLES, strict=False):
        marks.band(axes, each.band.x, each.band.lower, each.band.upper, colour, 0.12)
        axes.plot(each.curve.x, each.curve.y, color=colour, linestyle=style)
        labels.append((canvas.short(each.label, 17, (one.label for one in groups)), each.curve.y[-1], colour))
    marks.in_margin(axes, labels, 0.065)
    return axes
