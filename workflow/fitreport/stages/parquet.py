"""A record's tree as a Parquet table. What does not fit the table is JSON in the file's metadata, under `fitreport`.

The table is made of blocks: the whole record, or the records in one of its fields. A block has as many rows as its
longest array, or one. Each array of that length is a column, named by its path, such as `cases.weight`; one with more
axes is several, such as `columns.0` and `columns.1`. The plain fields of a block are columns too, unless it is the
whole record.

Arrow's arrays are made from buffers and read as buffers, because `pa.array` and `to_numpy` import pandas, which takes
longer than most stages do.
"""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, product
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from fitreport.stages import trees

KEY = b"fitreport"
GROUP_ROWS = 2**17
"""Rows are written and read this many at a time, so that no large array is ever held twice."""
COLUMNS_AT_ONCE = 16
"""So few are read into memory that is used again. Fresh memory for a wide table costs as much as decoding it."""
LONG = 10_000
"""An array this long is too much for the metadata. It is a column even if it ends before its block does."""
FIELD_TYPES = {(str,): object, (bool,): bool, (int,): np.int64, (float,): float, (float, int): float}
"""The dtype of a field's column, by the types of its values. Any other field stays in the metadata."""

Piece = tuple[int, np.ndarray]
"""The row at which some values of a column start, and the values."""


@dataclass(frozen=True)
class Column:
    values: np.ndarray
    is_present: np.ndarray | None = None

    @classmethod
    def of(cls, pieces: list[Piece], length: int) -> "Column":
        if len(first := pieces[0][1]) == length:
            return cls(first)
        values, is_present = np.zeros(length, first.dtype), np.zeros(length, bool)
        for start, piece in pieces:
            values[start : start + len(piece)], is_present[start : start + len(piece)] = piece, True
        return cls(values, is_present)

    def field(self, name: str) -> pa.Field:
        kind = pa.string() if self.values.dtype == object else pa.from_numpy_dtype(self.values.dtype)
        return pa.field(name, kind, nullable=self.is_present is not None)

    def to_arrow(self, kind: pa.DataType, rows: slice) -> pa.Array:
        values = self.values[rows]
        if values.dtype == object:
            texts = [(text or "").encode() for text in values]
            content = [np.cumsum([0, *map(len, texts)], dtype=np.int32), b"".join(texts)]
        else:
            content = [np.packbits(values, bitorder="little") if values.dtype == bool else np.ascontiguousarray(values)]
        nulls = None if self.is_present is None else pa.py_buffer(np.packbits(self.is_present[rows], bitorder="little"))
        return pa.Array.from_buffers(kind, len(values), [nulls, *map(pa.py_buffer, content)])


def encode(tree: Any, rows: str | None, axis: int) -> bytes:
    """`rows` is the path of the field that holds the blocks, and `axis` that of each array which runs down the table.

    The fields that become columns are taken out of `tree`.
    """
    blocks = [tree] if rows is None else list(_blocks(tree, rows))
    arrays = [list(_arrays(block)) for block in blocks]
    lengths = [max([int(rows is not None), *(array.shape[axis] for _, array in own)]) for own in arrays]
    starts = list(accumulate(lengths, initial=0))
    fields = {} if rows is None else _take_fields(blocks, lengths)
    pieces: dict[str, list[Piece]] = {}
    in_table = {}
    for start, length, own in zip(starts, lengths, arrays, strict=False):
        for name, array in (pair for pair in own if pair[1].shape[axis] >= min(length, LONG)):
            parts = dict(_parts(name, array, axis))
            # Two keys of the user's may spell the same name, and two blocks may differ in an array's type.
            earlier = (pieces[key][-1] for key in parts if key in pieces)
            if all(at < start and piece.dtype == array.dtype for at, piece in earlier):
                in_table[id(array)] = {"column": name, "start": start}
                for key, part in parts.items():
                    pieces.setdefault(key, []).append((start, part))
    columns = fields | {name: Column.of(own, starts[-1]) for name, own in pieces.items()}
    if rows and isinstance(tree, list) and blocks:
        # Such a list has an entry for each model, which its rows do not always name.
        owners = [position for position, entry in enumerate(tree) for _ in _blocks(entry, rows)]
        columns = {"position": Column(np.repeat(owners, lengths))} | columns
    rest = {"rows": rows, "fields": list(fields), "starts": starts[:-1], "record": tree}
    return _written(columns, starts[-1], trees.to_json(rest, in_table))


def decode(source: BinaryIO, axis: int) -> Any:
    """The tree that `encode` was given. Its arrays are read-only."""
    file = pq.ParquetFile(source, pre_buffer=False, thrift_string_size_limit=2**31 - 1)
    arrays: list[np.ndarray] = []
    targets: dict[str, list[Piece]] = {}

    def to_be_filled(dtype: str, shape: list[int], column: str, start: int) -> np.ndarray:
        arrays.append(np.empty(shape, dtype))
        for name, part in _parts(column, arrays[-1], axis):
            targets.setdefault(name, []).append((start, part))
        return arrays[-1]

    rest = trees.from_json(file.metadata.metadata[KEY], to_be_filled)
    fields: dict[str, list[Any]] = {name: [] for name in rest["fields"]}
    for name, first, column in _read(file, [*fields, *targets]):
        if name in fields:
            fields[name] += column.to_pylist()
        for start, part in targets.get(name, ()):
            low, high = max(start, first), min(start + len(part), first + len(column))
            if low < high:
                part[low - start : high - start] = _to_numpy(column, part.dtype)[low - first : high - first]
    for array in arrays:
        array.flags.writeable = False
    if fields:
        for block, start in zip(_blocks(rest["record"], rest["rows"]), rest["starts"], strict=True):
            block |= {name: values[start] for name, values in fields.items()}
    return rest["record"]


def _blocks(node: Any, path: str) -> Iterator[dict[str, Any]]:
    """The records at a dotted path, through any lists on the way."""
    if isinstance(node, list | tuple):
        for entry in node:
            yield from _blocks(entry, path)
    elif node is not None:
        field, _, further = path.partition(".")
        yield from _blocks(node[field], further) if path else [node]


def _arrays(node: Any, path: str = "") -> Iterator[tuple[str, np.ndarray]]:
    """Each array of numbers, with its dotted path."""
    if isinstance(node, np.ndarray) and node.ndim and node.dtype.kind in "biuf" and node.dtype.isnative:
        yield path[1:] or "value", node
    elif isinstance(node, dict | list | tuple):
        for key, value in node.items() if isinstance(node, dict) else enumerate(node):
            if not isinstance(value, str | float):
                yield from _arrays(value, f"{path}.{key}")


def _parts(name: str, array: np.ndarray, axis: int) -> Iterator[tuple[str, np.ndarray]]:
    """The array's columns with their names, as views of it."""
    if array.ndim == 1:
        yield name, array
    else:
        for place, part in enumerate(array if axis else array.swapaxes(0, 1)):
            yield from _parts(f"{name}.{place}", part, axis)


def _take_fields(blocks: list[dict[str, Any]], lengths: list[int]) -> dict[str, Column]:
    """Takes out of the blocks each plain field that all of them have, and repeats it for each of a block's rows."""
    columns = {}
    for name in [name for first in blocks[:1] for name in first if all(name in block for block in blocks)]:
        kinds = {type(block[name]) for block in blocks} - {type(None)}
        if dtype := FIELD_TYPES.get(tuple(sorted(kinds, key=str))):
            values = [block.pop(name) for block in blocks]
            is_present = np.repeat([value is not None for value in values], lengths)
            filled = np.array([0 if value is None else value for value in values], dtype)
            columns[name] = Column(np.repeat(filled, lengths), is_present)
    return columns


def _written(columns: dict[str, Column], length: int, rest: bytes) -> bytes:
    schema, sink = pa.schema([column.field(name) for name, column in columns.items()]), io.BytesIO()
    # Compression, dictionaries and statistics would each take longer than all the rest.
    plainly = {"compression": "none", "use_dictionary": False, "write_statistics": False, "store_schema": False}
    with pq.ParquetWriter(sink, schema, write_batch_size=GROUP_ROWS, **plainly) as writer:
        for start in range(0, length if columns else 0, GROUP_ROWS):
            rows = slice(start, start + GROUP_ROWS)
            arrays = [column.to_arrow(kind, rows) for column, kind in zip(columns.values(), schema.types, strict=True)]
            writer.write_batch(pa.RecordBatch.from_arrays(arrays, schema=schema))
        writer.add_key_value_metadata({KEY: rest})
    return sink.getvalue()


def _read(file: pq.ParquetFile, names: list[str]) -> Iterator[tuple[str, int, pa.Array]]:
    """These columns in pieces, each with its column's name and the number of its first row."""
    for number, at in product(range(file.num_row_groups), range(0, len(names), COLUMNS_AT_ONCE)):
        group = file.read_row_group(number, names[at : at + COLUMNS_AT_ONCE], use_threads=False)
        for name, column in zip(group.column_names, group.columns, strict=True):
            yield name, number * GROUP_ROWS, column.chunk(0)


def _to_numpy(column: pa.Array, dtype: np.dtype) -> np.ndarray:
    content = column.buffers()[1]
    if dtype.kind == "b":
        return np.unpackbits(np.frombuffer(content, np.uint8), count=len(column), bitorder="little")
    return np.frombuffer(content, dtype, len(column))
