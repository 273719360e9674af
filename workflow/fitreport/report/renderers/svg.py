"""The figures, as SVG text. Each topic's figures.py declares and paints its own, and its section captions them."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from io import StringIO
from typing import Any, get_args

import matplotlib
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure

from fitreport.config.schema import Config, SectionKey
from fitreport.monitoring.monitor import Findings
from fitreport.report import topics
from fitreport.report.drawing import placing, ticks
from fitreport.report.drawing.canvas import GREY, INK
from fitreport.report.panels import Painter
from fitreport.report.renderers import captions
from fitreport.report.renderers.plain_svg import simplified
from fitreport.report.view import View
from fitreport.report.views import view_of
from fitreport.resources import PACKAGE

STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "fitreport",
    "text.parse_math": False,
    "text.color": INK,
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans"],
    "font.size": 7.2,
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "lines.linewidth": 1.4,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.major.size": 2.5,
    "ytick.major.size": 2.5,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
}


def draw_all(findings: Findings, config: Config, part: int = 0, parts: int = 1) -> dict[str, str]:
    """Returns the SVG of each panel by its key, for one of `parts` equal shares of the panels."""
    with style():
        return {key: to_svg(paint()) for key, paint in [*paintings(view_of(findings, config)).items()][part::parts]}


def paintings(view: View) -> dict[str, Callable[[], Axes]]:
    """Returns the function that paints each panel, by the panel's key. Call each within `style`."""
    found = ((key, each.paint, subject) for each in _painters(view) for key, subject in each.subjects(view).items())
    every: dict[str, Callable[[], Axes]] = {key: partial(paint, view, subject) for key, paint, subject in found}
    if view.config.report.sections is None:
        return every
    shown = captions.described(topics.from_findings(view).values())
    return {key: paint for key, paint in every.items() if key in shown}


def _painters(view: View) -> Iterator[Painter]:
    folders = {view.topic(key).partition(".")[0] for key in get_args(SectionKey) if view.applies(key)}
    for folder in sorted(folders & {path.parent.name for path in PACKAGE.glob("report/topics/*/figures.py")}):
        module = import_module(f"fitreport.report.topics.{folder}.figures")
        yield from (each for each in vars(module).values() if isinstance(each, Painter))


@contextmanager
def style() -> Iterator[None]:
    with matplotlib.rc_context(), warnings.catch_warnings():
        # A user's own matplotlibrc must not change the report's bytes.
        matplotlib.rcParams.update({k: v for k, v in matplotlib.rcParamsDefault.items() if k != "backend"} | STYLE)
        # Text stays text, so the reader's fonts supply what matplotlib's lacks.
        warnings.filterwarnings("ignore", message="Glyph .* missing from")
        yield


def finished(axes: Axes) -> Figure:
    ticks.thin(axes, STYLE["font.size"])
    placing.settle(axes)
    figure = axes.get_figure(root=True)
    assert figure is not None
    return figure


def to_svg(axes: Axes) -> str:
    text = StringIO()
    FigureCanvasSVG(finished(axes)).print_svg(text, metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    return simplified(text.getvalue())
