"""The files that stages exchange: records stored as JSON or MessagePack, never as pickles.

A record is a frozen dataclass of plain values, arrays and other records. The file's suffix picks the format.
JSON has no NaN or infinity, so records that may hold one go to MessagePack.
"""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from types import UnionType
from typing import Any, TypeVar, get_origin

import msgspec

from fitreport.drafts import replacing

Record = TypeVar("Record")


def write(path: Path, content: bytes | str) -> None:
    write_together({path: content})


def write_together(files: Mapping[Path, bytes | str]) -> None:
    """No file is ever half written, nor a new one beside an old one."""
    with replacing(*files) as drafts:
        for draft, content in zip(drafts, files.values(), strict=True):
            draft.write(content.encode() if isinstance(content, str) else content)


def to_json(record: Any) -> bytes:
    return msgspec.json.format(msgspec.json.encode(record, enc_hook=lambda value: value.tolist())) + b"\n"


def encode(path: Path, record: Any) -> bytes:
    return to_json(record) if path.suffix == ".json" else msgspec.msgpack.encode(record, enc_hook=_pack)


def save(path: Path, record: Any) -> None:
    write(path, encode(path, record))


def decode(path: Path, content: bytes, kind: type[Record] | UnionType) -> Record:
    codec = msgspec.json if path.suffix == ".json" else msgspec.msgpack
    return codec.decode(content, type=kind, dec_hook=_unpack)


def load(path: Path, kind: type[Record] | UnionType) -> Record:
    return decode(path, path.read_bytes(), kind)


def from_json(content: bytes | str, kind: type[Record]) -> Record:
    return msgspec.json.decode(content, type=kind)


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _pack(value: Any) -> Any:
    """An array as its type, shape and bytes; a NumPy scalar as the Python one."""
    if not value.shape:
        return value.item()
    return {"dtype": value.dtype.str, "shape": value.shape, "bytes": value.tobytes()}


def _unpack(kind: type, value: Any) -> Any:
    import numpy as np  # Late, so that a run with nothing to do never loads it.

    if (get_origin(kind) or kind) is not np.ndarray:
        raise NotImplementedError(kind)
    if isinstance(value, dict):
        return np.frombuffer(value["bytes"], value["dtype"]).reshape(value["shape"])
    return np.asarray(value)
