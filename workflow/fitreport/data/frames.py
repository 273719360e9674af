"""A DataFrame as the Parquet file that it is read, hashed and kept as."""

import io
from collections import Counter

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from fitreport.errors import InputError


def to_parquet(frame: pd.DataFrame) -> bytes:
    """The same content gives the same bytes. As pandas has it, a named index is a column unless it is a range."""
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"Give a pandas DataFrame or the path of a file for `data`, not a {type(frame).__name__}.")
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
