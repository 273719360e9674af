"""Excel and OpenDocument workbooks. Cells become the text that a CSV would hold, since a column may mix types."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.parsers.expat import ExpatError

import numpy as np
import pyarrow as pa
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from fitreport.config.schema import Data
from fitreport.data.limits import MAX_LOADED_BYTES, MAX_SHEET_CELLS, MAX_WORKBOOK_BYTES
from fitreport.data.readers.body import Batch, TextTable
from fitreport.data.readers.extent import count_cells
from fitreport.data.readers.header import SAMPLE_ROWS, Header
from fitreport.data.readers.hidden import hidden_rows
from fitreport.data.readers.side import header_of_main
from fitreport.errors import InputError, nearest
from fitreport.estimates import Alert
from fitreport.formula.names import listed, number_label

_BATCH_ROWS = 10_000


class Workbook(TextTable):
    def __init__(self, data: Data) -> None:
        self._data = data
        try:
            _check_size(data.path)
            with Path(data.path).open("rb") as file:
                book = CalamineWorkbook.from_filelike(file)
            self._sheet, others = self._choose(book)
        except (CalamineError, zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError) as error:
            remedy = "Save it again, with no password and no stray cell far from the table."
            raise InputError(f"it cannot be read as a workbook ({error}). {remedy}") from None
        self._rows = _cells_of(self._sheet)
        self._header = self._header_in(self._sheet, self._rows)
        self.names, self.advice = self._header.names, self._header.advice
        self.reading = {"Format": "workbook, with any error cells read as missing", "Sheet": self._sheet.name}
        if others:
            self.reading["Sheets not read"] = listed(others)
            self.advice += f" The sheet '{self._sheet.name}' was read; set `data.sheet` for {listed(others)}."
        self.reading |= self._header.reading
        self.alerts = self._hidden()

    def _choose(self, book: CalamineWorkbook) -> tuple[CalamineSheet, list[str]]:
        """The sheet named, or else the largest, unless another has the same columns. Also the other sheets' names."""
        sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        names = [each.name for each in sheets]
        if (wanted := self._data.sheet) is not None:
            name = next((name for name in names if name.strip().casefold() == wanted.strip().casefold()), None)
            if name is None and wanted.isdecimal() and 0 < int(wanted) <= len(names):
                name = names[int(wanted) - 1]
            if name is None:
                hint = nearest(wanted, names) or f" The sheets are {listed(names)}."
                raise InputError(f"it has no sheet '{wanted}'. Correct `data.sheet`.{hint}")
            return book.get_sheet_by_name(name), [other for other in names if other != name]
        visible = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
        filled = [sheet for sheet in map(book.get_sheet_by_name, visible) if sheet.height]
        if not filled:
            raise InputError("it is empty. Check `data.path`, or name a hidden sheet under `data.sheet`.")
        largest = max(filled, key=lambda sheet: sheet.height * sheet.width)
        own = self._names_in(largest)
        matching = [sheet.name for sheet in filled if 2 * len(own & self._names_in(sheet)) > len(own)]
        if len(matching) > 1:
            raise InputError(f"the sheets {listed(matching)} have the same columns. Set `data.sheet` to one of them.")
        return largest, [name for name in names if name != largest.name]

    def _names_in(self, sheet: CalamineSheet) -> set[str]:
        try:
            rows = _cells_of(sheet, SAMPLE_ROWS + (self._data.header_row or 0))
            return {name.casefold() for name in self._header_in(sheet, rows).names if name}
        except InputError:
            return set()

    def _header_in(self, sheet: CalamineSheet, rows: list[list[Any]]) -> Header:
        top, left = sheet.start or (0, 0)
        sample = [list(map(self._text, row)) for row in rows[: top + SAMPLE_ROWS + (self._data.header_row or 0)]]
        return header_of_main(sample, self._data, lambda: np.array(rows, object) != "", left)

    def _hidden(self) -> tuple[Alert, ...]:
        try:
            spans = hidden_rows(self._data.path, self._sheet.name)
        except (ExpatError, KeyError, ValueError):
            spans = None
        if spans is None:
            self.reading["Hidden rows"] = "read, if there are any"
            return ()
        below = (
            row for span in spans for row in range(max(span.start, self._header.start), min(span.stop, len(self._rows)))
        )
        rows = [row for row in below if any(cell != "" for cell in self._rows[row])]
        if not rows:
            return ()
        self.reading["Hidden rows read"] = f"{len(rows):,}"
        text = (
            f"Rows that are hidden or filtered out in the sheet '{self._sheet.name}' were read with the others: "
            f"{len(rows):,}, from row {rows[0] + 1:,} of the sheet. "
            "To leave them out, copy the visible rows to a new sheet."
        )
        return (Alert("caution", text),)

    def _batches(self) -> Iterator[Batch]:
        sheet, rows, start = self._sheet, self._rows, self._header.start
        if len(self.names) > sheet.width:
            raise InputError(f"it has {sheet.width} columns, but {len(self.names)} are named. Correct `data.columns`.")
        left = (sheet.start or (0, 0))[1]
        # A cell merged down a column shows its value in every row, but stores it only in the first.
        for (top, column), (bottom, right) in sheet.merged_cell_ranges or ():
            if left <= column == right < left + sheet.width and top >= start:
                for row in rows[top + 1 : bottom + 1]:
                    row[column - left] = rows[top][column - left]
        for first in range(start, len(rows), _BATCH_ROWS):
            columns = zip(*rows[first : first + _BATCH_ROWS], strict=True)
            yield Batch([pa.array(map(self._text, column), pa.string()) for column in columns])

    def _text(self, cell: Any) -> str:
        if isinstance(cell, float):
            return number_label(cell).replace(".", self._data.decimal or ".")
        return str(cell).upper() if isinstance(cell, bool) else str(cell)


def _cells_of(sheet: CalamineSheet, most: int | None = None) -> list[list[Any]]:
    """From the sheet's first row, so that rows keep their numbers, and from its first column with content."""
    top, left = sheet.start or (0, 0)
    rows = sheet.to_python(skip_empty_area=False, nrows=most and top + most)
    return [row[left:] for row in rows] if left else rows


def _check_size(path: str) -> None:
    remedy = "Delete any stray cell far from the table, or save the sheet as CSV."
    if (cells := _cells_in(path)) is None:
        raise InputError(f"it takes over {MAX_LOADED_BYTES / 1e6:,.0f} MB to load, which is the limit. {remedy}")
    if cells > MAX_SHEET_CELLS:
        raise InputError(f"its sheets span over {MAX_SHEET_CELLS:,} cells, which is the limit. {remedy}")


def _cells_in(path: str) -> int | None:
    """An .xlsx spells out each cell's address, which spares it a trial load."""
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            if (size := sum(member.file_size for member in archive.infolist())) > MAX_WORKBOOK_BYTES:
                raise InputError(
                    f"it unpacks to {size / 1e6:,.0f} MB, and the limit is {MAX_WORKBOOK_BYTES / 1e6:,.0f} MB. "
                    "Save the sheet as CSV."
                )
            if "xl/workbook.xml" in archive.namelist():
                return sum(_area(archive, name) for name in archive.namelist() if "/worksheets/" in name)
    return count_cells(path, MAX_LOADED_BYTES)


def _area(archive: zipfile.ZipFile, name: str) -> int:
    """From A1 to the farthest cell with content. The size that a sheet declares also counts cells with only a style."""
    height = width = 0
    with archive.open(name) as file:
        while block := file.read(1 << 22):
            if cells := re.findall(rb'c r="([A-Z]{1,3})([0-9]{1,9})"[^>/]*>', block):
                letters = max({column for column, _ in cells}, key=lambda column: (len(column), column))
                width = max(width, sum((code - 64) * 26**place for place, code in enumerate(reversed(letters))))
                height = max(height, int(cells[-1][1]))
    return height * width
