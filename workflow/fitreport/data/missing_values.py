"""The gaps that are left in the rows used: where they fall, and whether they go with the outcome."""

import numpy as np
import pandas as pd

from fitreport.data.cohort import MissingInColumn, MissingValues
from fitreport.stats.arrays import Bools
from fitreport.stats.cases import Cases
from fitreport.stats.intervals import wald_p

MOST_PATTERNS = 8


def missing_values_in(frame: pd.DataFrame, by_class: dict[str, Cases]) -> MissingValues | None:
    """`by_class` has the cases as a yes or no for each class."""
    missing = {str(name): column.isna().to_numpy() for name, column in frame.items() if column.hasnans}
    if not missing:
        return None
    by_class = {name: cases for name, cases in by_class.items() if cases.has_both_classes}
    tests, cases = len(missing) * len(by_class), min(by_class.values(), key=lambda each: each.events)
    tested = ([_column(*each, *question, tests) for question in by_class.items()] for each in missing.items())
    columns = sorted((min(each, key=_evidence) for each in tested), key=lambda each: -each.cases)
    names = [column.name for column in columns]
    table = np.column_stack([missing[name] for name in names])
    packed = np.ascontiguousarray(np.packbits(table, axis=1))
    _, first, place = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), return_index=True, return_inverse=True)
    size, events = np.bincount(place, cases.weight), np.bincount(place, cases.weight * cases.outcome)
    patterns = tuple(
        (tuple(names[at] for at in np.flatnonzero(table[first[k]])), float(size[k]), float(events[k]))
        for k in np.argsort(-size, kind="stable")[:MOST_PATTERNS]
    )
    return MissingValues(tuple(columns), patterns, float(cases.weight @ ~table.any(axis=1)))


def _evidence(column: MissingInColumn) -> tuple[float, float]:
    return column.p_value, -abs(column.rate_if_missing - column.rate_if_present)


def _column(name: str, missing: Bools, class_name: str, cases: Cases, tests: int) -> MissingInColumn:
    """The score test of two shares, on the design's variance."""
    size, events = float(cases.weight @ missing), float(cases.weight @ (missing & cases.outcome))
    share, rate, rest = size / cases.n, cases.events / cases.n, cases.n - size
    terms = (missing - share) * (cases.outcome - rate)
    error = np.sqrt(cases.n * share * (1 - share) * rate * (1 - rate))
    if not cases.independent:
        error = max(error, cases.standard_error(terms - cases.weight @ terms / cases.n))
    p_value = min(wald_p(float(cases.weight @ terms), float(error), cases) * tests, 1)
    return MissingInColumn(
        name, size, events / size, (cases.events - events) / rest if rest > 1e-9 else np.nan, p_value, class_name
    )
