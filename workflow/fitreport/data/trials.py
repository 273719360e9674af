"""Rows that count events out of trials, written as one row of events and one of non-events with frequency weights."""

import numpy as np

from fitreport.errors import InputError
from fitreport.formula.names import number_label
from fitreport.outcomes.observed import Observed
from fitreport.stats.arrays import Bools, Floats, Ints

CASES = ""
"""The key of those weights among a sheet's amounts. No column has this name."""


def cases_in(
    name: str, events: Floats, second: str, counts: Floats, are_trials: bool, unripe: Bools, may_wait: bool
) -> tuple[Ints, Observed, Floats]:
    """Each new row's place among the old, its outcome and its cases.

    A row with a gap or no trials stays as one. If it lacks only its events, or is `unripe`, all its trials await their
    outcomes. With `may_wait`, so may all the rows, and outcomes that are so far of one class are set aside.
    """
    # Without trials, only the two cells together say how many cases an unripe row has.
    events = np.where(unripe & are_trials, np.nan, events)
    for column, values in ((name, events), (second, counts)):
        if (bad := (values < 0) | (values % 1 > 0) | (values > 2**53 / len(values))).any():
            raise InputError(
                f"the count '{column}' is {number_label(values[bad][0])} in row {bad.argmax() + 1}. Counts are whole "
                "and not negative. If it is a share, multiply it by the trials."
            )
    trials = counts if are_trials else events + counts
    if (bad := events > trials).any():
        raise InputError(
            f"row {bad.argmax() + 1} has {number_label(events[bad][0])} events in '{name}', but only "
            f"{number_label(counts[bad][0])} trials in '{second}'. Correct it, or write cbind({name}, {second}) if "
            "that column counts the non-events."
        )
    cases, set_aside = np.column_stack([events, trials - events]), 0
    known = ~(np.isnan(cases).any(axis=1) | unripe)
    if not cases[known].sum(axis=0).all():
        if known.all() or not may_wait:
            fault = "have one class only" if known.any() else "hold no outcome yet"
            raise InputError(f"the counts in '{name}' and '{second}' {fault}. They need events and non-events.")
        known, set_aside = np.zeros(len(known), bool), int(cases[known].sum())
    cases[~known] = np.column_stack([np.zeros(len(known)), trials])[~known]
    present = cases > 0
    present[:, 1] |= ~present.any(axis=1)
    rows, side = np.nonzero(present)
    return rows, Observed(side == 0, known[rows], ("1",), ("0",), set_aside), cases[rows, side]
