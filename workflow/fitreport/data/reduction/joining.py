"""Joins the counts of all the files into one table, whose rows stand for theirs."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import date

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fitreport.config.schema import Data
from fitreport.data.awaited import unripe_rows
from fitreport.data.cells import Cells, Text, as_dated, as_text
from fitreport.data.dates import read_dates
from fitreport.data.periods import Dates
from fitreport.data.reduction import subjects
from fitreport.data.reduction.bins import Bins, bins_of
from fitreport.data.reduction.counting import (
    DATED,
    SCORES,
    WATCHED_BINS,
    Counts,
    gaps_in,
    keys_of,
    sample_tally,
    watched_tally,
)  # fmt: skip
from fitreport.data.reduction.days import NO_DAY, first_days, unit_for
from fitreport.data.reduction.grid import bins_needed
from fitreport.data.reduction.records import Binned, NotCountable, Reduction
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
    coupled,
    own,
    with_columns,
)  # fmt: skip
from fitreport.stats.arrays import Bools, Floats, Ints

Files = Callable[[], Iterator[Counts]]
"""Gives the files' counts in their order, one at a time, as often as it is called."""
Reader = Callable[[str, pa.ChunkedArray], Cells]
"""From a column's name and stored values to its cells."""
DAY = "day"


@dataclass(frozen=True)
class Joined:
    cells: dict[str, Cells]
    """By column."""
    rows: Floats
    """How many of the table's rows each stands for."""
    first: Ints
    """The number of a row of the table with the same outcome and bin."""
    samples: dict[str, pa.Table]
    """By identifier."""


@dataclass(frozen=True)
class Survey:
    """What a first look at all the counts settles."""

    bins: Bins
    quantiles: Floats
    """Of the scores. Empty unless some file must be counted again, as its bins are too wide for another's scores."""
    watched: dict[str, Bins]
    dates: pa.ChunkedArray | None
    """The distinct values of the column of dates."""
    is_judged: Bools
    """Whether each of those has a row with an outcome and a score."""
    by_month: bool


def survey(files: Files, reduction: Reduction, read: Reader) -> Survey:
    shared, time = list(map(own, reduction.shared)), own(str(reduction.time))
    scores, times, by_month = Running([*shared, BIN, SIDE]), Running([time, GAP]), False
    watched = {each: Running([ORDER]) for each in reduction.watched}
    for counts in files():
        if counts.obstacle:
            raise NotCountable(counts.obstacle)
        by_month |= counts.by_month
        scores.add(counts.tallies[SCORES].select([*shared, BIN, SIDE, ROWS, LOW, HIGH, TOTAL]))
        for each, running in watched.items():
            running.add(counts.tallies[watched_tally(each.name)].select([ORDER, ROWS]))
        for tally in (each for each in counts.tallies.values() if time in each.column_names):
            lacks = tally[GAP]
            if reduction.outcome:
                lacks = pc.or_(lacks, tally[own(reduction.outcome)].is_null(nan_is_null=True))
            times.add(pa.table({time: tally[time], GAP: lacks, ROWS: tally[ROWS]}))
    bins, quantiles = _score_bins((found := scores.total()).filter(pc.greater_equal(found[SIDE], 0)), reduction, read)
    others = {each.name: _watched_bins(running.total(), each, reduction) for each, running in watched.items()}
    if reduction.time is None:
        return Survey(bins, quantiles, others, None, np.empty(0, bool), False)
    return Survey(bins, quantiles, others, (found := times.total())[time], ~found[GAP].to_numpy(), by_month)


def join(files: Files, reduction: Reduction, found: Survey, read: Reader, data: Data, as_of: date | None) -> Joined:
    keys, start = keys_of(reduction), 1
    running = {name: Running(each) for name, each in keys.items()}
    calendar = None if found.dates is None else _Calendar(reduction, found, read, data, as_of)
    binned = {watched_tally(name): bins for name, bins in found.watched.items()}
    samples: dict[str, list[pa.Table]] = {name: [] for name in reduction.identifiers}
    for counts in files():
        for name, each in running.items():
            tally = counts.tallies[name]
            if name in (SCORES, DATED):
                tally = _in_bins(tally, tally[HIGH].to_numpy(), found.bins).drop_columns([LOW, HIGH, TOTAL])
            elif name in binned:
                tally = _in_bins(tally, tally[ORDER].to_numpy(), binned[name])
            if calendar and PERIOD in keys[name]:
                places = calendar.places(tally)
                order = {} if name in binned else {ORDER: calendar.days[places]}
                tally = with_columns(tally, **{PERIOD: calendar.periods[places], DAY: places}, **order)
            each.add(with_columns(tally, **{FIRST: pc.add(tally[FIRST], start)}))
        for name, sample in samples.items():
            sample[:] = [subjects.trimmed(pa.concat_tables([*sample, counts.tallies[sample_tally(name)]]))]
        start += pc.sum(counts.tallies[SCORES][ROWS]).as_py()

    shared = list(map(own, reduction.shared))
    table = running[SCORES].total()
    if DATED in running:
        table = coupled(table, running[DATED].total(), [key for key in keys[DATED] if key != PERIOD], [PERIOD, DAY])
    watched = (*found.watched, *reduction.levels)
    for name in watched:
        on = [*shared, GAP, *([PERIOD] if calendar else [])]
        table = coupled(table, running[watched_tally(name)].total(), on, [own(name)])
    table = table.sort_by(FIRST)
    cells = {name: read(name, table[own(name)]) for name in (*reduction.shared, *reduction.groups, *watched)}
    cells[reduction.score.name] = table[BIN].to_numpy()
    if calendar:
        cells[str(reduction.time)] = calendar.cells(table[DAY].to_numpy())
    rows, first = table[ROWS].to_numpy().astype(float), table[FIRST].to_numpy()
    return Joined(cells, rows, first, {name: sample for name, [sample] in samples.items()})


class _Calendar:
    """The distinct dates as the ordinary rules read them, and the period that each is counted in."""

    def __init__(self, reduction: Reduction, found: Survey, read: Reader, data: Data, as_of: date | None) -> None:
        assert reduction.time is not None
        assert found.dates is not None
        self._column, self._times = own(reduction.time), _plain(found.dates)
        dates = read_dates(reduction.time, read(reduction.time, found.dates), data.date_format, data.missing)
        self.days = dates.days.astype("datetime64[D]").view(np.int64)
        unripe = unripe_rows(dates, data.outcome_window, as_of) if data.outcome_window else self.days == NO_DAY
        judged = found.is_judged & ~unripe
        unit = unit_for(reduction.period, self.days[judged] if judged.any() else self.days)
        unit = "day" if dates.precision != "day" else "month" if found.by_month else unit
        self.periods = np.where(self.days == NO_DAY, NO_DAY, 2 * first_days(self.days, unit) + unripe)
        # Each row keeps its latest day, which must not pass for the day or the week of all that it counts.
        self._dates = replace(dates, precision="month") if unit == "month" else dates

    def places(self, tally: pa.Table) -> Ints:
        return pc.index_in(_plain(tally[self._column]), self._times).to_numpy().astype(np.int64)

    def cells(self, places: Ints) -> Text:
        distinct, codes = np.unique(places, return_inverse=True)
        dates: Dates = self._dates.take(distinct)
        return as_dated(Text(pa.array([""] * len(distinct), pa.large_string()), codes), dates)


def _plain(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if isinstance(column.type, pa.BaseExtensionType):
        return column.cast(column.type.storage_type)
    return column.cast(column.type.value_type) if pa.types.is_dictionary(column.type) else column


def _in_bins(tally: pa.Table, values: Floats, bins: Bins) -> pa.Table:
    """Each bin is now known by the value that stands for it."""
    is_gap = tally[SIDE].to_numpy() < 0
    value = np.where(is_gap, values, bins.value[bins.places(values)]) if len(bins.value) else values
    return with_columns(tally, **{BIN: value, SIDE: -is_gap.astype(np.int8)})


def _score_bins(tally: pa.Table, reduction: Reduction, read: Reader) -> tuple[Bins, Floats]:
    """The fields `bins` and `quantiles`. The classes are the two commonest outcomes, whatever they stand for."""
    low, high, rows = (tally[name].to_numpy().astype(float) for name in (LOW, HIGH, ROWS))
    cases, classes = rows, []
    for name in set(reduction.shared) - {reduction.outcome}:
        if not isinstance(weight := read(name, tally[own(name)]), Text):
            cases = rows * np.where(np.isfinite(weight) & (weight > 0), weight, 1)
    if reduction.outcome and len(tally):
        outcome = as_text(read(reduction.outcome, tally[own(reduction.outcome)]))
        sizes = np.bincount(outcome.codes, rows, len(outcome.values)) * ~outcome.among(["", *reduction.missing])
        classes = [outcome.codes == code for code in np.argsort(-sizes, kind="stable")[:2] if sizes[code]]
    shares = [cases * each / (cases @ each) for each in classes]
    share = np.maximum(cases / cases.sum(), sum(shares, np.zeros(len(rows))) / 2)
    needed = bins_needed(rows @ classes[1] if len(classes) == 2 else np.inf)
    bins = bins_of(low, high, tally[TOTAL].to_numpy() / rows, cases, share, needed, reduction.score)
    if len(shares) < 2 or share_tied(bins, high, *shares) < 2 / needed:
        return bins, np.empty(0)
    order = np.argsort(high)
    places = np.searchsorted(np.cumsum(share[order]), np.arange(0, share.sum(), 1 / (2 * needed)))
    return bins, high[order][places.clip(max=len(order) - 1)]


def share_tied(bins: Bins, scores: Floats, events: Floats, others: Floats) -> float:
    """The share of the pairs of an event and a non-event that lie in one bin, unless all its scores are equal."""
    first, second = (np.bincount(bins.places(scores), each, len(bins.high)) for each in (events, others))
    return float((first * second) @ bins.is_mixed / max(first.sum() * second.sum(), 1e-300))


def _watched_bins(tally: pa.Table, column: Binned, reduction: Reduction) -> Bins:
    """Each of a file's bins is known by its greatest value."""
    values, rows = tally[ORDER].to_numpy(), tally[ROWS].to_numpy().astype(float)
    values, rows = (each[~gaps_in(values, reduction)] for each in (values, rows))
    return bins_of(values, values, values, rows, rows / max(rows.sum(), 1), WATCHED_BINS, column)
