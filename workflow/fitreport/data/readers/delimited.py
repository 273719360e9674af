"""Delimited text. Every cell is read as text; `columns` decides what it means."""

import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fitreport.config.schema import Data
from fitreport.data.readers import quotes
from fitreport.data.readers.body import Batch, TextTable, in_parts, refuse_header
from fitreport.data.readers.footer import FOOTER_ROWS, may_be_footer
from fitreport.data.readers.header import SAMPLE_ROWS
from fitreport.data.readers.records import Records, has_content, records
from fitreport.data.readers.row_names import has_row_names
from fitreport.data.readers.separators import SEPARATORS, find_separator
from fitreport.data.readers.side import header_of_main
from fitreport.data.readers.text import TextFile
from fitreport.errors import InputError
from fitreport.formula.left_side import LeftSide
from fitreport.formula.names import listed, shortened
from fitreport.stats.arrays import Bools

_DECLARATION = re.compile(r'(?i)"?sep=(.)"?[,;\t]*\n?')
"""Excel's, as the first line."""


def open_delimited(data: Data, outcome: LeftSide | None) -> "Delimited":
    """A quote that its line leaves open starts a cell of several lines, or is a stray one. Where only one of those
    readings gives a table, it is taken."""
    file = TextFile(data)
    lines = _first_lines(file, SAMPLE_ROWS + (data.header_row or 0))
    declared = _DECLARATION.fullmatch(lines[0])
    separator = data.separator or (declared[1] if declared else find_separator(lines))
    if separator in '"\r\n\0' or not separator.isascii():
        raise InputError(f"{separator!r} cannot separate cells. Correct `data.separator`.")
    dialect, has_open_line = quotes.survey(file.blocks(), separator)
    by_lines, opened = replace(dialect, multiline=False), partial(Delimited, file, lines, outcome)
    if not has_open_line or data.multiline is not None:
        return opened(data, by_lines if data.multiline is False else dialect)
    try:
        (table := opened(data, dialect)).check()
    except InputError as refusal:
        try:
            # With short rows filled, the lines of any cell would pass for rows.
            opened(data.model_copy(update={"pad_short_rows": False}), by_lines).check()
        except InputError:
            raise refusal from None
        table = opened(data, by_lines)
        table.find_stray_quotes()
        return table
    table.refuse_swallowed_rows()
    return table


class Delimited(TextTable):
    def __init__(
        self, file: TextFile, lines: list[str], outcome: LeftSide | None, data: Data, dialect: quotes.Dialect
    ) -> None:
        self._file, self._pads, self._dialect, separator = file, data.pad_short_rows, dialect, dialect.separator
        rows = list(islice((batch.row(row) for batch in self._records() for row in range(len(batch))), len(lines)))
        if _DECLARATION.fullmatch(lines[0]):
            rows[0] = []
        header = header_of_main(rows, data, lambda: self._filled(max(map(len, rows))))
        below = [row for row in rows[header.start :] if "".join(row).strip()]
        self._width = len(below[0]) if below else header.width
        if self._pads:
            self._width = max([header.width, *map(len, below)])
        if self._width == header.width + 1:
            quoted = not data.columns and header.start > 0 and lines[header.start - 1].startswith('"')
            if has_row_names(below, header.names, quoted, data, outcome):
                reading = header.reading | {"Row names": "the first cell of each row, which is skipped"}
                header = replace(header, names=("", *header.names), width=self._width, reading=reading)
        self._header, self.names, self._sample = header, header.names, below
        self.faults: dict[str, str] = {}
        """By name, the refusal of a column if it is used."""
        # A quote in a title may run on into what is then taken for the header, or for the first row.
        self._unclosed = quotes.unclosed_in(lines[: header.start + 1]) if dialect.multiline else ""
        self.advice = self._unclosed + header.advice
        if len(self.names) == 1:
            self.advice += " Only one column was found: check `data.separator`."
        elif separator == " " and data.separator is None:
            self.advice += " Cells were split at spaces; if that is wrong, set `data.separator`."
        self.reading = {
            "Format": "delimited text",
            "Separator": SEPARATORS.get(separator, separator),
            "Encoding": self._file.encoding,
        } | header.reading
        if dialect.backslashes:
            self.reading["Quotes within cells"] = "escaped by a backslash"
        if not dialect.multiline:
            self.reading["Stray quotes"] = "read as plain characters, so that each line is a row"

    def parts(self, positions: Sequence[int], size: int) -> Iterator[list[pa.ChunkedArray]]:
        return in_parts(partial(self._batches, drops_bare_lines=True), self._header, positions, self.reading, size)

    def check(self) -> None:
        """Raises what reading any column would."""
        list(in_parts(self._batches, self._header, (), {}))

    def find_stray_quotes(self) -> None:
        """A ditto mark or an unclosed quote would make a level of its own, so its column is not to be used unasked."""
        for batch in self._batches():
            for name, cells in zip(self.names, batch.columns, strict=False):
                if name not in self.faults and len(stray := cells.filter(pc.starts_with(cells, '"'))):
                    self.faults[name] = (
                        f"the column '{name}' has a stray quote, in {listed([shortened(stray[0].as_py(), 30)])}. "
                        "Correct the cell or, to read it as it stands, set `data.multiline: false`."
                    )

    def refuse_swallowed_rows(self) -> None:
        shape = quotes.RowShape.of(self._sample, self._width, self._dialect.separator, self._pads)
        questions = range(self._header.start - self._header.descriptions, self._header.start)
        seen, within = 0, {}
        for batch in self._records():
            for row in batch.spanning.tolist():
                if seen + row not in questions and (count := shape.rows_within(batch.row(row))):
                    within[seen + row] = count
            seen += len(batch)
        if within:
            raise quotes.swallowed(self._line_at(min(within)), sum(within.values()))

    def _records(self) -> Iterator[Records]:
        return records(self._file.blocks(), self._dialect)

    def _filled(self, width: int) -> Bools:
        return np.concatenate(
            [np.column_stack([has_content(cells) for cells in batch.columns(width)]) for batch in self._records()]
        )

    def _batches(self, drops_bare_lines: bool = False) -> Iterator[Batch]:
        """A row of another width would misplace cells, so only a footer may have one."""
        width, seen, padded, footer = self._width, 0, 0, 0
        ragged: InputError | None = None
        for batch in self._records():
            start = end = min(max(self._header.start - seen, 0), len(batch))
            odd = (batch.lengths != width) | (width < len(self.names))
            odd[:start] = False
            filled = batch.filled() if ragged or odd.any() else odd
            odd &= filled
            if self._pads:
                padded += int(np.count_nonzero(odd & (batch.lengths < width)))
                odd &= batch.lengths > width
            if not ragged:
                end = int(odd.argmax()) if odd.any() else len(batch)
                columns = batch.columns(max(width, len(self.names)), slice(start, end))
                if drops_bare_lines and (short := batch.lengths[start:end] < width).any():
                    columns = [column.filter(~short | batch.filled()[start:end]) for column in columns]
                yield Batch(columns)
            for row in (end + np.flatnonzero(filled[end:])).tolist():
                cells = [cell.strip() for cell in batch.row(row)]
                if not ragged or not may_be_footer(cells):
                    refuse_header(cells, self._header, self._line_at(seen + row))
                ragged = ragged or self._ragged(seen + row, cells)
                if not may_be_footer(cells) or (footer := footer + 1) >= FOOTER_ROWS or width < len(self.names):
                    raise ragged
                fitted = [*filter(None, cells), *[""] * width][:width]
                yield Batch([pa.array([cell], pa.string()) for cell in fitted], ragged)
            seen += len(batch)
        if padded:
            self.reading["Short rows filled with empty cells"] = f"{padded:,}"

    def _place_of(self, index: int) -> tuple[int, int]:
        """The line on which a record starts, and its number among the rows of data. Only messages need them."""
        line, number, seen = index + 1, 1, 0
        for batch in self._records():
            before = batch.spanning[batch.spanning < index - seen]
            line += sum("".join(batch.row(row)).count("\n") for row in before)
            number += int(batch.filled()[max(self._header.start - seen, 0) : index - seen].sum())
            if (seen := seen + len(batch)) > index:
                break
        return line, number

    def _line_at(self, index: int) -> str:
        return f"line {self._place_of(index)[0]:,}"

    def _ragged(self, index: int, cells: list[str]) -> InputError:
        line, row = self._place_of(index)
        is_named = len(cells) == self._width or self._pads
        expected = f"{len(self.names)} columns are named" if is_named else f"row 1 has {self._width}"
        text = (
            f"row {row} has {len(cells)} cells, but {expected} (see line {line}). Put quotes round any cell that holds "
            "the separator, give each row all its cells, and check `data.separator`, `data.header_row` and any "
            "`data.columns`."
        )
        if any("\n" in cell for cell in cells):
            text += " A quote in that row runs on over later lines: if it is a stray one, remove it."
        elif min(len(cells), self._width) < max(len(cells), self._width, len(self.names)) and not self._pads:
            text += " If a short row only lacks empty cells at its end, set `data.pad_short_rows: true`."
        return InputError(text + self._unclosed)


def _first_lines(file: TextFile, count: int) -> list[str]:
    block = "".join(islice(file.blocks(), 4))
    if not block.strip():
        raise InputError("it is empty. Check `data.path`.")
    if re.match(r"(?i)\s*<(\?xml|!doctype|html|table)", block):
        raise InputError("it is a web page or XML, not a table. Open it in a spreadsheet, and save it as .xlsx.")
    return list(islice(io.StringIO(block), count))
