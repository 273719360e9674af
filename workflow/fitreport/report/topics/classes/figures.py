"""The pictures of several classes: matrices, a small panel for each class, and page one's three."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from textwrap import wrap
from typing import Any, cast

import numpy as np

from fitreport import words
from fitreport.config.schema.classes import cut_name
from fitreport.estimates import Curve, Estimate
from fitreport.evaluation.bases import CHOSEN
from fitreport.evaluation.classes.records import CUT_POINT
from fitreport.evaluation.questions.protocol import Verdict
from fitreport.numbers import count, significant
from fitreport.report import lettering, panels, tables, wording
from fitreport.report.blocks import Figure, Panel
from fitreport.report.drawing import canvas, marks
from fitreport.report.drawing.canvas import BLUE, GREY, GUIDE, INK, SMALL, Axes
from fitreport.report.topics.calibration.figures import draw_curve
from fitreport.report.topics.subgroups.splits import Split, basis_of, is_training, splits
from fitreport.report.topics.summary.figures import HEIGHT, WIDTH, small
from fitreport.report.views import ClassView
from fitreport.stats.arrays import Floats

QUARTER, TITLE_LETTERS = 1.7, 24
FEW_CLASSES, MOST_SMALL = 6, 8
"""Up to the first, a matrix fits beside its caption. Up to the second, page one's has room for counts."""
PALE_GREY = "#aab4be"


def deciding(verdict: Verdict, view: ClassView) -> str:
    """The class that is furthest from a pass."""
    return next(iter(verdict.by_class or view.names))


def _each(subjects: Callable[[ClassView], Mapping[str, Any]]) -> Callable[..., panels.Painter]:
    """Declares panels, of which a batch with no outcomes has none."""
    return panels.each(lambda view: subjects(cast(ClassView, view)) if view.applies("classification") else {})


# A panel for each class


def _keyed(kind: str, names: Sequence[str]) -> dict[str, int]:
    return {f"{kind}-{place + 1}": place for place in range(len(names))}


def multiples(view: ClassView, painter: panels.Painter, caption: str, what: str) -> Figure:
    names = list(view.outcome.cuts) if painter is cuts else view.names
    alts = (Panel(key, f"{what} of {words.quoted(names[place])}.") for key, place in painter.subjects(view).items())
    return Figure(caption, tuple(alts), many=True)


def _quarter(names: Sequence[str], place: int, x_label: str, y_label: str, form: Callable[[str], str] = str) -> Axes:
    """A square panel under its class's name. Every panel has room for as many lines as the longest needs."""
    titles = [wrap(form(canvas.short(name, 36, names)), TITLE_LETTERS) for name in names]
    further = 0.12 * (max(map(len, titles)) - 1)
    height, side = 1.8 + further, 1.12
    axes = canvas.panel("", x_label, y_label, width=QUARTER, height=height, left=0.46, right=0.12)
    axes.set_position((0.46 / QUARTER, 0.42 / height, side / QUARTER, side / height))
    axes.figure.text(0.01, 1 - 0.07 / height, "\n".join(titles[place]), weight="bold", size=6.8, va="top")
    axes.set(xlim=(-0.01, 1.01), ylim=(-0.01, 1.01))
    axes.locator_params(nbins=3)
    return axes


def _roc(axes: Axes, view: ClassView, curve: Curve, name: str, point: str) -> Axes:
    figures = view.lead.by_class[name]
    marks.diagonal(axes)
    if not len(curve.x):
        axes.text(0.5, 0.5, "no cases", ha="center", color=GREY, bbox=canvas.BACKING)
        return axes
    axes.plot(curve.x, curve.y, color=BLUE)
    specificity, sensitivity = (figures.observed(each, point).estimate for each in ("specificity", "sensitivity"))
    marks.dot(axes, 1 - specificity, sensitivity)
    axes.text(1, 0.04, f"AUC {view.numbers.estimate(figures.observed('auc'))}", ha="right", size=SMALL, color=BLUE)
    return axes


@_each(lambda view: _keyed("roc", view.names) if view.lead.findings.rocs else {})
def rocs(view: ClassView, place: int) -> Axes:
    axes = _quarter(view.names, place, "False positive rate", "Sensitivity")
    return _roc(axes, view, view.lead.findings.rocs[place], view.names[place], CHOSEN)


@_each(lambda view: _keyed("cut", view.names[1:]) if view.lead.findings.cuts else {})
def cuts(view: ClassView, place: int) -> Axes:
    cut, axes = (
        view.lead.findings.cuts[place],
        _quarter(view.names[1:], place, "False positive rate", "Sensitivity", cut_name),
    )
    return _roc(axes, view, cut.roc, cut.name, CUT_POINT)


@_each(lambda view: _keyed("calibration", view.names) if view.lead.findings.calibration.by_class else {})
def calibrations(view: ClassView, place: int) -> Axes:
    axes = _quarter(view.names, place, "Predicted probability", "Observed share")
    return draw_curve(axes, view, view.lead.findings.calibration.by_class[place], size=2)


# Matrices, with the predictions in rows


def grid(view: ClassView, key: str, caption: str, alt: str) -> Figure:
    return Figure(caption, (Panel(key, alt),), wide=_is_wide(view))


def _is_wide(view: ClassView) -> bool:
    return len(view.names) > FEW_CLASSES or max(map(lettering.width, view.names)) > 9


def _matrix(view: ClassView, title: str, shade: Floats, texts: list[list[str]], is_small: bool = False) -> Axes:
    """`shade` and `texts` go by actual class, then by predicted. Where a name cannot head a column, a number does."""
    from matplotlib.colors import LinearSegmentedColormap  # Late: see `canvas.Axes`.

    size = len(view.names)
    width, letters = (
        (WIDTH, 11 if size <= MOST_SMALL else 14)
        if is_small
        else (canvas.WIDE, 34)
        if _is_wide(view)
        else (canvas.HALF, 16)
    )
    font = min(SMALL, 90 / size) if is_small else SMALL
    rows = [canvas.short(name, letters, view.names) for name in view.names]
    longest = max(map(lettering.width, rows)) * font / 72
    heads, left = rows, longest + 0.27
    if is_small and size > MOST_SMALL:
        heads = [""] * size
    elif longest > 0.95 * (width - left) / size:
        heads, left = [str(place + 1) for place in range(size)], left + 2.4 * font / 72
        rows = [f"{name} ({head})" for name, head in zip(rows, heads, strict=True)]
    height = HEIGHT if is_small else 0.68 + size * (0.34 if size <= FEW_CLASSES else 0.24)
    axes = canvas.panel(
        title,
        "Actual" if heads[0] else "Actual, in order",
        "Predicted",
        width=width,
        height=height,
        left=left,
        right=0.04,
    )
    colours = LinearSegmentedColormap.from_list("", ["#ee9d58", "#f7f8f9", "#79a9d6"])
    # The root lets a small share show.
    signed = np.sqrt(np.nan_to_num(shade.T)) * (2 * np.eye(size) - 1)
    edges = np.arange(size + 1) - 0.5
    axes.pcolormesh(edges, edges, signed, cmap=colours, vmin=-1, vmax=1, edgecolors="white", linewidth=0.6)
    widest = max((lettering.width(text) for column in texts for text in column), default=0) or 1
    fitting = min(7.2, 0.8 * 72 * (width - left) / size / widest)
    for actual, column in enumerate(texts if fitting >= 4.5 else ()):
        for predicted, text in enumerate(column):
            axes.text(actual, predicted, text, ha="center", va="center", size=fitting)
    axes.set_xticks(range(size), heads, size=font, color=INK)
    axes.set_yticks(range(size), rows, size=font, color=INK)
    axes.set_ylim(size - 0.5, -0.5)
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    return axes


def _brief(cases: float) -> str:
    if cases < 1e5:
        return count(round(cases) or round(cases, 1)) if cases else ""
    return f"{significant(cases / 1e6)}M" if cases >= 1e6 else f"{count(round(cases / 1e3))}k"


@_each(lambda view: {"confusion": False, "summary-matrix": True})
def confusion(view: ClassView, is_small: bool) -> Axes:
    table, percent = view.lead.findings.confusion, view.numbers.percent
    has_shares = not is_small and len(view.names) <= FEW_CLASSES
    texts = [
        [f"{_brief(n)}\n{percent(share)}" if n and has_shares else _brief(n) for n, share in zip(*row, strict=True)]
        for row in zip(table.counts.tolist(), table.shares.tolist(), strict=True)
    ]
    return _matrix(view, "Confusion matrix", table.shares, [] if is_small and texts[MOST_SMALL:] else texts, is_small)


@_each(lambda view: {"cost-matrix": view.lead.findings.costs} if view.config.costs else {})
def cost_matrix(view: ClassView, costs: Floats) -> Axes:
    shade, place = np.zeros_like(costs), view.names.index
    for each in view.lead.findings.mistakes:
        shade[place(each.actual), place(each.predicted)] = max(each.share_of_cost, 0)
    texts = [list(map(view.numbers.price, row)) for row in costs.tolist()]
    return _matrix(view, "Costs", shade / (shade.max() or 1), texts)


# Estimates by class or group


@dataclass(frozen=True)
class Forest:
    title: str
    names: Sequence[str]
    rows: Sequence[Estimate]
    guide: float = np.nan
    height: float = HEIGHT


def _forest(view: ClassView, plot: Forest) -> Axes:
    font = min(SMALL, 58 * (plot.height - 0.68) / len(plot.names))
    names = [canvas.short(name, 13, plot.names) for name in plot.names]
    left = 0.14 + max(map(lettering.width, names)) * font / 72
    axes = canvas.panel(canvas.short(plot.title, 30), "", "", width=WIDTH, height=plot.height, left=left, right=0.16)
    marks.intervals(axes, *np.array([(row.estimate, row.lower, row.upper) for row in plot.rows]).T)
    if np.isfinite(plot.guide):
        axes.axvline(plot.guide, **GUIDE)
    marks.rows(axes, plot.names, 13, font)
    return axes


def of_groups(view: ClassView, split: Split) -> dict[str, Forest]:
    """By each panel's key: the accuracy, and two figures of the class that decides the verdict on groups."""
    model, name = view.lead, deciding(view.verdicts.groups, view)
    own = (
        [("sensitivity", CHOSEN), ("precision", CHOSEN)]
        if model.findings.are_labels
        else [("auc", ""), ("observed_expected", "")]
    )
    known = {(r.basis, r.group, r.measure, r.class_name): r for r in view.findings.estimates if r.model == model.name}
    labels, plots = [group.label + ("*" if is_training(view, group) else "") for group in split.groups], {}
    for measure, point, of in [("accuracy", CHOSEN, ""), *((*each, name) for each in own)]:
        places = ((basis_of(view, model, group), group.name, measure, of) for group in split.groups)
        rows = [known.get(place) or Estimate(basis=place[0], measure=measure) for place in places]
        whole = (model.by_class[of] if of else model).observed(measure, point).estimate
        plots[f"{split.key}-{measure}"] = Forest(
            tables.label(view, measure), labels, rows, whole, 0.8 + 0.15 * len(rows)
        )
    return plots


groups = _each(lambda view: {key: plot for each in splits(view) for key, plot in of_groups(view, each).items()})(
    _forest
)


# Page one


def _overlaid(title: str, labels: tuple[str, str], curves: Mapping[str, Curve | None], name: str) -> Axes:
    axes = small(title, *labels)
    marks.diagonal(axes)
    for own, curve in curves.items():
        colour, width = (BLUE, 1.4) if own == name else (PALE_GREY, 0.8)
        if curve:
            axes.plot(curve.x, curve.y, color=colour, linewidth=width, zorder=2 + (own == name))
    corners = [canvas.Spot(1, 0.02, -1, 1), canvas.Spot(0.02, 1, 1, -1)]
    marks.roaming(axes, canvas.short(name, 24, list(curves)), corners, BLUE)
    return axes


def _glances(view: ClassView) -> dict[str, tuple[str, Callable[[], Axes]]]:
    """Page one's pictures beside the matrix: by each one's key, its alt text and its painter."""
    model = view.lead
    if model.findings.are_labels:
        plots = {
            name: Forest(
                tables.label(view, name), view.names, [model.by_class[k].leading(name, CHOSEN) for k in view.names]
            )
            for name in ("sensitivity", "precision")
        }
        return {
            f"summary-{name}": (f"{plot.title} by class.", partial(_forest, view, plot)) for name, plot in plots.items()
        }
    found = model.findings.calibration.by_class
    curves = dict(zip(view.names, (each.smooth or each.deciles for each in found), strict=False))
    of_cuts = {cut.name: cut.roc for cut in model.findings.cuts}
    ranks = of_cuts or dict(zip(view.names, model.findings.rocs, strict=True))
    ranked, judged = (deciding(each, view) for each in (view.verdicts.ranking, view.verdicts.calibration))
    roc = partial(_overlaid, "ROC curves", ("False positive rate", "Sensitivity"), ranks, ranked)
    smooth = partial(_overlaid, "Calibration", ("Predicted probability", "Observed share"), curves, judged)
    return {
        "summary-roc": (f"The ROC curve of each {'cut' if of_cuts else 'class'}.", roc),
        "summary-calibration": ("The calibration curve of each class.", smooth),
    }


glances = _each(_glances)(lambda view, glance: glance[1]())


def at_a_glance(view: ClassView) -> Figure:
    model, curves = view.lead, view.lead.findings.calibration
    each = "Each cut or grade" if view.outcome.ordered else "Each class"
    caption = words.joined(
        f"At a glance{'' if view.single else f' of {wording.subject(model)}'}.",
        "" if model.findings.are_labels else f"{each} has a curve; that furthest from a pass is named.",
        wording.scope(view, [model]),
        f"Calibration is {wording.BASIS_NAMES[curves.basis]}."
        if curves.by_class and curves.basis != model.basis
        else "",
        "Fitted rows flatter the model." if model.basis.is_learnt_from else "",
    )
    alts = (Panel(key, alt) for key, (alt, _) in _glances(view).items())
    return Figure(caption, (*alts, Panel("summary-matrix", "The confusion matrix.")), small=True)
