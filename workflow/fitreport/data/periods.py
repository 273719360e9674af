"""Days, and the longer periods that a date may stand for."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal, Self, TypeAlias

import numpy as np

from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.days import ONE_DAY, Days

Period: TypeAlias = Literal["day", "week", "month", "quarter", "half-year", "year"]

LABELS: dict[Period, Callable[[date], str]] = {
    "day": date.isoformat,
    "week": lambda day: "{:04}-W{:02}".format(*day.isocalendar()),
    "month": lambda day: f"{day.year:04}-{day.month:02}",
    "quarter": lambda day: f"{day.year:04}-Q{(day.month + 2) // 3}",
    "half-year": lambda day: f"{day.year:04}-H{(day.month + 5) // 6}",
    "year": lambda day: f"{day.year:04}",
}
"""Shortest first. Each label sorts as text in the order of time."""
MONTHS: dict[Period, int] = {"month": 1, "quarter": 3, "half-year": 6, "year": 12}


@dataclass(frozen=True)
class Dates:
    days: Days
    """NaT where missing. A longer period is held as its first day."""
    last_days: Days
    precision: Period

    @classmethod
    def starting(cls, days: Days, precision: Period) -> Self:
        if precision in MONTHS:
            following = days.astype("datetime64[M]") + np.timedelta64(MONTHS[precision], "M")
            return cls(days, following.astype("datetime64[D]") - ONE_DAY, precision)
        return cls(days, days + 6 * ONE_DAY if precision == "week" else days, precision)

    @property
    def named_days(self) -> Days:
        """The day by which each is labelled. A week that starts on a Sunday is the ISO week that it mostly shares."""
        return self.days + 3 * ONE_DAY if self.precision == "week" else self.days

    def take(self, rows: Bools | Ints) -> Self:
        return replace(self, days=self.days[rows], last_days=self.last_days[rows])

    def join(self, other: Self) -> Self:
        days, last_days = np.append(self.days, other.days), np.append(self.last_days, other.last_days)
        return type(self)(days, last_days, max(self.precision, other.precision, key=list(LABELS).index))


def days_after(origin: str, counts: Floats, unit: Literal["D", "M"] = "D") -> Days:
    """NaT for a count that is missing, or falls outside the years 1 to 9999."""
    steps = np.floor(np.where(np.abs(counts) < 1e7, counts, np.nan)).astype(f"timedelta64[{unit}]")
    days = (np.datetime64(origin, unit) + steps).astype("datetime64[D]")
    is_date = (days >= np.datetime64("0001-01-01")) & (days <= np.datetime64("9999-12-31"))
    return np.where(is_date, days, np.datetime64("NaT", "D"))
