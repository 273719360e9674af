"""The rows that no model is judged on, which still show a shift in the population and may yet get their outcomes."""

from dataclasses import replace

import numpy as np
import pandas as pd

from fitreport.data.cohort import Rows, Unused
from fitreport.data.groupings import groupings_of
from fitreport.data.plan import Plan
from fitreport.data.request import Request
from fitreport.data.sheet import Sheet, stack
from fitreport.stats.arrays import Bools
from fitreport.stats.cases import Cases


def unused_of(
    whole: Sheet, used: Sheet, rows: Rows, pending: Bools, plan: Plan, request: Request
) -> tuple[pd.DataFrame, Unused]:
    is_used = np.zeros((2, whole.row.max() + 1), bool)
    is_used[used.from_second_file.astype(np.int8), used.row] = True
    is_used = is_used[whole.from_second_file.astype(np.int8), whole.row]
    weight = np.ones(len(is_used)) if plan.roles.weight is None else whole.amounts[plan.roles.weight]
    if request.data.weighting == "sampling":
        weight = weight / weight[is_used if is_used.any() else pending].mean()
    places = np.flatnonzero(~is_used & (weight > 0))
    rest, everyone = whole.take(places), None
    is_awaited = plan.fits_nothing and pending.any()
    if whole.dates or is_awaited:
        both = stack(*(replace(each, columns={}, further={}) for each in (used, rest)))
        cluster = (
            None
            if plan.roles.cluster is None
            else np.unique(both.labels[plan.roles.cluster].codes, return_inverse=True)[1]
        )
        weights = np.r_[rows.cases.base_weight, weight[places]]
        cases = Cases(np.zeros(len(weights), bool), weights, both.row, request.data.weighting, cluster)
        groupings = groupings_of(both, whole, plan if is_awaited else replace(plan, subgroups=()), request)
        everyone = Rows(cases, np.r_[rows.held_out, np.zeros(len(places), bool)], groupings)
    return pd.DataFrame(rest.columns, index=pd.RangeIndex(len(places))), Unused(
        weight[places], pending[places], everyone
    )
