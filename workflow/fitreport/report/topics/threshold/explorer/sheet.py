"""One model's stops as the explorer's script reads them.

Figures arrive as text, so that the report's one formatter prints them. The script works out only typed costs.
"""

import zlib
from base64 import b64encode
from dataclasses import dataclass
from math import isfinite, isnan

import msgspec
import numpy as np

from fitreport import words
from fitreport.estimates import Curve, Estimate
from fitreport.numbers import exact
from fitreport.report import tables, wording
from fitreport.report.topics.classification import answer as classification_answer
from fitreport.report.topics.threshold.explorer.stops import COST, ENVELOPE, Stop, cost_of_one, end, stops_of
from fitreport.report.view import CELLS, ModelView, View

DRAWN = ("sensitivity", "specificity", "precision")
TARGETS = ("deployed_flag_rate", "flag_rate", *DRAWN, "deployed_precision")
CURVE_STEPS = 200
"""About the width of a chart in pixels. Finer detail would cost bytes and could not be seen."""


@dataclass(frozen=True)
class Row:
    """One measure. Each list has an entry for each stop."""

    measure: str
    label: str
    values: list[str]
    intervals: list[str]
    notes: list[str]
    """What kind of interval it is, or why there is none."""


@dataclass(frozen=True)
class Jump:
    rule: str
    label: str
    stop: int


@dataclass(frozen=True, kw_only=True)
class Sheet:
    """Lists have an entry for each stop, unless they say otherwise. A number that is not finite arrives as null."""

    is_probability: bool
    rule: str
    """The sentence that a threshold completes."""
    thresholds: list[float]
    names: list[str]
    """Each threshold in full, or “flag all” or “flag none”."""
    remarks: list[list[str]]
    interval_titles: list[str]
    jumps: list[Jump]
    """The threshold in use first."""
    cells: dict[str, list[str]]
    rows: list[Row]
    series: dict[str, list[float]]
    """By measure, for drawing and for pricing."""
    cost_of_one: tuple[float, float]
    roc: list[list[float]]
    """The x and the y of the whole curve; `precision_recall` likewise."""
    precision_recall: list[list[float]]


def sheet_of(view: View, model: ModelView, measures: list[str], steps: int) -> Sheet:
    stops, numbers = stops_of(view, model, measures, steps), view.numbers
    digits = dict.fromkeys(targets_of(measures), 7) | dict.fromkeys(("fp", "fn", COST), 13)
    return Sheet(
        is_probability=model.summary.is_probability,
        rule=classification_answer.rule_opening(view, model),
        thresholds=[stop.threshold for stop in stops],
        names=[_name(model, stop) for stop in stops],
        remarks=[_remarks(view, model, stop) for stop in stops],
        interval_titles=[_interval_title(view, model, stop) for stop in stops],
        jumps=_jumps(model, stops),
        cells={name: [numbers.estimate(stop.figures[name]) for stop in stops] for name in CELLS},
        rows=[_row(view, model, name, [stop.figures[name] for stop in stops]) for name in measures],
        series={
            name: [float(f"{stop.figures[name].estimate:.{kept}g}") for stop in stops] for name, kept in digits.items()
        },
        cost_of_one=cost_of_one(view, model),
        roc=_coarse(model.findings.discrimination.roc),
        precision_recall=_coarse(model.findings.discrimination.precision_recall),
    )


def targets_of(measures: list[str]) -> list[str]:
    return [name for name in TARGETS if name in measures]


def packed(sheet: Sheet) -> str:
    """Encodes a sheet as deflated JSON in base 64. As plain text, fifty models would weigh several megabytes."""
    return b64encode(zlib.compress(msgspec.json.encode(sheet), 9)).decode()


def _name(model: ModelView, stop: Stop) -> str:
    if isfinite(stop.threshold):
        return exact(stop.threshold)
    return "flag all" if stop.threshold == end(model, "all") else "flag none"


def _jumps(model: ModelView, stops: list[Stop]) -> list[Jump]:
    places = {point.name: place for place, stop in enumerate(stops) for point in stop.points}
    thresholds = [stop.threshold for stop in stops]
    # Once other costs are typed, a bare “Lowest cost” would seem to follow them.
    labels = {point.name: wording.rule_name(point) for point in model.points}
    labels = {name: "Lowest stated cost" if name == "min_cost" else label for name, label in labels.items()}
    return [
        *(Jump(name, label, places[name]) for name, label in labels.items()),
        *(Jump(f"flag_{flags}", f"Flag {flags}", thresholds.index(end(model, flags))) for flags in ("all", "none")),
    ]


def _row(view: View, model: ModelView, name: str, figures: list[Estimate]) -> Row:
    return Row(
        name,
        tables.label(view, name),
        [view.numbers.estimate(figure) for figure in figures],
        [view.numbers.interval(figure) for figure in figures],
        [_note(view, model, figure) for figure in figures],
    )


def _note(view: View, model: ModelView, figure: Estimate) -> str:
    if figure.method == ENVELOPE and model.basis.is_learnt_from:
        return (
            "The pointwise envelope of refits, each scored on its own resample. It shows how much the curve varies, "
            "and is no interval for this figure or for new data."
        )
    if figure.method == ENVELOPE:
        return "Interval: bootstrap percentile, at this threshold alone."
    clauses = [f"interval: {figure.method}"] if figure.method and not isnan(figure.lower) else []
    clauses += [clause for clause in figure.note.split("; ") if clause not in tables.GENERAL_NOTES]
    text = "; ".join(filter(None, clauses))
    return words.sentence(words.capital(text)) if text else ""


def _interval_title(view: View, model: ModelView, stop: Stop) -> str:
    of_refits = model.basis.is_learnt_from and any(each.method == ENVELOPE for each in stop.figures.values())
    return f"{view.level} {'envelope' if of_refits else 'interval'}"


def _remarks(view: View, model: ModelView, stop: Stop) -> list[str]:
    notes = "; ".join(model.observed("accuracy", point.name).note for point in stop.points)
    where = ", on the training rows" if view.has_holdout else ""
    return [
        *(text for note, text in tables.GENERAL_NOTES.items() if note in notes),
        *(words.sentence(f"{wording.rule_name(point)}{where}: {point.note}") for point in stop.points if point.note),
    ]


def _coarse(curve: Curve) -> list[list[float]]:
    points = np.round(np.stack([curve.x, curve.y]) * CURVE_STEPS) / CURVE_STEPS
    moved = np.ones(points.shape[1], bool)
    moved[1:] = np.diff(points).any(axis=0)
    return points[:, moved].tolist()
