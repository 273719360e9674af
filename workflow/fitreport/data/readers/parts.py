"""The parts of a folder of Parquet files as one table: their keys, and their columns joined by name."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from fitreport.data import folders
from fitreport.data.readers.parquet import Notes, notes_of, opened
from fitreport.data.readers.wider_types import widened, wider_type
from fitreport.errors import InputError
from fitreport.formula.names import listed


@dataclass(frozen=True)
class Part:
    path: Path
    name: str
    """Its path from the folder."""
    keys: dict[str, str | None]
    types: dict[str, pa.DataType]
    """Of the columns that it stores."""
    notes: Notes
    metadata: pq.FileMetaData

    @property
    def rows(self) -> int:
        return int(self.metadata.num_rows)

    def open(self) -> AbstractContextManager[pq.ParquetFile]:
        return opened(self.path, f"its part {self.name}", self.metadata)

    def is_blank(self, name: str) -> bool:
        """Whether the footer says that the column has no value. A writer then has to guess its type."""
        paths = [column.path for column in self.metadata.schema]
        if name not in paths:
            return False
        groups = map(self.metadata.row_group, range(self.metadata.num_row_groups))
        found = (group.column(paths.index(name)).statistics for group in groups)
        return sum(each.null_count for each in found if each is not None and each.has_null_count) == self.rows


@dataclass(frozen=True)
class Dataset:
    parts: tuple[Part, ...]
    """Those that have rows, in order."""
    schema: pa.Schema
    """The stored columns in types that hold every part's values, and then the keys as text."""
    keys: tuple[str, ...]
    """The columns that only the paths hold."""
    faults: dict[str, str]
    """By column, why its parts cannot be joined. That matters only if it is used."""

    @property
    def rows(self) -> int:
        return sum(part.rows for part in self.parts)

    def column(self, part: Part, name: str) -> pa.ChunkedArray:
        with part.open() as file:
            stored = file.read([name]).column(0) if name in part.types else None
        return self._joined(part, name, stored, part.rows)

    def batches(self, part: Part, names: Sequence[str], size: int) -> Iterator[list[pa.ChunkedArray]]:
        """These columns of one part, for at most `size` rows at a time."""
        with part.open() as file:
            for batch in file.iter_batches(size, columns=[name for name in names if name in part.types]):
                stored = {name: pa.chunked_array([batch[name]]) for name in batch.schema.names}
                yield [self._joined(part, name, stored.get(name), batch.num_rows) for name in names]

    def _joined(self, part: Part, name: str, stored: pa.ChunkedArray | None, rows: int) -> pa.ChunkedArray:
        """The column in the table's type. One that the part does not store is its key, or else is missing."""
        if name in self.faults:
            raise InputError(self.faults[name])
        kind = self.schema.field(name).type
        if stored is not None and stored.null_count < rows:
            try:
                stored = widened(stored.cast(part.types[name]), kind)
            except pa.ArrowException as error:
                raise InputError(
                    f"the column '{name}' of {part.name} does not fit the other parts' type, {kind} ({error}). "
                    "Write the parts with one type."
                ) from None
        elif stored is not None or name not in part.keys:
            stored = pa.chunked_array([pa.nulls(rows, kind)])
        return _from_key(part, name, stored, kind, rows) if name in part.keys else stored


def dataset_of(path: Path) -> Dataset:
    """Of a folder, or of one Parquet file. Only the footers are read."""
    folder = path if path.is_dir() else path.parent
    parts = tuple(part for file in folders.files_of(path) if (part := part_of(folder, file)).rows)
    if not parts:
        raise InputError("it has columns but no rows. Check `data.path`.")
    for part in parts:
        if part.keys.keys() != parts[0].keys.keys():
            first, second = (listed(list(each.keys)) or "none" for each in (parts[0], part))
            raise InputError(
                f"its parts have different keys: {first} for {parts[0].name}, and {second} for {part.name}. "
                "One may be a copy, or of another table. Move it out."
            )
    types, faults = {}, {}
    names = list(dict.fromkeys(name for part in parts for name in part.types))
    spellings = Counter(name.strip().casefold() for name in names)
    for name in names:
        try:
            types[name] = _type_of(name, [part for part in parts if name in part.types])
            if spellings[name.strip().casefold()] > 1:
                _refuse_respelt(name, parts)
        except InputError as error:
            types[name], faults[name] = pa.null(), str(error)
    keys = tuple(key for key in parts[0].keys if key not in types)
    return Dataset(parts, pa.schema(types | dict.fromkeys(keys, pa.large_string())), keys, faults)


def part_of(folder: Path, path: Path) -> Part:
    name = path.relative_to(folder).as_posix()
    with opened(path, f"its part {name}") as file:
        schema, notes = file.schema_arrow, notes_of(file)
        if repeated := [each for each, count in Counter(schema.names).items() if count > 1]:
            raise InputError(f"its part {name} has more than one column named {listed(repeated)}. Rename them.")
        types = dict(zip(schema.names, schema.types, strict=True)) | notes.encoded_durations
        return Part(path, name, folders.keys_of(folder, path), types, notes, file.metadata)


def _type_of(name: str, parts: list[Part]) -> pa.DataType:
    """`parts` are those that store the column."""
    if not _can_join(name, parts):
        parts = [part for part in parts if not part.is_blank(name)]
    if not _can_join(name, parts):
        examples = {part.notes.special_type(name) or str(part.types[name]): part.name for part in reversed(parts)}
        shown = ", and ".join(f"{kind} in {where}" for kind, where in reversed(examples.items()))
        raise InputError(f"the column '{name}' has types that cannot be joined: {shown}. Give all parts one type.")
    return wider_type([part.types[name] for part in parts])


def _can_join(name: str, parts: list[Part]) -> bool:
    meanings = {part.notes.special_type(name) for part in parts}
    return len(meanings) <= 1 and wider_type([part.types[name] for part in parts]) is not None


def _refuse_respelt(name: str, parts: Sequence[Part]) -> None:
    for part in (part for part in parts if name not in part.types):
        if others := [other for other in part.types if other.strip().casefold() == name.strip().casefold()]:
            raise InputError(f"the column '{name}' is spelt '{others[0]}' in {part.name}. Give all parts one name.")


def _from_key(part: Part, name: str, stored: pa.ChunkedArray | None, kind: pa.DataType, rows: int) -> pa.ChunkedArray:
    """Some writers store a key in the parts as well. The two must then agree."""
    text, plain = part.keys[name], kind.value_type if pa.types.is_dictionary(kind) else kind
    # DuckDB has written a missing key as NULL.
    if stored is not None and stored.null_count == rows and text in (None, "", "NULL"):
        return stored
    with suppress(pa.ArrowException):
        key = pa.array([text], pa.large_string()).cast(plain)[0]
        if stored is None:
            return pa.chunked_array([pa.repeat(key, rows)]).cast(kind)
        if pc.all(pc.equal(stored.cast(plain), key), skip_nulls=False).as_py():
            return stored
    raise InputError(
        f"the key '{name}' in the path {part.name} does not agree with the stored column of that name. Rename one."
    )
