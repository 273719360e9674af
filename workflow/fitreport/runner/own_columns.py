"""An estimator's columns as its user has them, and not in the two types that the analysis works with."""

import io
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from fitreport.data.readers import is_parquet
from fitreport.data.readers.parts import dataset_of
from fitreport.formula.names import find_column
from fitreport.runner.analysis import Analysis
from fitreport.stats.arrays import Bools, Ints

TRUTH = {"true": True, "false": False}


@dataclass(frozen=True)
class OwnColumns:
    analysis: Analysis
    data: Any
    """What the caller passed as `data`."""

    def of(self, read: pd.DataFrame, rows: Ints, held_out: Bools) -> pd.DataFrame:
        """The columns of `read`, in the types that the user gave them. `rows` has the rows' numbers in their files."""
        data = self.analysis.config.data
        if (typed := self._typed) is None:
            return _plain(read)
        is_typed = ~held_out if data.holdout and data.holdout.path else np.ones(len(rows), bool)
        own = _named(typed, list(read)).iloc[rows[is_typed] - 1].set_axis(read.index[is_typed])
        if data.missing:
            own = own.mask(read[is_typed].isna().to_numpy())
        if is_typed.all():
            return own
        second = _plain(read[~is_typed]).set_axis(own.columns, axis=1)
        return pd.DataFrame({name: _joined(own[name], second[name]) for name in own}).sort_index()

    @cached_property
    def _typed(self) -> pd.DataFrame | None:
        """The table with its own types, where it is a DataFrame, a query's result or Parquet."""
        if isinstance(self.data, pd.DataFrame):
            index = self.data.index
            named = [name for name in index.names if name is not None and name not in self.data.columns]
            return self.data.reset_index(named) if named else self.data
        if self.analysis.frame:
            return pd.read_parquet(io.BytesIO(self.analysis.frame))
        if not is_parquet(path := self.analysis.input_files["data"]):
            return None
        return OwnColumns(self.analysis, _folder(path) if path.is_dir() else pd.read_parquet(path))._typed


def _folder(path: Path) -> pd.DataFrame:
    """Keys have no type of their own, so whole numbers are taken for such, but not a code such as 007."""
    dataset = dataset_of(path)
    names = [name for name in dataset.schema.names if name not in dataset.faults]
    parts = [pa.table([dataset.column(part, name) for name in names], names) for part in dataset.parts]
    frame = pa.concat_tables(parts).to_pandas()
    whole = [key for key in dataset.keys if frame[key].dropna().str.fullmatch("0|-?[1-9][0-9]{0,14}").all()]
    return frame.assign(**{key: pd.to_numeric(frame[key]) for key in whole})


def _named(typed: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    header = [str(name).strip() for name in typed.columns]
    return typed.iloc[:, [header.index(find_column(name, header)) for name in names]]


def _joined(own: pd.Series, second: pd.Series) -> pd.Series:
    """The column followed by the rows of a holdout's own file, which take its type where they can."""
    if isinstance(own.dtype, pd.CategoricalDtype):
        own = own.cat.add_categories([each for each in second.dropna().unique() if each not in own.cat.categories])
    with suppress(TypeError, ValueError):
        typed = second.astype(own.dtype)
        second = typed if own.dtype.kind not in "biu" or (typed == second).all() else second
    return pd.concat([own, second])


def _plain(read: pd.DataFrame) -> pd.DataFrame:
    """The columns with the types that pandas would give them on reading a text file."""
    return pd.DataFrame({name: _plain_column(column) for name, column in read.items()}, read.index)


def _plain_column(column: pd.Series) -> pd.Series:
    if column.dtype == np.float64:
        return column.astype(np.int64) if ((column % 1 == 0) & (column.abs() < 2**53)).all() else column
    if all(level.lower() in TRUTH for level in column.cat.categories):
        return column.astype(object).map(lambda word: TRUTH[word.lower()], na_action="ignore")
    return column.astype("str")
