"""The observed event rate against the predicted probability."""

import numpy as np

from fitreport.estimates import Curve
from fitreport.evaluation.calibration import Calibration, corrected_curve
from fitreport.report import panels, wording
from fitreport.report.drawing import canvas, marks
from fitreport.report.drawing.canvas import BLUE, GREY, INK, SMALL, Axes
from fitreport.report.drawing.overlays import draw_key, key_height, styled
from fitreport.report.view import ModelView, View

CALIBRATION_AXES = ("Predicted probability", "Observed event rate")


@panels.per_model(
    "calibration", "Observed event rate against predicted probability", panels.PAIR, panels.has_calibration
)
def calibration(view: View, model: ModelView) -> Axes:
    return draw_calibration(canvas.square(canvas.title(model, "a", "Calibration"), *CALIBRATION_AXES), view, model)


def draw_calibration(axes: Axes, view: View, model: ModelView) -> Axes:
    found = model.findings.calibration
    corrected = corrected_curve(found, model)
    if corrected:
        name = wording.BASIS_NAMES[model.leading_bases[0]]
        axes.text(0.04, 0.97, name, transform=axes.transAxes, color=BLUE, size=SMALL, va="top")
    return draw_curve(axes, view, found, corrected)


def draw_curve(axes: Axes, view: View, found: Calibration, corrected: Curve | None = None, size: float = 3) -> Axes:
    """`size` is that of the dots."""
    if found.smooth_band:
        marks.band(axes, found.smooth_band.x, found.smooth_band.lower, found.smooth_band.upper)
    marks.diagonal(axes)
    if found.smooth:
        colour, width = (GREY, 0.8) if corrected else (BLUE, 1.4)
        axes.plot(found.smooth.x, found.smooth.y, color=colour, linewidth=width)
    if corrected:
        axes.plot(corrected.x, corrected.y, color=BLUE)
    if band := found.decile_band:
        marks.segments(axes, (band.x, band.x), (band.lower, band.upper), INK, 0.6)
    if found.deciles:
        axes.plot(found.deciles.x, found.deciles.y, "o", color=INK, markersize=size, clip_on=False)
    # Where all risks are low, a scale up to 1 would crowd everything into one corner.
    reach = [curve.x for curve in (found.smooth, found.deciles) if curve] + ([band.upper] if band else [])
    reach += [found.smooth.y] if found.smooth else []
    top = min(1.1 * np.nanmax(np.concatenate([[0.001], *reach])), 1)
    if top < 0.7:
        axes.set(xlim=(-0.01 * top, top), ylim=(-0.01 * top, top))
    return axes


@panels.overlay(
    "calibrations",
    "Observed event rate against predicted probability, for each model.",
    fewest_models=panels.PAIR + 1,
    among=lambda view: view.probabilities,
)
def calibrations(view: View, models: list[ModelView]) -> Axes:
    axes = canvas.square("Calibration", *CALIBRATION_AXES, below=key_height(view))
    marks.diagonal(axes)
    for model, style in styled(view, models):
        if curve := corrected_curve(model.findings.calibration, model) or model.findings.calibration.smooth:
            axes.plot(curve.x, curve.y, **style)
    draw_key(axes, view, models)
    return axes
