"""Finds the names of the columns in the first rows of a text file or a sheet, below any title."""

import re
from collections import Counter
from dataclasses import dataclass

from fitreport.config.schema import Data
from fitreport.data.cells import MARKERS
from fitreport.data.limits import check_width
from fitreport.errors import InputError

SAMPLE_ROWS = 200
UNNAMED = "numbered, as the file has no header"
_FIGURE = re.compile(r"[-+−($€£¥₹ ]*[.,]?\d[\d.,'’\s/:-]*([eE][+-]?\d+)?[%$€£¥₹) ]*")


@dataclass(frozen=True)
class Header:
    names: tuple[str, ...]
    start: int
    """How many rows, empty ones included, stand above the data."""
    width: int
    """A cell beyond this many belongs to no column."""
    reading: dict[str, str]
    advice: str
    written: tuple[str, ...] = ()
    """The header as the file has it, by which a repeat of it is known."""
    beside: frozenset[int] = frozenset()
    """The columns of side tables, whose cells count as empty."""
    descriptions: int = 0
    """How many of the rows above the data stand below the names, and describe the columns."""


def find_header(rows: list[list[str]], data: Data) -> Header:
    """`rows` are the first of the file, empty ones included."""
    check_width(max(map(len, rows), default=0))
    rows = [[" ".join(cell.split()) for cell in row] for row in rows]
    filled = [index for index, row in enumerate(rows) if any(row)]
    if not filled:
        raise InputError("it is empty. Check `data.path`.")
    if data.header_row is not None:
        if (line := data.header_row - 1) not in filled:
            raise InputError(f"its row {data.header_row} is empty. Correct `data.header_row`.")
        return _at(line, rows, data)
    if data.columns is None and (codes := next((at for at in filled[1:] if _is_codes(rows[at])), 0)):
        above = [at for at in filled if codes - 2 <= at < codes and not is_note(rows[at])]
        return _at(above[0] if above else codes, rows, data)
    if data.columns is None and (found := _header_line(rows, filled)) is not None:
        return _at(found, rows, data)

    start = next((index for index in filled if not _is_title(rows[index])), filled[0])
    if data.columns and [name.casefold() for name in data.columns] == [cell.casefold() for cell in rows[start]]:
        raise InputError("its first line already names the columns. Remove `data.columns`.")
    width = max(len(_trimmed(rows[index])) for index in filled if index >= start)
    names = tuple(name.strip() for name in data.columns or (f"column_{place + 1}" for place in range(width)))
    reading = {"Column names": "from the config" if data.columns else UNNAMED} | _skipped(rows[:start])
    advice = (
        f" Row {start + 1} looks like data, not names: list the names under `data.columns`, "
        f"or set `data.header_row: {start + 1}` if it is the header."
    )
    return Header(names, start, len(names), reading, "" if data.columns else advice)


def is_figure(cell: str) -> bool:
    """A number or a date, however it is spelt."""
    return _FIGURE.fullmatch(cell) is not None


def is_note(row: list[str]) -> bool:
    """Words that stand alone in their row."""
    cells = [cell for cell in row if cell]
    wordy = len(cells) == 1 and cells[0] not in MARKERS and any(map(str.isalpha, cells[0]))
    return wordy and (len(row) != 2 or " " in cells[0])


def _at(line: int, rows: list[list[str]], data: Data) -> Header:
    names = tuple(name.strip() for name in data.columns or _trimmed(rows[line]))
    source = f"from the config, in place of row {line + 1}" if data.columns else f"from row {line + 1}"
    skipped = _skipped(rows[:line])
    doubtful = data.header_row is None and (skipped or len(names) < 3 or not all(names))
    advice = f" The names were taken from row {line + 1}; if they stand elsewhere, set `data.header_row`."
    written = tuple(cell for cell in rows[line] if cell)
    if len(written) < 2 or all(map(is_figure, written)) or set(written) & set(data.missing or ()):
        written = ()
    width = max(len(names), 0 if data.columns else len(rows[line]))
    reading, count = {"Column names": source} | skipped, _descriptions(rows[line], rows[line + 1 :])
    if count:
        reading["Rows of descriptions skipped below the names"] = str(count)
    return Header(names, line + 1 + count, width, reading, advice if doubtful else "", written, descriptions=count)


def _is_title(row: list[str]) -> bool:
    """One word with a digit in it is more likely the identifier of a row that is otherwise empty."""
    return is_note(row) and not (len(row) > 1 and re.fullmatch(r"\S*\d\S*", "".join(row)))


def _is_codes(row: list[str]) -> bool:
    """The last of the three rows that head a Qualtrics export, whose cells are like {"ImportId":"QID1"}."""
    return 2 * sum(bool(re.match(r"""\{ ?["']ImportId["']""", cell)) for cell in row) > sum(map(bool, row))


def _descriptions(names: list[str], below: list[list[str]]) -> int:
    """A survey's export has the questions below the names, and in text a row of codes below those."""
    for count, row in enumerate(below[:2], 1):
        if _is_codes(row):
            return count
    if len(below) < 2 or len(below[0]) != len(names) or any(map(is_figure, below[0])):
        return 0
    pairs = [(name, text) for name, text in zip(names, below[0], strict=True) if name]
    # As "Response ID" does ResponseId. Were all to do so, the row would be the header again.
    respelt = [re.sub(r"[\W_]", "", name).casefold() == re.sub(r"[\W_]", "", text).casefold() for name, text in pairs]
    has_figures = any(is_figure(cell) for row in below[1:] for cell in row)
    return int(all(text for _, text in pairs) and any(respelt) and not all(respelt) and has_figures)


def _header_line(rows: list[list[str]], filled: list[int]) -> int | None:
    """The fullest row above the first that looks like data. None where there is no such row."""
    body = [rows[index] for index in filled[1:] if not is_note(rows[index])]
    columns: list[Counter[str]] = [Counter() for _ in range(max(map(len, rows)))]
    for row in body:
        for column, cell in zip(columns, row, strict=False):
            if cell and cell not in MARKERS:
                column[cell] += 1
    numeric = [2 * sum(n for cell, n in each.items() if is_figure(cell)) > each.total() for each in columns]
    used = sum(2 * column.total() > len(body) for column in columns)

    def is_data(index: int) -> bool:
        row = rows[index]
        if 2 * sum(map(bool, row)) <= used or is_note(row) or any(cell.endswith(":") for cell in row):
            return False
        # pandas numbers the columns of a frame that has no names.
        if index == filled[0] and len(row) > 2 and row == list(map(str, range(len(row)))):
            return False
        votes = 0
        for cell, column, is_numeric in zip(row, columns, numeric, strict=False):
            if not cell or cell in MARKERS:
                continue
            if is_numeric and not is_figure(cell) and any(map(str.isalpha, cell)):
                return False
            recurs = column[cell] > (index != filled[0])
            votes += 1 if is_numeric or recurs else -2 * (len(column) <= 3)
        return votes > 0

    first = next((place for place, index in enumerate(filled) if is_data(index)), len(filled))
    above = [index for index in filled[:first] if not is_note(rows[index])]
    if not above and first == len(filled) and len(columns) == 1:
        # One column of words, such as predicted classes.
        return filled[0]
    if not above:
        return filled[first - 1] if first and used < 2 else None

    def merit(index: int) -> tuple[int, bool, bool, bool]:
        row = rows[index]
        # An index column often has no name, and the commas in a title may give it more cells than the table has.
        named = sum(bool(cell or not place) and bool(columns[place]) for place, cell in enumerate(row))
        is_wide = len(_trimmed(row)) > len(rows[filled[len(filled) // 2]])
        is_caption = is_wide or row[0].startswith("# ") or any(cell.endswith(":") for cell in row)
        return named, not any(map(is_figure, row)), not is_caption, index + 1 in filled

    return max(above, key=merit)


def _skipped(rows: list[list[str]]) -> dict[str, str]:
    count = sum(map(any, rows))
    return {"Rows skipped above the table": str(count)} if count else {}


def _trimmed(row: list[str]) -> list[str]:
    return row[: max((place + 1 for place, cell in enumerate(row) if cell), default=0)]
