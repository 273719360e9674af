"""Marks that several figures use: bands, reference lines and direct labels."""

from collections.abc import Sequence
from dataclasses import astuple
from math import isfinite
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fitreport.evaluation.sweep import Series, Sweep
from fitreport.report import wording
from fitreport.report.drawing.canvas import BACKING, BLUE, GREY, GUIDE, INK, ORANGE, PALE_BLUE, SMALL, Axes, Spot, short
from fitreport.report.view import ModelView, View
from fitreport.stats.arrays import Floats


def band(axes: Axes, x: Floats, lower: Floats, upper: Floats, colour: str = PALE_BLUE, alpha: float = 1) -> None:
    if np.isfinite(lower).any():
        axes.fill_between(x, lower, upper, color=colour, alpha=alpha, linewidth=0)


def diagonal(axes: Axes) -> None:
    axes.plot([0, 1], [0, 1], **GUIDE)


def rows(axes: Axes, names: Sequence[str], letters: int, size: float = SMALL) -> None:
    """Turns the vertical axis into rows, with row 0 at the top and names of about so many letters."""
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.set_yticks(range(len(names)), [short(name, letters, names) for name in names], color=INK, size=size)
    axes.tick_params(axis="y", length=0)
    axes.locator_params(axis="x", nbins=5)


def intervals(axes: Axes, middle: Floats, lower: Floats, upper: Floats) -> None:
    """Draws an estimate and its interval in each row, from the top. One that is not finite is left out."""
    places = np.arange(len(middle))
    middle, lower, upper = (np.where(np.isfinite(each), each, np.nan) for each in (middle, lower, upper))
    segments(axes, (lower, upper), (places, places), BLUE, 0.9)
    axes.plot(middle, places, "o", color=BLUE, markersize=3, clip_on=False)


def segments(
    axes: Axes, x: tuple[ArrayLike, ArrayLike], y: tuple[ArrayLike, ArrayLike], colour: str, width: float
) -> None:
    """Draws many strokes as one path, since each element slows the PDF's renderer."""
    across, up = (np.column_stack([*ends, np.full(np.shape(ends[0]), np.nan)]).ravel() for ends in (x, y))
    (line,) = axes.plot(across, up, color=colour, linewidth=width, solid_capstyle="round", snap=False)
    line.get_path().should_simplify = False


def dots(axes: Axes, x: Floats, y: Floats, colour: str, size: float) -> None:
    """Draws dots as very short strokes with round ends, so that they make one path."""
    segments(axes, (x, x), (y, y + 1e-3 * np.abs(y[np.isfinite(y)]).max(initial=1e-3)), colour, size)


def along_thresholds(view: View, model: ModelView, sweep: Sweep, measure: str) -> tuple[Floats, Series]:
    """Returns a measure's series to draw: in steps for a coarse score, such as a decile."""
    x, series = sweep.thresholds, sweep.series[measure]
    distinct = {column.name: column.distinct for column in view.findings.data.columns}
    if model.summary.is_probability or distinct.get(view.label(model.summary.source)) != len(x) or len(x) < 2:
        return x, series
    holds_to_next = (model.summary.direction == "higher") == (view.config.positive_when == "above")
    order = np.repeat(np.argsort(x), 2)
    at, of = (order[1:], order[:-1]) if holds_to_next else (order[:-1], order[1:])
    return x[at], Series(*(values[of] for values in astuple(series)))


def label(
    axes: Axes, text: str, x: float, y: float, offset: tuple[float, float], colour: str = INK, backed: bool = False
) -> None:
    """Writes text beside a point, running away from it in the direction of the offset."""
    roaming(axes, text, [Spot(x, y, *offset)], colour).set_bbox(BACKING if backed else None)


def roaming(axes: Axes, text: str, spots: Sequence[Spot], colour: str, stalk_from: float | None = None) -> Any:
    """Writes text at the first of these spots that is clear once the panel is complete."""
    from fitreport.report.drawing.placing import Label  # Late: see `canvas.Axes`.

    found = Label(text, spots, stalk_from)
    found.set(color=colour, size=SMALL)
    axes.add_artist(found)
    return found


def around(x: float, y: float, distance: float) -> list[Spot]:
    """Lists spots for a point's label: at its four corners, then its sides, then further above it."""
    ways = ((-1, -1), (1, -1), (-1, 1), (1, 1), (-1.5, 0), (1.5, 0), (1, 3.5), (1, 6))
    return [Spot(x, y, distance * across, distance * up) for across, up in ways]


def _x_at(axes: Axes, share: float) -> float:
    """Returns the x that lies this share of the way from left to right, on a linear or a log scale."""
    left, right = axes.get_xlim()
    return float(left * (right / left) ** share if axes.get_xscale() == "log" else left + share * (right - left))


def level(axes: Axes, y: float, text: str, at_right: bool = True, above: bool = True) -> None:
    """Draws a labelled horizontal line, if it is on the scale. The label moves only if its place is taken."""
    bottom, top = axes.get_ylim()
    if bottom <= y <= top:
        axes.axhline(y, **GUIDE)
        places: list[tuple[float, float]] = [(1, -2), (0, 3)] if at_right else [(0, 3), (1, -2)]
        places += [(share, 0) for share in (0.5, 0.7, 0.3)]
        sides = (2, -3) if above else (-3, 2)
        roaming(axes, text, [Spot(_x_at(axes, at), y, across, up) for at, across in places for up in sides], GREY)


def upright(axes: Axes, x: float, text: str = "", at_top: bool = False) -> None:
    """Draws a labelled vertical line, if it is on the scale."""
    (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
    if left <= x <= right:
        axes.axvline(x, color=GREY, linewidth=0.7)
        if text:
            places = [(top, -1), (bottom, 3)] if at_top else [(bottom, 3), (top, -1)]
            places += [(bottom + share * (top - bottom), 0) for share in (0.85, 0.15, 0.7, 0.3, 0.5)]
            sides = (3, -3) if x < _x_at(axes, 0.5) else (-3, 3)
            roaming(axes, text, [Spot(x, y, across, up) for y, up in places for across in sides], GREY)


def threshold_in_use(axes: Axes, model: ModelView, at_top: bool = False) -> None:
    upright(axes, model.chosen.threshold, f"in use: {wording.threshold(model.chosen)}", at_top)


def dot(axes: Axes, x: float, y: float, colour: str = INK) -> None:
    axes.plot(x, y, "o", color=colour, markersize=3.8, clip_on=False, zorder=6)


def ring(axes: Axes, x: float, y: float, colour: str, shape: str = "o", size: float = 7.5) -> None:
    if isfinite(x) and isfinite(y):
        axes.plot(x, y, shape, markersize=size, markerfacecolor="none", color=colour, mew=1.2, clip_on=False, zorder=5)


def optimum(axes: Axes, text: str, x: float, y: float, height: float) -> None:
    """Rings a point, and writes its label clear of the curve, on a stalk."""
    ring(axes, x, y, ORANGE)
    bottom, top = axes.get_ylim()
    span = top - bottom
    others = (y + share * span for share in (0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.1))
    heights = [height, *(each for each in others if each < top - 0.06 * span)]
    spots = [Spot(x, each, across, 1.5) for each in heights for across in (0, 0.1, -0.1)]
    roaming(axes, text, spots, ORANGE, stalk_from=y + 0.03 * span)


def threshold_label(model: ModelView) -> str:
    return f"Threshold on {short(wording.score_name(model), 24)}"


def threshold_scale(axes: Axes, model: ModelView) -> None:
    values = [*model.main_sweep.thresholds, *(point.threshold for point in model.points[1:])]
    if model.summary.is_probability and values[0] < 0.01:
        # The event is rare, and on an even scale all that matters would lie against the left edge.
        axes.set(xscale="log", xlim=(min(value for value in values if value > 0), 1))
        axes.minorticks_off()
        from fitreport.report.drawing.ticks import Brief  # Late: see `canvas.Axes`.

        axes.xaxis.set_major_formatter(Brief())
        return
    if model.summary.is_probability:
        axes.set_xlim(0, 1)
        return
    low, high = np.nanmin(values), np.nanmax(values)
    margin = 0.02 * (high - low) or max(abs(high) / 10, 0.5)
    axes.set_xlim(low - margin, high + margin)


def spaced(positions: Sequence[float], gap: float, low: float, high: float) -> list[float]:
    """Moves the positions just enough to stand `gap` apart between the limits, keeping their order."""
    order = np.argsort(positions, kind="stable")
    gap = min(gap, (high - low) / max(len(order) - 1, 1))
    steps = gap * np.arange(len(order))
    pushed = np.maximum.accumulate(np.maximum(np.asarray(positions)[order] - steps, low))
    result = np.empty(len(order))
    result[order] = np.minimum(pushed, high - steps[-1]) + steps
    return result.tolist()


def in_margin(axes: Axes, labels: Sequence[tuple[str, float, str]], gap: float) -> None:
    """Writes each text right of the axes, in its colour and near its height. `gap` is a share of the axis."""
    bottom, top = axes.get_ylim()
    heights = spaced([height for _, height, _ in labels], gap * (top - bottom), bottom, top)
    for (text, _, colour), height in zip(labels, heights, strict=True):
        label(axes, text, axes.get_xlim()[1], height, (3, 0), colour)
