"""Finds summaries, keys and notes that stand beside a table, beyond an empty column."""

import numpy as np

from fitreport.stats.arrays import Bools, Ints

_CLEAR_ROWS = 10
"""A block with hardly a gap does not miss this many rows at its end by chance."""


def blocks_in(filled: Bools) -> list[Ints]:
    """Runs of columns between empty ones. `filled` marks the cells with content, of which a lone title joins none."""
    used = np.flatnonzero(filled[filled.sum(axis=1) > 1].any(axis=0))
    return np.split(used, np.flatnonzero(np.diff(used) > 1) + 1)


def side_blocks(filled: Bools) -> list[Ints]:
    """Those that do not share the rows of the fullest. The others are parts of it, with a spacer between."""
    blocks = sorted(blocks_in(filled), key=lambda block: -np.count_nonzero(filled[:, block]))
    main = np.flatnonzero(filled[:, blocks[0]].any(axis=1))
    return [block for block in blocks[1:] if _is_apart(np.flatnonzero(filled[:, block].any(axis=1)), main)]


def _is_apart(rows: Ints, main: Ints) -> bool:
    below, beyond = np.count_nonzero(main > rows[-1]), np.count_nonzero(rows > main[-1])
    is_solid = len(rows) > 0.8 * (rows[-1] - rows[0] + 1)
    return bool(2 * below >= len(main) or (is_solid and max(below, beyond) >= _CLEAR_ROWS))
