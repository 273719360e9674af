"""The account of follow-up, without the times of single rows."""

from dataclasses import replace

import numpy as np

from fitreport.estimates import is_small
from fitreport.evaluation.follow_up import FollowUp, ModelFollowUp
from fitreport.evaluation.over_time import STEPS, AtTime
from fitreport.stats.arrays import Bools, Floats


def without_single_times(found: FollowUp) -> FollowUp:
    """Joins the spans in which only a few rows end, and keeps the curves at the ends of spans alone."""
    kept = _times_to_keep(np.vstack([0 * found.individuals[0], found.individuals.cumsum(axis=0)]))
    kept[0] = True
    starts = np.flatnonzero(kept)[:-1]
    spans = np.column_stack([found.spans[starts, 0], np.add.reduceat(found.spans[:, 1:], starts)])
    models = tuple(map(_coarse, found.models))
    return replace(found, spans=spans, edges=found.edges[kept], individuals=np.empty((0, 3)), models=models)


def _times_to_keep(so_far: Floats) -> Bools:
    """`so_far` has running counts, by time and kind. From one kept time to the next, none rises by only a few.

    The last time is always kept: it is the horizon, at which the outcome is judged.
    """
    kept, before = np.ones(len(so_far), bool), 0 * so_far[0]
    for place, counts in enumerate(so_far[:-1]):
        kept[place] = not any(each > 0 and is_small(each) for each in np.r_[counts - before, so_far[-1] - counts])
        before = counts if kept[place] else before
    return kept


def _coarse(model: ModelFollowUp) -> ModelFollowUp:
    """The groups keep the same times, as the total less the other groups would give one away."""
    events, at_risk = np.transpose([group.individuals for group in model.groups], (1, 2, 0))
    on_grid, counted = np.zeros(STEPS + 1, bool), _times_to_keep(at_risk[0] - at_risk)
    on_grid[:: STEPS // (len(events) - 1)] = _times_to_keep(events)
    groups = tuple(
        replace(
            group,
            incidence=np.where(on_grid, group.incidence, np.nan),
            predicted_over_time=np.where(on_grid, group.predicted_over_time, np.nan),
            at_risk=np.where(counted, group.at_risk, np.nan),
            individuals=np.empty((2, 0)),
        )
        for group in model.groups
    )
    bases = dict.fromkeys(row.basis for row in model.over_time)
    rows = (row for basis in bases for row in _kept_rows([each for each in model.over_time if each.basis == basis]))
    is_hidden = any(map(is_small, at_risk[0]))
    return replace(model, groups=() if is_hidden else groups, over_time=tuple(rows), is_coarse=True)


def _kept_rows(rows: list[AtTime]) -> list[AtTime]:
    events = {row.time: row.events for row in rows}
    kept = dict(zip(events, _times_to_keep(np.c_[list(events.values())]), strict=True))
    return [replace(row, events=np.nan) for row in rows if kept[row.time]]
