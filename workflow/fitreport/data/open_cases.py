"""Follow-up between two dates, as it stood at `as_of`. A case that had not ended by then is open."""

from dataclasses import dataclass, replace
from datetime import date

import numpy as np
import pyarrow as pa

from fitreport import clock
from fitreport.config.schema import Data
from fitreport.data.cells import MARKERS, Cells, Text, as_text, key_of
from fitreport.data.dates import read_dates
from fitreport.data.periods import Days, later_by
from fitreport.errors import InputError
from fitreport.formula.names import DIGITS, PAIRS
from fitreport.stats.arrays import Bools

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


def days_of(name: str, cells: Cells, data: Data) -> Days:
    days = read_dates(name, cells, data.date_format, data.missing, may_be_empty=True).days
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


def blank_status(cells: Text, data: Data) -> Bools:
    """Which of the values say nothing."""
    named = {key_of(label) for label in (*(data.positive or ()), *(data.negative or ()))}
    return cells.among(["", *(data.missing or ()), *(word for word in MARKERS if key_of(word) not in named)])


def with_open_status(status: Cells, end: str, cells: Cells, data: Data, negative: list[str]) -> Cells:
    """A status that names only the event, and is empty while a case is open, gets a second value for those cases.

    `cells` are those of the column `end`.
    """
    text = as_text(status)
    blank = blank_status(text, data)
    keys = {key_of(label) for label in text.values.filter(~blank).to_pylist()}
    if len(keys) != 1 or not blank.any():
        return status
    [key] = keys
    is_open = blank[text.codes] & np.isnat(days_of(end, cells, data))
    events = {DIGITS.get(each, each) for each in map(key_of, data.positive or ())}
    is_event = DIGITS.get(key, key) in events if events else DIGITS.get(key) != "0"
    if not (is_open.any() and is_event) or key in map(key_of, negative):
        return status
    label = negative[0] if negative else dict(PAIRS).get(key, "open")
    values = pa.concat_arrays([text.values, pa.array([label], text.values.type)])
    labelled = (*text.labelled, "") if text.labelled else ()
    return replace(Text(values, np.where(is_open, len(blank), text.codes)), labelled=labelled)
