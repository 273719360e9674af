"""Moves a threshold that is a row's score into the gap beside it, where it flags the same rows."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from fitreport.estimates import is_small
from fitreport.evaluation.classes.records import ClassModel
from fitreport.evaluation.findings import ModelFindings
from fitreport.evaluation.sweep import Series, Sweep
from fitreport.models.summary import ModelSummary
from fitreport.sharing.rows import RowValues, neighbour, rows_at, short_of
from fitreport.stats.thresholds import round_among, roundest_first
from fitreport.stored.summary import score_name

Move = Callable[[float], float]
Figure = TypeVar("Figure", bound=Any)
SAME_TABLE = re.compile(r"(; )?thresholds from \S+ to \S+ give the same table")
"""The two ends that this note gives are scores."""


def mover(model: ModelSummary, rows: RowValues, cut: str = "") -> Move:
    """`cut` names a cut of ordered grades, which has scores and a threshold of its own."""
    scores, upward = rows.scores(score_name(model.name, cut)), (model.direction == "higher") != rows.inclusive

    def move(threshold: float) -> float:
        if not rows_at(scores, threshold) or (model.is_probability and threshold == (1 if upward else 0)):
            return threshold
        limit = neighbour(scores, threshold, upward)
        return short_of(threshold, min(max(limit, 0), 1) if model.is_probability else limit)

    return move


def without_range(note: str) -> str:
    return SAME_TABLE.sub("", note).removeprefix("; ")


def coarse_sweeps(model: ModelFindings, rows: RowValues) -> tuple[Sweep, ...]:
    """A probability is swept over hundredths, which owe nothing to the rows. Only another score's sweeps change."""
    if model.summary.has_net_benefit:
        return model.sweeps
    return tuple(_coarse(sweep, mover(model.summary, rows)) for sweep in model.sweeps)


def _coarse(sweep: Sweep, move: Move) -> Sweep:
    """Drops the thresholds that flag only a few cases more or fewer than a rounder one, or than none or all.

    The evenly spaced round thresholds were not taken from the rows, and stay where they are.
    """
    tp, fp, fn, tn = (sweep.series[cell].estimate for cell in ("tp", "fp", "fn", "tn"))
    flagged, cleared, kept = tp + fp, fn + tn, list[int]()
    for place in roundest_first(sweep.thresholds).tolist():
        steps = flagged[place], cleared[place], *np.abs(flagged[place] - flagged[kept]).tolist()
        if not any(step > 1e-9 and is_small(step) for step in steps):
            kept.append(place)
    kept, fixed = sorted(kept) or [len(flagged) // 2], set(round_among(sweep.thresholds).tolist())
    moved = [each if each in fixed else move(each) for each in sweep.thresholds[kept].tolist()]
    # A moved threshold may pass a round one, or land on it.
    thresholds, firsts = np.unique(moved, return_index=True)
    kept = [kept[first] for first in firsts]
    return replace(
        sweep,
        thresholds=thresholds,
        series={name: Series(*(part[kept] for part in vars(each).values())) for name, each in sweep.series.items()},
    )


def with_moved_points(model: ModelFindings, move: Move) -> ModelFindings:
    """A threshold that the config or a frozen model sets was not taken from the rows, and stays."""
    found = model.classification
    points = (replace(point, threshold=move(point.threshold)) if point.is_tuned else point for point in found.points)
    spreads = (replace(each, quantiles=np.array(list(map(move, each.quantiles.tolist())))) for each in found.spreads)
    return replace(model, classification=replace(found, points=tuple(points), spreads=tuple(spreads)))


def with_moved_cuts(model: ClassModel, moves: dict[str, Move]) -> ClassModel:
    own = (replace(cut, threshold=moves[score_name(model.summary.name, cut.name)](cut.threshold)) for cut in model.cuts)
    return replace(model, cuts=tuple(own))


def moved_figure(row: Figure, move: Move | None) -> Figure:
    """Moves the figures of a threshold. `row` is an estimate or a stored one."""
    if row.measure != "threshold" or move is None:
        return row
    numbers = {name: getattr(row, name) for name in ("estimate", "lower", "upper")}
    return replace(row, **{name: move(value) for name, value in numbers.items() if value is not None})
