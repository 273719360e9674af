"""Roughly how many more events would settle a question that the data leave open."""

from math import ceil, floor, isfinite, log10

from fitreport.estimates import Estimate
from fitreport.numbers import counted

LEAST_GROWTH = 1.25


def events_to_settle(figure: Estimate, events: float, *limits: float) -> float | None:
    """How many more would bring the interval clear of the first of the limits that it holds, if the estimate stays.

    An interval shrinks with the root of its `events`. None where there is no interval, or the estimate is on the limit.
    """
    factors = [
        ((figure.lower if limit < figure.estimate else figure.upper) - figure.estimate) / (limit - figure.estimate)
        for limit in limits
        if figure.lower <= limit <= figure.upper and limit != figure.estimate
    ]
    return more_events(events, min(factors) ** 2) if factors else None


def more_events(events: float, growth: float) -> float | None:
    """Those that would multiply the events by `growth`, and by a quarter at least: a few more are a toss of a coin."""
    return rounded_up(events * (max(growth, LEAST_GROWTH) - 1))


def rounded_up(events: float) -> float | None:
    """To two digits, and to 1 at least."""
    if not isfinite(events):
        return None
    unit = 10 ** max(floor(log10(max(events, 1))) - 1, 0)
    return float(max(ceil(events / unit), 1) * unit)


def would_settle(more_events: float | None) -> str:
    """The sentence that ends an inconclusive verdict's reason."""
    if more_events is None:
        return "More events may settle it."
    return f"About {counted(more_events, 'more event')} would settle it."
