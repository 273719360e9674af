"""From a status and a time to "the event by the horizon"."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from fitreport.config.schema import Data
from fitreport.data.cells import Cells
from fitreport.data.columns import Interpreter
from fitreport.data.dates import read_dates
from fitreport.data.outcome import Outcome, outcome_in
from fitreport.data.periods import Dates, later_by
from fitreport.data.plan import Plan
from fitreport.errors import InputError
from fitreport.formula.names import number_label
from fitreport.stats.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Times:
    time: Floats
    """In the horizon's units. NaN where it is missing."""
    competing: Bools
    """Whether a competing event came at or before the horizon."""
    horizon: float

    def take(self, rows: Bools | Ints) -> Self:
        return replace(self, time=self.time[rows], competing=self.competing[rows])

    def join(self, other: Self) -> Self:
        return replace(self, time=np.r_[self.time, other.time], competing=np.r_[self.competing, other.competing])

    def censored(self, event: Bools) -> Bools:
        return ~event & ~self.competing & (self.time < self.horizon)


def times_in(
    cells: dict[str, Cells], status: Outcome, plan: Plan, interpreter: Interpreter, data: Data
) -> tuple[Outcome, Times]:
    """`cells` are those of the outcome and of the follow-up's columns, by name."""
    roles, asked = plan.roles, data.follow_up
    assert asked
    if isinstance(asked.horizon, str):
        start, end = (
            read_dates(name, cells[name], data.date_format, data.missing) for name in (str(roles.start), str(roles.end))
        )
        duration = between(start, end, asked.horizon)
    else:
        duration = np.asarray(interpreter.column(str(roles.duration), cells[str(roles.duration)], number=True))
    return by_horizon(plan.outcome, cells[plan.outcome], status, duration, data)


def between(start: Dates, end: Dates, horizon: str) -> Floats:
    """In the horizon's own unit, so that each row reaches it on its own day, however long its months are."""
    length = (later_by(start.days, horizon) - start.days) / np.timedelta64(1, "D")
    return (end.days - start.days) / np.timedelta64(1, "D") / length * length_of(horizon)


def length_of(horizon: float | str) -> float:
    return float(horizon.rstrip("adehkmnorstwy ")) if isinstance(horizon, str) else horizon


def by_horizon(name: str, cells: Cells, status: Outcome, time: Floats, data: Data) -> tuple[Outcome, Times]:
    asked = data.follow_up
    assert asked
    if (backwards := time < 0).any():
        fault = (
            f"'{asked.column}' is {number_label(time[backwards][0])}" if asked.column else "it ends before it starts"
        )
        raise InputError(f"follow-up cannot be negative, but {fault} in row {backwards.argmax() + 1}. Correct it.")
    competing, horizon = np.zeros(len(time), bool), length_of(asked.horizon)
    if asked.competing and status.known.any():
        try:
            competing = outcome_in(name, cells, asked.competing, [], data.missing or [], pool=True).event
        except InputError as error:
            raise InputError(str(error).replace("the formula's event", "`data.follow_up.competing`")) from None
    if (competing & status.event).any():
        raise InputError("a value is under both `data.positive` and `data.follow_up.competing`. Remove one.")
    if status.known.any() and not (time[status.known] >= horizon).any():
        longest = np.nanmax(time[status.known], initial=0)
        raise InputError(
            f"the horizon, {asked.words}, lies past the last follow-up, {longest:,.4g}. Check that "
            "`data.follow_up.horizon` is in the same units, or shorten it."
        )
    is_late = time > horizon
    return replace(status, event=status.event & ~is_late), Times(time, competing & ~is_late, horizon)
