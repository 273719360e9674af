"""Parquet files, one column at a time."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from fitreport.config.schema import Data
from fitreport.data.cells import Cells, Text, as_coded, as_dated, as_printed
from fitreport.data.periods import Dates, Period, days_after
from fitreport.errors import InputError
from fitreport.formula.names import number_label
from fitreport.stats.arrays import Floats

_PRECISIONS: dict[str, Period] = {"W": "week", "M": "month", "Q": "quarter", "Y": "year"}
_RENAMED = {"A": "Y", "H": "h", "T": "min", "S": "s", "L": "ms", "U": "us", "N": "ns"}
"""The frequencies of periods, as pandas wrote them before version 2.2."""


class Parquet:
    advice = ""

    def __init__(self, data: Data, content: bytes) -> None:
        self._path, self._content = data.path, content
        with self._open() as file:
            self._stored = file.schema_arrow.names
            described = (file.schema_arrow.pandas_metadata or {}).get("columns", ())
            self._in_pandas = {each.get("field_name", each.get("name")): each for each in described}
            if not file.metadata.num_rows:
                raise InputError("it has columns but no rows. Check `data.path`.")
        # pandas stores an unnamed index under such a name. It is no predictor.
        self.names = tuple("" if name.startswith("__index_level_") else name.strip() for name in self._stored)
        self.reading = {"Format": "Parquet"}

    def read(self, positions: Sequence[int]) -> Iterator[Cells]:
        with self._open() as file:
            for position in positions:
                yield self.cells(position, file.read([self._stored[position]]).column(0))
                pa.default_memory_pool().release_unused()

    def parts(self, positions: Sequence[int], size: int) -> Iterator[list[pa.ChunkedArray]]:
        fields = [self._stored[position] for position in positions]
        with self._open() as file:
            for batch in file.iter_batches(size, columns=fields):
                yield [pa.chunked_array([batch[field]]) for field in fields]

    def cells(self, position: int, column: pa.ChunkedArray) -> Cells:
        return _described(column, self.names[position], self._in_pandas.get(self._stored[position], {}))

    @contextmanager
    def _open(self) -> Iterator[pq.ParquetFile]:
        try:
            with pa.BufferReader(self._content) if self._content else pa.OSFile(self._path) as source:
                yield pq.ParquetFile(source, pre_buffer=False)
        except (pa.ArrowException, OSError, json.JSONDecodeError) as error:
            raise InputError(f"it cannot be read as Parquet ({error}). Export it again.") from None


def _described(column: pa.ChunkedArray, name: str, in_pandas: dict[str, Any]) -> Cells:
    """Parquet has no periods, and categories only of text. What pandas wrote beside the table tells the rest."""
    if period := re.fullmatch(r"period\[([0-9]*)([A-Za-z]+)(.*)]", str(in_pandas.get("numpy_type"))):
        return _periods(column, name, period[1], _RENAMED.get(period[2], period[2]), period[3])
    cells, declared = _cells(column, name), in_pandas.get("pandas_type") == "categorical"
    if isinstance(cells, Text):
        rank = _rank(cells, column, declared) if pa.types.is_dictionary(column.type) else None
        return replace(cells, is_category=cells.is_category or declared, rank=rank)
    if not declared:
        return cells
    text, stored = as_coded(cells)
    labels = ["" if np.isnan(number) else number_label(number) for number in stored]
    return replace(text, values=pa.array(labels, pa.large_string()), is_category=True)


def _rank(cells: Text, column: pa.ChunkedArray, declared: bool) -> Floats | None:
    """None for an order that nobody chose: that of the alphabet, or that in which the rows first show the levels."""
    levels = Text.of(column.unify_dictionaries().chunk(0).dictionary).values
    rank = pc.index_in(cells.values, levels).to_numpy(zero_copy_only=False).astype(float)
    present = cells.values.filter(pc.not_equal(cells.values, ""))
    in_order = levels.filter(pc.is_in(levels, present))
    unchosen = in_order.equals(present.sort()) or (not declared and in_order.equals(present))
    return None if unchosen and not column.type.ordered else rank


def _periods(column: pa.ChunkedArray, name: str, multiple: str, unit: str, anchor: str) -> Text:
    ordinals = column.cast(pa.int64())
    text = Text.of(ordinals)
    distinct = pc.if_else(pc.equal(text.values, ""), None, text.values).cast(pa.int64())
    stored = distinct.to_numpy(zero_copy_only=False).astype(float)
    try:
        periods = pd.PeriodIndex.from_ordinals(distinct.fill_null(0).to_numpy(), freq=multiple + unit + anchor)
    except ValueError:
        raise InputError(f"the column '{name}' holds periods of an unknown length. Save it as dates.") from None
    first, last = (
        days_after("1970-01-01", np.where(np.isnan(stored), np.nan, periods.asfreq("D", end).asi8))
        for end in ("S", "E")
    )
    return as_dated(replace(text, stored=stored, rank=stored), Dates(first, last, _PRECISIONS.get(unit, "day")))


def _cells(column: pa.ChunkedArray, name: str) -> Cells:
    kind = column.type
    if _has_long_integers(column):
        return Text.of(column)
    if pa.types.is_float32(kind) or pa.types.is_decimal(kind):
        return as_printed(column)
    if pa.types.is_integer(kind) or pa.types.is_floating(kind):
        return column.cast(pa.float64(), safe=False).to_numpy()
    try:
        return Text.of(column, is_category=pa.types.is_dictionary(kind))
    except pa.ArrowException:
        raise InputError(f"the column '{name}' holds {kind}, not numbers or text. Leave it out.") from None


def _has_long_integers(column: pa.ChunkedArray) -> bool:
    """As doubles, two long identifiers could become one."""
    if not (pa.types.is_integer(column.type) or pa.types.is_decimal(column.type)):
        return False
    return any(abs(end or 0) > 2**53 for end in pc.min_max(column).as_py().values())
