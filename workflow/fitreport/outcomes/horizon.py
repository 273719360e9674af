"""Compares horizons as stored files record them: "12 months", "1 year" or "12 units of “t”"."""

import re

DAYS = {"hour": 1 / 24, "day": 1, "week": 7, "month": 365.25 / 12, "year": 365.25}
LENGTH = re.compile(rf"([\d,.]+) ?({'|'.join(DAYS)})s?")
COLUMN = re.compile("(?<= of “).+(?=”$)")
"""In a horizon, the name of a column whose unit is unknown."""


def standard(horizon: str) -> str:
    """The same text for the same length. Whole months count as the whole days in their mean length."""
    if not (found := LENGTH.fullmatch(horizon)):
        return horizon
    days = float(found[1].replace(",", "")) * DAYS[found[2]]
    months = round(days / DAYS["month"], 9)
    return f"{round(days) if months.is_integer() else days:.10g} days"


def is_another_length(one: str, other: str) -> bool:
    """False if either is missing. The same number in a column whose unit is unknown may be the same length."""
    if not (one and other) or standard(one) == standard(other):
        return False
    return one.split()[0] != other.split()[0] or all(map(LENGTH.fullmatch, (one, other)))
