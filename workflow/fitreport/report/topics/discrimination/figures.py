"""How the scores rank the cases: ROC, precision-recall and the scores themselves."""

from math import isfinite
from typing import Any

import numpy as np

from fitreport.evaluation.bases import CHOSEN
from fitreport.numbers import trimmed
from fitreport.report import panels, privacy, wording
from fitreport.report.drawing import canvas, marks
from fitreport.report.drawing.canvas import BLUE, GREEN, GUIDE, INK, ORANGE, PALE_ORANGE, SMALL, Axes
from fitreport.report.drawing.overlays import draw_key, key_height, styled
from fitreport.report.view import ModelView, View

ROC_AXES = ("False positive rate (1 − specificity)", "Sensitivity")
MARKED_POINTS = (("youden", ORANGE, "o", 7), ("closest_corner", GREEN, "s", 9))


@panels.per_model("roc", "ROC curve, with the Youden point and the point closest to the corner")
def roc(view: View, model: ModelView) -> Axes:
    found, auc = model.findings.discrimination, model.observed("auc")
    # The labels go in the lower right corner, unless a weak or reversed curve runs through it.
    has_room = np.interp(0.42, found.roc.x, found.roc.y) > 0.46
    letter, _ = view.profile.in_order("a", "b")
    axes = canvas.square(canvas.title(model, letter, "ROC curve"), *ROC_AXES, below=0 if has_room else 0.6)
    draw_roc(axes, model, color=BLUE)
    places = (
        ((0.46, 0.41), (0.46, 0.335), (0.46, 0.17)) if has_room else ((-0.17, -0.25), (-0.135, -0.315), (0.63, -0.315))
    )
    axes.text(*places[0], f"AUC {view.numbers.with_interval(auc)}", color=BLUE, size=SMALL, weight="bold", va="center")
    for (rule, colour, shape, size), (x, y) in zip(MARKED_POINTS, places[1:], strict=True):
        marks.ring(axes, model.value("fpr", rule), model.value("sensitivity", rule), colour, shape, size)
        marks.ring(axes, x - 0.035, y, colour, shape, 5)
        axes.text(x, y + 0.02, _point_label(view, model, rule), color=colour, size=6.2, va="top", linespacing=1.3)
    return axes


def draw_roc(axes: Axes, model: ModelView, has_band: bool = True, **style: Any) -> Axes:
    found = model.findings.discrimination
    if has_band:
        marks.band(axes, found.roc_band.x, found.roc_band.lower, found.roc_band.upper)
        marks.diagonal(axes)
    axes.plot(found.roc.x, found.roc.y, **style)
    marks.dot(axes, model.value("fpr", CHOSEN), model.value("sensitivity", CHOSEN), INK if has_band else style["color"])
    return axes


def draw_precision(axes: Axes, model: ModelView, has_band: bool = True, **style: Any) -> Axes:
    curve, band = model.findings.discrimination.precision_recall, model.findings.discrimination.precision_band
    if has_band:
        marks.band(axes, band.x, band.lower, band.upper)
    axes.plot(np.r_[0, curve.x], np.r_[curve.y[:1], curve.y], drawstyle="steps-pre", **style)
    recall, precision = (model.value(name, CHOSEN) for name in ("sensitivity", "precision"))
    marks.dot(axes, recall, precision, INK if has_band else style["color"])
    return axes


def _point_label(view: View, model: ModelView, rule: str) -> str:
    point = model.point(rule)
    assert point is not None
    sensitivity, specificity, ppv, npv = (
        view.numbers.estimate(model.observed(name, rule)) for name in ("sensitivity", "specificity", "precision", "npv")
    )
    name = "Youden" if rule == "youden" else "Closest"
    where = f"threshold {wording.threshold(point)}" if isfinite(point.threshold) else wording.threshold(point)
    return f"{name}: {where}\nsensitivity {sensitivity}, PPV {ppv}\nspecificity {specificity}, NPV {npv}"


@panels.per_model("precision-recall", "Precision against sensitivity")
def precision_recall(view: View, model: ModelView) -> Axes:
    numbers = view.numbers
    _, letter = view.profile.in_order("a", "b")
    axes = canvas.square(canvas.title(model, letter, "Precision-recall curve"), "Sensitivity (recall)", "Precision")
    draw_precision(axes, model, color=BLUE)
    prevalence = model.value("prevalence")
    marks.level(axes, prevalence, f"prevalence {numbers.share(prevalence)}", at_right=False, above=prevalence < 0.15)
    text = f"Average precision\n{numbers.with_interval(model.observed('average_precision'))}"
    # The curve keeps above the prevalence, so the room is below it when that is high, and else at the top right.
    place, across, up = (0.03, "left", "bottom") if prevalence > 0.25 else (0.99, "right", "top")
    axes.text(place, place, text, ha=across, va=up, color=BLUE, size=SMALL, weight="bold")
    return axes


@panels.per_model("scores", "Histograms of the score for events and for non-events", panels.PAIR)
def scores(view: View, model: ModelView) -> Axes:
    found, is_beside = model.findings.discrimination, is_beside_calibration(model)
    name = canvas.short(model.description.column, 44) or "Predicted probability"
    title = canvas.title(model, "b" if is_beside else "", "Scores by outcome")
    axes = canvas.panel(title, name, "Share of the class", height=canvas.SQUARE if is_beside else 2.1)
    edges, counts = found.score_edges, np.stack([found.event_counts, found.non_event_counts])
    totals = np.maximum(counts.sum(axis=1, keepdims=True), 1e-300)
    if view.config.bin_rows:
        edges, counts = privacy.coarse_histograms(edges, counts)
        edges = edges.clip(max=1) if model.summary.is_probability else edges
    events, others = counts / totals
    axes.stairs(events, edges, fill=True, color=BLUE)
    axes.stairs(-others, edges, fill=True, facecolor=PALE_ORANGE, edgecolor=ORANGE, linewidth=0.7)
    room = 0.16 * (events.max() + others.max()) or 1
    axes.set_ylim(-others.max() - room, events.max() + room)
    axes.yaxis.set_major_formatter(lambda value, _: trimmed(abs(round(value, 12))))
    left, right = axes.get_xlim()
    # The class labels keep to the side away from the threshold's.
    x, across = (right, -2) if model.chosen.threshold < (left + right) / 2 else (left, 4)
    marks.label(axes, f"{view.terms.event}s", x, axes.get_ylim()[1], (across, -1), BLUE)
    marks.label(axes, f"{view.terms.non_event}s", x, axes.get_ylim()[0], (across, 3), ORANGE)
    marks.threshold_in_use(axes, model, at_top=True)
    return axes


def is_beside_calibration(model: ModelView) -> bool:
    return model.alone and panels.has_calibration(model)


@panels.overlay("rocs", "The ROC curve of each model.", fewest_models=2)
def rocs(view: View, models: list[ModelView]) -> Axes:
    axes = canvas.square("(a) ROC curves, with AUC", *ROC_AXES, below=key_height(view))
    marks.diagonal(axes)
    for model, style in styled(view, models):
        draw_roc(axes, model, has_band=False, **style)
    draw_key(axes, view, models, "auc")
    return axes


@panels.overlay("precision-recalls", "Precision against sensitivity, for each model.", fewest_models=2)
def precision_recalls(view: View, models: list[ModelView]) -> Axes:
    title = "(b) Precision-recall, with average precision"
    axes = canvas.square(title, "Sensitivity (recall)", "Precision", below=key_height(view))
    axes.axhline(view.lead.value("prevalence"), **GUIDE)
    for model, style in styled(view, models):
        draw_precision(axes, model, has_band=False, **style)
    draw_key(axes, view, models, "average_precision")
    return axes
