"""A DataFrame, or a table of another library, as the Parquet file that it is read, hashed and kept as."""

import io
from collections import Counter
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from fitreport.errors import InputError
from fitreport.stats.days import DAYS_A_MONTH


def to_parquet(frame: Any) -> bytes:
    """The same content gives the same bytes. As pandas has it, a named index is a column unless it is a range."""
    if not isinstance(frame, pd.DataFrame):
        frame = _from_stream(frame)
    names = [str(name) for name in frame.columns]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"The DataFrame has several columns named '{repeated[0]}'. Rename or drop all but one.")
    if frame.empty:
        raise InputError(f"The DataFrame has no {'rows' if names else 'columns'}. Check what was passed as `data`.")
    columns = {str(name): column for name, column in frame.items()}
    for level, name in enumerate(() if isinstance(frame.index, pd.RangeIndex) else frame.index.names):
        if name is not None:
            columns.setdefault(str(name), frame.index.get_level_values(level).to_series())
    plain = pd.DataFrame({name: _storable(each.reset_index(drop=True)) for name, each in columns.items()}, copy=False)
    file = io.BytesIO()
    try:
        pq.write_table(pa.Table.from_pandas(plain, preserve_index=False).combine_chunks(), file)
    except (pa.ArrowException, UnicodeError) as error:
        raise InputError(
            f"The DataFrame cannot be read ({error}). Pass only columns of numbers, text or dates."
        ) from None
    return file.getvalue()


def _from_stream(source: Any) -> pd.DataFrame:
    """Any table with Arrow's stream interface, as polars' and DuckDB's have. It is read once."""
    kind = type(source).__name__
    if not hasattr(source, "__arrow_c_stream__") or isinstance(source, pd.Series):
        hint = " Call its `collect()` first." if kind == "LazyFrame" else ""
        raise InputError(
            f"Give a pandas DataFrame, a polars, Arrow or DuckDB table, or a path for `data`, not a {kind}.{hint}"
        )
    try:
        table = pa.RecordBatchReader.from_stream(source).read_all()
        for position, field in enumerate(table.schema):
            if pa.types.is_interval(field.type):
                table = table.set_column(position, field.name, _as_duration(table.column(position)))
        frame = table.to_pandas()
        if frame.columns.is_unique and not table.schema.pandas_metadata:
            for field, column in zip(table.schema, table.columns, strict=True):
                frame[field.name] = _as_pandas_has_it(frame[field.name], field, column)
    except (pa.ArrowException, OSError, OverflowError, ValueError) as error:
        raise InputError(f"The {kind} cannot be read as a table ({error}). Check what was passed as `data`.") from None
    return frame


def _as_pandas_has_it(converted: pd.Series, field: pa.Field, column: pa.ChunkedArray) -> pd.Series:
    if pa.types.is_integer(field.type) and column.null_count:
        # As doubles, two long identifiers could become one.
        return pd.Series(pd.array(column.fill_null(0).to_numpy())).mask(converted.isna())
    # The first level is a model's reference, and polars' Categorical has its levels in no chosen order.
    if any(key.startswith(b"_PL_CATEGORICAL") for key in field.metadata or ()):
        used = converted.cat.remove_unused_categories()
        return used.cat.reorder_categories(used.cat.categories.sort_values())
    return converted


def _as_duration(column: pa.ChunkedArray) -> pa.Array:
    """DuckDB's intervals, with a month as long as it is in their Parquet files."""
    spans = column.fill_null(pa.MonthDayNano([0, 0, 0])).to_pylist()
    months, days, nanoseconds = np.array(spans, np.int64).reshape(-1, 3).T
    days = days + np.trunc(months * DAYS_A_MONTH).astype(np.int64)
    return pa.array(days.astype("m8[D]") + (nanoseconds // 1000).astype("m8[us]"), mask=column.is_null().to_numpy())


def _storable(column: pd.Series) -> pd.Series:
    """What Parquet has no type for, such as pd.cut's intervals or a mix of numbers and words, becomes text."""
    if isinstance(column.dtype, pd.SparseDtype):
        column = column.sparse.to_dense()
    if isinstance(column.dtype, pd.CategoricalDtype):
        levels = column.cat.categories.to_series()
        return column if _has_a_type(levels) else column.cat.rename_categories(str)
    return column if _has_a_type(column) else column.astype(object).map(str, na_action="ignore").astype("str")


def _has_a_type(column: pd.Series) -> bool:
    if column.dtype != object:
        return column.dtype.kind != "c" and not isinstance(column.dtype, pd.IntervalDtype)
    try:
        return not pa.types.is_nested(pa.array(column, from_pandas=True).type)
    except (pa.ArrowException, OverflowError, TypeError, UnicodeError):
        return False
