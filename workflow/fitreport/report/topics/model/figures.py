"""A fit over its data, its residuals and the influence of its rows."""

from dataclasses import replace

import numpy as np

from fitreport.evaluation.bases import CHOSEN
from fitreport.models.summary import Diagnostics, FittedCurve, PenaltyPath
from fitreport.numbers import count, significant
from fitreport.report import panels, privacy, wording
from fitreport.report.drawing import canvas, marks
from fitreport.report.drawing.canvas import BLUE, GREY, LOW_PANEL, ORANGE, Axes
from fitreport.report.view import ModelView, View

MOST_PATHS = 60


def _diagnostics(model: ModelView) -> Diagnostics | None:
    return model.summary.diagnostics


@panels.per_model("fit", "Fitted probability against the predictor, over the data", of=lambda m: m.summary.curve)
def curve(view: View, model: ModelView, fit: FittedCurve) -> Axes:
    title = canvas.title(model, "", "Fitted curve")
    axes = canvas.panel(title, canvas.short(fit.predictor, 60), "Probability of an event", width=canvas.WIDE)
    axes.set_ylim(-0.2, 1.2)
    axes.set_yticks([0, 0.25, 0.5, 0.75, 1])
    if view.config.bin_rows:
        fit = _without_small_marks(view, fit)
    marks.band(axes, fit.x, fit.lower, fit.upper)
    axes.plot(fit.x, fit.probability, color=BLUE)
    sizes = np.maximum(np.sqrt(fit.marks_cases / max(fit.marks_cases.max(initial=0), 6)) * 7, 1).round(1)
    for size in np.unique(sizes):
        marks.dots(axes, fit.marks_x[sizes == size], 1.0 * fit.marks_outcome[sizes == size], GREY, size)
    threshold = model.chosen.threshold
    flagged = fit.probability > threshold
    marks.level(axes, threshold, f"threshold {wording.threshold(model.chosen)}", at_right=bool(flagged[0]))
    crossings = np.flatnonzero(flagged[1:] != flagged[:-1])
    for index in crossings:
        axes.axvline(_crossing(fit, int(index), threshold), color=GREY, linewidth=0.7)
    if len(crossings) == 1:
        _name_quadrants(axes, model, flagged_at_right=bool(flagged[-1]))
    return axes


def _without_small_marks(view: View, fit: FittedCurve) -> FittedCurve:
    """The curve stops at the middles of the outer bins, for its own ends are the lowest and the highest row."""
    kept = np.array([not privacy.hides(view, cases) for cases in fit.marks_cases])
    inner = (fit.marks_x.min() <= fit.x) & (fit.x <= fit.marks_x.max())
    inner |= not inner.any()
    return replace(
        fit, x=fit.x[inner], probability=fit.probability[inner], lower=fit.lower[inner], upper=fit.upper[inner],
        marks_x=fit.marks_x[kept], marks_outcome=fit.marks_outcome[kept], marks_cases=fit.marks_cases[kept],
    )  # fmt: skip


def _crossing(fit: FittedCurve, index: int, threshold: float) -> float:
    (x0, x1), (p0, p1) = fit.x[index : index + 2], fit.probability[index : index + 2]
    return float(x0 + (x1 - x0) * (threshold - p0) / (p1 - p0))


def _name_quadrants(axes: Axes, model: ModelView, flagged_at_right: bool) -> None:
    for measure, name, is_event, is_flagged in (
        ("tp", "True positives", True, True),
        ("fn", "False negatives", True, False),
        ("fp", "False positives", False, True),
        ("tn", "True negatives", False, False),
    ):
        # The marks are the fitted rows, so counts on any other rows would not match them.
        text = f"{name}: {count(model.value(measure, CHOSEN))}" if model.basis.is_learnt_from else name
        at_right = is_flagged == flagged_at_right
        x, y = axes.get_xlim()[at_right], 1.12 if is_event else -0.12
        colour = BLUE if is_event == is_flagged else ORANGE
        marks.label(axes, text, x, y, (-4 if at_right else 4, 0), colour, backed=True)


@panels.per_model("residuals", "Mean residuals in bins of the fitted probability", panels.PAIR, of=_diagnostics)
def residuals(view: View, model: ModelView, found: Diagnostics) -> Axes:
    title = canvas.title(model, "" if view.config.bin_rows else "a", "Binned residuals")
    axes = canvas.panel(title, "Fitted probability", "Mean residual", height=LOW_PANEL)
    marks.band(axes, found.bin_risk, -found.bin_limit, found.bin_limit)
    axes.axhline(0, color=GREY, linewidth=0.6)
    marks.dots(axes, found.bin_risk, found.bin_residual, BLUE, 3.4)
    return axes


@panels.per_model(
    "influence", "Deviance residuals against leverage", panels.PAIR, of=_diagnostics, singles_out_rows=True
)
def influence(view: View, model: ModelView, found: Diagnostics) -> Axes:
    axes = canvas.panel(canvas.title(model, "b", "Influence"), "Leverage", "Deviance residual", height=LOW_PANEL)
    axes.locator_params(axis="x", nbins=4)
    axes.axhline(0, color=GREY, linewidth=0.6)
    marks.dots(axes, found.leverage, found.residual, BLUE, 2.2)
    axes.margins(0.05, 0.16)
    if np.isfinite(found.cooks_distance).any():
        worst = np.nanargmax(found.cooks_distance)
        x, y = found.leverage[worst], found.residual[worst]
        marks.ring(axes, x, y, ORANGE)
        text = f"Cook's distance {significant(found.cooks_distance[worst], 2)}"
        marks.roaming(axes, text, marks.around(x, y, 4), ORANGE)
    return axes


@panels.per_model("path", "Each coefficient along the strength of the penalty", panels.FEW, of=lambda m: m.summary.path)
def path(view: View, model: ModelView, found: PenaltyPath) -> Axes:
    from fitreport.report.drawing.ticks import Brief  # Late: see `canvas.Axes`.

    title = canvas.title(model, "", "Coefficient path")
    axes = canvas.panel(title, "Penalty, λ", "Coefficient for one SD", width=canvas.WIDE, right=1.45)
    ends = np.abs(found.coefficients[np.abs(np.log(found.strengths / found.chosen)).argmin()])
    order = np.lexsort((-np.abs(found.coefficients[-1]), -ends))
    named, others = order[: len(canvas.LINE_STYLES)], order[len(canvas.LINE_STYLES) :][:MOST_PATHS]
    for column in others:
        axes.plot(found.strengths, found.coefficients[:, column], color="#b9c0c7", linewidth=0.6)
    for column, (colour, style) in zip(named, canvas.LINE_STYLES, strict=False):
        axes.plot(found.strengths, found.coefficients[:, column], color=colour, linestyle=style, linewidth=1.1)
    last = min(found.strengths[-1], found.chosen / 1.2)
    axes.set(xscale="log", xlim=(max(found.strengths[0], found.chosen * 1.2), last))
    axes.minorticks_off()
    axes.xaxis.set_major_formatter(Brief())
    axes.axvline(found.chosen, **canvas.GUIDE)
    terms = [model.summary.term_in_words(found.names[column]) for column in named]
    names = [canvas.short(term, 25, terms) for term in terms]
    colours = (colour for colour, _ in canvas.LINE_STYLES)
    marks.in_margin(axes, list(zip(names, found.coefficients[-1, named], colours, strict=False)), 1 / 14)
    return axes
