"""One reader for each file format. To add a format, write a `RawTable` for it and pick it in `open_table`."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Protocol, runtime_checkable

import pyarrow as pa

from fitreport.config.schema import Data
from fitreport.config.schema.data import PACKAGE_SUFFIXES, PARQUET_SUFFIXES
from fitreport.data.cells import Cells
from fitreport.data.limits import check_width
from fitreport.errors import InputError, nearest
from fitreport.estimates import Alert
from fitreport.formula.left_side import LeftSide
from fitreport.formula.names import listed, plain

_NOT_READ = {".rds", ".rdata", ".rda", ".json", ".jsonl", ".zip", ".bz2", ".xz", ".7z", ".feather", ".numbers", ".pdf"}
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class RawTable(Protocol):
    names: tuple[str, ...]
    """Of the columns, without outer spaces. Some may be empty or repeated."""
    reading: dict[str, str]
    """How the file is read, for the report. Complete once the columns have been read."""
    advice: str
    """What to add when a column is not found, since the header may have been looked for in the wrong place."""

    def read(self, positions: Sequence[int]) -> Iterator[Cells]:
        """The columns at these positions, in the order given."""


@runtime_checkable
class Streamed(Protocol):
    """A table that can also be read some rows at a time."""

    def parts(self, positions: Sequence[int], size: int) -> Iterator[list[pa.ChunkedArray]]:
        """The columns as they are stored, for about `size` rows."""

    def cells(self, position: int, column: pa.ChunkedArray) -> Cells: ...


def open_table(data: Data, parquet: bytes = b"", outcome: LeftSide | None = None) -> RawTable:
    """`parquet`, if given, is read in place of the file at data.path. `outcome` is a formula's, and like
    `data.outcome` may show which of two layouts the file has."""
    path = Path(data.path)
    try:
        if not parquet and path.is_dir():
            return _folder(data)
        with io.BytesIO(parquet) if parquet else path.open("rb") as file:
            start = file.read(4)
    except FileNotFoundError:
        hint = nearest(path.name, (other.name for other in path.parent.glob("*")))
        raise InputError(f"there is no such file in {path.parent}. Correct `data.path`.{hint}") from None
    except OSError as error:
        raise InputError(f"it cannot be opened ({error.strerror}). Correct `data.path`.") from None
    outcome = outcome or (LeftSide(data.outcome) if data.outcome else None)
    table = _reader(data, path.suffix.lower(), start, parquet, outcome)
    check_width(len(table.names))
    return table


def is_parquet(path: Path) -> bool:
    """Whether it is a Parquet file, or a folder, which is read for no other kind."""
    if path.is_dir():
        return True
    with path.open("rb") as file:
        return file.read(4) == b"PAR1"


def doubts_of(table: RawTable, used: Sequence[str], lead: str = "") -> tuple[Alert, ...]:
    """Cautions about how the `used` columns were read. Refuses one that may have been misread, or taken for another."""
    alerts = list(getattr(table, "alerts", ()))
    for name in used:
        if fault := getattr(table, "faults", {}).get(name):
            raise InputError(fault)
        if caution := getattr(table, "cautions", {}).get(name):
            alerts.append(Alert("caution", caution))
        key = plain(name).removesuffix(".")
        # Names in another letter case are plainly two, as a statistician's x and X are.
        matching = [other for other in table.names if plain(other).removesuffix(".") == key and other not in used]
        if twins := [other for other in matching if other.casefold() != name.casefold()]:
            if same := [other for other in twins if plain(other) == plain(name)]:
                raise InputError(
                    f"two columns are named {name!a} and {same[0]!a}, which differ only by an invisible character or "
                    "the width of their letters. Rename one in the file."
                )
            text = (
                f"The column '{name}' was used, and not {listed(twins)}, whose name differs only by a final full stop. "
                "If they are one column, join them in the file."
            )
            alerts.append(Alert("caution", text))
    return tuple(replace(alert, text=lead + alert.text) for alert in alerts)


def _reader(data: Data, suffix: str, start: bytes, parquet: bytes, outcome: LeftSide | None) -> RawTable:
    """Imports are late, so that a run pays only for its own format. Many an .xls is really text, so bytes decide."""
    if suffix in _NOT_READ:
        raise InputError(f"{suffix} files cannot be read. Unpack it, or save the table as CSV, Excel or Parquet.")
    if start == b"PAR1" or suffix in PARQUET_SUFFIXES:
        from fitreport.data.readers.parquet import Parquet

        _refuse_layout_keys(data)
        return Parquet(data, parquet)
    if suffix in PACKAGE_SUFFIXES:
        from fitreport.data.readers.statistical_files import Package

        _refuse_layout_keys(data)
        return Package(data, suffix)
    if start in _WORKBOOKS:
        from fitreport.data.readers.workbook import Workbook

        return Workbook(data)

    from fitreport.data.readers.delimited import open_delimited

    return open_delimited(data, outcome)


def _folder(data: Data) -> RawTable:
    from fitreport.data.readers.folder import ParquetFolder

    _refuse_layout_keys(data)
    table = ParquetFolder(data)
    check_width(len(table.names))
    return table


def _refuse_layout_keys(data: Data) -> None:
    for key in ("columns", "header_row"):
        if getattr(data, key) is not None:
            raise InputError(
                f"`data.{key}` is for text and workbooks; this file names its own columns. Remove the key."
            )
