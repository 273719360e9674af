"""Splits delimited text into rows of any length, with Arrow's parser.

Arrow takes only rows of one width, but titles, footers and faulty rows have others. So it is handed one cell to a line,
with a mark in place of each line end, and a row is what lies between two marks.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from fitreport.data.limits import MAX_ROW_CHARACTERS
from fitreport.data.readers.quotes import Dialect
from fitreport.errors import InputError
from fitreport.stats.arrays import Bools, Ints

_MARK = "\0"
"""No text holds it."""
_LINE_END = f"\n{_MARK}\n"
_PADDING = re.compile(rb'\n +(?="(?:"")*(?!")|""\n)')
"""Spaces before a quote, which Arrow would then not take for one. Doubled quotes within a cell keep theirs."""


@dataclass(frozen=True)
class Records:
    cells: pa.Array
    """Row after row, each followed by the mark."""
    starts: Ints
    lengths: Ints
    spanning: Ints
    """The rows in which a cell holds a line end."""

    def __len__(self) -> int:
        return len(self.starts)

    def row(self, index: int) -> list[str]:
        return list(self.cells.slice(self.starts[index], self.lengths[index]).to_pylist())

    def columns(self, width: int, rows: slice = slice(None)) -> list[pa.Array]:
        """A short row is filled with empty cells."""
        starts, lengths = self.starts[rows], self.lengths[rows]
        places = np.arange(width)[:, None]
        cells = self.cells.take(pa.array((starts + places).ravel(), mask=(lengths <= places).ravel()))
        cells = cells.fill_null("") if cells.null_count else cells
        return [cells.slice(place * len(starts), len(starts)) for place in range(width)]

    def filled(self) -> Bools:
        """Which rows hold more than spaces, and the mark."""
        return np.add.reduceat(has_content(self.cells), self.starts, dtype=int) > 1


def records(blocks: Iterable[str], dialect: Dialect) -> Iterator[Records]:
    """`blocks` may end anywhere: a row that is not finished waits for the next."""
    rest, lines = "", 0
    for block in blocks:
        text, end, rest = (rest + block).rpartition("\n")
        if end:
            found, unfinished = _split(text + end, dialect)
            rest = "\n".join([*text.rsplit("\n", unfinished)[-unfinished:], rest]) if unfinished else rest
            lines += text.count("\n") + 1 - unfinished
            yield found
        if len(rest) > MAX_ROW_CHARACTERS:
            raise InputError(
                f"the row at line {lines + 1} has over {MAX_ROW_CHARACTERS:,} characters, which is the limit. "
                "Look for a quote that is not closed."
            )
    if rest := rest.removesuffix("\n"):
        found, unfinished = _split(rest + "\n", dialect)
        if unfinished == 1:
            # Left open in the last cell of the file, a quote swallows nothing.
            found = _split(rest + '"\n', dialect)[0]
        if unfinished > 1 or (unfinished and found.lengths[0] == 1 and dialect.separator in rest):
            raise InputError(f"line {lines + 1} opens a quote that is never closed. Close it or remove it.")
        yield found


def _split(text: str, dialect: Dialect) -> tuple[Records, int]:
    """The finished rows of some whole lines, and how many of the lines belong to a last row whose quote is open."""
    text, separator = dialect.standard(text), dialect.separator
    if separator == " " and "\t" in text:
        text = re.sub(r"(?m)^[ \t]+|(?<![ \t])[ \t]+$", "", text)
    content = ("\n" + text).encode().replace(b"\n", _LINE_END.encode()).replace(separator.encode(), b"\n")
    table = csv.read_csv(
        pa.BufferReader(_PADDING.sub(b"\n", content) if " " in text and ' "' in text else content),
        csv.ReadOptions(column_names=["cell"], skip_rows=2, block_size=len(content), use_threads=False),
        # With empty lines ignored, a run of spaces is one separator.
        csv.ParseOptions(delimiter=separator, newlines_in_values=True, ignore_empty_lines=separator == " "),
        csv.ConvertOptions(column_types={"cell": pa.string()}, check_utf8=False),
    )
    cells = table["cell"].combine_chunks()
    ends = np.flatnonzero(pc.equal(cells, _MARK))
    starts = np.append(0, ends + 1)
    unfinished = pc.sum(pc.count_substring(cells[starts[-1] :], _MARK)).as_py() or 0
    spanning = ends[:0]
    if b"\n" in cells.buffers()[2].to_pybytes():
        joined = np.asarray(pc.match_substring(cells, "\n"))
        # These were within quotes, so they get their separators and line ends back.
        inner = pc.replace_substring(pc.replace_substring(cells.filter(joined), _LINE_END, _MARK), "\n", separator)
        spanning = np.unique(
            np.searchsorted(ends, np.flatnonzero(joined)[np.asarray(pc.match_substring(inner, _MARK))])
        )
        cells = pc.replace_with_mask(cells, joined, pc.replace_substring(inner, _MARK, "\n"))
    return Records(cells[: starts[-1]], starts[:-1], ends - starts[:-1], spanning[spanning < len(ends)]), unfinished


def has_content(cells: pa.Array) -> Bools:
    return np.asarray(pc.not_equal(pc.utf8_trim_whitespace(cells), ""))
