"""Rows that count events out of trials, written as one row of events and one of non-events with frequency weights."""

import numpy as np

from fitreport.errors import InputError
from fitreport.formula.names import number_label
from fitreport.stats.arrays import Bools, Floats, Ints

CASES = ""
"""The key of those weights among a sheet's amounts. No column has this name."""


def cases_in(name: str, events: Floats, second: str, counts: Floats, are_trials: bool) -> tuple[Ints, Bools, Floats]:
    """Each new row's place among the old, its class and its cases. A row with a gap or no trials stays as one."""
    for column, values in ((name, events), (second, counts)):
        if (bad := (values < 0) | (values % 1 > 0) | (values > 2**53 / len(values))).any():
            raise InputError(
                f"the count '{column}' is {number_label(values[bad][0])} in row {bad.argmax() + 1}. Counts are whole "
                "and not negative. If it is a share, multiply it by the trials."
            )
    others = counts - events * are_trials
    if (bad := others < 0).any():
        raise InputError(
            f"row {bad.argmax() + 1} has {number_label(events[bad][0])} events in '{name}', but only "
            f"{number_label(counts[bad][0])} trials in '{second}'. Correct it, or write cbind({name}, {second}) if "
            "that column counts the non-events."
        )
    if not (np.nansum(events * (others >= 0)) and np.nansum(others * (events >= 0))):
        raise InputError(f"the counts in '{name}' and '{second}' have one class only. They need events and non-events.")
    cases = np.column_stack([events, others])
    cases[np.isnan(cases).any(axis=1)] = np.nan
    present = cases > 0
    present[:, 1] |= ~present.any(axis=1)
    rows, side = np.nonzero(present)
    return rows, side == 0, cases[rows, side]
