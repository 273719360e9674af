"""Finds summaries, keys and notes that stand beside a table, beyond an empty column."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from fitreport.config.schema import Data
from fitreport.data.limits import check_width
from fitreport.data.readers.header import Header, find_header
from fitreport.formula.names import plain
from fitreport.stats.arrays import Bools, Ints

_CLEAR_ROWS = 10
"""A block with hardly an empty row does not miss this many rows at its end by chance."""


def header_of_main(rows: list[list[str]], data: Data, filled: Callable[[], Bools], left: int = 0) -> Header:
    """The header, with any side tables set aside. `rows` are the first, from column `left` of the sheet on.

    `filled` marks the cells with content in all the rows, and is called only if the first show an empty column.
    """
    width = max(map(len, rows), default=0)
    check_width(width)
    sample = np.zeros((len(rows), width), bool)
    for marks, row in zip(sample, rows, strict=True):
        marks[: len(row)] = [bool(cell.strip()) for cell in row]
    blocks = _side_blocks(rows, data, filled()) if len(_blocks_in(sample)) > 1 else []
    beside = frozenset(int(place) for block in blocks for place in block)
    header = find_header([["" if place in beside else cell for place, cell in enumerate(row)] for row in rows], data)
    if not blocks:
        return header
    spans = (" to ".join(dict.fromkeys(_letters(left + place) for place in block[[0, -1]])) for block in blocks)
    where = f"{'columns' if len(beside) > 1 else 'column'} {', '.join(spans)}"
    advice = f" A side table was skipped ({where}); if it is part of the table, delete the empty column."
    reading = header.reading | {"Side table skipped": where}
    return replace(header, beside=beside, reading=reading, advice=advice + header.advice)


def _blocks_in(filled: Bools) -> list[Ints]:
    """Runs of columns between empty ones. A title, alone in its row, joins none."""
    used = np.flatnonzero(filled[filled.sum(axis=1) > 1].any(axis=0))
    return np.split(used, np.flatnonzero(np.diff(used) > 1) + 1)


def _side_blocks(rows: list[list[str]], data: Data, filled: Bools) -> list[Ints]:
    """The blocks that do not share the main one's rows. The others are parts of it, with a spacer between."""

    def names_outcome(block: Ints) -> bool:
        cells = (cell for row in rows for cell in row[block[0] : block[-1] + 1] if cell)
        return data.outcome is not None and plain(data.outcome) in map(plain, cells)

    main, *others = sorted(_blocks_in(filled), key=lambda block: -np.count_nonzero(filled[:, block]))
    wanted = [] if names_outcome(main) else [block[0] for block in others if names_outcome(block)]
    others = [block for block in others if block[0] not in wanted and block[0] >= len(data.columns or ())]
    own = np.flatnonzero(filled[:, main].any(axis=1))
    return [block for block in others if _is_apart(np.flatnonzero(filled[:, block].any(axis=1)), own)]


def _is_apart(rows: Ints, main: Ints) -> bool:
    below, beyond = np.count_nonzero(main > rows[-1]), np.count_nonzero(rows > main[-1])
    is_solid = len(rows) > 0.8 * (rows[-1] - rows[0] + 1)
    # The latest few cases may lack their results, which makes no side table of those columns.
    return bool(2 * below >= len(main) or (is_solid and max(below, beyond) >= max(_CLEAR_ROWS, len(main) / 4)))


def _letters(column: int) -> str:
    """A column's name in a sheet, from its position."""
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(65 + column % 26)
