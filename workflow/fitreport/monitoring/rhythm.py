"""When a history's next batch is due, from the dates of those so far."""

from calendar import monthrange
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise
from statistics import median_high, median_low

FEWEST_BATCHES, RECENT = 3, 13
MONTH, SATURDAY = 30.44, 5
NAMED_DAYS = {1: "daily", 7: "weekly"}
NAMED_MONTHS = {1: "monthly", 3: "quarterly", 12: "yearly"}
HOLIDAYS = 2
"""The working days in a row that may go without a batch."""


@dataclass(frozen=True)
class Rhythm:
    name: str
    """Follows "batches come"."""
    due: date
    """When the next batch should be judged."""
    last_day: date
    """After this it is overdue."""


def rhythm_of(batches: Iterable[tuple[date, date | None]]) -> Rhythm | None:
    """`batches` are each record's date and the day on which it was written. None if there are too few to tell."""
    batches = list(batches)
    dates = sorted({as_of for as_of, _ in batches})[-RECENT:]
    if len(dates) < FEWEST_BATCHES:
        return None
    gaps = sorted((later - earlier).days for earlier, later in pairwise(dates))
    usual, last, delay = median_low(gaps), dates[-1], _delay(batches, dates)
    if usual == 1 and all(each.weekday() < SATURDAY for each in dates):
        due = _working_days_after(last, 1) + delay
        return Rhythm("each working day", due, _working_days_after(due, HOLIDAYS))
    months = round(usual / MONTH)
    is_weeks = len(set(gaps)) == 1 and usual % 7 == 0
    if months and abs(usual - months * MONTH) < 4 and not (is_weeks and len({each.day for each in dates}) > 1):
        name, usual = NAMED_MONTHS.get(months, f"every {months} months"), round(months * MONTH)
        due = months_after(last, months, to_the_end=all(each == months_after(each, 0, True) for each in dates))
    else:
        name, due = NAMED_DAYS.get(usual, f"every {usual} days"), last + timedelta(usual)
    # A gap that has come twice is part of the rhythm. One that has come once may be a batch that was missed.
    grace = max(usual // 2, gaps[-2] - usual, 1)
    return Rhythm(name, due + delay, due + delay + timedelta(grace))


def _delay(batches: list[tuple[date, date | None]], dates: list[date]) -> timedelta:
    """How long after its date a batch is usually judged. Old batches that were run on one day count as the latest."""
    first_written: dict[date, date] = {}
    for as_of, written in batches:
        if written and as_of in dates:
            first_written[as_of] = min(written, first_written.get(as_of, written))
    latest_by_day = {written: as_of for as_of, written in sorted(first_written.items())}
    if len(latest_by_day) < FEWEST_BATCHES:
        return timedelta()
    return timedelta(max(median_high((written - as_of).days for written, as_of in latest_by_day.items()), 0))


def _working_days_after(day: date, number: int) -> date:
    while number:
        day += timedelta(1)
        number -= day.weekday() < SATURDAY
    return day


def months_after(day: date, number: int, to_the_end: bool = False) -> date:
    year, month = divmod(12 * day.year + day.month - 1 + number, 12)
    length = monthrange(year, month + 1)[1]
    return date(year, month + 1, length if to_the_end else min(day.day, length))
