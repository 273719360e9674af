"""The look that all figures share. Margins are fixed, since measuring text to lay it out is the slow part."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from fitreport.report import lettering
from fitreport.report.view import ModelView

# Sections import the painters for their declarations, and matplotlib is slow to load. So it waits until one paints.
if TYPE_CHECKING:
    from matplotlib.axes import Axes as Axes
else:
    Axes = Any

LOW_PANEL = 2.05

# Blue against orange survives colour blindness; line styles and direct labels serve a grey printer.
BLUE, ORANGE, GREEN, PURPLE = "#17558b", "#c4560c", "#00795c", "#8d4a86"
PALE_BLUE, PALE_ORANGE = "#d3e2f0", "#f8dcc4"
INK, GREY = "#1d252d", "#5f6a75"
DASHED = (0, (4, 2.5))
DOTTED = (0, (1, 1.6))
GUIDE: dict[str, Any] = {"color": GREY, "linewidth": 0.8, "linestyle": DASHED}
"""A line to judge the data against."""
LINE_STYLES: tuple[tuple[str, Any], ...] = (
    (BLUE, "-"), (ORANGE, (0, (6, 1.5))), (GREEN, (0, (5, 1.5, 1, 1.5))), (PURPLE, (0, (2.5, 1.2))), (INK, "-"),
    ("#9a7b00", DOTTED),
)  # fmt: skip

HALF, WIDE = 3.4, 6.0
"""Widths in inches. The style sheet shows figures at this size, so their text matches the tables'."""
SMALL = 6.6
BACKING = {"facecolor": "white", "edgecolor": "none", "pad": 1}
"""Behind a label that may fall on a line."""
SQUARE = 2.9
"""A square panel's height. A taller one could leave a third of a page empty when it moves to the next."""
NOT_XML = re.compile("[\x00-\x1f\ufffe\uffff]")


@dataclass(frozen=True)
class Spot:
    """A point in the data's units, and the offset in points in whose direction the text runs away from it."""

    x: float
    y: float
    across: float
    up: float


def panel(
    title: str, x_label: str, y_label: str, *, width: float = HALF, height: float = 2.45, left: float = 0.55,
    right: float = 0.15, below: float = 0,
) -> Axes:  # fmt: skip
    """Sizes are in inches. `below` adds room under the axis for a key."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    from fitreport.report.drawing import ticks

    bottom, top, height = 0.42 + below, 0.26, height + below
    figure = Figure(figsize=(width, height))
    figure.patch.set_visible(False)
    axes = figure.add_axes((left / width, bottom / height, 1 - (left + right) / width, 1 - (bottom + top) / height))
    axes.patch.set_visible(False)
    figure.text(0.02 / width, 1 - 0.14 / height, title, weight="bold", size=7.4)
    middle_x, middle_y = (left + (width - left - right) / 2) / width, (bottom + (height - bottom - top) / 2) / height
    figure.text(middle_x, (0.07 + below) / height, x_label, ha="center")
    figure.text(0.02 / width, middle_y, y_label, ha="center", va="top", rotation=90, rotation_mode="anchor")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
        axis.set_major_formatter(ticks.Brief())
        # A fixed place for the unused label spares matplotlib from measuring every tick.
        axis.set_label_coords(0, 0)
    axes.set_title("", y=1)
    return axes


def square(title: str, x_label: str, y_label: str, below: float = 0) -> Axes:
    """Makes a panel whose axes both run from 0 to 1, over the same length."""
    axes = panel(title, x_label, y_label, height=SQUARE, right=HALF - SQUARE + 0.13, below=below)
    axes.set(xlim=(-0.01, 1.01), ylim=(-0.01, 1.01))
    return axes


def title(model: ModelView, letter: str, text: str) -> str:
    """Returns a panel's title, which opens with its letter or, among several models, with its model's name."""
    if model.alone:
        return f"({letter}) {text}" if letter else text
    return f"{model_name(model, 44 - len(text))}: {text if text[:2].isupper() else text[0].lower() + text[1:]}"


def short(text: str, limit: int, among: Iterable[str] = ()) -> str:
    """Puts a user's text on one line, cut to about `limit` letters' width and kept distinct from those in `among`."""
    texts = tuple(NOT_XML.sub(" ", each) for each in (*among, text))
    return lettering.distinct(tuple(dict.fromkeys(texts)), limit * lettering.AVERAGE)[texts[-1]]


def model_name(model: ModelView, limit: int) -> str:
    """Shortens a model's name. A name that is cut gains its place in the config, to tell it from similar ones."""
    name = short(model.name, limit)
    return name if name == model.name else f"{short(model.name, limit - 4)} ({model.position + 1})"
