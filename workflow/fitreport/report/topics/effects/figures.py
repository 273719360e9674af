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
    if model.summary.is_cox:
        return _hazard_ratios(title, name, curve, model.findings.effects.curves)
    middle, lower, upper = (expit(curve.log_odds + shift) for shift in (0, -curve.margin, curve.margin))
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


def _hazard_ratios(title: str, name: str, curve: EffectCurve, curves: tuple[EffectCurve, ...]) -> Axes:
    """On a log scale that all the model's curves share."""
    every = np.concatenate([[0], *(each.log_odds for each in curves)]).clip(-FARTHEST, FARTHEST)
    low, high = np.nanmin(every), np.nanmax(every)
    room = max(0.2 * (high - low), 0.3)
    powers = np.arange(np.ceil((low - room) / np.log(2)), (high + room) / np.log(2))
    powers = powers[powers % (len(powers) // 6 + 1) == 0]
    ticks, labels = powers * np.log(2), [trimmed(2**each) for each in powers]
    middle, lower, upper = (curve.log_odds + shift for shift in (0, -curve.margin, curve.margin))
    if curve.levels:
        axes = canvas.panel(title, "Hazard ratio", "", height=HEIGHT, left=1.05)
        axes.axvline(0, color=canvas.GREY, linewidth=0.6)
        marks.segments(axes, (lower, upper), (curve.x, curve.x), BLUE, 0.9)
        marks.dots(axes, middle, curve.x, BLUE, 3.6)
        marks.rows(axes, [canvas.short(level, 15, curve.levels) for level in curve.levels], size=canvas.SMALL)
        axes.set_xticks(ticks, labels)
        axes.set_xlim(low - room, high + room)
        return axes
    axes = canvas.panel(title, name, "Hazard ratio", height=HEIGHT)
    marks.band(axes, curve.x, lower, upper)
    axes.axhline(0, color=canvas.GREY, linewidth=0.6)
    axes.plot(curve.x, middle, color=BLUE)
    axes.set_yticks(ticks, labels)
    axes.set_ylim(low - room, high + room)
    return axes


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
    marks.segments(axes, (rise - half, rise + half), (places, places), BLUE, 0.9)
    marks.rows(axes, [canvas.short(name, 17, names) for name in names], size=canvas.SMALL)
    axes.locator_params(axis="x", nbins=4)
    return axes
