"""Which days may be counted together, since no period of the report would part them."""

from typing import Literal

import numpy as np

from fitreport.data.groupings import USUAL_PERIODS
from fitreport.stats.arrays import Ints

Unit = Literal["day", "week", "month"]
NO_DAY = np.iinfo(np.int64).min
"""NaT, as a count of days since 1970."""


def unit_for(period: str | None, days: Ints) -> Unit:
    """`days` are those of some rows that will be judged. Further rows could only lengthen the default period."""
    if period is None:
        return "month" if len(np.unique(first_days(days[days != NO_DAY], "week"))) > USUAL_PERIODS else "day"
    return "day" if period == "day" else "week" if period == "week" else "month"


def first_days(days: Ints, unit: Unit) -> Ints:
    if unit == "month":
        return days.view("datetime64[D]").astype("datetime64[M]").astype("datetime64[D]").view(np.int64)
    # Day 0 was a Thursday.
    return np.where(days == NO_DAY, days, days - (days + 3) % 7) if unit == "week" else days
