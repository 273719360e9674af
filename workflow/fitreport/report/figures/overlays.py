"""Panels that hold a curve for each model."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from fitreport.report import panels
from fitreport.report.figures import canvas, marks
from fitreport.report.figures.canvas import DASHED, GREY, LINE_STYLES, SMALL
from fitreport.report.figures.placing import Spot
from fitreport.report.figures.ranking import ROC_AXES
from fitreport.report.figures.reliability import CALIBRATION_AXES
from fitreport.report.view import CHOSEN, ModelView, View

KEY_LINE = 0.13
"""Inches."""


def _styled(view: View, kind: str) -> Iterator[tuple[ModelView, dict[str, Any]]]:
    """A model keeps its style from panel to panel, as long as there are styles enough for all."""
    for place, model in enumerate(panels.overlaid(view, kind)):
        colour, dashes = LINE_STYLES[model.position if len(view.models) <= len(LINE_STYLES) else place]
        yield model, {"color": colour, "linestyle": dashes, "linewidth": 1.2}


def _room(view: View) -> float:
    return 0 if view.single else KEY_LINE * min(len(view.models), panels.MOST_OVERLAID) + 0.04


def _key(axes: Axes, view: View, kind: str, measure: str = "") -> None:
    """Curves that cross and converge leave no place for direct labels, so the key stands under the axis."""
    figure = axes.get_figure(root=True)
    assert figure is not None
    if view.single:
        return
    for row, (model, style) in enumerate(_styled(view, kind)):
        y = _room(view) - KEY_LINE * (row + 0.7)
        axes.plot([0.55, 0.85], [y, y], transform=figure.dpi_scale_trans, clip_on=False, **style)
        text = canvas.model_name(model, 20 if measure else 40)
        if measure:
            text += f": {view.numbers.with_interval(model.observed(measure))}"
        figure.text(0.92, y, text, transform=figure.dpi_scale_trans, size=SMALL, va="center", color=style["color"])


def _in_use(axes: Axes, model: ModelView, measures: tuple[str, str], colour: str) -> None:
    axes.plot(*(model.observed(name, CHOSEN).estimate for name in measures), "o", color=colour, ms=4, clip_on=False)


def rocs(view: View) -> Axes:
    axes = canvas.square("(a) ROC curves, with AUC", *ROC_AXES, below=_room(view))
    marks.diagonal(axes)
    for model, style in _styled(view, "rocs"):
        curve = model.findings.discrimination.roc
        axes.plot(curve.x, curve.y, **style)
        _in_use(axes, model, ("fpr", "sensitivity"), style["color"])
    _key(axes, view, "rocs", "auc")
    return axes


def precision_recalls(view: View) -> Axes:
    title = "(b) Precision-recall, with average precision"
    axes = canvas.square(title, "Sensitivity (recall)", "Precision", below=_room(view))
    axes.axhline(view.models[0].observed("prevalence").estimate, color=GREY, linewidth=0.8, linestyle=DASHED)
    for model, style in _styled(view, "precision-recalls"):
        curve = model.findings.discrimination.precision_recall
        axes.plot(np.r_[0, curve.x], np.r_[curve.y[:1], curve.y], drawstyle="steps-pre", **style)
        _in_use(axes, model, ("sensitivity", "precision"), style["color"])
    _key(axes, view, "precision-recalls", "average_precision")
    return axes


def calibrations(view: View) -> Axes:
    axes = canvas.square("Calibration", *CALIBRATION_AXES, below=_room(view))
    marks.diagonal(axes)
    for model, style in _styled(view, "calibrations"):
        if curve := model.findings.calibration.smooth:
            axes.plot(curve.x, curve.y, **style)
    _key(axes, view, "calibrations")
    return axes


def decision_curve(view: View) -> Axes:
    axes = canvas.panel("(a) Decision curve", "Threshold probability", "Net benefit", height=2.3, below=_room(view))
    prevalence = view.models[0].observed("prevalence").estimate or 1
    axes.set_ylim(-0.2 * prevalence, 1.12 * prevalence)
    reach = 2 * prevalence
    for model, style in _styled(view, "decision-curve"):
        sweep = model.main_sweep
        series = sweep.series["net_benefit"]
        if view.single:
            marks.band(axes, sweep.thresholds, series.lower, series.upper)
        axes.plot(sweep.thresholds, series.estimate, **style)
        reach = np.nanmax([reach, model.chosen.threshold, *sweep.thresholds[series.estimate > 0]])
    axes.set_xlim(0, min(1.15 * reach, 1))
    axes.plot(sweep.thresholds, sweep.flag_all_benefit, color=GREY, linewidth=0.8)
    # Flagging all has the benefit b at the threshold (π − b) / (1 − b).
    benefits = prevalence * np.array([-0.12, 0.2, 0.4, 0.6])
    spots = [Spot((prevalence - b) / (1 - b), b, side, 0) for b in benefits if b < 1 for side in (6, -6)]
    marks.roaming(axes, "flag all", spots, GREY)
    marks.level(axes, 0, "flag none", at_right=True)
    if view.single:
        marks.threshold_in_use(axes, view.models[0], at_top=True)
    _key(axes, view, "decision-curve")
    return axes


def gains(view: View) -> Axes:
    title = "(b) Gains" if view.with_net_benefit else "Gains"
    shares = f"Share of {view.terms.case}s flagged", f"Share of {view.terms.event}s caught"
    axes = canvas.panel(title, *shares, height=2.3, below=_room(view))
    axes.set(xlim=(-0.01, 1.01), ylim=(-0.01, 1.02))
    marks.diagonal(axes)
    marks.roaming(axes, "no model", [Spot(at, at, 4 * side, -2 * side) for side in (1, -1) for at in (0.6, 0.3)], GREY)
    for model, style in _styled(view, "gains"):
        curve = model.findings.discrimination.gains
        axes.plot(curve.x, curve.y, **style)
    _key(axes, view, "gains")
    return axes
