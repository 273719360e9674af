"""From a status and a time to "the event by the horizon"."""

from contextlib import suppress
from dataclasses import replace
from datetime import date
from math import floor

import numpy as np

from fitreport.config.schema.data import FollowUp
from fitreport.errors import InputError
from fitreport.formula.names import number_label
from fitreport.outcomes.censored.observed import FollowedUp
from fitreport.outcomes.censored.open_cases import Spells, days_of, spells_at
from fitreport.outcomes.observed import Observed, Times
from fitreport.outcomes.source import Source
from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.days import DAYS_A_MONTH, ONE_DAY, Days, later_by

SHIFT, SHIFT_LEVEL = 0.05, 0.005
"""Rows with no time may move the share of events by this much of the rarer class's, or by chance at this level."""
COLUMN, START, END, COMPETING = (f"data.follow_up.{key}" for key in ("column", "start", "end", "competing"))


def followed_up(source: Source, asked: FollowUp) -> FollowedUp:
    read = _from_column(source, asked) if asked.column else _from_dates(source, asked)
    _check(read.times.time, read, source.as_of, asked)
    is_late = read.times.time > asked.length
    cause, rivals = _causes(source, read, asked), tuple(asked.competing or ())
    times = replace(read.times, competing=read.times.competing & ~is_late, cause=cause, rivals=rivals)
    return replace(read, event=read.event & ~is_late, times=times)


def _causes(source: Source, read: FollowedUp, asked: FollowUp) -> Ints:
    cause = read.event + 2 * read.times.competing
    for code, value in enumerate((asked.competing or [])[1:] if read.times.competing.any() else (), 3):
        with suppress(InputError):  # One kind may be absent from a file.
            cause[read.times.competing & source.among([value], COMPETING)] = code
    return cause


def _from_column(source: Source, asked: FollowUp) -> FollowedUp:
    status, competing = _status(source, asked)
    times, none = Times(_lengths(source, asked), competing, asked.length), np.zeros(len(competing), bool)
    return FollowedUp(
        **vars(status), times=times, asked=asked, time_name=source.name(COLUMN), starts_later=none, as_of=source.as_of
    )


def _from_dates(source: Source, asked: FollowUp) -> FollowedUp:
    as_of, end = source.as_of, days_of(source, END)
    # A status may name only the event, and be empty while a case is open.
    source = source.with_blanks_as_non_events(np.isnat(end))
    status, competing = _status(source, asked)
    spells = _spells(source, end, status, competing, asked)
    if (spells.starts_later | np.isnat(spells.start)).all():
        raise InputError(f"every case starts after {as_of}, and nothing after that day counts. Check `as_of`.")
    known = (status.known | spells.is_open) & ~spells.starts_later
    has_ended = known & ~spells.is_open
    if status.event.any() and not (status.event & has_ended).any():
        raise InputError(f"every event came after {as_of}, and nothing after that day counts. Check `as_of`.")
    if spells.is_open.any():
        source.note("Open cases", f"censored on {as_of}" if as_of else "all followed to the horizon")
    return FollowedUp(
        **vars(replace(status, event=status.event & has_ended, known=known)),
        times=Times(_between(spells, asked), competing & has_ended, asked.length),
        asked=asked,
        time_name=f"{source.name(START)} or {source.name(END)}",
        starts_later=spells.starts_later,
        as_of=as_of,
    )


def missing_times_shift_events(event: Bools, has_time: Bools) -> bool:
    """Whether dropping the rows with no time moves the share of events much, and beyond chance (Fisher's test)."""
    rows, events, kept, kept_events = len(event), event.sum(), has_time.sum(), (event & has_time).sum()
    if kept in (0, rows) or abs(kept_events / kept - events / rows) <= SHIFT * min(events, rows - events) / rows:
        return False
    from scipy.stats import hypergeom  # Late: it is slow to load.

    chance = hypergeom(rows, events, kept)
    return bool(2 * min(chance.cdf(kept_events), chance.sf(kept_events - 1)) < SHIFT_LEVEL)


def _status(source: Source, asked: FollowUp) -> tuple[Observed, Bools]:
    """The events and the competing events, whenever they came. Any other status marks the end of follow-up."""
    status = source.status(asked.competing)
    if not (asked.competing and status.known.any()):
        return status, np.zeros(len(status.known), bool)
    competing = source.among(asked.competing, COMPETING)
    if (competing & status.event).any():
        raise InputError(f"a value is under both `data.positive` and `{COMPETING}`. Remove one.")
    return status, competing


def _lengths(source: Source, asked: FollowUp) -> Floats:
    """The column of times, in the horizon's units."""
    name = source.name(COLUMN)
    if (days := source.durations(COLUMN)) is not None:
        if not isinstance(asked.horizon, str):
            raise InputError(
                f"'{name}' holds durations, so a bare number is no horizon. Give `data.follow_up.horizon` a unit, "
                "such as `365 days`."
            )
        return days / _days_to_horizon(asked) * asked.length
    numbers = source.numbers(COLUMN)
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


def _spells(source: Source, end: Days, status: Observed, competing: Bools, asked: FollowUp) -> Spells:
    if np.isnat(start := days_of(source, START)).all():
        raise InputError(f"the column '{source.name(START)}' has no dates. Check `{START}`.")
    # An open case needs no status, unless the whole batch awaits its outcomes.
    has_status = status.known | (source.blank() & status.known.any())
    has_status = has_status if source.unripe is None else has_status & ~source.unripe
    return spells_at(source.as_of, start, end, status.event | competing, has_status, str(asked.horizon))


def _between(spells: Spells, asked: FollowUp) -> Floats:
    """Each spell's length in the horizon's unit, so that it is reached on its own day, however long the months are."""
    length = (later_by(spells.start, str(asked.horizon)) - spells.start) / ONE_DAY
    return (spells.end - spells.start) / ONE_DAY / length * asked.length


def _check(time: Floats, status: Observed, as_of: date | None, asked: FollowUp) -> None:
    if (backwards := time < 0).any():
        fault = (
            f"'{asked.column}' is {number_label(time[backwards][0])}" if asked.column else "it ends before it starts"
        )
        raise InputError(f"follow-up cannot be negative, but {fault} in row {backwards.argmax() + 1}. Correct it.")
    known = status.known
    if missing_times_shift_events(status.event[known], ~np.isnan(time[known])):
        missing = known & np.isnan(time)
        remedy = (
            f"Fill in '{asked.column}', or give `data.follow_up` the dates as `start` and `end`, with `as_of`"
            if asked.column
            else f"Fill in '{asked.start}', and '{asked.end}' for each event"
        )
        raise InputError(
            f"{missing.sum():,} rows have a status but no time, the first in row {missing.argmax() + 1}. They are "
            f"{status.event[missing].mean():.0%} events, against {status.event[known & ~missing].mean():.0%} of the "
            f"rest, so dropping them would bias the risk. {remedy}."
        )
    if known.any() and not (time[known] >= asked.length).any():
        remedy = (
            f"Nothing after {as_of} counts: check `as_of`, or shorten `data.follow_up.horizon`"
            if as_of and not asked.column
            else "Check that `data.follow_up.horizon` is in the same units, or shorten it"
        )
        longest = np.nanmax(time[known], initial=0)
        raise InputError(f"the horizon, {asked.words}, lies past the last follow-up, {longest:,.4g}. {remedy}.")
