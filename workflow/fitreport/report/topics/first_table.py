"""A paper's first table: the predictors by outcome, and the development sample beside the validation sample."""

from collections.abc import Iterator, Sequence
from math import isnan, nan

from fitreport import words
from fitreport.data.cohort import BASELINE, CENSORED, COMPETING, HELD_OUT, TRAINING, ColumnSummary, Size
from fitreport.estimates import FEWEST_SHOWN, is_small
from fitreport.numbers import NO_BREAK, count, counted, fixed, trimmed
from fitreport.report import privacy
from fitreport.report.blocks import Column, Table
from fitreport.report.tables import TableBuilder
from fitreport.report.view import View
from fitreport.stats import standardised

MOST_COLUMNS = 60
FEW, WITHHELD = f"<{NO_BREAK}{FEWEST_SHOWN}", "withheld"
ENDINGS = {COMPETING: "competing event", CENSORED: "censored"}
DIFFERENCE = "Standardised difference"
ON_DIFFERENCES = (
    "A standardised difference is the distance between the means, or between the shares of all the levels, in pooled "
    "standard deviations."
)


def by_outcome(view: View, parts: dict[str, str]) -> Table:
    """`parts` has a title for each of the columns' parts."""
    data = view.findings.data
    is_censored = CENSORED in data.parts
    parts = {"": "all"} | parts | {part: title for part, title in ENDINGS.items() if part in data.parts}
    has_range, has_dropped = not view.config.bin_rows, data.rows_read > data.rows_used
    titles = (
        _title(view, title, data.parts.get(part, Size()).cases if part else data.cases) for part, title in parts.items()
    )
    table = TableBuilder(view, "Predictor", *titles, Column("Range", "interval"), "Missing, of rows read")
    for column in data.columns[:MOST_COLUMNS]:
        ends = " to ".join(map(trimmed, column.quantiles[::4])) if has_range and not column.sizes else ""
        missing = (FEW if privacy.hides(view, column.missing) else count(column.missing)) if column.missing else ""
        each = [column.parts.get(part) if part else column for part in parts]
        for place, row in enumerate(_rows(view, column, each)):
            table.add(*row, *(("", "") if place else (ends, missing if has_dropped else "")))
    return table.build(
        f"The predictors{' by outcome' if len(parts) > 1 else ''}, on the {counted(data.rows_used, 'row')} used.",
        "Outcomes are as observed by the horizon, with no weights for censoring." if is_censored else "",
        _key(view),
    )


def by_sample(view: View) -> Table:
    data, held = view.findings.data, view.findings.data.holdout
    assert held
    sizes = data.cases - held.cases, held.cases
    titles = _title(view, "development", sizes[0]), _title(view, "validation", sizes[1])
    table = TableBuilder(view, "Characteristic", *titles, DIFFERENCE)
    for column in data.columns[:MOST_COLUMNS]:
        for place, row in enumerate(_rows(view, column, [column.parts[TRAINING], column.parts[HELD_OUT]])):
            table.add(*row, "" if place else _difference(column.difference))
    totals, later = (each.class_cases or {"": each.events} for each in (data, held))
    for row in _outcomes(view, {name: (n - later[name], later[name]) for name, n in totals.items()}, sizes):
        table.add(*row)
    return table.build("The training rows beside those held out.", _key(view), ON_DIFFERENCES)


def beside_baseline(view: View) -> Table | None:
    data, since = view.findings.data, view.baseline
    columns = [column for column in data.columns[:MOST_COLUMNS] if BASELINE in column.parts]
    if not (columns and since):
        return None
    now = data.holdout or data
    # The first release's distributions are of all the rows that were read.
    before = columns[0].parts[BASELINE]
    size = since.cases if isnan(before.absent.cases) else before.present.cases + before.absent.cases
    table = TableBuilder(
        view, "Characteristic", _title(view, "baseline", size), _title(view, "now", now.cases), DIFFERENCE
    )
    for column in columns:
        for place, row in enumerate(_rows(view, column, [column.parts[BASELINE], column.parts.get(HELD_OUT, column)])):
            table.add(*row, "" if place else _difference(column.parts[BASELINE].difference))
    if view.has_events and since.cases and abs(size - since.cases) < 0.5:
        for row in _outcomes(view, {"": (since.events, now.events)}, (since.cases, now.cases)):
            table.add(*row)
    return table.build(
        "The rows that the baseline judged, beside those judged here.",
        _key(view),
        ON_DIFFERENCES,
        "A cell is empty, or has only a median, where the baseline stored no more."
        if any(isnan(column.parts[BASELINE].difference) for column in columns)
        else "",
    )


def _title(view: View, text: str, cases: float) -> Column:
    size = FEW if cases and privacy.hides(view, cases) else f"={NO_BREAK}{count(cases)}"
    return Column(f"{words.capital(text)} (n{NO_BREAK}{size})", "interval")


def _key(view: View) -> str:
    data, weights = view.findings.data, view.config.data.weights
    return words.joined(
        "Cells give the median (quartiles), or the number (share of those with a value).",
        "All are weighted." if weights and weights.kind == "sampling" else "",
        f"Of {len(data.columns):,} columns, the first {MOST_COLUMNS} are shown." if data.columns[MOST_COLUMNS:] else "",
    )


def _rows(view: View, column: ColumnSummary, parts: Sequence[ColumnSummary | None]) -> Iterator[tuple[str, ...]]:
    """A line for a number or for each level, and one for the missing values. Of zeros and ones, only the ones."""
    is_counted = bool(column.sizes) and all(each.sizes or not each.quantiles for each in parts if each)
    if column.kind == "number" and not is_counted:
        yield column.name, *(_quartiles(each) if each else "" for each in parts)
    is_flag = column.kind == "number" and column.distinct == 2 and {*column.sizes} == {"0", "1"}
    for level in (level for level in column.sizes if is_counted):
        if level == "1" or not is_flag:
            cells = (_counted(view, each.sizes.get(level), each.present.cases) if each else "" for each in parts)
            yield f"{column.name}: {level}", *cells
    if (is_counted or column.kind == "category") and (others := column.distinct - len(column.sizes)):
        yield f"{column.name}: {counted(others, 'other level' if column.sizes else 'level')}", *[""] * len(parts)
    if any(each and each.absent != Size() for each in parts):
        cells = (_counted(view, each.absent, each.present.cases + each.absent.cases) if each else "" for each in parts)
        yield f"{column.name}: missing", *cells


def _outcomes(
    view: View, events: dict[str, tuple[float, float]], sizes: tuple[float, float]
) -> Iterator[tuple[str, ...]]:
    """`events` has the number in each sample, by class. The event has no name."""
    data = view.findings.data
    shares = [[pair[k] for pair in events.values()] for k in (0, 1)]
    shares = [[*each, max(size - sum(each), 0)] for each, size in zip(shares, sizes, strict=True)]
    is_cut = view.config.bin_rows and any(is_small(n) for pair in events.values() for n in pair)
    difference = nan if is_cut else standardised.of_shares(*shares)
    for place, (name, pair) in enumerate(events.items()):
        event = words.joined(f"{view.terms.event}s", data.outcome_type.words.within)
        title = f"{data.outcome}: {name or event}{', estimated' if CENSORED in data.parts else ''}"
        cells = [_counted(view, Size(n, n), size) for n, size in zip(pair, sizes, strict=True)]
        if any(privacy.hides(view, n) for n in pair):
            cells = [FEW if is_small(n) else WITHHELD for n in pair]
        yield title, *cells, "" if place else _difference(difference)


def _quartiles(column: ColumnSummary) -> str:
    if not column.quantiles:
        return WITHHELD if column.present.cases else ""
    _, lower, median, upper, _ = column.quantiles
    if isnan(lower):
        return "" if isnan(median) else trimmed(median)
    return f"{trimmed(median)} ({trimmed(lower)} to {trimmed(upper)})"


def _counted(view: View, size: Size | None, among: float) -> str:
    if size is None or not among:
        return ""
    if isnan(size.cases):
        return WITHHELD if isnan(size.individuals) else FEW
    return f"{count(size.cases)} ({view.numbers.percent(size.cases / among)})" if size.cases else "0"


def _difference(value: float) -> str:
    return "" if isnan(value) else fixed(value, 2)
