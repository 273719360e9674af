"""Reading a stored JSON record: checked against its type, and never run."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import msgspec

from fitreport.artifacts import Record
from fitreport.errors import InputError

MAX_BYTES = 50_000_000


@dataclass(frozen=True)
class _Versioned:
    format: int


def read_stored(path: Path, what: str) -> bytes:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is too large to be {what}. Check the path.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {what} at {path}: {error.strerror}. Check the path.") from None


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
