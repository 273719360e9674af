"""Measures as text, with the digits that the sample supports."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import inf, isfinite, isnan
from typing import Self

from fitreport.estimates import Estimate
from fitreport.numbers import (
    MAX_DECIMALS,
    MINUS,
    NO_BREAK,
    ROUNDING_ERROR,
    UNDEFINED,
    count,
    decimals_for,
    exact,
    fixed,
    p_value,
    significant,
    trimmed,
)
from fitreport.stats.measures import MEASURES


def span(write: Callable[[float], str], lower: float, upper: float) -> str:
    """Writes an interval, or nothing if it lacks an end."""
    return "" if isnan(lower) or isnan(upper) else f"{write(lower)} to {write(upper)}"


def extent(write: Callable[[float], str], values: Sequence[float]) -> str:
    """Writes the range of the values, or one figure if its ends print the same."""
    return " to ".join(dict.fromkeys(map(write, (min(values), max(values)))))


def bracketed(text: str, aside: str) -> str:
    return f"{text} ({aside})" if aside else text


@dataclass(frozen=True)
class Formatter:
    decimals: int = 3
    currency: str = ""
    prevalence: float = 0.5
    finer: int = 0
    """Further digits for ratios and money, whose intervals would else print as one figure in millions of cases."""

    @classmethod
    def for_sample(cls, cases: float, currency: str = "", prevalence: float = 0.5) -> Self:
        decimals = 2 if cases <= 200 else 3 if cases < 100_000 else 4 if cases < 20_000_000 else 5
        return cls(decimals, currency, prevalence, 0 if cases < 2_000_000 else 1 if cases < 20_000_000 else 2)

    def value(self, measure: str, value: float) -> str:
        record = MEASURES[measure]
        if not isfinite(value):
            return fixed(value, 0)
        match record.unit:
            case "count":
                return count(value)
            case "money":
                return self.money(value)
            case "score":
                return exact(value)
            case "p_value":
                return p_value(value)
            case "statistic":
                return fixed(value, 1)
            case "ratio" if value == 0 or 0.1 <= abs(value) < 1:
                return fixed(value, 2 + self.finer)
            case "ratio":
                return significant(value, (3 if abs(value) >= 1 else 2) + self.finer)
        if value < -1e6:
            return significant(value)
        if measure in ("net_benefit", "least_net_benefit_gain") and 0 < self.prevalence < 0.05:
            # It can be no more than the prevalence.
            return fixed(value, max(self.decimals, decimals_for(self.prevalence, 3)))
        return fixed(value, self._decimals(value, record.range))

    def share(self, value: float) -> str:
        return fixed(value, self._decimals(value, (0, 1)))

    def percent(self, value: float) -> str:
        if not isfinite(value):
            return fixed(value, 0)
        return fixed(100 * value, 0 if value in (0, 1) else self._decimals(value, (0, 1)) - 2) + "%"

    def money(self, value: float) -> str:
        if not isfinite(value):
            return fixed(value, 0)
        size = abs(value)
        decimals = 2 if size < ROUNDING_ERROR else 0 if size >= 1000 else max(2, decimals_for(size, 3 + self.finer))
        return self._priced(fixed(value, min(decimals, MAX_DECIMALS)))

    def price(self, value: float) -> str:
        """Writes a cost that the user stated, with no digit lost."""
        if value == round(value):
            return self._priced(fixed(value, 0))
        return self._priced(fixed(value, 2) if value == round(value, 2) else exact(value))

    def estimate(self, row: Estimate) -> str:
        return self.value(row.measure, row.estimate)

    def interval(self, row: Estimate, percent: bool = False) -> str:
        """Writes the row's interval, or nothing if it has none."""
        if isnan(row.lower) or isnan(row.upper):
            return ""
        if MEASURES[row.measure].unit == "money" and -inf < row.lower < 0 < row.upper < inf:
            return self._across_zero(row.lower, row.upper)
        # An end that is close to a limit has more digits, and an end that is near it follows by one.
        most = max(self._decimals(end, MEASURES[row.measure].range) for end in (row.lower, row.upper))
        both = replace(self, decimals=min(most, self.decimals + 1)) if row.upper - row.lower < 0.05 else self
        return " to ".join(both._bound(row.measure, end, percent) for end in (row.lower, row.upper))

    def with_interval(self, row: Estimate, percent: bool = False) -> str:
        return bracketed(self.percent(row.estimate) if percent else self.estimate(row), self.interval(row, percent))

    def per_thousand(self, row: Estimate) -> tuple[str, str]:
        """Writes a share and its interval, which may be empty, as numbers per 1,000."""
        middle, *ends = (significant(1000 * share) for share in (row.estimate, row.lower, row.upper))
        return middle, "" if UNDEFINED in ends else " to ".join(ends)

    def difference(self, measure: str, value: float, *ends: float) -> tuple[str, str]:
        """Writes a difference and its interval, with digits enough to show which side of 0 it reaches."""
        sizes = [abs(each) for each in (value, *ends) if isfinite(each) and abs(each) > ROUNDING_ERROR]
        decimals = min(max(self.decimals, decimals_for(min(sizes, default=1), 1)), self.decimals + 2)
        middle, *bounds = (
            self.money(each) if MEASURES[measure].unit == "money" else fixed(each, decimals)
            for each in (value, *sorted(ends))
        )
        return middle, "" if any(map(isnan, ends)) else " to ".join(bounds)

    def change(self, measure: str, value: float, lower: float, upper: float) -> tuple[str, str]:
        """Writes as `difference` does, with a plus sign on a rise."""
        middle, interval = self.difference(measure, value, lower, upper)
        return f"+{middle}" if value > 0 else middle, interval

    def clear_of(self, measure: str, ends: tuple[float, float], limits: Sequence[float]) -> str:
        """Writes an interval with digits enough to tell its ends from the limits; nothing if the usual will do."""
        gap = min((abs(end - limit) for end in ends for limit in limits if abs(end - limit) > 0), default=inf)
        unit = MEASURES[measure].unit
        step = 10**-self.decimals if unit in ("share", "index") else 0.1 if unit == "statistic" else 0.01
        if unit == "count" or any(map(isnan, ends)) or not gap < step:
            return ""
        bounds = [fixed(end, min(decimals_for(gap, 1), MAX_DECIMALS)) for end in ends]
        return " to ".join(map(self._priced, bounds) if unit == "money" else bounds)

    def _across_zero(self, *ends: float) -> str:
        """Writes amounts of money with the decimals of the larger, or with enough to show the sign of the other."""
        small, large = sorted(map(abs, ends))
        decimals = max(0 if large >= 1000 else max(2, decimals_for(large, 3)), decimals_for(small, 1))
        return " to ".join(self._priced(fixed(end, min(decimals, MAX_DECIMALS))) for end in ends)

    def _bound(self, measure: str, value: float, percent: bool) -> str:
        match MEASURES[measure].unit:
            case "count":
                return fixed(value, 0)
            case "score":
                return trimmed(value, 3)
        return self.percent(value) if percent else self.value(measure, value)

    def _decimals(self, value: float, limits: tuple[float, float]) -> int:
        """Gives more decimals close to a limit, so that 0.998 is never printed as a perfect 1.00."""
        gap = min(abs(value - limit) for limit in limits)
        if not ROUNDING_ERROR < gap < 0.01:
            return self.decimals
        digits = 1 if gap < 0.001 and value > 0.5 else 2
        return min(max(self.decimals, decimals_for(gap, digits)), MAX_DECIMALS)

    def _priced(self, amount: str) -> str:
        if len(self.currency) > 1 and self.currency[-1].isalpha():
            return f"{amount}{NO_BREAK}{self.currency}"
        return f"{MINUS}{self.currency}{amount[1:]}" if amount[0] == MINUS else self.currency + amount
