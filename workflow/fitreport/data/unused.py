"""The rows that no model is judged on, which still show a shift in the population and may yet get their outcomes."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from fitreport.data.cohort import Grouping, Rows, Unused
from fitreport.data.groupings import groupings_of, periods_of
from fitreport.data.holdout import split_of
from fitreport.data.periods import LABELS
from fitreport.data.plan import Plan
from fitreport.data.request import Request
from fitreport.data.sheet import Sheet, stack
from fitreport.errors import InputError
from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.cases import Cases


def unused_of(
    whole: Sheet, used: Sheet, rows: Rows, pending: Bools, plan: Plan, request: Request
) -> tuple[pd.DataFrame, Unused]:
    is_used = np.zeros((2, whole.row.max() + 1), bool)
    is_used[used.from_second_file.astype(np.int8), used.row] = True
    is_used = is_used[whole.from_second_file.astype(np.int8), whole.row]
    places = np.flatnonzero(~is_used & (_weights(whole, plan) > 0))
    rest, everyone = whole.take(places), None
    weight = np.r_[_weights(used, plan), _weights(rest, plan)]
    if request.data.weighting == "sampling":
        weight /= weight[np.r_[np.ones(len(used.row), bool), pending[places]]].mean()
    if whole.dates or len(places) or not np.array_equal(rows.cases.weight, rows.cases.base_weight):
        both = stack(*(replace(each, columns={}, further={}, watched={}) for each in (used, rest)))
        clusters = _clusters(both, rows.cases, plan)
        cases = Cases(np.zeros(len(weight), bool), weight, both.row, request.data.weighting, clusters)
        groupings = tuple(_in_same_periods(each, both, rows) for each in groupings_of(both, whole, plan, request))
        everyone = Rows(cases, _held_out(both, rows, plan, request), groupings)
    frame = pd.DataFrame(rest.columns | rest.watched, index=pd.RangeIndex(len(places)))
    return frame, Unused(weight[len(used.row) :], pending[places], everyone)


def _weights(sheet: Sheet, plan: Plan) -> Floats:
    return np.ones(len(sheet.row)) if plan.roles.weight is None else sheet.amounts[plan.roles.weight]


def _clusters(both: Sheet, used: Cases, plan: Plan) -> Ints | None:
    """Where no column marks the clusters, each row that is not in use is one of its own."""
    if plan.roles.cluster in both.labels:
        return np.unique(both.labels[str(plan.roles.cluster)].codes, return_inverse=True)[1]
    return None if used.cluster is None else np.r_[used.cluster, used.clusters + np.arange(len(both.row) - len(used))]


def _held_out(both: Sheet, rows: Rows, plan: Plan, request: Request) -> Bools:
    """A date, a column or a file gives every row its part. A random draw is of the rows in use alone."""
    holdout = request.data.holdout
    is_ruled = holdout is not None and holdout.fraction is None
    held_out = split_of(both, request, plan.roles).held_out if is_ruled else np.zeros(len(both.row), bool)
    return np.r_[rows.held_out, held_out[len(rows.cases) :]]


def _in_same_periods(grouping: Grouping, both: Sheet, rows: Rows) -> Grouping:
    """All the rows may span longer than those in use, and would then get longer periods by default."""
    in_use = {label for each in rows.groupings if each.is_time for label in each.labels}
    for period in LABELS if grouping.is_time and not in_use <= set(grouping.labels) else ():
        assert both.dates
        with suppress(InputError):
            if in_use <= set((found := periods_of(grouping.column, both.dates, period)).labels):
                return found
    return grouping
