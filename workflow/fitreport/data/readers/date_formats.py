"""The dates behind the numbers of a Stata, SAS or SPSS column, going by its display format."""

import re

import numpy as np

from fitreport.data.periods import MONTHS, Dates, Period, days_after
from fitreport.stats.arrays import Floats
from fitreport.stats.days import ONE_DAY

_DAY = 86_400
_STATA_PERIODS: dict[str, Period] = {"m": "month", "q": "quarter", "h": "half-year", "y": "year"}
_LANGUAGE = "(EUR|AFR|CAT|CRO|CSY|DAN|DES|DEU|ENG|ESP|FIN|FRA|FRS|HUN|ITA|MAC|NLD|NOR|POL|PTG|RUS|SLO|SVE)DF"
_SAS_SECONDS = (
    f"DATETIME|DATEAMPM|MDYAMPM|DT(DATE|MONYY|WKDATX|YEAR|YYQC|WEEKV)|(E|B|IS)8601(D[NTXZ]|LX)|NLDATM.*|{_LANGUAGE}DT"
)
_SAS_DAYS = (
    "DATE|DAY|DOWNAME|(DDMMYY|MMDDYY|YYMMDD|MMYY|YYMM|YYQR?)[BCDNPS]?|YYQZ|JULDAY|JULIAN|PDJUL[GI]|MONNAME|MONTH|MONYY"
    "|YYMON|QTRR?|YEAR|(WEEK|WORD)DAT[EX]|WEEKDAY|(YY)?WEEK[UVW]|(E|B|IS)8601DA|NLDATE.*|J?NENGO|MINGUO|H(EB)?DATE"
    f"|{_LANGUAGE}(DD|DE|DN|DWN|MN|MY|WDX|WKX)"
)
_SPSS_SECONDS = "[AEJS]?DATE|DATETIME|YMDHMS|MOYR|QYR|WKYR"
_SHOWN: dict[Period, str] = {
    "month": f"(DT)?MONYY|YYMON|(MMYY|YYMM)[CDNPS]?|NLDAT[EM]YM.?|{_LANGUAGE}MY|MOYR",
    "quarter": "(DT)?YYQ.*|NLDAT[EM]YQ.?|QYR",
    "year": "(DT)?YEAR|NLDAT[EM]YR",
}


def format_name(form: str) -> str:
    """A SAS or SPSS format without its width and decimals. No name ends in a digit."""
    return re.sub(r"[0-9]*(\.[0-9]*)?$", "", form.strip().upper(), count=1)


def dates_of(numbers: Floats, package: str, form: str) -> Dates | None:
    """The dates that the numbers stand for. None if the format is not one for dates."""
    if package == "Stata":
        return _stata(numbers, found[1]) if (found := re.match("%-?t?((?<=t)[cCwmqhy]|d)", form)) else None
    name = format_name(form)
    if package.startswith("SPSS") and re.fullmatch(_SPSS_SECONDS, name):
        days = days_after("1582-10-14", numbers / _DAY)
    elif package.startswith("SAS") and re.fullmatch(f"{_SAS_SECONDS}|{_SAS_DAYS}", name):
        days = days_after("1960-01-01", numbers / (_DAY if re.fullmatch(_SAS_SECONDS, name) else 1))
    else:
        return None
    # These two store a day whatever they show. It stands for the period shown only if it is always the first.
    shown = next((period for period, names in _SHOWN.items() if re.fullmatch(names, name)), None)
    months = (known := days[~np.isnat(days)]).astype("datetime64[M]")
    if shown and (months == known).all() and not (months.astype(int) % MONTHS[shown]).any():
        return Dates.starting(days, shown)
    return Dates.starting(days, "day")


def _stata(numbers: Floats, unit: str) -> Dates:
    if period := _STATA_PERIODS.get(unit):
        counts = np.floor(numbers) - (1960 if unit == "y" else 0)
        return Dates.starting(days_after("1960-01", counts * MONTHS[period], "M"), period)
    if unit == "w":
        # Every year has 52 weeks from the first of January, and the last takes the days left over.
        first, following = (
            days_after("1960-01", weeks // 52 * 12, "M") + (weeks % 52 * 7).astype("timedelta64[D]")
            for weeks in (np.floor(numbers), np.floor(numbers) + 1)
        )
        return Dates(first, following - ONE_DAY, "week")
    return Dates.starting(days_after("1960-01-01", numbers / (1 if unit == "d" else 1000 * _DAY)), "day")
