"""The account of follow-up, without the times of single rows."""

from dataclasses import replace

import numpy as np

from fitreport.estimates import is_small
from fitreport.evaluation.follow_up import FollowUp, ModelFollowUp, RiskGroup
from fitreport.evaluation.over_time import STEPS, AtTime
from fitreport.stats.arrays import Bools, Floats


def without_single_times(found: FollowUp, against_subtraction: bool) -> FollowUp:
    """Joins the spans in which only a few rows end, and thins the curves likewise."""
    kept = _times_to_keep(np.vstack([0 * found.individuals[0], found.individuals.cumsum(axis=0)]))
    starts = np.flatnonzero(kept)[:-1]
    spans = np.column_stack([found.spans[starts, 0], np.add.reduceat(found.spans[:, 1:], starts)])
    models = tuple(_coarse(model, against_subtraction) for model in found.models)
    return replace(found, spans=spans, edges=found.edges[kept], individuals=np.empty((0, 3)), models=models)


def _times_to_keep(so_far: Floats) -> Bools:
    """`so_far` has running counts, by time and kind. From one kept time to the next, none rises by only a few.

    The last time is always kept: it is the horizon, at which the outcome is judged. So is a start from nothing.
    """
    kept, before = np.ones(len(so_far), bool), 0 * so_far[0]
    for place, counts in enumerate(so_far[:-1]):
        rises = np.r_[counts - before, so_far[-1] - counts]
        kept[place] = (place == 0 and not counts.any()) or not any(each > 0 and is_small(each) for each in rises)
        before = counts if kept[place] else before
    return kept


def _coarse(model: ModelFollowUp, against_subtraction: bool) -> ModelFollowUp:
    """The totals less two groups give the third, so `against_subtraction` has them all keep the same times."""
    groups = tuple(_coarse_group(each, model.groups if against_subtraction else (each,)) for each in model.groups)
    bases = dict.fromkeys(row.basis for row in model.over_time)
    rows = (row for basis in bases for row in _kept_rows([each for each in model.over_time if each.basis == basis]))
    is_hidden = any(is_small(each.individuals) for each in groups)
    return replace(model, groups=() if is_hidden else groups, over_time=tuple(rows), is_coarse=True)


def _coarse_group(group: RiskGroup, together: tuple[RiskGroup, ...]) -> RiskGroup:
    """Takes the finest even steps of which none holds only a few events, or else joins spans until none does."""
    events, span = np.transpose([each.events_so_far for each in together]), STEPS // (len(group.at_risk) - 1)
    step = next((each for each in range(1, span) if span % each == 0 and _times_to_keep(events[::each]).all()), span)
    shown = np.zeros(STEPS + 1, bool)
    shown[::step] = _times_to_keep(events[::step])
    counted = _times_to_keep(np.transpose([each.left_so_far for each in together]))
    return replace(
        group,
        incidence=np.where(shown, group.incidence, np.nan),
        predicted_over_time=np.where(shown, group.predicted_over_time, np.nan),
        at_risk=np.where(counted, group.at_risk, np.nan),
        events_so_far=np.empty(0),
        left_so_far=np.empty(0),
    )


def _kept_rows(rows: list[AtTime]) -> list[AtTime]:
    events = {row.time: row.events for row in rows}
    kept = dict(zip(events, _times_to_keep(np.c_[[0, *events.values()]])[1:], strict=True))
    return [replace(row, events=np.nan) for row in rows if kept[row.time]]
