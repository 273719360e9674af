"""Each finding's picture: observed less predicted along one variable, or as a heat map over two."""

from dataclasses import replace
from itertools import compress
from string import ascii_lowercase
from typing import Any

import numpy as np

from fitreport.evaluation.lack_of_fit.records import Axis, Finding, Residuals
from fitreport.numbers import fixed
from fitreport.report import panels
from fitreport.report.drawing import canvas, marks
from fitreport.report.drawing.canvas import BLUE, GREY, INK, ORANGE, SMALL, Axes
from fitreport.report.topics.lack_of_fit.answer import same_as, searched
from fitreport.report.view import ModelView, View
from fitreport.words import quoted

TITLES = {
    "curvature": "Missed curve",
    "interaction": "Missed interaction",
    "omitted": "Missed effect",
    "link": "Wrong shape",
    "slice": "Region",
    "dispersion": "Dispersion",
    "proportional_odds": "Unequal slopes",
    "proportional_hazards": "Changing effect",
}
MOST_MODELS = 12
RESIDUAL = "Observed less predicted, points"


def pictured(view: View) -> dict[str, tuple[ModelView, str, Finding]]:
    """The findings to draw, each with its model and letter. With many models, each has only its strongest."""
    faulty = [(model, found.findings) for model, found in searched(view) if found.findings and not same_as(view, model)]
    return {
        model.figure_key(f"misfit-{letter}"): (model, letter, finding)
        for model, findings in faulty[:MOST_MODELS]
        for letter, finding in zip(ascii_lowercase if len(faulty) <= panels.FEW else "a", findings, strict=False)
        if finding.residuals and np.isfinite(finding.residuals.mean).any()
    }


@panels.each(pictured)
def misfit(view: View, subject: tuple[ModelView, str, Finding]) -> Axes:
    model, letter, finding = subject
    of_class = finding.of_class and f" for {quoted(canvas.short(finding.of_class, 18))}"
    found, title = finding.residuals, canvas.title(model, letter, TITLES[finding.test.test] + of_class)
    assert found is not None
    if len(found.axes) == 2:
        return _heat_map(title, found)
    if not found.axes[0].is_number:
        return _by_level(title, found)
    time, kind = view.findings.data.outcome_type.words.time_title, finding.test.test
    labels = canvas.short(found.axes[0].name, 40), "Pearson residual" if kind == "dispersion" else RESIDUAL
    if kind == "proportional_hazards":
        labels = canvas.short(time, 30), f"Change in log HR: {canvas.short(finding.along[0], 14)}"
    axes, is_in_points = canvas.panel(title, *labels), labels[1] == RESIDUAL
    is_missing, scale = np.isnan(found.axes[0].middles), 100 if is_in_points else 1
    shown = np.isfinite(found.mean) & ~is_missing
    x, limit = found.axes[0].middles[shown], scale * found.limit[shown]
    marks.band(axes, x, -limit, limit)
    axes.axhline(0, color=GREY, linewidth=0.6)
    if is_in_points:
        axes.plot(x, scale * found.mended[shown], color=ORANGE)
    marks.dots(axes, x, scale * found.mean[shown], BLUE, 3.6)
    if is_missing[-1] and np.isfinite(found.mean[-1]):
        _missing_apart(axes, found)
    return axes


def _missing_apart(axes: Axes, found: Residuals) -> None:
    """Draws the bin of missing values to the right of the numbers."""
    low, high = axes.get_xlim()
    ticks, width = [tick for tick in axes.get_xticks() if low <= tick <= high], (high - low) / 10
    x, (mean, limit, mended) = high + 1.5 * width, (100 * each[-1:] for each in (found.mean, found.limit, found.mended))
    axes.bar(x, 2 * limit, width, -limit, color=canvas.PALE_BLUE)
    marks.segments(axes, ([x - width / 2], [x + width / 2]), (mended, mended), ORANGE, 1.4)
    marks.dots(axes, np.array([x]), mean, BLUE, 3.6)
    axes.set(xticks=ticks, xlim=(low, x + width))
    axes.use_sticky_edges = False
    axes.annotate(
        "missing", (x, 0), (0, -6), ("data", "axes fraction"), "offset points", ha="center", va="top", color=GREY
    )


def _by_level(title: str, found: Residuals) -> Axes:
    [axis] = found.axes
    axes = canvas.panel(title, RESIDUAL, "", left=1.05)
    axes.barh(axis.middles, 200 * found.limit, 0.7, -100 * found.limit, color=canvas.PALE_BLUE)
    axes.axvline(0, color=GREY, linewidth=0.6)
    marks.segments(axes, (100 * found.mended,) * 2, (axis.middles - 0.3, axis.middles + 0.3), ORANGE, 1.4)
    marks.dots(axes, 100 * found.mean, axis.middles, BLUE, 3.6)
    marks.rows(axes, axis.labels, 14)
    axes.use_sticky_edges = False
    return axes


def _heat_map(title: str, found: Residuals) -> Axes:
    from matplotlib.colors import LinearSegmentedColormap  # Late: see `canvas.Axes`.

    found = _without_empty_bins(found)
    # The variable with more bins runs down the side, where its labels have room.
    is_turned = found.mean.shape[0] > found.mean.shape[1]
    across, up = found.axes[:: -1 if is_turned else 1]
    mean, is_clear = (each if is_turned else each.T for each in (100 * found.mean, found.is_beyond_chance))
    axes = canvas.panel(title, canvas.short(across.name, 30), canvas.short(up.name, 26), left=0.95)
    colours = LinearSegmentedColormap.from_list("", ["#79a9d6", "white", "#f0a566"]).with_extremes(bad="#eeeeee")
    reach = np.abs(mean[is_clear if is_clear.any() else np.isfinite(mean)]).max()
    edges = (np.arange(size + 1) - 0.5 for size in mean.shape[::-1])
    axes.pcolormesh(*edges, mean, cmap=colours, vmin=-reach, vmax=reach, edgecolors="white", linewidth=0.8)
    for row, column in np.argwhere(np.isfinite(mean)):
        style: Any = {"weight": "bold", "color": INK} if is_clear[row, column] else {"color": INK}
        text = ("+" if mean[row, column] > 0 else "") + fixed(mean[row, column], int(reach < 10) + int(reach < 1))
        axes.text(column, row, text, ha="center", va="center", size=SMALL if mean.shape[1] < 7 else 5, **style)
    axes.set_xticks(range(len(across.labels)), _labels(across, 36 // len(across.labels)))
    axes.set_yticks(range(len(up.labels)), _labels(up, 11))
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    return axes


def _without_empty_bins(found: Residuals) -> Residuals:
    kept = [np.isfinite(found.mean).any(axis=other) for other in (1, 0)]
    axes = (replace(axis, labels=tuple(compress(axis.labels, own))) for axis, own in zip(found.axes, kept, strict=True))
    return Residuals(tuple(axes), *(each[np.ix_(*kept)] for each in (found.mean, found.limit, found.mended)))


def _labels(axis: Axis, limit: int) -> list[str]:
    return [canvas.short(label, limit, axis.labels) for label in axis.labels]
