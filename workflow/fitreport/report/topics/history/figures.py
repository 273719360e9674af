"""One measure over the batches, with its intervals and the checks' limits."""

from datetime import date

import numpy as np

from fitreport.report import panels
from fitreport.report.drawing import canvas, marks
from fitreport.report.drawing.canvas import BLUE, DASHED, INK, LOW_PANEL, ORANGE, Axes
from fitreport.report.topics.checks import answer as checks_answer
from fitreport.report.topics.history import trends
from fitreport.report.topics.history.trends import Limit, Trend
from fitreport.report.view import View
from fitreport.stats.arrays import Floats

MOST_DOTS = 36
TICK_GAP = 0.35
"""The least distance between two dates on the axis, as a share of its length."""


@panels.each(trends.drawn)
def trend(view: View, series: Trend) -> Axes:
    dates = [record.as_of for record in view.history]
    days = _days(dates)
    is_dated = len(set(days)) == len(dates)
    x = np.array(days if is_dated else range(len(dates)), float)
    where, label = checks_answer.scope(view, series.model, series.group), trends.label(view, series)
    title = canvas.short(f"{label}: {where}" if where else label, 50)
    x_label = "Batch" if is_dated else "Batches in order, evenly spaced"
    axes = canvas.panel(title, x_label, "", height=LOW_PANEL, left=0.42, right=0.88 if series.limits else 0.3)
    figures = np.array([(row.estimate, row.lower, row.upper) if row else (np.nan,) * 3 for row in series.rows])
    middle, lower, upper = figures.T
    marks.band(axes, x, lower, upper)
    # A band needs two neighbours, so a batch that stands alone gets a stroke and a dot.
    has_band = np.pad(np.isfinite(lower), 1)
    alone = ~(has_band[:-2] | has_band[2:]) | ~has_band[1:-1]
    marks.segments(axes, (x[alone], x[alone]), (lower[alone], upper[alone]), BLUE, 0.9)
    axes.plot(x, middle, color=BLUE, linewidth=1.1)
    dotted = alone | (len(x) <= MOST_DOTS)
    axes.plot(x[dotted], middle[dotted], "o", color=BLUE, markersize=2.8)
    marks.ring(axes, x[-1], middle[-1], INK)
    _date_axis(axes, x, dates)
    values = np.array([*figures.ravel(), *(limit.value for limit in series.limits)])
    low, high = np.nanmin(values), np.nanmax(values)
    margin = 0.16 * (high - low) or max(abs(high) / 10, 0.05)
    axes.set_ylim(low - margin, high + margin)
    if series.limits:
        _limits(axes, series.limits)
    return axes


def _days(dates: list[str]) -> list[int]:
    """The result is empty if a record was edited so that its date cannot be read."""
    try:
        return [date.fromisoformat(day).toordinal() for day in dates]
    except ValueError:
        return []


def _date_axis(axes: Axes, x: Floats, dates: list[str]) -> None:
    span = np.ptp(x) or 1
    axes.set_xlim(x[0] - 0.05 * span, x[-1] + 0.05 * span)
    ticks = [len(x) - 1]
    for place in reversed(range(len(x) - 1)):
        if x[ticks[-1]] - x[place] >= TICK_GAP * span and (place == 0 or x[place] - x[0] >= TICK_GAP * span):
            ticks.append(place)
    axes.set_xticks(x[ticks], [canvas.short(dates[place], 12) for place in ticks])


def _limits(axes: Axes, limits: tuple[Limit, ...]) -> None:
    """Names stand in the margin, clear of the trend and of each other."""
    bottom, top = axes.get_ylim()
    heights = marks.spaced([limit.value for limit in limits], 0.085 * (top - bottom), bottom, top)
    for limit, height in zip(limits, heights, strict=True):
        axes.axhline(limit.value, color=ORANGE, linewidth=0.9, linestyle=DASHED)
        marks.label(axes, canvas.short(limit.label, 17), axes.get_xlim()[1], height, (2, 0), ORANGE)
