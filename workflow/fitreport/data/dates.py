"""Dates as people write them. A row's day is the one written, whatever time of day or zone follows it."""

import re
from contextlib import suppress
from datetime import date, datetime

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fitreport.data.cells import MARKERS, Cells, Text, as_seen, as_text
from fitreport.data.numerals import read_numerals
from fitreport.data.periods import Dates, Period, days_after
from fitreport.errors import InputError
from fitreport.formula.names import shortened
from fitreport.stats.arrays import Bools, Floats
from fitreport.stats.days import Days

_CLOCK = (
    r"(?i)(T|,? +|:)([01]?\d|2[0-3])(:[0-5]\d){1,2}([.,]\d+)?( ?[AP]M)?"
    r" ?([A-Z]{1,4})? ?([+-]\d\d(:?\d\d){0,2})?(\[[\w/+-]+\])?$"
)
_MONTH = r"(?i)(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:r?uary|ch|il|e|y|ust|t?ember|t|ober)?\.?"
_ORDERS = ("%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %m %y", "%m %d %y", "%y %m %d")
_WORDED = (
    "%d %b %Y",
    "%d-%b-%Y",
    "%d/%b/%Y",
    "%d%b%Y",
    "%d-%b-%y",
    "%b %d, %Y",
    "%b %d %Y",
    "%Y-%b-%d",
    "%d %b %y",
    "%d%b%y",
    "%d. %b %Y",
    "%d %b, %Y",
    "%a, %d %b %Y",
    "%A, %d %b %Y",
    "%a, %b %d, %Y",
    "%A, %b %d, %Y",
    "%Y %b %d",
)
_SHORT_MONTHS = ("%b-%y", "%b %y", "%b%y", "%b/%y", "%b'%y", "%b '%y")
_MONTHS = ("%b %Y", "%b-%Y", "%b%Y", "%b/%Y", "%b, %Y", "%Y-%b", "%Y %b", "%Y%b", "%YM%m", "%Y年%m月", *_SHORT_MONTHS)
_QUARTERS = (
    *(
        order.replace(" ", mark)
        for order in ("%Y Q%q", "Q%q %Y", "Q%q %y", "%qQ %Y", "%qQ %y")
        for mark in ("", *" -/")
    ),
    *("%yQ%q", "%Y.Q%q", "%Y:Q%q", "%Y_Q%q", "%q Q %Y", "Q%q'%y", "Q%q, %Y"),
)
_PARTS = {"%q": 3, "%h": 6}
"""The months in a quarter and in a half-year, for which strptime has no directives."""
_PRECISIONS: dict[Period, str] = {
    "day": "%[djcxuw]",
    "week": "%V",
    "month": "%[mb]",
    "quarter": "%q",
    "half-year": "%h",
    "year": "",
}
_PACKED = {"%Y%m%d": 8, "%Y%m": 6, "%Y": 4}
"""With their widths, or 202411 would pass for the first of January."""
_FORMATS = (
    *(order.replace(" ", mark) for order in _ORDERS for mark in "-/."),
    *_WORDED,
    *_MONTHS,
    *_QUARTERS,
    *("%YH%h", "%Y-H%h", "%Y H%h", "H%h %Y", "%G-W%V"),
    *("%Y-%m", "%Y/%m", "%m/%Y", "%m-%Y", "%Y年%m月%d日", "%d. %m. %Y"),
    *_PACKED,
)
_COUNTS = {
    "excel": ("1899-12-30", 1),
    "sas": ("1960-01-01", 1),
    "stata": ("1960-01-01", 1),
    "spss": ("1582-10-14", 86_400),
    "unix": ("1970-01-01", 86_400),
}
"""The day that is 0, and the units in a day."""


def read_dates(
    name: str, cells: Cells, date_format: str | None, missing: list[str] | None, may_be_empty: bool = False
) -> Dates:
    text = as_text(cells)
    blank = text.among(["", "NaT", *MARKERS, *(missing or ())])
    if text.stored is not None:
        blank |= np.isin(text.stored, read_numerals(pa.array(missing or [], pa.large_string()), ".").numbers)
    if blank.all() and may_be_empty:
        return Dates.starting(np.full(len(text.codes), np.datetime64("NaT", "D")), "day")
    if blank.all():
        raise InputError(f"the column '{name}' has no dates. Check `data.time`.")
    if text.dates:
        dates = _checked(name, text, blank, text.dates, "no date in the format that the file gives it")
    elif date_format in _COUNTS:
        days = _counted(np.where(blank, np.nan, read_numerals(text.values, ".").numbers), date_format)
        fault = f"no count of time since {_COUNTS[date_format][0]} in the unit of `data.date_format` and the other rows"
        dates = _checked(name, text, blank, Dates.starting(days, "day"), fault)
    else:
        dates = _written(name, text, blank, date_format)
    return dates.take(text.codes)


def _checked(name: str, text: Text, blank: Bools, dates: Dates, fault: str) -> Dates:
    if (bad := ~blank & np.isnat(dates.days)).any():
        row, cell = text.first(bad)
        raise InputError(
            f"the column '{name}' has '{shortened(cell)}' in row {row}, which is {fault}. "
            "Correct the cell, or list it under `data.missing`."
        )
    days, last_days = (np.where(blank, np.datetime64("NaT", "D"), each) for each in (dates.days, dates.last_days))
    return Dates(days, last_days, dates.precision)


def _counted(counts: Floats, system: str) -> Days:
    origin, units = _COUNTS[system]
    if system == "unix" and (counts >= 1e11).any():
        # Seconds never reach this size, and the thousandths, millionths or billionths of a year since 1973 all do.
        finer = np.floor(np.log10(np.where(counts > 0, counts, np.nan) / 1e8) / 3)
        usual = np.nanquantile(finer, 0.5, method="lower").clip(0, 3)
        counts = np.where(finer.clip(0) == usual, counts / 1000**usual, np.nan)
    days = days_after(origin, counts / units)
    return np.where(
        np.abs(days - np.datetime64("1970-01-01")) < np.timedelta64(120_000, "D"), days, np.datetime64("NaT", "D")
    )


def _written(name: str, text: Text, blank: Bools, date_format: str | None) -> Dates:
    values = pc.replace_substring_regex(as_seen(pc.if_else(blank, "", text.values)), r"\p{Zs}", " ")
    forms = _FORMATS if date_format is None else (date_format,)
    # Without the clock, millions of distinct timestamps are a few thousand days.
    bare = Text.of(
        pc.replace_substring_regex(pc.replace_substring_regex(values, _CLOCK, ""), r"(\d)(st|nd|rd|th)\b", r"\1")
    )
    short = pc.replace_substring_regex(bare.values, _MONTH, r"\1")
    readings = {form: _parse(short, _for_short_months(form), date_format is None) for form in forms}
    if date_format is not None and len(readings[date_format]) < len(bare.values):
        whole = Text.of(values)
        if len(reading := _parse(whole.values, date_format, guessed=False)) > len(readings[date_format]):
            bare, readings = whole, {date_format: reading}

    best = max(readings, key=lambda form: len(readings[form]))
    days = readings[best]
    if len(days) < len(bare.values):
        row, cell = text.first(bare.codes == len(days))
        expected = f"a date written as {best}" if date_format or any(days) else "a date in a known form"
        raise InputError(
            f"the column '{name}' must hold dates, but row {row} has '{shortened(cell)}', which is not {expected}. "
            f"Correct the cell, list it under `data.missing`, or set `data.date_format`.{_as_counts(cell)}"
        )
    for form, other in readings.items():
        if len(other) == len(days) and other != days:
            row, cell = text.first(np.not_equal(np.array(other), np.array(days))[bare.codes])
            raise InputError(
                f"the dates in '{name}' are ambiguous: '{cell}' in row {row} can be read in more than one way. "
                f'Set `data.date_format`, to "{best}" or "{form}" say.'
            )
    if date_format is None and best in _SHORT_MONTHS and _may_lack_years([day for day in days if day]):
        row, cell = text.first(~blank)
        raise InputError(
            f"the dates in '{name}' are ambiguous: '{cell}' in row {row} may be a month and a year, or a day with no "
            f'year. Set `data.date_format` to "{best}" if it is a month, or add the years in the file.'
        )
    precision = next(period for period, marks in _PRECISIONS.items() if re.search(marks, best.replace("%B", "%b")))
    return Dates.starting(np.array(days, "datetime64[D]")[bare.codes], precision)


def _for_short_months(form: str) -> str:
    """Adapts a format to values that have lost their clock, and in which September, Sept. and Sep are all Sep."""
    return re.sub(r"%[bB]\.?", "%b", re.sub(r"(T|,? +)%[HI]:.*", "", form))


def _may_lack_years(months: list[date]) -> bool:
    """Jan-23 is a month if the numbers behave as years do: no more of them than months, and close together."""
    numbers = {month.year % 100 for month in months}
    scattered = len(numbers) > len({month.month for month in months}) or max(numbers) - min(numbers) > 12
    return numbers <= set(range(1, 32)) and scattered


def _as_counts(cell: str) -> str:
    """Programs count from different days, so the user must see what each choice would give."""
    count = read_numerals(pa.array([cell], pa.large_string()), ".").numbers
    days = {system: _counted(count, system)[0] for system in _COUNTS}
    # A small number is a day in any system's first years, and more likely a count of months or weeks.
    likely = [
        f"{day} with {system}"
        for system, day in days.items()
        if max(np.datetime64(_COUNTS[system][0]) + np.timedelta64(4_000, "D"), np.datetime64("1930-01-01"))
        < day
        < np.datetime64("2100-01-01")
    ]
    return f" As a count, it is {', '.join(likely)}." if likely else ""


def _parse(values: pa.Array, form: str, guessed: bool) -> list[date | None]:
    """The days, up to the first value that does not fit."""
    days: list[date | None] = []
    for value in values:
        cell = value.as_py()
        if cell and form in _PACKED and (len(cell) != _PACKED[form] or (guessed and not "15" <= cell[:2] <= "22")):
            break
        try:
            days.append(_first_day(cell, form) if cell else None)
        except (ValueError, re.error):
            break
    return days


def _first_day(cell: str, form: str) -> date:
    for directive, months in _PARTS.items():
        for part in range(12 // months) if directive in form else ():
            with suppress(ValueError):
                return (
                    datetime.strptime(cell, form.replace(directive, str(part + 1)))
                    .date()
                    .replace(month=part * months + 1)
                )
    if "%V" in form and not re.search("%[uwaA]", form):
        cell, form = f"{cell} 1", f"{form} %u"
    return datetime.strptime(cell, form).date()
