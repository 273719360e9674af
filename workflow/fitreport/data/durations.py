"""Lengths of time. Whatever unit a file stores them in, they are read as days."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fitreport.data.cells import MARKERS, Cells, Text, as_coded
from fitreport.errors import InputError
from fitreport.formula.names import plain
from fitreport.stats.arrays import Floats
from fitreport.stored.equations import Equation

SECONDS_A_DAY = 86_400
_A_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}
_WRITTEN = (
    r"^(?:(?P<days>-?\d+(?:\.\d+)?(?:e[+-]?\d+)?) days?,? ?\+?)?"
    r"(?:(?P<hours>\d+):(?P<minutes>[0-5]\d):(?P<seconds>[0-5]\d(?:\.\d+)?))?$"
)
"""As pandas, Python and PostgreSQL print them: 3 days, 3 days 04:05:06, or 04:05:06."""


def stored_days(column: pa.ChunkedArray, unit: str) -> Floats:
    """Turns counts of `unit` into days. Whole seconds are split off first, so that every unit gives the same bits."""
    seconds, rest = np.divmod(column.cast(pa.int64()).fill_null(0).to_numpy(), _A_SECOND[unit])
    return np.where(column.is_null().to_numpy(), np.nan, (seconds + rest / _A_SECOND[unit]) / SECONDS_A_DAY)


def as_durations(days: Floats) -> Text:
    """Cells that are spelt as "3 days", with the number of days behind each."""
    text, stored = as_coded(days)
    spelt = pc.binary_join_element_wise(text.values, *pa.array(["days", " "], pa.large_string()))
    return replace(text, values=pc.if_else(np.isnan(stored), text.values, spelt), is_duration=True)


def are_durations(cells: Cells) -> bool:
    return isinstance(cells, Text) and cells.is_duration


def check_unit(equation: Equation, name: str, cells: Cells) -> None:
    """A frozen model takes durations only where it was fitted to them, as it knows the unit of no plain number."""
    if are_durations(cells) and plain(name) in {*map(plain, equation.formula.columns)} - {
        *map(plain, equation.durations or ())
    }:
        raise InputError(
            f"'{name}' holds durations, but the frozen model took it as numbers of a unit that it does not know. "
            "Give the column as numbers in that unit, or fit the model again."
        )


def days_in(cells: Cells, missing: list[str] | None) -> Floats | None:
    """Each row's duration in days, or None unless the column holds durations and nothing else."""
    if not isinstance(cells, Text):
        return None
    blank = cells.among(["", "NaT", *MARKERS, *(missing or ())])
    parts = pc.extract_regex(pc.if_else(blank, "", cells.values), _WRITTEN)
    if blank.all() or parts.null_count:
        return None
    days, hours, minutes, seconds = (
        pc.if_else(pc.equal(part, ""), "0", part).cast(pa.float64()).to_numpy() for part in parts.flatten()
    )
    clock = 3600 * hours + 60 * minutes + seconds
    days = np.where(clock > 0, (days * SECONDS_A_DAY + clock) / SECONDS_A_DAY, days)
    return np.where(blank, np.nan, days)[cells.codes]
