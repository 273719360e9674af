"""A record as a tree of dicts, lists, plain values and arrays, and such a tree as JSON that loses nothing.

JSON has no NaN, infinity or array, so each of those is an object with one key: `{"$float": "nan"}`, or
`{"$array": {"dtype": "<f8", "shape": [2], "values": [0.5, "inf"]}}`. A key of the record's own that starts with `$`
gets a second one.
"""

from collections.abc import Callable
from math import isfinite
from typing import Any

import msgspec
import numpy as np


def tree_of(record: Any) -> Any:
    return msgspec.to_builtins(record, builtin_types=[np.ndarray], str_keys=True, enc_hook=np.generic.item)


def record_of(tree: Any, kind: Any) -> Any:
    """Builds the record and checks each field against its type."""
    return msgspec.convert(tree, kind, str_keys=True, dec_hook=lambda _, array: array)


def to_json(tree: Any, in_table: dict[int, Any] | None = None) -> bytes:
    """`in_table` says, by the `id` of each array whose values are stored elsewhere, where they are."""

    def plain(node: Any) -> Any:
        if isinstance(node, float):
            return node if isfinite(node) else {"$float": str(node)}
        if isinstance(node, dict):
            return {f"${key}" if key[:1] == "$" else key: plain(value) for key, value in node.items()}
        if isinstance(node, list | tuple):
            return list(map(plain, node))
        if isinstance(node, np.ndarray):
            content = (in_table or {}).get(id(node)) or {"values": _values(node)}
            return {"$array": {"dtype": node.dtype.str, "shape": node.shape} | content}
        return node

    return msgspec.json.encode(plain(tree))


def from_json(content: bytes, from_table: Callable[..., np.ndarray] | None = None) -> Any:
    """`from_table(dtype, shape, **where)` gives each array whose values are stored elsewhere."""

    def restored(node: Any) -> Any:
        if isinstance(node, list):
            return list(map(restored, node))
        if not isinstance(node, dict):
            return node
        if "$float" in node:
            return float(node["$float"])
        if array := node.get("$array"):
            return _array(**array) if "values" in array or not from_table else from_table(**array)
        return {key.removeprefix("$"): restored(value) for key, value in node.items()}

    return restored(msgspec.json.decode(content))


def _values(array: np.ndarray) -> list[Any]:
    values = array.ravel().tolist()
    if array.dtype.kind == "f":
        for place in np.flatnonzero(~np.isfinite(array)).tolist():
            values[place] = str(values[place])
    return values


def _array(dtype: str, shape: list[int], values: list[Any]) -> np.ndarray:
    array = np.array(values, dtype).reshape(shape)
    array.flags.writeable = False
    return array
