"""Rows with one cell more than the header: R's write.table starts each with a name, and some programs end each with
a separator. The two readings put every column under a different name."""

import re

from fitreport.config.schema import Data
from fitreport.data.cells import MARKERS, as_number, key_of
from fitreport.data.readers.footer import may_be_footer
from fitreport.data.readers.header import is_figure
from fitreport.errors import InputError
from fitreport.formula.cutoffs import Cutoff
from fitreport.formula.left_side import LeftSide
from fitreport.formula.names import plain

_YES_AND_NO = ({"0", "1"}, {"true", "false"}, {"t", "f"}, {"yes", "no"}, {"y", "n"})
_MOST_OUTCOMES = 5
"""A few values beyond two may be slips or competing events, and so do not rule a column out as the outcome."""
_IDENTIFIER = re.compile(r"(?i:(^|[\W_])(id|no|nr|number|key|name))$|[a-z]I[Dd]$")


def has_row_names(
    rows: list[list[str]], names: tuple[str, ...], is_quoted: bool, data: Data, outcome: LeftSide | None
) -> bool:
    """Whether the rows start with names. `is_quoted` is of the header. Refuses a file that works either way."""
    if data.row_names is not None:
        return data.row_names
    width = len(names) + 1
    rows = [[cell.strip() for cell in row] for row in rows if len(row) >= width or not may_be_footer(row)]
    if not names[0] or not rows or any(len(row) != width for row in rows):
        return False
    columns = list(zip(*rows, strict=True))
    if not _could_name_rows(columns[0]):
        return False
    unshifted = shifted = None
    if outcome and plain(outcome.column) in (known := list(map(plain, names))):
        place = known.index(plain(outcome.column))
        unshifted, shifted = (_is_outcome(column, outcome, data) for column in columns[place : place + 2])
    if any(columns[-1]):
        # Without row names these cells have no column, which is refused when the rows are read.
        return is_quoted or (shifted is True and unshifted is False)
    if {unshifted, shifted} == {True, False}:
        return shifted is True
    if _IDENTIFIER.search(names[0]) and _is_no_identifier(columns[1]):
        return False
    raise InputError(
        f"each row has one cell more than there are names, so '{names[0]}' could be its first or its second. If the "
        "first holds R's row names, set `data.row_names: true`. If each row only ends in a separator, set "
        "`data.row_names: false`."
    )


def _could_name_rows(cells: tuple[str, ...]) -> bool:
    """R's names are distinct. Those of resampled rows look like 17.1, but most are whole numbers or words."""
    measures = sum(is_figure(cell) and not re.fullmatch(r"\d+(\.[1-9])?|\d{4}-\d\d-\d\d", cell) for cell in cells)
    decimals = sum(is_figure(cell) and "." in cell for cell in cells)
    return len(set(cells)) == len(cells) and all(cells) and not measures and 3 * decimals < 2 * len(cells)


def _is_no_identifier(cells: tuple[str, ...]) -> bool:
    fractions = any(re.fullmatch(r"-?\d*[.,]\d*[1-9]\d*", cell) for cell in cells)
    return fractions or set(map(key_of, cells)) in _YES_AND_NO


def _is_outcome(cells: tuple[str, ...], outcome: LeftSide, data: Data) -> bool | None:
    """Whether these cells could be the outcome's column. None where they do not tell."""
    values = set(map(key_of, set(cells) - {"", *MARKERS})) - set(map(key_of, data.missing or ()))
    if not values:
        return None if data.outcome_window else False
    if data.trials or outcome.trials or outcome.others:
        return True if all(map(str.isdigit, values)) else None if any(map(str.isdigit, values)) else False
    named = set(map(key_of, (*(data.positive or ()), *(data.negative or ()), *outcome.positive, *outcome.negative)))
    if classes := set(map(key_of, data.classes or ())):
        return True if values <= classes else None if 2 * len(values & classes) >= len(values) else False
    if values & named:
        return True
    if outcome.cutoff or Cutoff.of(data.positive):
        return None if any(as_number(value) is not None for value in values) else False
    if not named and any(values <= pair for pair in _YES_AND_NO):
        return True
    most = _MOST_OUTCOMES if named or any(pair <= values for pair in _YES_AND_NO) else 2
    return None if len(values) <= min(most, len(cells) / 2 + 1) else False
