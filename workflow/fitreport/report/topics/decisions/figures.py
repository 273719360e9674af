"""The decision curve and the gains curve."""

import numpy as np

from fitreport.bases import Basis
from fitreport.report import panels
from fitreport.report.drawing import canvas, marks
from fitreport.report.drawing.canvas import GREY, Axes, Spot
from fitreport.report.drawing.overlays import draw_key, key_height, styled
from fitreport.report.view import ModelView, View
from fitreport.stats.arrays import Floats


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
    if view.single:
        marks.threshold_in_use(axes, view.lead, at_top=True)
    draw_key(axes, view, models)
    return axes


def optimism(model: ModelView) -> Floats | None:
    """The optimism of the net benefit at each threshold, for a fit that was scored on its own rows alone."""
    original = model.sweep(Basis.REFIT_ON_ORIGINAL)
    return model.main_sweep.mean_benefit - original.mean_benefit if original and model.basis.is_learnt_from else None


def draw_benefit(axes: Axes, view: View, models: list[ModelView], is_alone: bool) -> Axes:
    prevalence = view.lead.value("prevalence") or 1
    axes.set_ylim(-0.2 * prevalence, 1.12 * prevalence)
    reach = 2 * prevalence
    for model, style in styled(view, models):
        sweep = model.main_sweep
        series = sweep.series["net_benefit"]
        less = optimism(model)
        if is_alone:
            marks.band(axes, sweep.thresholds, series.lower, series.upper)
        if is_alone and less is not None:
            axes.plot(sweep.thresholds, series.estimate, color=GREY, linewidth=0.6)
        axes.plot(sweep.thresholds, series.estimate - (0 if less is None else less), **style)
        reach = np.nanmax([reach, model.chosen.threshold, *sweep.thresholds[series.estimate > 0]])
    axes.set_xlim(0, min(1.15 * reach, 1))
    axes.plot(sweep.thresholds, sweep.flag_all_benefit, color=GREY, linewidth=0.8)
    # Flagging all has the benefit b at the threshold (π − b) / (1 − b).
    benefits = prevalence * np.array([-0.12, 0.2, 0.4, 0.6])
    spots = [Spot((prevalence - b) / (1 - b), b, side, 0) for b in benefits if b < 1 for side in (6, -6)]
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
