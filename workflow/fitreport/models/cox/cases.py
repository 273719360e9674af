"""Cases with their whole follow-up, which is what a Cox model learns from."""

from __future__ import annotations

from dataclasses import dataclass, fields
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from fitreport.stats.arrays import Floats, Ints
from fitreport.stats.cases import Cases

if TYPE_CHECKING:
    from fitreport.data.cohort import Rows

EVENT = 1
SAME_TIME = 1.5e-8


@dataclass(frozen=True, kw_only=True)
class TimedCases(Cases):
    """The weights are as the rows were sampled: the partial likelihood allows for censoring by itself."""

    time: Floats
    cause: Ints
    """What ended follow-up, before the horizon or after it: 0 is censoring, then `EVENT`, then the `rivals`."""
    horizon: float
    rivals: tuple[str, ...] = ()

    def name_of(self, cause: int) -> str:
        return ("", *self.rivals)[cause - EVENT]

    @cached_property
    def causes(self) -> tuple[int, ...]:
        """Those that bear on the risk by the horizon."""
        return (EVENT, *np.unique(self.cause[(self.cause > EVENT) & (self.time <= self.horizon)]).tolist())

    def copies(self, weight: Floats) -> Floats:
        """How many cases each row stands for under these weights, which may be those of a resample."""
        return np.rint(weight / self.weight) if self.weighting == "sampling" else weight

    def count(self, cause: int) -> float:
        """How many such events there are to learn from. A sampling weight adds no information."""
        return self.take(self.cause == cause).effective_cases


def timed(rows: Rows) -> TimedCases:
    sampled, times = rows.cases.as_sampled(), rows.times
    assert times is not None and times.cause is not None
    plain = {each.name: getattr(sampled, each.name) for each in fields(Cases)}
    return TimedCases(
        **plain, time=_tied(times.time, times.horizon), cause=times.cause, horizon=times.horizon, rivals=times.rivals
    )


def _tied(time: Floats, horizon: float) -> Floats:
    """Times that differ only by rounding error tie, as in `survival::coxph`. None crosses the horizon."""
    values, place = np.unique(time, return_inverse=True)
    is_new = np.diff(values, prepend=-np.inf) > SAME_TIME * np.minimum(values, horizon)
    is_new[1:] |= np.diff(np.sign(values - horizon)) != 0
    return values[is_new][is_new.cumsum() - 1][place]
