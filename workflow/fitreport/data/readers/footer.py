"""Tells totals and notes below a table from its last rows of data, by holding them against the columns above."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fitreport.data.cells import MARKERS
from fitreport.data.numerals import matches, read_numerals
from fitreport.data.readers.header import is_figure, is_note
from fitreport.errors import InputError
from fitreport.stats.arrays import Floats

FOOTER_ROWS = 30
_TOTAL = r"(grand |sub-?)?total[se]?|totaal|sum(me|a)?|gesamt(ergebnis)?|合计|总计|合計|(grand )?total[ :(].*"
_STATISTICS: dict[str, tuple[Callable[[Floats], float], ...]] = {
    "mean|average|avg": (np.mean,),
    "median": (np.median,),
    "min(imum)?": (np.min,),
    "max(imum)?": (np.max,),
    "count": (len, np.count_nonzero),
    "sd|std": (np.std, lambda numbers: np.std(numbers, ddof=min(1, len(numbers) - 1))),
    f"all|overall|{_TOTAL}": (np.sum, np.mean, len),
}
_NOTE = re.compile(
    r"(?i)^([#*(\[©†]|-{2}|(notes?|sources?|confidential|copyright|end of|eof|page|generated|exported|printed)\b)|: |:$"
)


@dataclass(frozen=True)
class Row:
    cells: list[str]
    """Without outer spaces."""
    misfit: InputError | None = None
    """Of a line with too few or too many cells: its refusal, unless it is part of the footer."""

    @property
    def first(self) -> str:
        return next(filter(None, self.cells), "")

    @property
    def written(self) -> list[str]:
        """Without the empty cells that a short line was filled with."""
        return list(filter(None, self.cells)) if self.misfit else self.cells


def may_be_footer(cells: list[str]) -> bool:
    """Words alone in their row, or a row that starts with one such as Total. So may a row of data look."""
    return is_note(cells) or bool(_statistics_of(next(filter(None, cells), "")))


def footer_of(last: Sequence[Row], label: int, above: Callable[[int, int], pa.Array], keeps_empty: bool) -> list[Row]:
    """Those of the `last` rows that are no data, with the empty rows among them. `label` is the first named column.

    `above(place, rows)` gives a column's cells less its last `rows`, and is called only if a row is in doubt.
    Where empty rows are kept as data, they do not set a note apart.
    """
    count = 0
    while count < len(last) and (not (row := last[-count - 1]).first or may_be_footer(row.written)):
        count += 1
    # The longest block that holds good, since a row of data may look like a footer and stand just above one.
    for start in range(len(last) - count, len(last)):
        if last[start].first:
            column = cache(partial(_column_above, above, len(last) - start))
            is_apart = not keeps_empty and start > 0 and not last[start - 1].first
            if _is_footer([row for row in last[start:] if row.first], column, label, is_apart):
                while start and not last[start - 1].first:
                    start -= 1
                return list(last[start:])
    return []


class _Column:
    def __init__(self, cells: pa.Array) -> None:
        counts = pc.value_counts(pc.utf8_trim_whitespace(cells))
        counts = counts.filter(pc.invert(pc.is_in(counts.field("values"), pa.array(["", *MARKERS]))))
        self.values, self._counts = counts.field("values"), counts.field("counts").to_numpy()

    def holds(self, cell: str) -> bool:
        return bool(pc.index(self.values, cell).as_py() >= 0)

    def share(self, pattern: str) -> float:
        """Of the cells with a value, those that match."""
        return float(self._counts[matches(self.values, pattern)].sum() / max(self._counts.sum(), 1))

    @property
    def has_words(self) -> bool:
        return not len(self.values) or self.share(r"\p{L}") > 0.1

    def numbers(self, decimal: str) -> Floats:
        numbers = read_numerals(self.values, decimal).numbers
        return np.repeat(numbers[np.isfinite(numbers)], self._counts[np.isfinite(numbers)])


def _column_above(above: Callable[[int, int], pa.Array], rows: int, place: int) -> _Column:
    return _Column(above(place, rows))


def _is_footer(rows: list[Row], column: Callable[[int], _Column], label: int, is_apart: bool) -> bool:
    has_summary = any(_is_summary(row, column, among_others=False) for row in rows)
    return all(
        _is_summary(row, column, among_others=has_summary)
        or (is_note(row.written) and _is_remark(row, column, label, is_apart or at > 0))
        for at, row in enumerate(rows)
    )


def _statistics_of(label: str) -> tuple[Callable[[Floats], float], ...]:
    return next((each for words, each in _STATISTICS.items() if re.fullmatch(f"(?i)({words}):?", label)), ())


def _is_summary(row: Row, column: Callable[[int], _Column], among_others: bool) -> bool:
    """Max may be a person, Average a grade and Total a company, so the row's numbers must bear its word out."""
    if not (statistics := _statistics_of(row.first)):
        return False
    (place, word), *others = [(place, cell) for place, cell in enumerate(row.cells) if cell and cell not in MARKERS]
    is_total = bool(re.fullmatch(f"(?i)({_TOTAL}):?", word))
    # "Total Recall" is a title.
    is_bare_total = is_total and " " not in word.lower().removeprefix("grand ")
    words = [(at, cell) for at, cell in others if any(map(str.isalpha, cell)) and not re.search(r"\d", cell)]
    if row.misfit:
        return is_total or (bool(others) and all(is_figure(cell) for _, cell in others))
    figures = [(at, cell) for at, cell in others if re.search(r"\d", cell)]
    if is_total and any(_is_sum(cell, column(at)) for at, cell in figures):
        return True
    if column(place).holds(word) or any(column(at).holds(cell) for at, cell in words):
        return False
    if not column(place).has_words or word.endswith(":"):
        return True
    if not figures:
        return not words and (among_others or (is_bare_total and "total" in word.lower()))
    if is_bare_total and any(_is_beyond(cell, column(at)) for at, cell in figures):
        return True
    # A 0 or a 1 is the least or the greatest of a yes/no column in any row.
    is_telling = any(len(column(at).values) > 2 or not column(at).holds(cell) for at, cell in figures)
    return (is_telling or among_others) and all(_is_one_of(statistics, cell, column(at)) for at, cell in figures)


def _is_sum(cell: str, column: _Column) -> bool:
    return _is_beyond(cell, column) and _is_one_of([np.sum], cell, column)


def _is_beyond(cell: str, column: _Column) -> bool:
    """A number larger than any in its column, as a total is even if it is stale or that of a filter."""
    readings = [(_number(cell, decimal), column.numbers(decimal)) for decimal in ".,"]
    value, numbers = max(readings, key=lambda each: (len(each[1]), np.isfinite(each[0])))
    return bool(abs(value) > np.abs(numbers).max(initial=0))


def _is_one_of(statistics: Sequence[Callable[[Floats], float]], cell: str, column: _Column) -> bool:
    """To the digits that are shown. A whole number that the column holds must be exact."""
    for decimal in ".,":
        shown = re.search(rf"\{decimal}(\d+)", cell)
        slack = 0.5 * 10.0 ** -((len(shown[1]) if shown else 0) + (2 if "%" in cell else 0))
        slack = 0 if not shown and column.holds(cell) else slack
        value, numbers = _number(cell, decimal), column.numbers(decimal)
        if len(numbers) and any(np.isclose(value, each(numbers), rtol=1e-9, atol=slack) for each in statistics):
            return True
    return False


def _number(cell: str, decimal: str) -> float:
    return float(read_numerals(pa.array([cell]), decimal).numbers[0])


def _is_remark(row: Row, column: Callable[[int], _Column], label: int, is_apart: bool) -> bool:
    """A lone cell is data, as an identifier with nothing else filled in is, unless it is unlike its column."""
    text, place = row.first, row.cells.index(row.first)
    above, length = column(place), len(text.split())
    if above.holds(text):
        return False
    if _NOTE.search(text) and not above.share(_NOTE.pattern):
        return place <= label or is_apart or not above.has_words
    if place > label and not is_apart:
        return False

    def is_longer(words: int) -> bool:
        return not above.share(rf"^\S+(\s+\S+){{{words - 1}}}")

    if (length > 1 and not above.has_words) or (length > 2 and row.misfit):
        return True
    among_codes = above.share(r"\d") == 1
    if is_apart or row.misfit:
        return is_longer(length) or (among_codes and not re.search(r"\d", text))
    # A long name ends in a capitalised word, and a sentence seldom does.
    is_sentence = text.split()[-1][0].islower() and not above.share(r"\s\p{Ll}\S*$")
    return length > 2 and (is_sentence or (is_longer(length) and (among_codes or length > 5)))
