"""Imputation: what is learnt from the training rows to fill missing values, and how it fills those of any rows."""

import ast
from collections.abc import Sequence

import numpy as np
import pandas as pd

from fitreport.data.cells import as_number
from fitreport.data.cohort import MISSING
from fitreport.errors import InputError
from fitreport.formula import Encoding
from fitreport.formula.expressions import columns_of, tree_of
from fitreport.formula.functions import called
from fitreport.formula.names import find_column
from fitreport.stats import aliasing, chained, incomplete
from fitreport.stats.arrays import Bools, Floats
from fitreport.stats.basis import ALIASED
from fitreport.stats.quantiles import quantiles
from fitreport.stored.equations import Imputation, Moments
from fitreport.stored.equations.base import ImputationMethod

MOST_CHAINED_COLUMNS = 300
# Beyond this, sums of squares overflow.
LARGEST = 1e150
FILLS = {
    "simple": "fills a number's gaps with its median, and a category's with its commonest level",
    "indicator": "fills a number's gaps with its median and marks them by a term, and gives a category's a level",
    "multiple": "was fitted to data completed by chained equations, and scores a gap by its expected value given the "
    "row's other predictors, never its outcome",
    "regression": "scores a gap by its expected value given the row's other predictors, from regressions that never "
    "saw an outcome",
}


def simple(method: ImputationMethod, frame: pd.DataFrame, weight: Floats, like: Imputation | None) -> Imputation:
    """Learns each column's median or commonest level.

    A refit passes the reported fit's imputation as `like`. A column with no value keeps that fill, and so is constant.
    """
    fills: dict[str, float | str] = dict(like.fills) if like else {}
    for name, column in frame.items():
        present = column.notna().to_numpy() & (weight > 0)
        if like and not (column.hasnans and present.any()):
            continue
        if column.dtype == np.float64:
            order = np.argsort(values := column.to_numpy()[present])
            fills[name] = float(quantiles(values[order], weight[present][order], np.array([0.5]))[0])
        elif method == "indicator" and column.hasnans:
            fills[name] = MISSING
        else:
            fills[name] = column.cat.categories[np.bincount(column.cat.codes[present], weight[present]).argmax()]
    marked = (str(name) for name, column in frame.items() if column.dtype == np.float64 and column.hasnans)
    return Imputation(method, fills, tuple(marked) if method == "indicator" else ())


def multiple(
    frame: pd.DataFrame, outcome: Bools, weight: Floats, draws: int, random: np.random.Generator
) -> tuple[Moments, list[pd.DataFrame]]:
    """Returns the moments that fill new rows without their outcome, and `draws` completions of these rows with it."""
    levels, values = _checked_numbers(frame)
    blocks = _blocks(levels)
    owner = np.repeat(np.arange(len(blocks)), [len(block) for block in blocks])
    is_number = np.array([not own for own in levels.values()])[owner]
    relations = [each for each in aliasing.relations(values) if np.ptp(owner[each.columns])]
    values = np.where(is_number, aliasing.deduced(values, relations), values)
    # A category's indicators stand or fall together.
    aliased = np.flatnonzero(np.isin(owner, [owner[each.columns[-1]] for each in relations])).tolist()
    completed = [chained.complete(values, blocks, outcome, weight, random, aliased) for _ in range(draws)]
    means = np.mean([weight @ each for each in completed], axis=0) / weight.sum()
    covariance = np.mean([(each - means).T * weight @ (each - means) for each in completed], axis=0) / weight.sum()
    return _moments(levels, values, means, covariance), [_with_numbers(frame, levels, each) for each in completed]


def without_outcome(frame: pd.DataFrame, weight: Floats) -> Moments:
    """The moments that fill rows, where nothing is to be fitted and so nothing need be drawn."""
    levels, values = _checked_numbers(frame)
    return _moments(levels, values, *incomplete.moments(values, weight))


def _moments(levels: dict[str, tuple[str, ...]], values: Floats, means: Floats, covariance: Floats) -> Moments:
    ends = (tuple(end(values, axis=0).tolist()) for end in (np.nanmin, np.nanmax))
    return Moments(levels, tuple(means.tolist()), tuple(map(tuple, covariance.tolist())), *ends)


def _checked_numbers(frame: pd.DataFrame) -> tuple[dict[str, tuple[str, ...]], Floats]:
    """Each column's levels, and the columns as numbers and indicators."""
    levels = {
        str(name): () if column.dtype == np.float64 else tuple(column.cat.remove_unused_categories().cat.categories)
        for name, column in frame.items()
    }
    if (values := _as_numbers(frame, levels)).shape[1] > MOST_CHAINED_COLUMNS:
        raise InputError(
            f"`impute: multiple` takes up to {MOST_CHAINED_COLUMNS} numbers and levels in all, and there are "
            f"{values.shape[1]:,}. Use fewer, or another `impute`."
        )
    if huge := [name for name, own in levels.items() if not own and frame[name].abs().max() > LARGEST]:
        raise InputError(f"'{huge[0]}' has values beyond {LARGEST:g}, which are too large to impute from. Rescale it.")
    return levels, values


def aliased_columns(encoding: Encoding, design: Floats, frame: pd.DataFrame) -> list[int]:
    """The design's columns that earlier ones determine wherever `frame` has their values.

    Filled values would blur that, and such a column would get a coefficient from the errors of the filling alone.
    """
    values, names = design.copy(), list(frame.columns)
    for column, parts in zip(values.T, encoding.products, strict=True):
        own = columns_of((part.factor for part in parts), names)
        column[frame[own].isna().any(axis=1).to_numpy(bool)] = np.nan
    usable = np.flatnonzero(~np.isin(encoding.names, encoding.formula.offsets) & ~np.isnan(values).all(axis=0))
    # With no intercept, columns that add up to a constant are what stands in for one.
    found = aliasing.relations(values[:, usable])
    return [usable[each.columns[-1]] for each in found if encoding.formula.intercept or abs(each.total) < ALIASED]


def filled(imputation: Imputation, frame: pd.DataFrame, encoding: Encoding | None = None) -> pd.DataFrame:
    """The frame with its missing values filled, and a column for each indicator. Its names may differ in case."""
    own = {name: find_column(name, list(frame.columns)) for name in imputation.fills}
    frame = pd.DataFrame({name: frame[spelt] for name, spelt in own.items()}, frame.index, copy=False)
    if moments := imputation.moments:
        values = chained.expected(
            _as_numbers(frame, moments.levels), np.array(moments.means), np.array(moments.covariance)
        )
        found = _with_numbers(frame, moments.levels, values.clip(moments.least, moments.greatest))
        return _at_levels(found, frame, encoding) if encoding else found
    columns = {name: _with(frame[name], fill) for name, fill in imputation.fills.items()}
    columns |= {
        mark: frame[name].isna() * 1.0 for name, mark in zip(imputation.marked, imputation.indicators, strict=True)
    }
    return pd.DataFrame(columns, frame.index, copy=False)


def _at_levels(found: pd.DataFrame, frame: pd.DataFrame, encoding: Encoding) -> pd.DataFrame:
    """Where the formula takes numbers as a category, a missing one gets the level nearest its prediction."""
    for factor, labels in encoding.levels.items():
        tree, levels = tree_of(factor), np.array([as_number(label) for label in labels], float)
        if isinstance(tree, ast.Call) and called(tree) == "C" and isinstance(inner := tree.args[0], ast.Name):
            name = find_column(inner.id, list(frame.columns))
            if frame[name].dtype == np.float64 and not np.isnan(levels).any():
                missing = frame[name].isna().to_numpy()
                found.loc[missing, name] = levels[np.abs(found[name].to_numpy()[missing, None] - levels).argmin(axis=1)]
    return found


def _with(column: pd.Series, fill: float | str) -> pd.Series:
    return (_knowing(column, [fill]) if isinstance(fill, str) else column).fillna(fill) if column.hasnans else column


def _knowing(column: pd.Series, levels: Sequence[str]) -> pd.Series:
    column = column if isinstance(column.dtype, pd.CategoricalDtype) else column.astype("str").astype("category")
    return column.cat.add_categories([level for level in levels if level not in column.cat.categories])


def _blocks(levels: dict[str, tuple[str, ...]]) -> list[np.ndarray]:
    ends = np.cumsum([len(each) or 1 for each in levels.values()])
    return np.split(np.arange(ends[-1]), ends[:-1])


def _as_numbers(frame: pd.DataFrame, levels: dict[str, tuple[str, ...]]) -> Floats:
    parts = []
    for name, own in levels.items():
        if not own:
            parts.append(frame[name].to_numpy())
            continue
        column = _knowing(frame[name], own)
        marks = column.cat.codes.to_numpy()[:, None] == column.cat.categories.get_indexer(own)
        parts.append(np.where(column.isna().to_numpy()[:, None], np.nan, marks))
    return np.column_stack(parts)


def _with_numbers(frame: pd.DataFrame, levels: dict[str, tuple[str, ...]], values: Floats) -> pd.DataFrame:
    """The frame with its missing values taken from `values`. A category takes the level whose indicator is highest."""
    columns = {}
    for (name, own), block in zip(levels.items(), _blocks(levels), strict=True):
        missing = frame[name].isna().to_numpy()
        if own:
            column = _knowing(frame[name], own)
            likeliest = column.cat.categories.get_indexer(own)[values[:, block].argmax(axis=1)]
            columns[name] = pd.Categorical.from_codes(
                np.where(missing, likeliest, column.cat.codes), dtype=column.dtype
            )
        else:
            columns[name] = np.where(missing, values[:, block[0]], frame[name])
    return pd.DataFrame(columns, frame.index)
