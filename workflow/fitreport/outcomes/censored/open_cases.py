"""Follow-up between two dates, as it stood at `as_of`. A case that had not ended by then is open."""

from dataclasses import dataclass
from datetime import date

import numpy as np

from fitreport import clock
from fitreport.errors import InputError
from fitreport.outcomes.source import Source
from fitreport.stats.arrays import Bools
from fitreport.stats.days import Days, later_by

NEVER = np.datetime64("2099-01-01")
"""From this day on, a date stands for none, as 9999-12-31 does in a warehouse."""
NO_DAY = np.datetime64("NaT", "D")


@dataclass(frozen=True)
class Spells:
    start: Days
    end: Days
    """Of an open case, the day on which it is censored."""
    is_open: Bools
    starts_later: Bools
    """The case began after `as_of`."""


def days_of(source: Source, key: str) -> Days:
    days = source.dates(key)
    return np.where(days >= NEVER, NO_DAY, days)


def spells_at(as_of: date | None, start: Days, end: Days, is_event: Bools, has_status: Bools, horizon: str) -> Spells:
    """`is_event` marks events of either kind. One with no date is a gap in the data, and no open case."""
    is_open = np.isnat(end) & ~is_event & ~np.isnat(start) & has_status
    if as_of is None:
        last = _last_day(start, end[is_event], is_open, horizon) if is_open.any() else NO_DAY
        return Spells(start, np.where(is_open, last, end), is_open, np.zeros(len(start), bool))
    last = np.datetime64(as_of, "D")
    starts_later = start > last
    is_open = (is_open | ((end > last) & has_status)) & (start <= last)
    return Spells(start, np.where(is_open, last, np.where(starts_later, NO_DAY, end)), is_open, starts_later)


def _last_day(start: Days, events: Days, is_open: Bools, horizon: str) -> np.datetime64:
    """The data were drawn no sooner than their last start or event. That does, if each open case was ripe by then."""
    days = np.r_[start, events]
    days = days[days <= np.datetime64(clock.today())]
    if len(days) and (later_by(start[is_open], horizon) <= days.max()).all():
        return days.max()
    latest = f" The last start or event in them is on {days.max()}." if len(days) else ""
    raise InputError(
        f"{is_open.sum():,} of the cases have no end date, the first in row {is_open.argmax() + 1}, so they are open. "
        f"Set `as_of` to the day on which the data were drawn, at which they will be censored.{latest}"
    )
