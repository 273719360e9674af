"""The decision curve and the gains curve."""

import numpy as np

from fitreport.report import panels
from fitreport.report.drawing import canvas, marks
from fitreport.report.drawing.canvas import GREY, Axes, Spot
from fitreport.report.drawing.overlays import draw_key, key_height, styled
from fitreport.report.view import ModelView, View


@panels.overlay(
    "decision-curve",
    "Net benefit against the threshold, beside flagging all and flagging none.",
    among=lambda view: view.with_net_benefit,
)
def decision_curve(view: View, models: list[ModelView]) -> Axes:
    axes = canvas.panel(
        "(a) Decision curve", "Threshold probability", "Net benefit", height=2.3, below=key_height(view)
    )
    draw_benefit(axes, view, models, view.single)
    if view.single and shows_threshold(view, view.lead):
        marks.threshold_in_use(axes, view.lead, at_top=True)
    draw_key(axes, view, models)
    return axes


def shows_threshold(view: View, model: ModelView) -> bool:
    ends = view.config.decision_range
    return ends is None or ends[0] <= model.chosen.threshold <= ends[1]


def is_corrected(model: ModelView) -> bool:
    curve = model.findings.decision_curve
    return curve is not None and curve.basis.is_bootstrapped


def draw_benefit(axes: Axes, view: View, models: list[ModelView], is_alone: bool) -> Axes:
    prevalence = view.stated_prevalence or view.lead.value("prevalence") or 1
    axes.set_ylim(-0.2 * prevalence, 1.12 * prevalence)
    reach, last = 2 * prevalence, None
    for model, style in styled(view, models):
        if (curve := model.findings.decision_curve) is None:
            continue
        observed = last = model.findings.classification.decision_curves[0]
        if is_alone:
            marks.band(axes, curve.thresholds, curve.lower, curve.upper)
        if is_alone and is_corrected(model):
            axes.plot(observed.thresholds, observed.benefit, color=GREY, linewidth=0.6)
        axes.plot(curve.thresholds, curve.benefit, **style)
        reach = np.nanmax([reach, model.chosen.threshold, *observed.thresholds[observed.benefit > 0]])
    low, high = view.config.decision_range or (0, min(1.15 * reach, 1))
    axes.set_xlim(low, high)
    if last:
        axes.plot(last.thresholds, last.flag_all, color=GREY, linewidth=0.8)
    # Flagging all has the benefit b at the threshold (π − b) / (1 − b).
    benefits = prevalence * np.array([-0.12, 0.2, 0.4, 0.6])
    spots = [Spot((prevalence - b) / (1 - b), b, side, 0) for b in benefits if b < 1 for side in (6, -6)]
    if spots := [spot for spot in spots if not view.config.decision_range or low <= spot.x <= high]:
        marks.roaming(axes, "flag all", spots, GREY)
    marks.level(axes, 0, "flag none")
    return axes


@panels.overlay("gains", "The share of events caught against the share of cases flagged.")
def gains(view: View, models: list[ModelView]) -> Axes:
    title = "(b) Gains" if view.with_net_benefit else "Gains"
    shares = f"Share of {view.terms.case}s flagged", f"Share of {view.terms.event}s caught"
    axes = canvas.panel(title, *shares, height=2.3, below=key_height(view))
    axes.set(xlim=(-0.01, 1.01), ylim=(-0.01, 1.02))
    marks.diagonal(axes)
    marks.roaming(axes, "no model", [Spot(at, at, 4 * side, -2 * side) for side in (1, -1) for at in (0.6, 0.3)], GREY)
    for model, style in styled(view, models):
        curve = model.findings.discrimination.gains
        axes.plot(curve.x, curve.y, **style)
    draw_key(axes, view, models)
    return axes
