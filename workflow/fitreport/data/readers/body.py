"""Gathers the rows below a header, less the empty ones and any totals or notes at the foot."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fitreport.data.cells import Text
from fitreport.data.readers.header import Header, is_note
from fitreport.data.readers.records import has_content
from fitreport.errors import InputError
from fitreport.formula.names import listed, plain, shortened
from fitreport.stats.arrays import Bools

FOOTER_ROWS = 30
ROW_NAMES = "If each row starts with a name that has no place in the header, set `data.row_names: true`."
_TOTAL = re.compile(r"(?i)((grand |sub-?)?total[se]?|totaal|sum(me|a)?|gesamt(ergebnis)?|合计|总计|合計):?")
_STATISTIC = re.compile(r"(?i)(mean|average|avg|median|min|max|count|sd|std|all|overall|(grand )?total[ :(].*):?")


def gather(
    batches: Iterable[list[pa.Array]], header: Header, positions: Sequence[int], reading: dict[str, str]
) -> Iterator[Text]:
    """The wanted columns. Each batch holds every column of some rows, as text. What is skipped goes into `reading`."""
    [columns] = in_parts(batches, header, positions, reading)
    # Each column's text is freed as it is handed over.
    while columns:
        yield Text.of(columns.pop(0))


def in_parts(
    batches: Iterable[list[pa.Array]],
    header: Header,
    positions: Sequence[int],
    reading: dict[str, str],
    size: int | None = None,
) -> Iterator[list[pa.ChunkedArray]]:
    """About `size` rows at a time, and then a row of empty cells is a row like any other. With None, all at once."""
    label = next((place for place, name in enumerate(header.names) if name), 0)
    pieces: dict[int, list[pa.Array]] = {position: [] for position in (*positions, label)}
    last: deque[list[str]] = deque(maxlen=FOOTER_ROWS)
    rows = empty = given = 0
    for batch in batches:
        if not len(batch[0]):
            continue
        batch = [pa.repeat("", len(cells)) if place in header.beside else cells for place, cells in enumerate(batch)]
        if not size and (blank := _blank(batch)).any():
            empty, batch = empty + int(blank.sum()), [column.filter(~blank) for column in batch]
        for row in _like_header(batch, header):
            refuse_header([column[row].as_py() for column in batch], header, f"row {rows + row + 1}")
        if batch[header.width :] and not (clear := _blank(batch[header.width :])).all():
            raise InputError(
                f"row {rows + int(clear.argmin()) + 1} has {len(batch)} cells, but {len(header.names)} columns are "
                "named. Name every column, in the file or under `data.columns`, and check `data.separator`."
                + (f" {ROW_NAMES}" if len(batch) == header.width + 1 else "")
            )
        rows += len(batch[0])
        ends = (column[-FOOTER_ROWS:].to_pylist() for column in batch)
        last.extend([cell.strip() for cell in row] for row in zip(*ends, strict=True))
        for position, piece in pieces.items():
            # A copy, since a slice would keep every other column in memory.
            piece.append(pa.concat_arrays([batch[position]]))
        if size and (ready := rows - given - FOOTER_ROWS) >= size:
            held = {position: pa.chunked_array(piece) for position, piece in pieces.items()}
            yield [held[position][:ready] for position in positions]
            pieces, given = {position: column[ready:].chunks for position, column in held.items()}, given + ready
    columns = {position: pa.chunked_array(piece, pa.string()) for position, piece in pieces.items()}
    footer = _footer(list(last), columns[label])
    if rows == len(footer):
        raise InputError("it has a header but no rows. Check `data.path`.")
    if empty:
        reading["Empty rows skipped"] = f"{empty:,}"
    if footer:
        reading["Totals and notes skipped below the table"] = listed([shortened(cell, 30) for cell in footer], 3)
    yield [columns[position][: rows - given - len(footer)] for position in positions]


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
    alike = pc.is_in(cells, pa.array({name, name.lower(), name.upper(), name.title()}))
    return list(pc.indices_nonzero(alike)[:10].to_pylist())


def is_footer(row: list[str]) -> bool:
    """A note, or a row that starts with a word such as Total. `Average` may be a grade, so its row must have gaps."""
    first = next((cell for cell in row if cell), "")
    return is_note(row) or bool(_TOTAL.fullmatch(first) or (_STATISTIC.fullmatch(first) and not all(row)))


def _footer(last: list[list[str]], labels: pa.ChunkedArray) -> list[str]:
    """The first cell of each row of the footer. A word that the column holds elsewhere is one of its values."""
    found: list[str] = []
    for row in reversed(last):
        first = next((cell for cell in row if cell), "")
        if (
            not first
            or len(row) < 2
            or not is_footer(row)
            or pc.sum(pc.equal(pc.utf8_trim_whitespace(labels), first)).as_py() > 1
        ):
            break
        found.insert(0, first)
    return found


def _blank(columns: list[pa.Array]) -> Bools:
    blank = np.ones(len(columns[0]), bool)
    for column in columns:
        blank &= ~has_content(column)
        if not blank.any():
            break
    return blank
