"""Parquet files, one column at a time."""

import base64
import json
import os
import re
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from fitreport.config.schema import Data
from fitreport.data.cells import Cells, Text, as_coded, as_dated, as_printed
from fitreport.data.durations import SECONDS_A_DAY, as_durations, stored_days
from fitreport.data.periods import Dates, Period, days_after
from fitreport.errors import InputError
from fitreport.formula.names import number_label
from fitreport.stats.arrays import Floats
from fitreport.stats.days import DAYS_A_MONTH

LAST_MOMENT = datetime(9999, 12, 31, 9)
"""In UTC. It is still in that year in every zone."""
_PRECISIONS: dict[str, Period] = {"W": "week", "M": "month", "Q": "quarter", "Y": "year"}
_RENAMED = {"A": "Y", "H": "h", "T": "min", "S": "s", "L": "ms", "U": "us", "N": "ns"}
"""The frequencies of periods, as pandas wrote them before version 2.2."""


@dataclass(frozen=True)
class Notes:
    """What a file says of its columns beyond their Arrow types."""

    in_pandas: dict[str, dict[str, Any]]
    intervals: frozenset[str]
    encoded_durations: dict[str, pa.DataType]

    def special_type(self, field: str) -> str:
        """What the stored values stand for, where their Arrow type does not tell."""
        in_numpy = str(self.in_pandas.get(field, {}).get("numpy_type"))
        return "interval" if field in self.intervals else in_numpy if in_numpy.startswith("period") else ""

    def is_marked(self, field: str) -> bool:
        return bool(self.special_type(field)) or self.in_pandas.get(field, {}).get("pandas_type") == "categorical"


class Columnar:
    """What a Parquet file and a folder of them share: the way from a stored column to its cells."""

    advice = ""

    def __init__(self, stored: Sequence[str], notes: Notes, rows: int) -> None:
        self._stored, self._notes, self.rows = stored, notes, rows
        # pandas stores an unnamed index under such a name. It is no predictor.
        self.names = tuple("" if name.startswith("__index_level_") else name.strip() for name in stored)
        self.reading = {"Format": "Parquet"}
        self._durations: list[str] = []

    def cells(self, position: int, column: pa.ChunkedArray) -> Cells:
        name, field, notes = self.names[position], self._stored[position], self._notes
        in_pandas = notes.in_pandas.get(field, {})
        if field in notes.encoded_durations:
            column = column.cast(notes.encoded_durations[field])
        days = _interval_days(column) if field in notes.intervals else _duration_days(column, in_pandas)
        if days is None:
            return _described(_plain(column), name, in_pandas)
        if name not in self._durations:
            self._durations.append(name)
            self.reading["Durations, read as days"] = ", ".join(self._durations)
        return replace(as_durations(days), is_category=in_pandas.get("pandas_type") == "categorical")


class Parquet(Columnar):
    def __init__(self, data: Data, content: bytes) -> None:
        self._source = content or Path(data.path)
        with opened(self._source) as file:
            super().__init__(file.schema_arrow.names, notes_of(file), file.metadata.num_rows)
        if not self.rows:
            raise InputError("it has columns but no rows. Check `data.path`.")

    def read(self, positions: Sequence[int]) -> Iterator[Cells]:
        with opened(self._source) as file:
            for position in positions:
                yield self.cells(position, file.read([self._stored[position]]).column(0))
                pa.default_memory_pool().release_unused()

    def parts(self, positions: Sequence[int], size: int) -> Iterator[list[pa.ChunkedArray]]:
        fields = [self._stored[position] for position in positions]
        with opened(self._source) as file:
            for batch in file.iter_batches(size, columns=fields):
                yield [pa.chunked_array([batch[field]]) for field in fields]


@contextmanager
def opened(file: Path | bytes, subject: str = "it", footer: pq.FileMetaData | None = None) -> Iterator[pq.ParquetFile]:
    """`subject` is what an error calls the file. `footer` saves reading it again."""
    try:
        with pa.BufferReader(file) if isinstance(file, bytes) else pa.OSFile(os.fsencode(file)) as source:
            # In nanoseconds, which is Arrow's default, a day outside the years 1677 to 2262 wraps round.
            yield pq.ParquetFile(source, metadata=footer, pre_buffer=False, coerce_int96_timestamp_unit="us")
    except (pa.ArrowException, OSError, json.JSONDecodeError) as error:
        raise InputError(f"{subject} cannot be read as Parquet ({error}). Export it again.") from None


def notes_of(file: pq.ParquetFile) -> Notes:
    described = (file.schema_arrow.pandas_metadata or {}).get("columns", ())
    return Notes(
        {each.get("field_name", each.get("name")): each for each in described},
        frozenset(each.path for each in file.schema if each.converted_type == "INTERVAL"),
        _encoded_durations(file),
    )


def _encoded_durations(file: pq.ParquetFile) -> dict[str, pa.DataType]:
    """Arrow reads a dictionary of durations back as bare integers. The schema that it stored has their unit."""
    stored = (file.metadata.metadata or {}).get(b"ARROW:schema")
    schema = pa.ipc.read_schema(pa.py_buffer(base64.b64decode(stored))) if stored else ()
    kinds = {field.name: field.type.value_type for field in schema if pa.types.is_dictionary(field.type)}
    return {name: kind for name, kind in kinds.items() if pa.types.is_duration(kind)}


def _duration_days(column: pa.ChunkedArray, in_pandas: dict[str, Any]) -> Floats | None:
    # fastparquet stores a timedelta as a time of day.
    is_timedelta = pa.types.is_time64(column.type) and str(in_pandas.get("numpy_type")).startswith("timedelta")
    return stored_days(column, column.type.unit) if is_timedelta or pa.types.is_duration(column.type) else None


def _interval_days(column: pa.ChunkedArray) -> Floats:
    """Parquet's INTERVAL, which DuckDB writes and Arrow leaves as bytes: counts of months, days and milliseconds."""
    packed = b"".join(column.fill_null(bytes(12)).to_pylist())
    months, days, milliseconds = np.frombuffer(packed, "<u4").reshape(-1, 3).T.astype(float)
    seconds = (np.floor(months * DAYS_A_MONTH) + days) * SECONDS_A_DAY + milliseconds / 1000
    return np.where(column.is_null().to_numpy(), np.nan, seconds / SECONDS_A_DAY)


def _plain(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """The column in a type that Arrow can compare and print."""
    kind = column.type
    if isinstance(kind, pa.UuidType):
        return _spelt(column.cast(kind.storage_type), lambda value: str(uuid.UUID(bytes=value)))
    if pa.types.is_decimal(kind) and kind.bit_width < 128:
        return column.cast(pa.decimal128(kind.precision, kind.scale))
    if pa.types.is_date32(kind) or (pa.types.is_timestamp(kind) and kind.unit != "ns"):
        # A later one, such as infinity, has no spelling.
        last = pa.scalar(LAST_MOMENT).cast(kind)
        return pc.if_else(pc.greater(column, last), last, column)
    if "binary" in str(kind.value_type if pa.types.is_dictionary(kind) else kind) and not pa.types.is_nested(kind):
        try:
            column.cast(pa.large_string())
        except pa.ArrowException:
            # Bytes that are no text, such as a hashed key.
            return _spelt(column.cast(pa.large_binary()), lambda value: f"0x{value.hex()}")
    return column


def _spelt(column: pa.ChunkedArray, spell: Callable[[bytes], str]) -> pa.ChunkedArray:
    encoded = column.combine_chunks().dictionary_encode()
    values = pa.array(map(spell, encoded.dictionary.to_pylist()), pa.large_string())
    return pa.chunked_array([values.take(encoded.indices)])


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
    """The levels' stored order. None if nobody chose it: if it is alphabetical, or that of their first rows."""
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
    if pa.types.is_float16(kind):
        return _half_as_printed(column)
    if pa.types.is_float32(kind) or pa.types.is_decimal(kind):
        return as_printed(column)
    if pa.types.is_integer(kind) or pa.types.is_floating(kind):
        return column.cast(pa.float64(), safe=False).to_numpy()
    try:
        return Text.of(column, is_category=pa.types.is_dictionary(kind))
    except pa.ArrowException:
        raise InputError(f"the column '{name}' holds {kind}, not numbers or text. Leave it out.") from None


def _half_as_printed(column: pa.ChunkedArray) -> Floats:
    """Arrow prints a half-precision 0.3 as 0.300049, which lies above a threshold of 0.3. NumPy prints 0.3."""
    distinct, codes = np.unique(column.to_numpy(), return_inverse=True)
    return np.array([float(str(number)) for number in distinct])[codes]


def _has_long_integers(column: pa.ChunkedArray) -> bool:
    """As doubles, two long identifiers could become one."""
    if not (pa.types.is_integer(column.type) or pa.types.is_decimal(column.type)):
        return False
    return any(abs(end or 0) > 2**53 for end in pc.min_max(column).as_py().values())
