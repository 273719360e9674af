"""What follows from knowing when each row's outcome was settled. An outcome with no times has none of it."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fitreport.outcomes.concordance import Concordance
    from fitreport.outcomes.observed import Times
    from fitreport.stats.arrays import Bools, Floats, Ints
    from fitreport.stats.cases import Cases


def concordance_of(rank: Floats, cases: Cases, times: Times | None, fold: Ints | None = None) -> Concordance | None:
    if times is None:
        return None
    from fitreport.outcomes.concordance import Concordance  # Late: it loads Numba.

    return Concordance(rank, cases, times, fold)


def times_among(times: Times | None, rows: Bools | Ints) -> Times | None:
    return None if times is None else times.take(rows)


def as_of_earlier(cases: Cases, times: Times, horizon: float) -> tuple[Cases, Times]:
    """The same rows with an earlier horizon, and with their weights estimated for it."""
    from fitreport.outcomes.censored.cases import CensoredCases  # Late: they load Numba.
    from fitreport.stats.censoring import exit_codes

    is_by_then = times.time <= horizon
    times = replace(times, competing=times.competing & is_by_then, horizon=horizon)
    cases = replace(cases, outcome=cases.outcome & is_by_then)
    if not isinstance(cases, CensoredCases) or not (censored := times.censored(cases.outcome)).any():
        return cases.as_sampled(), times
    return replace(cases, exit=exit_codes(times.time.clip(max=horizon), censored)).on_their_own(), times
