"""Counts the rows of one file, some millions at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fitreport import artifacts
from fitreport.data.cells import as_number
from fitreport.data.readers.parts import Dataset, part_of
from fitreport.data.readers.wider_types import widened
from fitreport.data.reduction import subjects
from fitreport.data.reduction.days import NO_DAY, first_days, unit_for
from fitreport.data.reduction.grid import FILE_DIGITS, bins_needed, fine_edges, sample_of
from fitreport.data.reduction.records import Binned, NotCountable, Piece, Reduction
from fitreport.data.reduction.tallies import (
    BIN,
    FIRST,
    GAP,
    HIGH,
    LOW,
    ORDER,
    PERIOD,
    ROWS,
    SIDE,
    TOTAL,
    Running,
    own,
    with_columns,
)  # fmt: skip
from fitreport.errors import InputError
from fitreport.stats.arrays import Bools, Floats

ROWS_AT_ONCE = 1 << 21
WATCHED_DIGITS, WATCHED_BINS = 3, 200
SCORES, DATED = "scores", "dated"
"""The tallies of the scores: by all that is counted jointly, and by date where that is counted apart."""
_NONE = np.empty(0)


@dataclass(frozen=True)
class Counts:
    """What one file holds."""

    tallies: dict[str, pa.Table] = field(default_factory=dict)
    """Those of the scores, then one for each watched column, and a sample for each identifier."""
    by_month: bool = False
    """Whether any days were counted by the month."""
    obstacle: str = ""
    """Why it could not be counted."""

    def encode(self) -> bytes:
        """As Arrow's streams, one after another, since Parquet would not keep every type as it is."""
        sink = pa.BufferOutputStream()
        head = pa.table({"names": [list(self.tallies)], "by_month": [self.by_month], "obstacle": [self.obstacle]})
        for table in (head, *self.tallies.values()):
            with pa.ipc.new_stream(sink, table.schema) as writer:
                writer.write_table(table)
        return sink.getvalue().to_pybytes()

    @classmethod
    def decode(cls, content: bytes) -> Self:
        source = pa.BufferReader(content)
        [head] = pa.ipc.open_stream(source).read_all().to_pylist()
        tallies = {name: pa.ipc.open_stream(source).read_all() for name in head["names"]}
        return cls(tallies, head["by_month"], head["obstacle"])


def watched_tally(name: str) -> str:
    return f"watched {name}"


def sample_tally(name: str) -> str:
    return f"subjects {name}"


def keys_of(reduction: Reduction) -> dict[str, list[str]]:
    """By tally, what its rows are counted by."""
    shared, time = list(map(own, reduction.shared)), [PERIOD] if reduction.time else []
    keys = {SCORES: [*shared, BIN, SIDE, *map(own, reduction.groups), *([] if reduction.is_time_apart else time)]}
    if reduction.is_time_apart:
        keys[DATED] = [*shared, BIN, SIDE, *map(own, reduction.watched_groups), *time]
    keys |= {watched_tally(each.name): [*shared, *time, GAP, BIN, SIDE] for each in reduction.watched}
    return keys | {watched_tally(name): [*shared, *time, GAP, own(name)] for name in reduction.levels}


def count_file(piece: Piece, quantiles: Floats = _NONE) -> Counts:
    """`quantiles` of the whole table's scores, if given, call for finer bins where they lie close."""
    try:
        counts = _count(piece, quantiles)
    except NotCountable as obstacle:
        counts = Counts(obstacle=str(obstacle))
    if artifacts.sha256(path := Path(piece.path)) != piece.sha256:
        raise InputError(f"{path.name} changed while it was being read. Run again once it is complete.")
    return counts


def numbers_of(name: str, column: pa.ChunkedArray) -> Floats:
    try:
        return widened(column, pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        raise NotCountable(f"'{name}' holds whole numbers too long to be put in bins. Rescale it") from None


def _count(piece: Piece, quantiles: Floats) -> Counts:
    reduction, part = piece.reduction, part_of(Path(piece.folder), Path(piece.path))
    schema, keys = pa.ipc.read_schema(pa.py_buffer(reduction.schema)), keys_of(reduction)
    running, start, by_month = {name: Running(each) for name, each in keys.items()}, 0, False
    samples: dict[str, list[pa.Table]] = {name: [] for name in reduction.identifiers}
    for columns in Dataset((part,), schema, (), {}).batches(part, schema.names, ROWS_AT_ONCE):
        batch = _Batch(reduction, {name.strip(): each for name, each in zip(schema.names, columns, strict=True)})
        rows, is_by_month = batch.rows(start)
        for name, tally in batch.tallies(rows, part.rows, quantiles):
            running[name].add(tally)
        for name, found in samples.items():
            scored = with_columns(rows.select([*map(own, reduction.shared), GAP]), **{LOW: batch.score})
            found[:] = [subjects.trimmed(pa.concat_tables([*found, subjects.sampled(scored, batch.columns[name])]))]
        start, by_month = start + len(rows), by_month or is_by_month
    tallies = {name: each.total() for name, each in running.items()}
    return Counts(tallies | {sample_tally(name): found for name, [found] in samples.items()}, by_month)


class _Batch:
    def __init__(self, reduction: Reduction, columns: dict[str, pa.ChunkedArray]) -> None:
        self.reduction, self.columns = reduction, columns
        self.score = numbers_of(reduction.score.name, columns[reduction.score.name])
        self.is_gap = gaps_in(self.score, reduction)
        self.sample = sample_of(len(self.score))

    def rows(self, start: int) -> tuple[pa.Table, bool]:
        """The columns that every tally has, and whether the days are counted by the month."""
        reduction, size = self.reduction, len(self.score)
        columns = {own(name): self.columns[name] for name in reduction.shared}
        rows = pa.table(
            columns | {ROWS: np.ones(size, np.int8), FIRST: np.arange(start, start + size), GAP: self.is_gap}
        )
        if reduction.time is None:
            return rows, False
        time = self.columns[reduction.time]
        # A date that is listed as missing is known only by its spelling.
        is_dated = pa.types.is_date(time.type) or pa.types.is_timestamp(time.type)
        if not is_dated or any(word[:4].isdigit() and "-" in word for word in reduction.missing):
            return with_columns(rows, **{own(reduction.time): time, PERIOD: time}), False
        time = time.cast(pa.date32())
        days = time.cast(pa.int32()).cast(pa.int64()).fill_null(NO_DAY).to_numpy()
        is_judged = ~self.is_gap[self.sample]
        if reduction.outcome:
            is_judged &= ~self.columns[reduction.outcome].take(self.sample).is_null(nan_is_null=True).to_numpy()
        unit = "day" if reduction.has_window else unit_for(reduction.period, days[self.sample][is_judged])
        distinct = pc.dictionary_encode(pa.array(days))
        period = first_days(distinct.dictionary.to_numpy(), unit)[distinct.indices.to_numpy()]
        return with_columns(rows, **{own(reduction.time): time, PERIOD: period, ORDER: days}), unit == "month"

    def tallies(self, rows: pa.Table, in_file: int, quantiles: Floats) -> Iterator[tuple[str, pa.Table]]:
        reduction, score = self.reduction, self.score
        bins = 2 * bins_needed(self._rarer_share() * in_file)
        scored = _binned(rows, score, self.is_gap, reduction.score, FILE_DIGITS, bins, quantiles)
        scored = with_columns(scored, **{LOW: score, HIGH: score, TOTAL: score})
        groups = {own(name): self.columns[name] for name in reduction.groups}
        if reduction.is_time_apart:
            yield DATED, with_columns(scored, **{name: groups[name] for name in map(own, reduction.watched_groups)})
            timed = (own(str(reduction.time)), PERIOD, ORDER)
            scored = scored.select([name for name in scored.column_names if name not in timed])
        yield SCORES, with_columns(scored, **groups)
        for each in reduction.watched:
            values = numbers_of(each.name, column := self.columns[each.name])
            tally = _binned(rows, values, gaps_in(values, reduction), each, WATCHED_DIGITS, 2 * WATCHED_BINS, _NONE)
            yield watched_tally(each.name), with_columns(tally, **{own(each.name): column, ORDER: values})
        for name in reduction.levels:
            yield watched_tally(name), with_columns(rows, **{own(name): self.columns[name]})

    def _rarer_share(self) -> float:
        """Of the second commonest outcome. A half if there is none, as the AUC then gains nothing from these rows."""
        if self.reduction.outcome is None:
            return 0.5
        outcomes = self.columns[self.reduction.outcome].take(self.sample).drop_null()
        sizes = sorted(pc.value_counts(outcomes).field("counts").to_pylist()) if len(outcomes) else []
        return sizes[-2] / len(self.sample) if len(sizes) > 1 else 0.5


def gaps_in(values: Floats, reduction: Reduction) -> Bools:
    """The values that go in no bin, and are kept as they are for the ordinary rules to judge."""
    codes = [number for word in reduction.missing if (number := as_number(word)) is not None]
    return ~np.isfinite(values) | np.isin(values, codes)


def _binned(
    rows: pa.Table, values: Floats, is_gap: Bools, column: Binned, digits: int, bins: float, quantiles: Floats
) -> pa.Table:
    edge = fine_edges(
        np.where(is_gap, np.nan, values) if is_gap.any() else values, digits, column.closed_below, bins, quantiles
    )
    side = np.searchsorted(column.cuts, values) if column.cuts else np.int8(0)
    return with_columns(rows, **{BIN: np.where(is_gap, values, edge), SIDE: np.where(is_gap, np.int8(-1), side)})
