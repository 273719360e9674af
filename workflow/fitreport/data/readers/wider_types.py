"""The type that holds a column of every part, and the way to it."""

from collections.abc import Collection

import pyarrow as pa

from fitreport.data.cells import as_printed

_TEXT = (pa.string(), pa.large_string(), pa.string_view(), pa.binary(), pa.large_binary(), pa.binary_view())


def wider_type(kinds: Collection[pa.DataType]) -> pa.DataType | None:
    """None where the types do not mean the same, as with numbers and text, or the moments of two time zones."""
    kinds = set(kinds) - {pa.null()}
    if len(kinds) <= 1:
        return next(iter(kinds), pa.null())
    values = {kind.value_type if pa.types.is_dictionary(kind) else kind for kind in kinds}
    if values.issubset(_TEXT):
        text = pa.large_binary() if values & {*_TEXT[3:]} else pa.large_string()
        if all(map(pa.types.is_dictionary, kinds)):
            return pa.dictionary(pa.int32(), text, all(kind.ordered for kind in kinds))
        return text
    if all(pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind) for kind in values):
        return _wider_number(values)
    if all(pa.types.is_timestamp(kind) or pa.types.is_date(kind) for kind in values):
        zones = {_zone(kind) for kind in values}
        return pa.timestamp("us", zones.pop()) if len(zones) == 1 else None
    return pa.duration("us") if all(map(pa.types.is_duration, values)) else None


def widened(column: pa.ChunkedArray, kind: pa.DataType) -> pa.ChunkedArray:
    """Raises ArrowInvalid where a value would change, as an integer over 2^53 does among fractions."""
    if column.type == kind:
        return column
    if pa.types.is_float64(kind) and pa.types.is_float16(column.type):
        column = pa.chunked_array([pa.array(column.to_numpy().astype(str).astype(float))])
    if pa.types.is_float64(kind) and (pa.types.is_float32(column.type) or pa.types.is_decimal(column.type)):
        return pa.chunked_array([pa.array(as_printed(column), from_pandas=True)])
    # Nanoseconds are dropped, since a type that kept them could not hold 9999-12-31.
    return column.cast(kind, safe=getattr(column.type, "unit", "") != "ns")


def _wider_number(kinds: set[pa.DataType]) -> pa.DataType:
    if any(map(pa.types.is_floating, kinds)):
        return pa.float64()
    if all(map(pa.types.is_integer, kinds)) and pa.uint64() not in kinds:
        return pa.int64()
    scale = max(getattr(kind, "scale", 0) for kind in kinds)
    return pa.float64() if scale else pa.decimal128(38, 0)


def _zone(kind: pa.DataType) -> str | None:
    zone = getattr(kind, "tz", None)
    return "UTC" if zone in ("Etc/UTC", "+00:00") else zone
