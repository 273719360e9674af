"""The predicted probability, or the hazard ratio, along each predictor."""

import numpy as np
from scipy.special import expit

from fitreport.evaluation.effects.records import EffectCurve
from fitreport.models.out_of_fold import Importance
from fitreport.numbers import trimmed
from fitreport.report import panels
from fitreport.report.drawing import canvas, marks
from fitreport.report.drawing.canvas import BLUE, Axes
from fitreport.report.view import ModelView, View
from fitreport.stats.arrays import Floats
from fitreport.stats.intervals import critical_value

MOST_PANELS, MOST_BARS, HEIGHT = 24, 20, 1.55
FARTHEST = 7
"""The log of the largest hazard ratio that an axis makes room for."""


def drawn(view: View) -> dict[str, tuple[ModelView, EffectCurve]]:
    """The curves to draw, strongest first. A model of one number alone has its curve over the data instead."""
    if view.single and any(model.summary.curve for model in view.models):
        return {}
    models = view.front_runners(panels.FEW, [model for model in view.models if model.findings.effects.curves])
    most = MOST_PANELS // max(len(models), 1) // (1 if view.single else 2)
    return {
        model.figure_key(f"effect-{place}"): (model, curve)
        for model in models
        for place, curve in enumerate(model.findings.effects.curves[:most], 1)
    }


@panels.each(drawn)
def effect(view: View, subject: tuple[ModelView, EffectCurve]) -> Axes:
    model, curve = subject
    name = canvas.short(curve.column, 44 if model.alone else 22)
    title = name if model.alone else f"{canvas.model_name(model, 20)}: {name}"
    curves, is_cox = model.findings.effects.curves, model.summary.is_cox
    values = [curve.log_odds + shift for shift in (0, -curve.margin, curve.margin)]
    middle, lower, upper = values if is_cox else map(expit, values)
    what = "Hazard ratio" if is_cox else "Probability"
    if curve.levels:
        axes = canvas.panel(title, what, "", height=HEIGHT, left=1.05)
        marks.intervals(axes, middle, lower, upper)
        marks.rows(axes, curve.levels, 15)
    else:
        axes = canvas.panel(title, name, what, height=HEIGHT)
        marks.band(axes, curve.x, lower, upper)
        axes.plot(curve.x, middle, color=BLUE)
        axes.locator_params(axis="y", nbins=4)
    scale = 0.0, min(1.25 * max(np.nanmax(expit(each.log_odds)) for each in curves), 1)
    if is_cox:
        scale, powers = _log_scale(curves)
        (axes.axvline if curve.levels else axes.axhline)(0, color=canvas.GREY, linewidth=0.6)
        (axes.xaxis if curve.levels else axes.yaxis).set_ticks(
            powers * np.log(2), [trimmed(2**each) for each in powers]
        )
    (axes.set_xlim if curve.levels else axes.set_ylim)(scale)
    return axes


def _log_scale(curves: tuple[EffectCurve, ...]) -> tuple[tuple[float, float], Floats]:
    """The ends of a scale of log hazard ratios that all the curves share, and the powers of 2 to mark on it."""
    every = np.concatenate([[0], *(each.log_odds for each in curves)]).clip(-FARTHEST, FARTHEST)
    low, high = np.nanmin(every), np.nanmax(every)
    room = max(0.2 * (high - low), 0.3)
    powers = np.arange(np.ceil((low - room) / np.log(2)), (high + room) / np.log(2))
    return (low - room, high + room), powers[powers % (len(powers) // 6 + 1) == 0]


def importance_of(model: ModelView) -> tuple[Importance, ...] | None:
    folds = model.findings.folds
    return (model.findings.effects.importance or (folds.importance if folds else ()))[:MOST_BARS] or None


@panels.per_model("importance", "Bars of each column's importance", panels.FEW, of=importance_of)
def importance(view: View, model: ModelView, found: tuple[Importance, ...]) -> Axes:
    names, places = [each.column for each in found], np.arange(len(found)) * 1.0
    rise, error = np.array([(each.rise, each.error) for each in found]).T
    title, half = canvas.title(model, "", "Importance"), critical_value(1 - view.alpha) * error
    axes = canvas.panel(title, "Rise in log loss", "", height=0.9 + 0.13 * len(found), left=1.15)
    axes.barh(places, rise, 0.7, color=canvas.PALE_BLUE)
    axes.axvline(0, color=canvas.GREY, linewidth=0.6)
    marks.intervals(axes, rise, rise - half, rise + half)
    marks.rows(axes, names, 17)
    return axes
