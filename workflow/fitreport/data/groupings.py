"""Splits the rows into subgroups, periods and rating grades."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from fitreport.data.cells import key_of, natural
from fitreport.data.cohort import MISSING, Grouping
from fitreport.data.periods import LABELS, Dates, Period
from fitreport.data.plan import Plan
from fitreport.data.request import Request
from fitreport.data.sheet import Sheet
from fitreport.errors import InputError, nearest
from fitreport.formula.names import DIGITS, listed, plain

MAX_GROUPS = 100
MAX_PERIODS = 400
USUAL_PERIODS = 12


def subgroups_of(name: str, column: pd.Categorical) -> Grouping:
    """`column` has no unused categories."""
    if (count := len(column.categories)) > MAX_GROUPS:
        raise InputError(
            f"`subgroups`: '{name}' has {count:,} different values, and the limit is {MAX_GROUPS}. "
            "Group them into bands in the file, or, if they identify people or sites, use `data.cluster`."
        )
    return _by_label(name, column)


def with_reference(grouping: Grouping, references: Mapping[str, str], known: Sequence[str]) -> Grouping:
    """`known` are the column's values in the whole file."""
    wanted = next((value for name, value in references.items() if plain(name) == plain(grouping.column)), None)
    if wanted is None:
        return grouping
    matching = [
        each for each in known if DIGITS.get(key := key_of(each), key) == DIGITS.get(key_of(wanted), key_of(wanted))
    ]
    if wanted not in known and len(matching) != 1:
        hint = nearest(wanted, known) or f" Its values are {listed(known)}."
        raise InputError(f"`fairness`: '{grouping.column}' has no group '{wanted}'.{hint}")
    return replace(grouping, reference=wanted if wanted in known else matching[0])


def grades_of(name: str, column: pd.Categorical) -> Grouping:
    """`column` has no unused categories."""
    if not 0 < (count := len(column.categories)) <= MAX_GROUPS:
        fault = (
            f"has {count:,} different values, and the limit is {MAX_GROUPS}" if count else "is empty in every row used"
        )
        raise InputError(
            f"`grades.column`: '{name}' {fault}. "
            "Name the column of rating grades, or give `grades.edges` to cut the probabilities into bands."
        )
    return _by_label(name, column)


def periods_of(name: str, dates: Dates, period: Period | None) -> Grouping:
    codes, distinct = pd.factorize(dates.named_days)
    days = distinct.astype("datetime64[D]").tolist()
    longer = list(LABELS)[list(LABELS).index(dates.precision) + 1 :]
    possible = [dates.precision, *(each for each in longer if each != "half-year")]
    if period is None:
        period = next((each for each in possible if len(set(map(LABELS[each], days))) <= USUAL_PERIODS), "year")
    elif period not in possible:
        raise InputError(f"`data.period` is {period}, but '{name}' gives only the {dates.precision}. Lengthen it.")
    labels, position = np.unique([LABELS[period](day) for day in days], return_inverse=True)
    if len(labels) > MAX_PERIODS:
        raise InputError(
            f"'{name}' spans {len(labels):,} {period}s, and the limit is {MAX_PERIODS}. Set a longer `data.period`."
        )
    return _grouping(name, labels.tolist(), np.append(position, -1)[codes], is_time=True)


def _by_label(name: str, column: pd.Categorical) -> Grouping:
    labels = [label for label in column.categories if label != MISSING]
    labels = labels if column.ordered else sorted(labels, key=natural)
    return _grouping(name, labels, column.set_categories(labels).codes, is_time=False)


def _grouping(name: str, labels: list[str], codes: np.ndarray, is_time: bool) -> Grouping:
    """Rows with the code -1 form the last group."""
    absent = codes < 0
    codes = np.where(absent, len(labels), codes.astype(np.int32))
    return Grouping(name, (*labels, MISSING) if absent.any() else tuple(labels), codes, is_time)


def groupings_of(sheet: Sheet, whole: Sheet, plan: Plan, request: Request) -> tuple[Grouping, ...]:
    subgroups = tuple(
        with_reference(
            subgroups_of(name, sheet.labels[name]), request.references or {}, list(whole.labels[name].categories)
        )
        for name in plan.subgroups
    )
    subgroups = tuple(replace(each, is_pooled=plain(each.column) == plain(request.pool or "")) for each in subgroups)
    periods = sheet.dates and periods_of(str(plan.roles.time), sheet.dates, request.data.period)
    return (*subgroups, periods) if periods else subgroups
