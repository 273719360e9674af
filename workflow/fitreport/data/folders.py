"""Which files of a folder are its data, and their hash and size. Light to import, since every run hashes its data."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from urllib.parse import unquote

from fitreport import artifacts
from fitreport.config.schema.data import PACKAGE_SUFFIXES, PARQUET_SUFFIXES, WORKBOOK_SUFFIXES
from fitreport.errors import InputError

NO_VALUE = "__HIVE_DEFAULT_PARTITION__"
_LOGS = {
    "_delta_log": "a Delta table",
    ".hoodie": "a Hudi table",
    ".hoodie_partition_metadata": "a Hudi table",
    "_spark_metadata": "the output of a Spark stream",
}
"""Each has a log that says which of its files are current."""
_RESULTS = (("work/fitreport.lock",), ("manifest.json", "measures.csv"))
_OTHER_TABLES = {".csv", ".tsv", ".orc", ".avro", ".jsonl", ".ndjson", ".feather", ".arrow", ".gz", ".zip", ".zst"}
_OTHER_TABLES |= PACKAGE_SUFFIXES | WORKBOOK_SUFFIXES
_NOTES = re.compile(r"readme|licen[sc]e|notice|makefile|snakefile|.*manifest", re.IGNORECASE)
_UNFINISHED = re.compile(r".*\.(parquet|pq)[._~].*|.*\._COPYING_", re.IGNORECASE)


def files_of(path: Path) -> list[Path]:
    """A folder's Parquet files in reading order, with part-2 before part-10. A file stands for itself."""
    if not path.is_dir():
        return [path]
    real = Path(os.path.realpath(path))
    _refuse_logged_above(real)
    files = list(_walk(path, {real: path}))
    if not files:
        raise InputError(f"The folder {path} holds no Parquet files. Give a folder that does, or one file.")
    return files


def keys_of(folder: Path, file: Path) -> dict[str, str | None]:
    """The hive keys in a part's path, such as site=007. Values are text, or None where they are missing."""
    pairs = [name.split("=", 1) for name in file.relative_to(folder).parts[:-1] if "=" in name[1:]]
    try:
        keys = {_unescaped(key): None if value == NO_VALUE else _unescaped(value) for key, value in pairs}
    except UnicodeError:
        raise InputError(f"A key in the path {str(file)!a} is not UTF-8. Rename its folder.") from None
    if len(keys) < len(pairs):
        raise InputError(f"The path {file} gives one key twice. Move the file, or rename a folder.")
    return keys


def sha256(path: Path) -> str:
    """Of a file, or of a folder's parts."""
    if not path.is_dir():
        return artifacts.sha256(path)
    return combined(path, {file: artifacts.sha256(file) for file in files_of(path)})


def combined(folder: Path, hashes: Mapping[Path, str]) -> str:
    """A folder's hash, from those of its parts in order. Their own names are left out: Spark makes up new ones."""
    lines = (f"{sha}  {file.parent.relative_to(folder).as_posix()}\n" for file, sha in hashes.items())
    return artifacts.digest(os.fsencode("".join(lines)))


def size(path: Path) -> int:
    """In bytes, of a file or of a folder's parts."""
    return sum(file.stat().st_size for file in files_of(path))


def refuse_shared_parts(data: Path, holdout: Path) -> None:
    if not (data.is_dir() or holdout.is_dir()):
        return
    training = set(map(os.path.realpath, files_of(data)))
    if shared := [file for file in files_of(holdout) if os.path.realpath(file) in training]:
        raise InputError(
            f"{shared[0]} is part of both the data and the holdout, so its rows would be learnt from. "
            "Move it out of the data's folder, or hold it out by a column or a date."
        )


def would_read(folder: Path, path: Path) -> bool:
    """Whether a Parquet file written to `path` would become one of the folder's parts."""
    folder, path = Path(os.path.realpath(folder)), Path(os.path.realpath(path))
    return path.is_relative_to(folder) and not any(map(_is_hidden, path.relative_to(folder).parts))


def _walk(folder: Path, seen: dict[Path, Path], results: Path | None = None) -> Iterator[Path]:
    """`seen` has the paths so far by where they lead. `results` is the results folder that this one lies in."""
    _refuse_logged(folder)
    results = results or (folder if _holds_results(folder) else None)
    for path in sorted(folder.iterdir(), key=_in_order):
        if _is_hidden(path.name) or (folder == results and path.name == "work"):
            continue
        if not path.exists():
            raise InputError(f"The link {path} leads nowhere, so rows may be missing. Mend or delete it.")
        if not (path.is_dir() or _is_part(path, among_results=results is not None)):
            continue
        if (first := seen.setdefault(Path(os.path.realpath(path)), path)) != path:
            raise InputError(f"{path} and {first} are linked, so their rows would be counted twice. Delete the link.")
        if path.is_dir():
            if path.is_symlink():
                _refuse_logged_above(path.resolve())
            yield from _walk(path, seen, results)
        elif results:
            raise InputError(f"{path} lies in the results folder {results}, and may or may not be data. Move it.")
        else:
            yield path


def _is_hidden(name: str) -> bool:
    """As for Spark and Hive, to which _month=1 is still a partition."""
    return name.startswith(".") or (name.startswith("_") and "=" not in name) or name.endswith("_$folder$")


def _is_part(path: Path, among_results: bool) -> bool:
    """Hive and Trino give their parts no extension, so the first bytes decide. What may hold rows is never skipped."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(4)
    suffix = path.suffix.lower()
    if suffix in PARQUET_SUFFIXES:
        if not start:
            raise InputError(f"{path} is empty, as after a write that failed. Write it again, or delete it.")
        return True
    if start == b"PAR1":
        if _UNFINISHED.fullmatch(path.name) and suffix not in (".gzip", ".gz", ".snappy", ".zstd", ".zst"):
            raise InputError(f"{path} looks like a spare or unfinished copy of a part. Delete it, or rename it.")
        return True
    may_hold_rows = suffix in _OTHER_TABLES or not (suffix or _NOTES.fullmatch(path.name))
    if start and may_hold_rows and not among_results:
        raise InputError(f"{path} is not Parquet, and only Parquet is read from a folder. Convert it, or move it out.")
    return False


def _holds_results(folder: Path) -> bool:
    """Whether a run has taken the folder, or it is a copy or an export of one."""
    return any(all((folder / name).exists() for name in marks) for marks in _RESULTS)


def _refuse_logged(folder: Path) -> None:
    kinds = [kind for name, kind in _LOGS.items() if os.path.lexists(folder / name)]
    if any((folder / "metadata").glob("*.metadata.json*")):
        kinds.append("an Iceberg table")
    if kinds:
        raise InputError(
            f"{folder} is {kinds[0]}, which keeps files that are no longer current, so rows could be counted twice. "
            "Export its current rows to Parquet, or read them in Python and pass the table as `data`."
        )


def _refuse_logged_above(folder: Path) -> None:
    """A table's partition is no safer than the table. Iceberg keeps its partitions under `data`."""
    while "=" in folder.name or folder.name == "data":
        _refuse_logged(folder := folder.parent)


def _in_order(path: Path) -> tuple[list[str | int], str]:
    pieces = re.split("([0-9]+)", path.name)
    return [int(piece) if place % 2 else piece for place, piece in enumerate(pieces)], path.name


def _unescaped(text: str) -> str:
    return unquote(text.encode(), errors="strict")
