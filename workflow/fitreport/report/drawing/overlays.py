"""The styles and the key of a panel that holds a curve for each model."""

from collections.abc import Iterator
from typing import Any

from fitreport.report import panels
from fitreport.report.drawing import canvas
from fitreport.report.drawing.canvas import LINE_STYLES, SMALL, Axes
from fitreport.report.view import ModelView, View

KEY_LINE = 0.13
"""Inches."""


def styled(view: View, models: list[ModelView]) -> Iterator[tuple[ModelView, dict[str, Any]]]:
    """Pairs each model with its line style, which is the same in every panel if there are styles enough."""
    for place, model in enumerate(models):
        colour, dashes = LINE_STYLES[model.position if len(view.models) <= len(LINE_STYLES) else place]
        yield model, {"color": colour, "linestyle": dashes, "linewidth": 1.2}


def key_height(view: View) -> float:
    return 0 if view.single else KEY_LINE * min(len(view.models), panels.MOST_OVERLAID) + 0.04


def draw_key(axes: Axes, view: View, models: list[ModelView], measure: str = "") -> None:
    """Draws the key under the axis, since curves that cross and converge leave no place for direct labels."""
    if view.single:
        return
    figure = axes.figure
    for row, (model, style) in enumerate(styled(view, models)):
        y = key_height(view) - KEY_LINE * (row + 0.7)
        axes.plot([0.55, 0.85], [y, y], transform=figure.dpi_scale_trans, clip_on=False, **style)
        text = canvas.model_name(model, 20 if measure else 40)
        if measure:
            text += f": {view.numbers.with_interval(model.observed(measure))}"
        figure.text(0.92, y, text, transform=figure.dpi_scale_trans, size=SMALL, va="center", color=style["color"])
