"""Gathers the rows below a header, less the empty ones and any totals or notes at the foot."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fitreport.data.cells import Text
from fitreport.data.readers.footer import FOOTER_ROWS, Row, footer_of, may_be_footer
from fitreport.data.readers.header import Header
from fitreport.data.readers.records import has_content
from fitreport.errors import InputError
from fitreport.formula.names import listed, plain, shortened
from fitreport.stats.arrays import Bools

FOOTER = "Totals and notes skipped below the table"
ROW_NAMES = "If each row starts with a name that has no place in the header, set `data.row_names: true`."


@dataclass(frozen=True)
class Batch:
    columns: list[pa.Array]
    """Every column of some rows, as text."""
    misfit: InputError | None = None
    """Where the batch is one line with too few or too many cells: its refusal, unless it is part of the footer."""


class TextTable(ABC):
    """A table whose cells are all text, below a header. What is skipped in reading it is noted in `reading`."""

    reading: dict[str, str]
    _header: Header

    @abstractmethod
    def _batches(self) -> Iterator[Batch]:
        """The rows below the header."""

    def read(self, positions: Sequence[int]) -> Iterator[Text]:
        [columns] = in_parts(self._batches, self._header, positions, self.reading)
        # Each column's text is freed as it is handed over.
        while columns:
            yield Text.of(columns.pop(0))

    def parts(self, positions: Sequence[int], size: int) -> Iterator[list[pa.ChunkedArray]]:
        return in_parts(self._batches, self._header, positions, self.reading, size)

    def cells(self, position: int, column: pa.ChunkedArray) -> Text:
        return Text.of(column)


def in_parts(
    batches: Callable[[], Iterable[Batch]],
    header: Header,
    positions: Sequence[int],
    reading: dict[str, str],
    size: int | None = None,
) -> Iterator[list[pa.ChunkedArray]]:
    """About `size` rows at a time, and then a row of empty cells is a row like any other. With None, all at once."""
    pieces: dict[int, list[pa.Array]] = {position: [] for position in positions}
    last: deque[Row] = deque(maxlen=FOOTER_ROWS)
    rows = empty = given = 0
    for found in batches():
        if not len(found.columns[0]):
            continue
        batch = [pa.repeat("", len(each)) if at in header.beside else each for at, each in enumerate(found.columns)]
        blank = _blank(batch)
        # A sheet may end in any number of empty rows, which must not hide the footer above them.
        end = len(blank) if size else len(np.trim_zeros(~blank, "b")) + 1
        ends = zip(*(column[max(end - FOOTER_ROWS, 0) : end].to_pylist() for column in batch), strict=True)
        last.extend(Row([cell.strip() for cell in row], found.misfit) for row in ends)
        if not size and blank.any():
            empty, batch = empty + int(blank.sum()), [column.filter(~blank) for column in batch]
        for row in _like_header(batch, header):
            refuse_header([column[row].as_py() for column in batch], header, f"row {rows + row + 1}")
        if batch[header.width :] and not found.misfit and not (clear := _blank(batch[header.width :])).all():
            raise InputError(
                f"row {rows + int(clear.argmin()) + 1} has {len(batch)} cells, but {len(header.names)} columns are "
                "named. Name every column, in the file or under `data.columns`, and check `data.separator`."
                + (f" {ROW_NAMES}" if len(batch) == header.width + 1 else "")
            )
        rows += len(batch[0])
        for position, piece in pieces.items():
            # A copy, since a slice would keep every other column in memory.
            piece.append(pa.concat_arrays([batch[position]]))
        if size and (ready := rows - given - FOOTER_ROWS) >= size:
            held = {position: pa.chunked_array(piece) for position, piece in pieces.items()}
            yield [held[position][:ready] for position in positions]
            pieces, given = {position: column[ready:].chunks for position, column in held.items()}, given + ready
    footer = _footer(list(last), batches, header, keeps_empty=bool(size))
    labels = [shortened(row.first, 30) for row in footer if row.first]
    if not (rows := rows - len(footer if size else labels)):
        raise InputError("it has a header but no rows. Check `data.path`.")
    if empty:
        reading["Empty rows skipped"] = f"{empty:,}"
    if footer:
        reading[FOOTER] = listed(labels, 3)
    columns = {position: pa.chunked_array(pieces.pop(position), pa.string()) for position in list(pieces)}
    yield [columns[position][: rows - given] for position in positions]


def refuse_header(cells: list[str], header: Header, place: str) -> None:
    # Files joined end to end leave a byte-order mark before the first name, and so its quotes are taken for text.
    found = [name for cell in cells if (name := plain(cell.lstrip("\ufeff").strip('"')))]
    if header.written and found == list(map(plain, header.written)):
        raise InputError(
            f"{place} repeats the header, as where files or pages were joined. Delete each repeat, with any title "
            "above it; if a second table starts there, give it a file of its own."
        )


def _like_header(batch: list[pa.Array], header: Header) -> list[int]:
    """The first few rows whose last named cell is that column's name."""
    place = len(header.names) - 1
    if not header.written or place >= len(batch):
        return []
    name = header.written[-1]
    cells = pc.utf8_trim_whitespace(batch[place])
    matching = pc.is_in(cells, pa.array({name, name.lower(), name.upper(), name.title()}))
    return list(pc.indices_nonzero(matching)[:10].to_pylist())


def _footer(last: list[Row], batches: Callable[[], Iterable[Batch]], header: Header, keeps_empty: bool) -> list[Row]:
    doubtful = {place for row in last for place, cell in enumerate(row.cells) if cell and may_be_footer(row.written)}
    pieces: dict[int, list[pa.Array]] = {place: [] for place in doubtful}

    def above(place: int, count: int) -> pa.Array:
        """The columns in doubt are read again, as a long file is not held whole."""
        if not pieces[place]:
            for batch in batches():
                own = [cells for at, cells in enumerate(batch.columns) if at not in header.beside]
                filled = ~_blank(own)
                for at, piece in pieces.items():
                    piece.append(batch.columns[at].filter(filled).dictionary_encode())
        cells = pa.chunked_array(pieces[place]).cast(pa.string())
        return cells[: len(cells) - sum(bool(row.first) for row in last[len(last) - count :])]

    label = next((place for place, name in enumerate(header.names) if name), 0)
    footer = footer_of(last, label, above, keeps_empty) if last and len(last[0].cells) > 1 else []
    for row in last[: len(last) - len(footer)]:
        if row.misfit:
            raise row.misfit
    return footer


def _blank(columns: list[pa.Array]) -> Bools:
    blank = np.ones(len(columns[0]), bool)
    for column in columns:
        blank &= ~has_content(column)
        if not blank.any():
            break
    return blank
