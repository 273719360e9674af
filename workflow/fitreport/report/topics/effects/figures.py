"""The predicted probability along each predictor."""

import numpy as np
from scipy.special import expit

from fitreport.evaluation.effects.records import EffectCurve
from fitreport.report import panels
from fitreport.report.drawing import canvas, marks
from fitreport.report.drawing.canvas import BLUE, Axes
from fitreport.report.view import ModelView, View

MOST_PANELS, HEIGHT = 24, 1.55


def drawn(view: View) -> dict[str, tuple[ModelView, EffectCurve]]:
    """Strongest first. A model of one number alone has its curve over the data instead."""
    models = [
        model for model in view.models if model.findings.effects.curves and not (view.single and model.summary.curve)
    ]
    models = view.front_runners(panels.FEW, models)
    most = MOST_PANELS // max(len(models), 1) // (1 if view.single else 2)
    return {
        model.figure_key(f"effect-{place}"): (model, curve)
        for model in models
        for place, curve in enumerate(sorted(model.findings.effects.curves, key=lambda each: -each.reach)[:most], 1)
    }


@panels.each(drawn)
def effect(view: View, subject: tuple[ModelView, EffectCurve]) -> Axes:
    model, curve = subject
    name = canvas.short(curve.column, 44 if model.alone else 22)
    title = name if model.alone else f"{canvas.model_name(model, 20)}: {name}"
    middle, lower, upper = (expit(curve.log_odds + side * curve.margin) for side in (0, -1, 1))
    highest = max(np.nanmax(expit(each.log_odds)) for each in model.findings.effects.curves)
    scale = 0, min(1.25 * highest, 1)
    if curve.levels:
        axes = canvas.panel(title, "Probability", "", height=HEIGHT, left=1.05)
        marks.segments(axes, (lower, upper), (curve.x, curve.x), BLUE, 0.9)
        marks.dots(axes, middle, curve.x, BLUE, 3.6)
        marks.rows(axes, [canvas.short(level, 15, curve.levels) for level in curve.levels], size=canvas.SMALL)
        axes.set_xlim(scale)
        return axes
    axes = canvas.panel(title, name, "Probability", height=HEIGHT)
    marks.band(axes, curve.x, lower, upper)
    axes.plot(curve.x, middle, color=BLUE)
    axes.locator_params(axis="y", nbins=4)
    axes.set_ylim(scale)
    return axes
