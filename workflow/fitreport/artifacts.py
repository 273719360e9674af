"""Writes files whole, and records as JSON. A record is a frozen dataclass of plain values, arrays and other records."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar, get_origin

import msgspec

from fitreport.drafts import replacing

Record = TypeVar("Record")


def write(path: Path, content: bytes | str) -> None:
    write_together({path: content})


def write_together(files: Mapping[Path, bytes | str]) -> None:
    """Writes the files so that none is ever half written, and no new one stands beside an old one."""
    with replacing(*files) as drafts:
        for draft, content in zip(drafts, files.values(), strict=True):
            draft.write(content.encode() if isinstance(content, str) else content)


def to_json(record: Any) -> bytes:
    return msgspec.json.format(msgspec.json.encode(record, enc_hook=lambda value: value.tolist())) + b"\n"


def from_json(content: bytes | str, kind: type[Record]) -> Record:
    return msgspec.json.decode(content, type=kind, dec_hook=_array)


def save(path: Path, record: Any) -> None:
    write(path, to_json(record))


def load(path: Path, kind: type[Record]) -> Record:
    return from_json(path.read_bytes(), kind)


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _array(kind: type, value: Any) -> Any:
    import numpy as np  # Late, so that a run with nothing to do never loads it.

    if (get_origin(kind) or kind) is not np.ndarray:
        raise NotImplementedError(kind)
    return np.asarray(value)
