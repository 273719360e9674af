"""From a status and a time to "the event by the horizon", and the weights that stand in for the censored rows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from fitreport.config.schema import Data
from fitreport.config.schema.data import FollowUp
from fitreport.data.cells import Cells
from fitreport.data.outcome import Outcome, outcome_in
from fitreport.data.periods import Dates, later_by
from fitreport.errors import InputError
from fitreport.estimates import Alert
from fitreport.formula.names import number_label
from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.cases import Cases

FEW_ROWS, FEW_SHARE = 30, 0.1


@dataclass(frozen=True)
class Times:
    time: Floats
    """In the horizon's units. NaN where it is missing."""
    competing: Bools
    """Whether a competing event came at or before the horizon."""
    horizon: float

    def take(self, rows: Bools | Ints) -> Self:
        return replace(self, time=self.time[rows], competing=self.competing[rows])

    def join(self, other: Self) -> Self:
        return replace(self, time=np.r_[self.time, other.time], competing=np.r_[self.competing, other.competing])

    def censored(self, event: Bools) -> Bools:
        return ~event & ~self.competing & (self.time < self.horizon)


def between(start: Dates, end: Dates, horizon: str) -> Floats:
    """In the horizon's own unit, so that each row reaches it on its own day, however long its months are."""
    length = (later_by(start.days, horizon) - start.days) / np.timedelta64(1, "D")
    return (end.days - start.days) / np.timedelta64(1, "D") / length * length_of(horizon)


def length_of(horizon: float | str) -> float:
    return float(horizon.rstrip("adehkmnorstwy ")) if isinstance(horizon, str) else horizon


def by_horizon(name: str, cells: Cells, status: Outcome, time: Floats, data: Data) -> tuple[Outcome, Times]:
    asked = data.follow_up
    assert asked
    if (backwards := time < 0).any():
        fault = (
            f"'{asked.column}' is {number_label(time[backwards][0])}" if asked.column else "it ends before it starts"
        )
        raise InputError(f"follow-up cannot be negative, but {fault} in row {backwards.argmax() + 1}. Correct it.")
    competing, horizon = np.zeros(len(time), bool), length_of(asked.horizon)
    if asked.competing and status.known.any():
        try:
            competing = outcome_in(name, cells, asked.competing, [], data.missing or [], pool=True).event
        except InputError as error:
            raise InputError(str(error).replace("the formula's event", "`data.follow_up.competing`")) from None
    if (competing & status.event).any():
        raise InputError("a value is under both `data.positive` and `data.follow_up.competing`. Remove one.")
    if status.known.any() and not (time[status.known] >= horizon).any():
        longest = np.nanmax(time[status.known], initial=0)
        raise InputError(
            f"the horizon, {asked.words}, lies past the last follow-up, {longest:,.4g}. Check that "
            "`data.follow_up.horizon` is in the same units, or shorten it."
        )
    is_late = time > horizon
    return replace(status, event=status.event & ~is_late), Times(time, competing & ~is_late, horizon)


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
