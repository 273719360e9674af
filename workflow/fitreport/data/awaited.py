"""Outcomes that are not in yet: a column that the file lacks, and rows too young to have one."""

from collections.abc import Iterator, Sequence
from datetime import date
from difflib import get_close_matches

import numpy as np

from fitreport.data.cells import Cells, Text
from fitreport.data.periods import Dates
from fitreport.data.plan import left_sides
from fitreport.data.readers import RawTable
from fitreport.data.request import Request
from fitreport.errors import InputError
from fitreport.estimates import Alert
from fitreport.formula.names import plain
from fitreport.stats.arrays import Bools
from fitreport.stats.days import later_by

LIKE_A_SLIP = 0.75


class _WithEmptyColumn:
    def __init__(self, table: RawTable, name: str) -> None:
        self._table, self.names, self.reading, self.advice = table, (*table.names, name), table.reading, table.advice
        self.rows, self.cautions = getattr(table, "rows", 0), getattr(table, "cautions", {})

    @property
    def alerts(self) -> tuple[Alert, ...]:
        text = f"The data have no column '{self.names[-1]}'. If the outcomes stand in another, set `data.outcome`."
        return (*getattr(self._table, "alerts", ()), Alert("caution", text))

    def read(self, positions: Sequence[int]) -> Iterator[Cells]:
        added = len(self.names) - 1
        columns = list(self._table.read([each for each in positions if each != added] or [0]))
        rows = len(columns[0].codes if isinstance(columns[0], Text) else columns[0])
        for position in positions:
            yield np.full(rows, np.nan) if position == added else columns.pop(0)


def with_outcome_column(table: RawTable, request: Request) -> RawTable:
    """An empty one, where nothing is fitted and the file has none. A name close to another is left to be refused."""
    name = request.data.outcome or next((side.column for side in left_sides(request).values()), None)
    if not (request.fits_nothing and name):
        return table
    in_use = " ".join(str(each.given_columns or each.formula or each.frozen) for each in request.models.values())
    others = [plain(each) for each in table.names if each not in in_use or plain(each) == plain(name)]
    return table if get_close_matches(plain(name), others, cutoff=LIKE_A_SLIP) else _WithEmptyColumn(table, name)


def unripe_rows(dates: Dates, window: str, as_of: date | None) -> Bools:
    """A row dated by its month is as young as that month's last day. One with no date is not known to be ripe."""
    if np.isnat(dates.days).all():
        raise InputError("`data.time` holds no date, so `data.outcome_window` cannot be applied. Check the column.")
    return ~(later_by(dates.last_days, window) <= (np.datetime64(as_of) if as_of else np.nanmax(dates.last_days)))
