"""From a status and a time to "the event by the horizon"."""

from dataclasses import dataclass, replace
from math import floor
from typing import Self

import numpy as np

from fitreport.config.schema import Data
from fitreport.config.schema.data import FollowUp
from fitreport.data.cells import Cells, as_text
from fitreport.data.columns import Interpreter
from fitreport.data.durations import DAYS_A_MONTH, days_in
from fitreport.data.open_cases import Spells, blank_status, days_of, spells_at
from fitreport.data.outcome import Outcome, outcome_in
from fitreport.data.periods import ONE_DAY, later_by
from fitreport.data.plan import Plan
from fitreport.errors import InputError
from fitreport.formula.names import number_label
from fitreport.stats.arrays import Bools, Floats, Ints

SHIFT, SHIFT_LEVEL = 0.05, 0.005
"""Rows with no time may move the share of events by this much of the rarer class's, or by chance at this level."""


@dataclass(frozen=True)
class Times:
    time: Floats
    """In the horizon's units. NaN where it is missing."""
    competing: Bools
    """Whether a competing event came at or before the horizon."""
    horizon: float
    starts_later: Bools | None = None
    """With dates, the rows that began after `as_of`, which count for nothing."""

    def take(self, rows: Bools | Ints) -> Self:
        later = None if self.starts_later is None else self.starts_later[rows]
        return replace(self, time=self.time[rows], competing=self.competing[rows], starts_later=later)

    def join(self, other: Self) -> Self:
        later = None if self.starts_later is None else np.r_[self.starts_later, other.starts_later]
        time, competing = np.r_[self.time, other.time], np.r_[self.competing, other.competing]
        return replace(self, time=time, competing=competing, starts_later=later)

    def censored(self, event: Bools) -> Bools:
        return ~event & ~self.competing & (self.time < self.horizon)


def times_in(
    cells: dict[str, Cells],
    status: Outcome,
    plan: Plan,
    interpreter: Interpreter,
    data: Data,
    unripe: Bools | None = None,
) -> tuple[Outcome, Times]:
    """`cells` are those of the outcome and of the follow-up's columns, by name. `unripe` rows get no outcome."""
    asked = data.follow_up
    assert asked
    competing, starts_later = _competing(plan.outcome, cells[plan.outcome], status, data), None
    if column := plan.roles.duration:
        time = _in_column(column, cells[column], interpreter, data)
    else:
        spells = _spells(cells, status, competing, plan, data, unripe)
        is_open, starts_later = spells.is_open, spells.starts_later
        if (starts_later | np.isnat(spells.start)).all():
            raise InputError(f"every case starts after {plan.as_of}, and nothing after that day counts. Check `as_of`.")
        known = (status.known | is_open) & ~starts_later
        if status.event.any() and not (status.event & known & ~is_open).any():
            raise InputError(f"every event came after {plan.as_of}, and nothing after that day counts. Check `as_of`.")
        status = replace(status, event=status.event & known & ~is_open, known=known)
        time, competing = _between(spells, asked), competing & known & ~is_open
        if is_open.any():
            day = f"censored on {plan.as_of}" if plan.as_of else "all followed to the horizon"
            interpreter.notes["Open cases"] = [day]
    _check(time, status, plan, asked)
    is_late = time > asked.length
    return replace(status, event=status.event & ~is_late), Times(time, competing & ~is_late, asked.length, starts_later)


def gaps_shift_events(event: Bools, has_time: Bools) -> bool:
    """Whether dropping the rows with no time moves the share of events much, and beyond chance (Fisher's test)."""
    rows, events, kept, kept_events = len(event), event.sum(), has_time.sum(), (event & has_time).sum()
    if kept in (0, rows) or abs(kept_events / kept - events / rows) <= SHIFT * min(events, rows - events) / rows:
        return False
    from scipy.stats import hypergeom  # Late: it is slow to load.

    chance = hypergeom(rows, events, kept)
    return bool(2 * min(chance.cdf(kept_events), chance.sf(kept_events - 1)) < SHIFT_LEVEL)


def _competing(name: str, cells: Cells, status: Outcome, data: Data) -> Bools:
    assert data.follow_up
    if not (data.follow_up.competing and status.known.any()):
        return np.zeros(len(status.known), bool)
    try:
        competing = outcome_in(name, cells, data.follow_up.competing, [], data.missing or [], pool=True).event
    except InputError as error:
        raise InputError(str(error).replace("the formula's event", "`data.follow_up.competing`")) from None
    if (competing & status.event).any():
        raise InputError("a value is under both `data.positive` and `data.follow_up.competing`. Remove one.")
    return competing


def _in_column(name: str, cells: Cells, interpreter: Interpreter, data: Data) -> Floats:
    asked = data.follow_up
    assert asked
    if (days := days_in(cells, data.missing)) is not None:
        if not isinstance(asked.horizon, str):
            raise InputError(
                f"'{name}' holds durations, so a bare number is no horizon. Give `data.follow_up.horizon` a unit, "
                "such as `365 days`."
            )
        return days / _days_to_horizon(asked) * asked.length
    numbers = np.asarray(interpreter.column(name, cells, number=True))
    if isinstance(asked.horizon, str) and not np.isnan(numbers).all():
        raise InputError(
            f"'{name}' holds numbers with no unit. Give `data.follow_up.horizon` as a bare number, in the same units."
        )
    return numbers


def _days_to_horizon(asked: FollowUp) -> float:
    """With no dates to count from, months and years are the whole days in their mean length: 12 months are 365."""
    if months := {"months": 1, "years": 12}.get(asked.unit):
        return floor(asked.length * months * DAYS_A_MONTH)
    return asked.length * {"minutes": 1, "hours": 60, "days": 1440, "weeks": 10_080}[asked.unit] / 1440


def _spells(
    cells: dict[str, Cells], status: Outcome, competing: Bools, plan: Plan, data: Data, unripe: Bools | None
) -> Spells:
    assert data.follow_up
    start, end = (days_of(name, cells[name], data) for name in (str(plan.roles.start), str(plan.roles.end)))
    if np.isnat(start).all():
        raise InputError(f"the column '{plan.roles.start}' has no dates. Check `data.follow_up.start`.")
    # An open case needs no status, unless the whole batch awaits its outcomes.
    text = as_text(cells[plan.outcome])
    has_status = status.known | (blank_status(text, data)[text.codes] & status.known.any())
    has_status = has_status if unripe is None else has_status & ~unripe
    return spells_at(plan.as_of, start, end, status.event | competing, has_status, str(data.follow_up.horizon))


def _between(spells: Spells, asked: FollowUp) -> Floats:
    """In the horizon's own unit, so that each row reaches it on its own day, however long its months are."""
    length = (later_by(spells.start, str(asked.horizon)) - spells.start) / ONE_DAY
    return (spells.end - spells.start) / ONE_DAY / length * asked.length


def _check(time: Floats, status: Outcome, plan: Plan, asked: FollowUp) -> None:
    if (backwards := time < 0).any():
        fault = (
            f"'{asked.column}' is {number_label(time[backwards][0])}" if asked.column else "it ends before it starts"
        )
        raise InputError(f"follow-up cannot be negative, but {fault} in row {backwards.argmax() + 1}. Correct it.")
    known, as_of = status.known, None if asked.column else plan.as_of
    if gaps_shift_events(status.event[known], ~np.isnan(time[known])):
        gap = known & np.isnan(time)
        remedy = (
            f"Fill in '{asked.column}', or give `data.follow_up` the dates as `start` and `end`, with `as_of`"
            if asked.column
            else f"Fill in '{asked.start}', and '{asked.end}' for each event"
        )
        raise InputError(
            f"{gap.sum():,} rows have a status but no time, the first in row {gap.argmax() + 1}. They are "
            f"{status.event[gap].mean():.0%} events, against {status.event[known & ~gap].mean():.0%} of the rest, so "
            f"dropping them would bias the risk. {remedy}."
        )
    if known.any() and not (time[known] >= asked.length).any():
        remedy = (
            f"Nothing after {as_of} counts: check `as_of`, or shorten `data.follow_up.horizon`"
            if as_of
            else "Check that `data.follow_up.horizon` is in the same units, or shorten it"
        )
        longest = np.nanmax(time[known], initial=0)
        raise InputError(f"the horizon, {asked.words}, lies past the last follow-up, {longest:,.4g}. {remedy}.")
