"""Tables of counted rows, and the two things that are done to them: grouping, on DuckDB, and coupling.

A tally has columns of the user's, in their stored types, under names that `own` gives. Its other columns are below.
"""

from collections.abc import Sequence
from functools import cache

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fitreport.data.reduction.records import NotCountable
from fitreport.stats.arrays import Ints

MOST_ROWS = 3_000_000
ROWS, FIRST, LOW, HIGH, TOTAL = "rows", "first", "low", "high", "total"
"""How many rows are counted, and the place of the first; the least, the greatest and the sum of their scores."""
BIN, SIDE, GAP, PERIOD, ORDER = "bin", "side", "gap", "period", "order"
"""The bin, the cuts below it, whether the score is missing and the period. A group shows its row of highest order."""
_SUMS = {ROWS: "sum(rows)::BIGINT", FIRST: "min(first)", LOW: "min(low)", HIGH: "max(high)", TOTAL: "sum(total)"}
_SETTINGS: dict[str, str | bool | int | float | list[str]] = {
    # Cores are shared out by job, and threads would add up in an order of their own.
    "threads": 1,
    "enable_external_access": False,
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
}


def own(name: str) -> str:
    return f":{name}"


@cache
def _database() -> duckdb.DuckDBPyConnection:
    return duckdb.connect(config=_SETTINGS)


def query(sql: str, **columns: object) -> pa.Table:
    """Runs `sql` on the table `given`. DuckDB sees no file, and no name of the user's."""
    with _database().cursor() as connection:
        connection.execute("SET enable_progress_bar = false")
        connection.register("given", pa.table(columns))
        return connection.sql(sql).to_arrow_table()


def grouped(tally: pa.Table, keys: Sequence[str]) -> pa.Table:
    """One row for each combination of the `keys`, in order of first appearance."""
    codes = {f"k{at}": _comparable(tally[key]) for at, key in enumerate(keys)}
    sums = [name for name in _SUMS if name in tally.column_names]
    order = {"rank": tally[ORDER]} if ORDER in tally.column_names else {}
    shown = "coalesce(arg_max(place, rank), min(place))" if order else "min(place)"
    found = query(
        f"SELECT {shown} AS shown, {', '.join(f'{_SUMS[name]} AS {name}_' for name in sums)} FROM given "
        f"GROUP BY {', '.join(codes) or '()'} ORDER BY min(place)",
        place=np.arange(len(tally)),
        **codes,
        **order,
        **{name: tally[name] for name in sums},
    )
    kept = tally.select([name for name in tally.column_names if name not in sums]).take(found["shown"])
    return pa.table({name: kept[name] for name in kept.column_names} | {name: found[f"{name}_"] for name in sums})


class Running:
    """Adds up tallies as they come, so that memory grows with the groups and not with the rows."""

    def __init__(self, keys: Sequence[str]) -> None:
        self._keys, self._tallies = keys, list[pa.Table]()

    def add(self, tally: pa.Table) -> None:
        self._tallies.append(grouped(tally, self._keys))
        if sum(map(len, self._tallies[1:])) > MOST_ROWS / 2:
            self._tallies = [self.total()]

    def total(self) -> pa.Table:
        first, *others = self._tallies
        return within_limit(grouped(pa.concat_tables(self._tallies), self._keys) if others else first)


def within_limit(tally: pa.Table) -> pa.Table:
    if len(tally) > MOST_ROWS:
        raise NotCountable(
            f"its scores, subgroups, dates, weights and watched columns make over {MOST_ROWS:,} combinations. "
            "Name fewer `subgroups` or `columns`, or store `data.time` as dates"
        )
    return tally


def coupled(left: pa.Table, right: pa.Table, on: Sequence[str], added: Sequence[str]) -> pa.Table:
    """Gives `left` the `added` columns of `right`, which counts the same rows and agrees with it on the keys `on`.

    The result adds up to either tally, and has no more rows than both together. Among rows with the same keys the
    pairing is arbitrary, so no figure may depend on it.
    """
    strata = np.zeros(len(left) + len(right), np.int64)
    for key in on:
        codes = _codes(pa.chunked_array([*left[key].chunks, *right[key].chunks]))
        strata = np.unique(strata * (codes.max() + 1) + codes, return_inverse=True)[1]
    sides = strata[: len(left)], strata[len(left) :]
    sizes = [each[ROWS].to_numpy() for each in (left, right)]
    assert np.array_equal(np.bincount(sides[0], sizes[0]), np.bincount(sides[1], sizes[1]))
    orders = [np.argsort(side, kind="stable") for side in sides]
    ends = [np.cumsum(size[order]) for size, order in zip(sizes, orders, strict=True)]
    both = np.union1d(*ends)
    from_left, from_right = (order[np.searchsorted(end, both)] for order, end in zip(orders, ends, strict=True))
    found = with_columns(left.take(from_left), **{ROWS: np.diff(both, prepend=0)})
    return within_limit(with_columns(found, **{name: right[name].take(from_right) for name in added}))


def with_columns(tally: pa.Table, /, **columns: object) -> pa.Table:
    return pa.table({name: tally[name] for name in tally.column_names} | columns)


def _comparable(column: pa.ChunkedArray) -> pa.ChunkedArray | Ints:
    """DuckDB is given only numbers, so that it has no say in what a type means."""
    is_plain = pa.types.is_integer(column.type) or column.type in (pa.bool_(), pa.float64())
    return column if is_plain else _codes(column)


def _codes(column: pa.ChunkedArray) -> Ints:
    if isinstance(column.type, pa.BaseExtensionType):
        column = column.cast(column.type.storage_type)
    if pa.types.is_floating(column.type):
        # As DuckDB has it, -0 is 0 and all NaNs are one.
        column = column.cast(pa.float64())
        column = pc.if_else(pc.is_nan(column), np.nan, pc.add(column, 0.0))
    if pa.types.is_null(column.type):
        return np.zeros(len(column), np.int64)
    encoded = column.unify_dictionaries() if pa.types.is_dictionary(column.type) else column.dictionary_encode()
    return encoded.combine_chunks().indices.cast(pa.int64()).fill_null(-1).to_numpy() + 1
