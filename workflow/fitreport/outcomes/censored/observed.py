"""Rows with their times of follow-up, and the weights that stand in for those that end before the horizon."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from typing import Self

import numpy as np

from fitreport.config.schema.data import FollowUp
from fitreport.errors import InputError
from fitreport.estimates import Alert
from fitreport.outcomes.censored.outcome import Censored
from fitreport.outcomes.observed import Columns, Observed, Times, Weighed
from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.cases import Cases

FEW_ROWS, FEW_SHARE = 30, 0.1
MOST_WRITTEN_OUT = 10_000_000


@dataclass(frozen=True, kw_only=True)
class FollowedUp(Observed):
    """`event` is the event by the horizon."""

    times: Times
    asked: FollowUp
    time_name: str
    """The column or columns that gave the times, for messages."""
    starts_later: Bools
    """The rows that began after `as_of`."""
    as_of: date | None

    def take(self, rows: Bools | Ints) -> Self:
        return replace(super().take(rows), times=self.times.take(rows), starts_later=self.starts_later[rows])

    def join(self, other: Self) -> Self:
        starts_later = np.r_[self.starts_later, other.starts_later]
        return replace(super().join(other), times=self.times.join(other.times), starts_later=starts_later)

    def parts(self, cases: Cases) -> dict[str, Bools]:
        found, others = super().parts(cases), {"competing": self.times.competing, "censored": ~cases.is_known}
        found["non-events"] = found["non-events"] & ~self.times.competing
        return found | {name: rows for name, rows in others.items() if rows.any()}

    @property
    def is_final(self) -> Bools:
        return self.known & ~self.times.censored(self.event)

    @property
    def out_of_scope(self) -> dict[str, Bools]:
        return {f"started after {self.as_of}": self.starts_later} if self.starts_later.any() else {}

    @property
    def missing(self) -> dict[str, Bools]:
        return {self.time_name: np.isnan(self.times.time) & self.known}

    @property
    def numbers(self) -> dict[str, Floats]:
        return {self.time_name: self.times.time} if self.asked.column else {}

    def written_out(self, counts: Floats) -> Ints | None:
        """Weights that allow for censoring are no counts, so the cases that a row counts each need a row."""
        if not self.times.censored(self.event).any():
            return None
        if counts.sum() > MOST_WRITTEN_OUT:
            raise InputError(
                f"With censoring, frequency weights may count up to {MOST_WRITTEN_OUT:,} cases. Use a sample."
            )
        return np.repeat(np.arange(len(counts)), counts.astype(int))

    def weighed(self, cases: Cases, held_out: Bools, columns: Columns) -> Weighed:
        asked, times = self.asked, self.times
        cases, alerts = with_censoring(cases, times, held_out, {} if asked.censoring == "independent" else columns)
        # There is a note exactly where censoring was found to depend on the columns.
        found = Censored.of(asked, int(np.count_nonzero(~cases.is_known)), is_modelled=bool(alerts))
        return Weighed(cases, found, (*alerts, *few_reach(cases, times, asked)), times)


def with_censoring(cases: Cases, times: Times, held_out: Bools, columns: Columns) -> tuple[Cases, list[Alert]]:
    """Part by part, so that the held-out rows have no say in the weights of the training rows.

    Censoring is modelled on `columns` if it depends on them.
    """
    if not (censored := times.censored(cases.outcome)).any():
        return cases, []
    from fitreport.outcomes.censored.cases import CensoredCases  # Late: they load Numba.
    from fitreport.outcomes.censored.dependence import with_model

    whole = CensoredCases.leaving(cases, times.time.clip(max=times.horizon), censored)
    for rows, which in ((~held_out, "training " if held_out.any() else ""), (held_out, "held-out ")):
        if rows.any() and (whole.exit[rows].max() % 2 or not whole.take(rows).has_both_classes):
            raise InputError(
                f"no {which}row used was followed to the horizon free of the event. Shorten `data.follow_up.horizon`."
            )
    whole, alerts = with_model(whole, times, held_out, columns) if columns else (whole, [])
    weight, log_hazard = np.empty(len(whole)), np.zeros(len(whole))
    for rows in (~held_out, held_out):
        weight[rows] = (part := whole.take(rows).on_their_own()).weight
        if part.censoring_log_hazard is not None:
            log_hazard[rows] = part.censoring_log_hazard
    return replace(whole, weight=weight, censoring_log_hazard=log_hazard if alerts else None), alerts


def few_reach(cases: Cases, times: Times, asked: FollowUp) -> Iterator[Alert]:
    free = ~cases.outcome & ~times.competing & (times.time >= times.horizon)
    if cases.is_known.all() or not free.any():
        return
    if free.sum() < FEW_ROWS or cases.base_weight @ free < FEW_SHARE * (cases.weight @ free):
        yield Alert(
            "caution",
            f"Only {free.sum():,} rows reach the horizon, {asked.words}, and each stands for about "
            f"{cases.weight @ free / (cases.base_weight @ free):.1f}. The figures lean on them: try a shorter horizon.",
        )
