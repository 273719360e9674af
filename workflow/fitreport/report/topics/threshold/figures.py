"""Measures along the threshold."""

from math import isfinite

import numpy as np

from fitreport.bases import Basis
from fitreport.evaluation.bases import CHOSEN
from fitreport.evaluation.sweep import Sweep
from fitreport.report import panels, wording
from fitreport.report.drawing import canvas, marks
from fitreport.report.drawing.canvas import BLUE, DASHED, DOTTED, GREEN, ORANGE, Axes
from fitreport.report.view import ModelView, View


@panels.per_model("sweep", "Accuracy against the threshold", panels.FEW)
def accuracy(view: View, model: ModelView) -> Axes:
    letter, title = ("a", "Refits on their resamples") if panels.drawn(view, accuracy_on_original) else ("", "Accuracy")
    return _accuracy(view, model, model.main_sweep, canvas.title(model, letter, title))


@panels.per_model(
    "sweep-original",
    "Accuracy against the threshold, for refits scored on the original rows",
    when=lambda m: m.basis.is_learnt_from and m.has_resamples,
    of=lambda m: m.sweep(Basis.REFIT_ON_ORIGINAL),
)
def accuracy_on_original(view: View, model: ModelView, sweep: Sweep) -> Axes:
    return _accuracy(view, model, sweep, canvas.title(model, "b", "Refits on the original rows"))


def _accuracy(view: View, model: ModelView, sweep: Sweep, title: str) -> Axes:
    axes = canvas.panel(title, marks.threshold_label(model), "Accuracy")
    marks.threshold_scale(axes, model)
    null, best = model.value("null_accuracy"), model.value("accuracy", "max_accuracy")
    # Both simulations share one scale, so that their gap can be seen.
    every = [
        each.series["accuracy"]
        for each in model.findings.sweeps
        if each.basis == model.basis or model.basis.is_learnt_from
    ]
    values = np.concatenate([[null, best], *(part for s in every for part in (s.estimate, s.band_lower, s.band_upper))])
    low, high = np.nanmin(values), np.nanmax(values)
    # When one class is rare, accuracy plunges at one end, and a scale that followed it would flatten the rest.
    anchor = min(null, best)
    low = max(low, np.fmin(anchor - max(2 * (high - anchor), 0.04), model.value("accuracy", CHOSEN) - 0.03))
    span = max(high - low, 0.04)
    bottom, top = axes.set_ylim(max(low - 0.1 * span, -0.01), high + 0.14 * span)
    axes.set_yticks([tick for tick in axes.get_yticks() if bottom <= tick <= min(top, 1.001)])
    x, series = marks.along_thresholds(view, model, sweep, "accuracy")
    marks.band(axes, x, series.lower, series.upper)
    for edge in (series.band_lower, series.band_upper):
        axes.plot(x, edge, color=BLUE, linewidth=0.7, linestyle=DOTTED)
    curve = series.estimate
    axes.plot(x, curve, color=BLUE)
    # The label goes at the curve's lower end, on the side of the line that is free there.
    at_right = bool(curve[-1] < curve[0])
    is_near = null - curve[-1 if at_right else 0] < 0.15 * span
    marks.level(axes, null, f"null {view.numbers.share(null)}", at_right, above=not is_near)
    marks.threshold_in_use(axes, model)
    point = model.point("max_accuracy")
    if point and isfinite(point.threshold) and sweep is model.main_sweep:
        text = f"{'picked' if view.has_holdout else 'best'}: {view.numbers.share(best)} at {wording.threshold(point)}"
        marks.optimum(axes, text, point.threshold, best, high + 0.03 * span)
    return axes


@panels.per_model("trade-off", "Sensitivity, specificity and precision against the threshold")
def trade_off(view: View, model: ModelView) -> Axes:
    title = canvas.title(model, "", "The trade-off")
    axes = canvas.panel(title, marks.threshold_label(model), "Rate", right=0.65)
    marks.threshold_scale(axes, model)
    axes.set_ylim(-0.02, 1.02)
    sweep = model.main_sweep
    lines = (("sensitivity", BLUE, "-"), ("specificity", ORANGE, DASHED), ("precision", GREEN, DOTTED))
    ends = []
    for name, colour, dashes in lines:
        x, series = marks.along_thresholds(view, model, sweep, name)
        marks.band(axes, x, series.lower, series.upper, colour, 0.13)
        axes.plot(x, series.estimate, color=colour, linestyle=dashes)
        known = series.estimate[np.argsort(x)]
        ends.append((name, next(iter(known[np.isfinite(known)][::-1]), 0.5), colour))
    marks.in_margin(axes, ends, 0.072)
    marks.upright(axes, model.chosen.threshold)
    return axes
