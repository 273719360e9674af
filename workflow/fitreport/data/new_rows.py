"""Reads rows that are to be scored, some at a time. A faulty cell costs only its own row."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa

from fitreport.config.schema import Data
from fitreport.data.cells import MARKERS, Cells, Text, as_text, true_as_one
from fitreport.data.columns import Interpreter
from fitreport.data.durations import check_unit
from fitreport.data.missing_codes import refuse_codes_to_score
from fitreport.data.readers import RawTable, Streamed
from fitreport.data.sheet import like
from fitreport.errors import InputError
from fitreport.formula.names import find_column, listed
from fitreport.stats.arrays import Bools
from fitreport.stored.equations import Equation

PART_ROWS, PART_CELLS = 200_000, 10_000_000


@dataclass(frozen=True)
class Part:
    frame: pd.DataFrame
    """The model's columns, as in a run."""
    strays: dict[str, Bools]
    """By column of numbers, the cells that hold something else."""
    kept: list[pa.ChunkedArray]
    """As the file holds them."""


@dataclass
class _FirstRows:
    """Stands for a long file where its habits settle a doubt, so that it is never read whole."""

    table: Streamed
    names: tuple[str, ...]
    reading: dict[str, str]
    advice: str = ""

    def read(self, positions: Sequence[int]) -> Iterator[Cells]:
        for columns in islice(self.table.parts(positions, PART_ROWS // 10), 1):
            yield from map(self.table.cells, positions, columns)


def parts_of(table: RawTable, data: Data, equation: Equation, keep: Sequence[str]) -> Iterator[Part]:
    """The equation's columns, and those to keep, are spelt as in the table."""
    names, levels = equation.formula.columns, equation.text_columns
    wanted = list(dict.fromkeys([*names, *keep]))
    if repeated := [name for name in wanted if table.names.count(name) > 1]:
        raise InputError(f"more than one column is named {listed(repeated)}. Rename them in the file.")
    habits = _FirstRows(table, table.names, table.reading) if isinstance(table, Streamed) else table
    # Among categories, a word such as NA is a level if the model knows it, and otherwise a gap.
    missing = {
        name: [*(data.missing or ()), *(word for word in MARKERS if word not in levels.get(name, ()))] for name in names
    }
    readers = {name: Interpreter(habits, data.model_copy(update={"missing": missing[name]})) for name in names}
    size, is_first = min(PART_ROWS, PART_CELLS // len(equation.encoding.names)), True
    for stored, cells in _read(table, wanted, names, size):
        columns, strays = {}, {}
        for name, reader in readers.items():
            check_unit(equation, name, cells[name])
            if name in levels and is_first:
                known = pd.Categorical([], categories=sorted(set(levels[name])))
                columns[name] = like(known, name, cells[name], reader, "the model knows it by")
            elif name in levels:
                columns[name] = reader.labels(name, cells[name], known=sorted(set(levels[name])))
            else:
                numbers = true_as_one(cells[name]) if equation.takes_true_as_one else cells[name]
                columns[name], strays[name] = reader.numbers_and_strays(name, numbers)
                refuse_codes_to_score(equation, name, np.asarray(columns[name]), data.not_missing)
        is_first = False
        yield Part(
            pd.DataFrame(columns, pd.RangeIndex(len(stored[wanted[0]]))), strays, [stored[name] for name in keep]
        )


def columns_named(names: Sequence[str], table: RawTable) -> list[str]:
    return [find_column(name, [each for each in table.names if each]) for name in names]


def _read(
    table: RawTable, wanted: list[str], used: Sequence[str], size: int
) -> Iterator[tuple[dict[str, pa.ChunkedArray], dict[str, Cells]]]:
    positions = [table.names.index(name) for name in wanted]
    if not isinstance(table, Streamed):
        whole = dict(zip(wanted, table.read(positions), strict=True))
        yield {name: _as_stored(cells) for name, cells in whole.items()}, whole
        return
    for columns in table.parts(positions, size):
        stored = dict(zip(wanted, columns, strict=True))
        yield stored, {name: table.cells(table.names.index(name), stored[name]) for name in used}


def _as_stored(cells: Cells) -> pa.ChunkedArray:
    if not isinstance(cells, Text) and not (np.nan_to_num(cells) % 1 == 0).all():
        return pa.chunked_array([pa.array(cells, from_pandas=True)])
    text = as_text(cells)
    return pa.chunked_array([text.values.take(text.codes)])
