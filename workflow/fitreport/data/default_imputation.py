"""Which models fill their gaps though the config does not say so, because dropping the rows would mislead."""

import numpy as np
import pandas as pd

from fitreport.data.exclusions import LARGE_LOSS, LARGE_SHIFT, shift_in_rate
from fitreport.data.plan import Plan
from fitreport.data.sheet import Sheet
from fitreport.stats.arrays import Floats


def imputing_by_default(sheet: Sheet, plan: Plan, cases: Floats) -> tuple[str, ...]:
    """`cases` counts each row's cases, and is 0 for a row that would be lost even if every such model imputed."""
    missing = {name: pd.isna(column) & (cases > 0) for name, column in sheet.columns.items() if plan.needing(name)}
    if not (missing := {name: rows for name, rows in missing.items() if rows.any()}):
        return ()
    complete, events = cases * ~np.any(list(missing.values()), axis=0), sheet.outcome.contrasts.values()
    before, after = round(cases.sum()), round(complete.sum())
    is_large = before - after > LARGE_LOSS * before
    shifts = (shift_in_rate(before, round(cases @ each), after, round(complete @ each), len(events)) for each in events)
    if not (is_large or max(shifts) > LARGE_SHIFT):
        return ()
    return tuple(model for model in plan.sources if any(model in plan.needing(name) for name in missing))
