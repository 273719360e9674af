"""The weights that stand in for the rows whose follow-up ended before the horizon."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from fitreport.config.schema.data import FollowUp
from fitreport.data.cohort import Rows
from fitreport.data.columns import Column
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
    columns = {} if asked.censoring == "independent" else sheet.columns
    cases, alerts = with_censoring(rows.cases, times, rows.held_out, columns)
    rows = replace(rows, cases=cases, time=times.time, competing=times.competing, horizon=times.horizon)
    return rows, [*alerts, *few_reach(cases, times, asked)]


def with_censoring(
    cases: Cases, times: Times, held_out: Bools, columns: Mapping[str, Column]
) -> tuple[Cases, list[Alert]]:
    """Part by part, so that the held-out rows have no say in the weights of the training rows.

    Censoring is modelled on `columns` if it depends on them.
    """
    if not (censored := times.censored(cases.outcome)).any():
        return cases, []
    from fitreport.data.dependent_censoring import with_model  # Late: they load Numba.
    from fitreport.stats.censoring import exit_codes

    codes = exit_codes(times.time.clip(max=times.horizon), censored)
    cases = replace(cases, weighting="sampling", exit=codes, before_censoring=cases.weight)
    for rows, which in ((~held_out, "training " if held_out.any() else ""), (held_out, "held-out ")):
        if rows.any() and (codes[rows].max() % 2 or not cases.take(rows).has_both_classes):
            raise InputError(
                f"no {which}row used was followed to the horizon free of the event. Shorten `data.follow_up.horizon`."
            )
    cases, alerts = with_model(cases, times, held_out, columns) if columns else (cases, [])
    weight, log_hazard = np.empty(len(cases)), np.zeros(len(cases))
    for rows in (~held_out, held_out):
        weight[rows] = (part := cases.take(rows).with_own_censoring()).weight
        if part.censoring_log_hazard is not None:
            log_hazard[rows] = part.censoring_log_hazard
    return replace(cases, weight=weight, censoring_log_hazard=log_hazard if alerts else None), alerts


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
