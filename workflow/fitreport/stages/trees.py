"""A record as a tree of dicts, lists, plain values and arrays, and such a tree as JSON that loses nothing.

JSON has no NaN, infinity or array, so each of those is an object with one key: `{"$float": "nan"}`, or
`{"$array": {"dtype": "<f8", "shape": [2], "values": [0.5, "inf"]}}`. A key of the record's own that starts with `$`
gets a second one.
"""

from collections.abc import Callable
from dataclasses import is_dataclass, replace
from math import isfinite
from pkgutil import resolve_name
from typing import Any

import msgspec
import numpy as np

CLASS = "@class"
"""Names the class of a record that extends another, as its field may be declared with that other's type.

This holds for a record in a field of a record, at any depth. One in a list or a dict comes back as the declared type.
"""
AS_THEY_ARE = frozenset((str, int, bool, type(None)))
"""Most of a tree is such leaves, so they are passed over without a call."""


def tree_of(record: Any) -> Any:
    tree = msgspec.to_builtins(record, builtin_types=[np.ndarray], str_keys=True, enc_hook=np.generic.item)
    _name_subclasses(record, tree)
    return tree


def record_of(tree: Any, kind: Any) -> Any:
    """Builds the record and checks each field against its type."""
    return _with_subclasses(msgspec.convert(tree, kind, str_keys=True, dec_hook=lambda _, array: array), tree)


def to_json(tree: Any, in_table: dict[int, Any] | None = None) -> bytes:
    """`in_table` says, by the `id` of each array whose values are stored elsewhere, where they are."""

    def plain(node: Any) -> Any:
        if isinstance(node, float):
            return node if isfinite(node) else {"$float": str(node)}
        if isinstance(node, dict):
            return {
                f"${key}" if key[:1] == "$" else key: value if type(value) in AS_THEY_ARE else plain(value)
                for key, value in node.items()
            }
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
        return {
            key.removeprefix("$"): restored(value) if type(value) in (dict, list) else value
            for key, value in node.items()
        }

    return restored(msgspec.json.decode(content))


def _name_subclasses(record: Any, tree: Any) -> None:
    if is_dataclass(record):
        for name, branch in tree.items():
            if isinstance(branch, dict):
                _name_subclasses(getattr(record, name), branch)
        if any(map(is_dataclass, type(record).__bases__)):
            tree[CLASS] = f"{type(record).__module__}:{type(record).__name__}"


def _with_subclasses(record: Any, tree: Any) -> Any:
    if not is_dataclass(record) or isinstance(record, type):
        return record
    if (name := tree.pop(CLASS, None)) is not None:
        # A results folder may come from someone else, so a file gets no other module imported and no other class made.
        if not name.startswith("fitreport.") or not issubclass(kind := resolve_name(name), type(record)):
            raise msgspec.ValidationError(f"{name} is no kind of {type(record).__name__}")
        if kind is not type(record):
            return record_of(tree, kind)
    nested = (name for name, branch in tree.items() if isinstance(branch, dict))
    return replace(record, **{name: _with_subclasses(getattr(record, name), tree[name]) for name in nested})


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
