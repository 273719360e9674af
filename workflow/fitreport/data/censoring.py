"""The weights that stand in for the rows whose follow-up ended before the horizon."""

from collections.abc import Iterator
from dataclasses import replace

from fitreport.config.schema.data import FollowUp
from fitreport.data.cohort import Rows
from fitreport.data.follow_up import Times
from fitreport.data.sheet import Sheet
from fitreport.errors import InputError
from fitreport.estimates import Alert
from fitreport.stats.arrays import Bools
from fitreport.stats.cases import Cases

FEW_ROWS, FEW_SHARE = 30, 0.1


def followed_up(rows: Rows, sheet: Sheet, asked: FollowUp) -> tuple[Rows, list[Alert]]:
    """The rows of `sheet`, with their times and their weights under censoring."""
    times = sheet.times
    assert times
    cases = with_censoring(rows.cases, times, rows.held_out)
    rows = replace(rows, cases=cases, time=times.time, competing=times.competing, horizon=times.horizon)
    return rows, list(few_reach(cases, times, asked))


def with_censoring(cases: Cases, times: Times, held_out: Bools) -> Cases:
    """Part by part, so that the held-out rows have no say in the weights of the training rows."""
    if not (censored := times.censored(cases.outcome)).any():
        return cases
    from fitreport.stats.censoring import exit_codes  # Late: it loads Numba.

    codes = exit_codes(times.time.clip(max=times.horizon), censored)
    cases, weight = replace(cases, weighting="sampling", exit=codes, before_censoring=cases.weight), cases.weight.copy()
    for rows, which in ((~held_out, "training " * bool(held_out.any())), (held_out, "held-out ")):
        weight[rows] = (part := cases.take(rows).with_own_censoring()).weight
        if rows.any() and not (part.reaches_horizon and part.has_both_classes):
            raise InputError(
                f"no {which}row used was followed to the horizon free of the event. Shorten `data.follow_up.horizon`."
            )
    return replace(cases, weight=weight)


def few_reach(cases: Cases, times: Times, asked: FollowUp) -> Iterator[Alert]:
    free = ~cases.outcome & ~times.competing & (times.time >= times.horizon)
    if cases.exit is None or not free.any():
        return
    if free.sum() < FEW_ROWS or cases.base_weight @ free < FEW_SHARE * (cases.weight @ free):
        yield Alert(
            "caution",
            f"Only {free.sum():,} rows reach the horizon, {asked.words}, and each stands for about "
            f"{cases.weight @ free / (cases.base_weight @ free):.1f}. The figures lean on them: try a shorter horizon.",
        )
