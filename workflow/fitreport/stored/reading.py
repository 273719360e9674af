"""Reading a stored JSON record: checked against its type, and never run."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from fitreport.artifacts import Record
from fitreport.errors import InputError

MAX_BYTES = 50_000_000
MODEL_FILE_BYTES = 200_000_000
FROZEN_BYTES = 300_000_000
"""A frozen model may hold a model file, which grows by a third as text."""


@dataclass(frozen=True)
class _Versioned:
    format: int


def read_stored(path: Path, what: str, most: int = MAX_BYTES) -> bytes:
    try:
        if path.stat().st_size > most:
            raise InputError(f"{path} is too large to be {what}. Check the path.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {what} at {path}: {error.strerror}. Check the path.") from None


def read_model_file(path: Path, what: str) -> bytes:
    with suppress(OSError):
        if path.stat().st_size > MODEL_FILE_BYTES:
            raise InputError(
                f"{path}, {what}, is over {MODEL_FILE_BYTES // 10**6} MB. Judge its predictions as a `score` column."
            )
        if not path.is_file():
            raise InputError(f"{path}, {what}, is not a plain file. Check the path.")
    return read_stored(path, what, MODEL_FILE_BYTES)


def decode_stored(
    content: bytes, kind: type[Record], newest: int, name: str, what: str, migrate: Callable[[bytes], bytes] = bytes
) -> Record:
    """`migrate` gives the content of an older format the layout of the newest."""
    try:
        version = msgspec.json.decode(content, type=_Versioned).format
        if not 1 <= version <= newest:
            raise InputError(
                f"{name} has format {version}, and this fitreport reads up to {newest}. Upgrade fitreport."
            )
        return msgspec.json.decode(content if version == newest else migrate(content), type=kind)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{name} is not {what}: {error}. Use the file as fitreport wrote it.") from None
