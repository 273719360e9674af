"""Over the batches: a measure with its intervals and limits, and a standard check's evidence."""

from datetime import date

import numpy as np

from fitreport import words
from fitreport.monitoring.checks import CheckResult
from fitreport.report import panels
from fitreport.report.drawing import canvas, marks
from fitreport.report.drawing.canvas import BLUE, DASHED, INK, LOW_PANEL, ORANGE, PALE_ORANGE, Axes
from fitreport.report.topics.checks import answer as checks_answer
from fitreport.report.topics.checks import standard
from fitreport.report.topics.history import trends
from fitreport.report.topics.history.trends import Limit, Trend
from fitreport.report.view import View
from fitreport.stats.arrays import Floats

MOST_DOTS = 36
TICK_GAP = 0.4
"""The least distance between two dates on the axis, as a share of its length."""
HIGHEST_EVIDENCE = 4
"""In alarm limits. Evidence can run to hundreds of them, which would flatten its approach to the first."""


@panels.each(trends.drawn)
def trend(view: View, series: Trend) -> Axes:
    dates = [record.as_of for record in view.history]
    where, label = checks_answer.scope(view, series.model, series.group), trends.label(view, series)
    axes, x = _by_date(f"{label}: {where}" if where else label, dates, right=0.88 if series.limits else 0.3)
    figures = np.array([(row.estimate, row.lower, row.upper) if row else (np.nan,) * 3 for row in series.rows])
    middle, lower, upper = figures.T
    marks.band(axes, x, lower, upper)
    # A band needs two neighbours, so a batch that stands alone gets a stroke and a dot.
    has_band = np.pad(np.isfinite(lower), 1)
    alone = ~(has_band[:-2] | has_band[2:]) | ~has_band[1:-1]
    marks.segments(axes, (x[alone], x[alone]), (lower[alone], upper[alone]), BLUE, 0.9)
    axes.plot(x, middle, color=BLUE, linewidth=_width(x))
    dotted = alone | (len(x) <= MOST_DOTS)
    axes.plot(x[dotted], middle[dotted], "o", color=BLUE, markersize=2.8)
    marks.ring(axes, x[-1], middle[-1], INK)
    values = np.array([*figures.ravel(), *(limit.value for limit in series.limits)])
    low, high = np.nanmin(values), np.nanmax(values)
    margin = 0.16 * (high - low) or max(abs(high) / 10, 0.05)
    axes.set_ylim(low - margin, high + margin)
    if series.limits:
        _limits(axes, series.limits)
    if series.began in dates:
        marks.upright(axes, x[dates.index(series.began)], "likely began", at_top=True)
    return axes


@panels.each(trends.evidence_drawn)
def evidence(view: View, check: CheckResult) -> Axes:
    dates = [step.as_of for step in check.steps]
    y = np.clip([step.evidence for step in check.steps], 0, HIGHEST_EVIDENCE)
    title = f"Evidence on {standard.subject(check)}" if view.single else f"{check.model}: {standard.subject(check)}"
    axes, x = _by_date(words.capital(title) if view.single else title, dates, right=0.88)
    top = 1.25 * max(np.nanmax(y, initial=0), 1.1)
    axes.set_ylim(-0.05 * top, top)
    ticks = [tick for tick in range(HIGHEST_EVIDENCE + 1) if tick <= top]
    axes.set_yticks(ticks, [f"≥ {tick}" if tick == HIGHEST_EVIDENCE else str(tick) for tick in ticks])
    axes.axhspan(1, top, color=PALE_ORANGE, alpha=0.45, linewidth=0)
    axes.plot(x, y, color=BLUE, linewidth=_width(x), marker="o" if len(x) <= MOST_DOTS else "", markersize=2.8)
    marks.ring(axes, x[-1], y[-1], INK)
    _limits(axes, (Limit(1, "alarm limit", from_baseline=False),))
    if check.began in dates:
        marks.upright(axes, x[dates.index(check.began)], f"likely began {canvas.short(check.began, 12)}", at_top=True)
    return axes


def _width(x: Floats) -> float:
    return 1.1 if len(x) <= MOST_DOTS else 0.7


def _days(dates: list[str]) -> list[int]:
    """The result is empty if a record was edited so that its date cannot be read."""
    try:
        return [date.fromisoformat(day).toordinal() for day in dates]
    except ValueError:
        return []


def _by_date(title: str, dates: list[str], right: float) -> tuple[Axes, Floats]:
    """Returns a panel with the dates along it, and where each batch stands."""
    days = _days(dates)
    is_dated = len(set(days)) == len(dates)
    x = np.array(days if is_dated else range(len(dates)), float)
    x_label = "Batch" if is_dated else "Batches in order, evenly spaced"
    axes = canvas.panel(canvas.short(title, 50), x_label, "", height=LOW_PANEL, left=0.42, right=right)
    span = np.ptp(x) or 1
    axes.set_xlim(x[0] - 0.05 * span, x[-1] + 0.05 * span)
    ticks = [len(x) - 1]
    for place in reversed(range(len(x) - 1)):
        if x[ticks[-1]] - x[place] >= TICK_GAP * span and (place == 0 or x[place] - x[0] >= TICK_GAP * span):
            ticks.append(place)
    axes.set_xticks(x[ticks], [canvas.short(dates[place], 12) for place in ticks])
    return axes, x


def _limits(axes: Axes, limits: tuple[Limit, ...]) -> None:
    for limit in limits:
        axes.axhline(limit.value, color=ORANGE, linewidth=0.9, linestyle=DASHED)
    marks.in_margin(axes, [(canvas.short(limit.label, 17), limit.value, ORANGE) for limit in limits], 0.085)
