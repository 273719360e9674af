"""The figures, as SVG text. Each topic's figures.py declares and paints its own, and its section captions them."""

import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from io import StringIO
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure

from fitreport.config.schema import Config
from fitreport.monitoring.monitor import Findings
from fitreport.report.drawing import placing, ticks
from fitreport.report.drawing.canvas import GREY, INK
from fitreport.report.panels import Painter
from fitreport.report.view import View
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
PATH = re.compile(r'(?<=\s)d="[^"<>]*"(?=[^<>]*/>)')
NO_TURN = re.compile(r' transform="rotate\(-0 [^"<>]*"(?=>)')
GROUP_TAG = re.compile(r"\s*<(/g|g|g [^>]*)>")
BARE_GROUP = re.compile(r'g( id="[^"]*")?')


def draw_all(findings: Findings, config: Config, part: int = 0, parts: int = 1) -> dict[str, str]:
    """By the panel's key."""
    with style():
        return {key: to_svg(paint()) for key, paint in [*paintings(View(findings, config)).items()][part::parts]}


def paintings(view: View) -> dict[str, Callable[[], Axes]]:
    """By the panel's key. Call each within `style`."""
    found = ((key, each.paint, subject) for each in _painters() for key, subject in each.subjects(view).items())
    return {key: partial(paint, view, subject) for key, paint, subject in found}


def _painters() -> Iterator[Painter]:
    for path in sorted(PACKAGE.glob("report/topics/*/figures.py")):
        module = import_module(f"fitreport.report.topics.{path.parent.name}.figures")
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
    svg = text.getvalue()
    return _without_bare_groups(NO_TURN.sub("", PATH.sub(_rounded, svg[svg.index("<svg") :])))


def _rounded(path: re.Match[str]) -> str:
    """A hundredth of a point is finer than any printer, and halves the size."""
    return re.sub(r"(\.\d\d)\d+", r"\1", " ".join(path[0].split()))


def _without_bare_groups(svg: str) -> str:
    """Most elements are groups that only name an artist, and the PDF's renderer pays for each."""
    is_bare: list[bool] = []

    def replacement(tag: re.Match[str]) -> str:
        if tag[1] == "/g":
            return "" if is_bare.pop() else tag[0]
        if tag[1].endswith("/"):
            return ""
        is_bare.append(BARE_GROUP.fullmatch(tag[1]) is not None)
        return "" if is_bare[-1] else tag[0]

    return GROUP_TAG.sub(replacement, svg)
