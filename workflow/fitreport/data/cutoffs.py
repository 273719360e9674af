"""Turns a column of numbers into the two classes on either side of a cutoff."""

import numpy as np
import pyarrow as pa

from fitreport.config.schema import Data
from fitreport.data.cells import Cells, Text
from fitreport.data.columns import Interpreter
from fitreport.data.missing_codes import codes_in, refuse_codes
from fitreport.data.plan import Plan
from fitreport.errors import InputError, prefixed
from fitreport.formula.cutoffs import Cutoff
from fitreport.stats.arrays import Bools


def cutoff_for(cells: Cells, plan: Plan, data: Data) -> Cutoff | None:
    """Under `data.positive`, "< 50" is a plain label where the outcome's cells spell it or the non-event so."""
    if plan.chosen:
        return plan.chosen.cutoff
    if (cutoff := Cutoff.of(data.positive)) is None:
        return None
    if isinstance(cells, Text) and cells.among([*(data.positive or ()), *(data.negative or ())]).any():
        return None
    if data.negative and Cutoff.of(data.negative) != cutoff.opposite:
        raise InputError(
            f"`data.positive` is '{cutoff.label}', so all other numbers are non-events. Remove `negative`."
        )
    return cutoff


def sides_of(cutoff: Cutoff, name: str, cells: Cells, unripe: Bools, interpreter: Interpreter, data: Data) -> Text:
    """Each row's label. A missing number has none, and a code for one is refused, as it would fall on one side."""
    with prefixed(f"the event is '{name}' {cutoff.label}, but "):
        numbers = np.where(unripe, np.nan, np.asarray(interpreter.column(name, cells, number=True)))
    refuse_codes(name, numbers, codes_in(numbers, data.not_missing))
    used, codes = np.unique(np.where(np.isnan(numbers), 2, cutoff.holds(numbers)), return_inverse=True)
    return Text(pa.array([cutoff.opposite.label, cutoff.label, ""], pa.large_string()).take(used), codes)
