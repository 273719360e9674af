"""Delimited text. Every cell is read as text; `columns` decides what it means."""

import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np
import pyarrow as pa

from fitreport.config.schema import Data
from fitreport.data.cells import Text
from fitreport.data.readers import quotes
from fitreport.data.readers.body import FOOTER_ROWS, ROW_NAMES, gather, in_parts, is_footer, refuse_header
from fitreport.data.readers.header import SAMPLE_ROWS, is_figure
from fitreport.data.readers.records import Records, has_content, records
from fitreport.data.readers.separators import SEPARATORS, find_separator
from fitreport.data.readers.side import header_of_main
from fitreport.data.readers.text import TextFile
from fitreport.errors import InputError
from fitreport.estimates import Alert
from fitreport.stats.arrays import Bools


class Delimited:
    def __init__(self, data: Data) -> None:
        self._file, self._pads = TextFile(data), data.pad_short_rows
        lines = self._first_lines(SAMPLE_ROWS + (data.header_row or 0))
        # Excel's own declaration.
        declared = re.fullmatch(r'"?sep=(.)"?[,;\t]*\n?', lines[0], re.IGNORECASE)
        self._separator = data.separator or (declared[1] if declared else find_separator(lines))
        if self._separator in '"\r\n\0' or not self._separator.isascii():
            raise InputError(f"{self._separator!r} cannot separate cells. Correct `data.separator`.")
        rows = list(islice((batch.row(row) for batch in self._records() for row in range(len(batch))), len(lines)))
        if declared:
            rows[0] = []
        header = header_of_main(rows, data, lambda: self._filled(max(map(len, rows))))
        below = [row for row in rows[header.start :] if "".join(row).strip()]
        self._width = len(below[0]) if below else header.width
        if self._pads:
            self._width = max([header.width, *map(len, below)])
        self._doubts: tuple[Alert, ...] = ()
        if self._width == header.width + 1:
            quoted = not data.columns and "".join(lines[header.start : header.start + 1]).startswith('"')
            if data.row_names or (data.row_names is None and quoted and _surely_row_names(below, self._width)):
                reading = header.reading | {"Row names": "the first cell of each row, which is skipped"}
                header = replace(header, names=("", *header.names), width=self._width, reading=reading)
            elif data.row_names is None:
                self._doubts = _perhaps_row_names(below, header.names)
        self._figures = [_holds_figures(below, place) for place in range(self._width)]
        self._header, self.names, self.alerts = header, header.names, self._doubts
        # A quote in a title may run on into what is then taken for the header, or for the first row.
        self._unclosed = quotes.unclosed_in(lines[: header.start + 1])
        self.advice = self._unclosed + header.advice
        if len(self.names) == 1:
            self.advice += " Only one column was found: check `data.separator`."
        elif self._separator == " " and data.separator is None:
            self.advice += " Cells were split at spaces; if that is wrong, set `data.separator`."
        self.reading = {
            "Format": "delimited text",
            "Separator": SEPARATORS.get(self._separator, self._separator),
            "Encoding": self._file.encoding,
        } | header.reading

    def read(self, positions: Sequence[int]) -> Iterator[Text]:
        return gather(self._batches(), self._header, positions, self.reading)

    def parts(self, positions: Sequence[int], size: int) -> Iterator[list[pa.ChunkedArray]]:
        return in_parts(self._batches(drops_bare_lines=True), self._header, positions, self.reading, size)

    def cells(self, position: int, column: pa.ChunkedArray) -> Text:
        return Text.of(column)

    def _records(self) -> Iterator[Records]:
        return records(self._file.blocks(), self._separator)

    def _filled(self, width: int) -> Bools:
        return np.concatenate(
            [np.column_stack([has_content(cells) for cells in batch.columns(width)]) for batch in self._records()]
        )

    def _first_lines(self, count: int) -> list[str]:
        block = "".join(islice(self._file.blocks(), 4))
        if not block.strip():
            raise InputError("it is empty. Check `data.path`.")
        if re.match(r"(?i)\s*<(\?xml|!doctype|html|table)", block):
            raise InputError("it is a web page or XML, not a table. Open it in a spreadsheet, and save it as .xlsx.")
        return list(islice(io.StringIO(block), count))

    def _batches(self, drops_bare_lines: bool = False) -> Iterator[list[pa.Array]]:
        """A row of another width would misplace cells, so only a footer may have one."""
        width, seen, padded, hidden = self._width, 0, 0, 0
        ragged: InputError | None = None
        footer: list[str] = []
        for batch in self._records():
            start = end = min(max(self._header.start - seen, 0), len(batch))
            for row in batch.spanning.tolist():
                if found := quotes.rows_within(batch.row(row), self._separator, self._figures, self._pads):
                    if not hidden:
                        first = self._line_at(seen + row)
                    hidden += found
                    self.alerts = (*self._doubts, quotes.swallowed(first, hidden))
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
                yield columns
            for row in (end + np.flatnonzero(filled[end:])).tolist():
                cells = [cell.strip() for cell in batch.row(row)]
                if not ragged or not is_footer(cells):
                    refuse_header(cells, self._header, self._line_at(seen + row))
                ragged = ragged or self._ragged(seen + row, cells)
                footer.append(next(filter(None, cells)))
                if not is_footer(cells) or len(footer) > FOOTER_ROWS or width < len(self.names):
                    raise ragged
            seen += len(batch)
        if padded:
            self.reading["Short rows filled with empty cells"] = f"{padded:,}"
        yield [pa.array(footer if not place else [""] * len(footer), pa.string()) for place in range(width)]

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


def _holds_figures(rows: list[list[str]], place: int) -> bool:
    cells = [cell for row in rows for cell in row[place : place + 1] if cell.strip()]
    return 10 * sum(is_figure(cell.strip()) for cell in cells) > 9 * len(cells)


def _surely_row_names(rows: list[list[str]], width: int) -> bool:
    """R's write.table starts each row with a name of its own, and gives that column no place in the header."""
    longer = all(len(row) == width for row in rows) and any(row[-1].strip() for row in rows)
    return longer and all(row[0].isdigit() for row in rows) and len({row[0] for row in rows}) == len(rows)


def _perhaps_row_names(rows: list[list[str]], names: tuple[str, ...]) -> tuple[Alert, ...]:
    """With the last column empty, rows that R has named look just like rows that end in a separator."""
    first = {row[0].strip() for row in rows if not is_footer(row)}
    distinct = len(first) == sum(not is_footer(row) for row in rows) and "" not in first
    if not distinct or any(is_figure(cell) and not cell.isdigit() for cell in first):
        return ()
    if any(cell.strip() for row in rows for cell in row[len(names) :]):
        return ()
    text = (
        f"Each row has one cell more than there are names, and its first cell, read as '{names[0]}', is its own. "
        f"If those are R's row names, every column was read under the next one's name. {ROW_NAMES} "
        "If the rows only end in a separator, set it to `false`."
    )
    return (Alert("caution" if re.search(r"(?i)(id|no|nr|number|key|name)$", names[0]) else "grave", text),)
