"""Quotes that do not follow RFC 4180: those escaped by a backslash, and stray ones such as ditto and inch marks."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self

import pyarrow as pa
import pyarrow.compute as pc

from fitreport.data.cells import MARKERS
from fitreport.data.limits import MAX_ROW_CHARACTERS
from fitreport.data.readers.header import is_figure
from fitreport.errors import InputError
from fitreport.numbers import counted

MOST_LEVELS = 10
_DOUBLED, _ESCAPED = r'(?:[^"]|"")*+', r'(?:[^"\\]|\\[\s\S])*+'


@dataclass(frozen=True)
class Dialect:
    separator: str
    backslashes: bool = False
    r"""Within quotes, \" is a quote and \\ a backslash, as Spark and R's write.table have it."""
    multiline: bool = True
    """If not, a quote that does not enclose a whole cell on its own line is a plain character."""

    def standard(self, text: str) -> str:
        """Whole lines, with their quotes as RFC 4180 has them."""
        mark = re.escape(self.separator)
        start = rf"(?<![^{mark}\n]) *+"
        if self.backslashes and "\\" in text:
            body = _ESCAPED if self.multiline else r'(?:[^"\\\n]|\\.)*+'
            text = re.sub(rf'{start}"{body}(?:"|\Z)', lambda cell: _unescaped(cell[0]), text)
        if not self.multiline:
            cell = rf'{start}(?:"(?:[^"\n]|"")*+" *(?![^{mark}\n])|("[^{mark}\n]*))'
            text = re.sub(cell, lambda found: '"' + found[1].replace('"', '""') + '"' if found[1] else found[0], text)
        return text


def survey(blocks: Iterable[str], separator: str) -> tuple[Dialect, bool]:
    """The way of escaping that leaves fewer quotes out of place, and whether some line then leaves a quote open."""
    mark = re.escape(separator)
    doubled, escaped = (rf'(?<![^{mark}\n]) *+"{body}" *(?![^{mark}\n])' for body in (_DOUBLED, _ESCAPED))
    lead, is_open, is_open_if_escaped = 0, False, False
    for text in _whole_lines(blocks):
        if '"' not in text:
            continue
        is_open |= (found := _has_open_line(text, separator))
        if '\\"' in text:
            lead += re.sub(doubled, "", text).count('"') - re.sub(escaped, "", text).count('"')
            found = _has_open_line(Dialect(separator, backslashes=True).standard(text), separator)
        is_open_if_escaped |= found
    return Dialect(separator, backslashes=lead > 0), is_open_if_escaped if lead > 0 else is_open


def unclosed_in(lines: list[str]) -> str:
    """A sentence on the first of these lines that opens a quote and leaves it open, with a leading space."""
    for number, line in enumerate(lines, 1):
        if line.count('"') % 2 and re.search(r'(^|[,;\t| ])"', line):
            return f" Line {number} opens a quote that it does not close: if that is a stray one, remove it."
    return ""


@dataclass(frozen=True)
class RowShape:
    """What the rows of a table look like, by which to know those that a pair of stray quotes has made one cell."""

    figures: tuple[bool, ...]
    """Which columns hold numbers or dates."""
    levels: tuple[frozenset[str], ...]
    """Each column's values, where they are few."""
    separator: str
    may_be_short: bool

    @classmethod
    def of(cls, rows: list[list[str]], width: int, separator: str, may_be_short: bool) -> Self:
        cells = [[row[place].strip() for row in rows if len(row) > place] for place in range(width)]
        columns = [[cell for cell in column if not _is_missing(cell)] for column in cells]
        figures = tuple(10 * sum(map(is_figure, column)) > 9 * len(column) for column in columns)
        levels = (frozenset(each if len({*each}) <= min(MOST_LEVELS, len(each) / 4) else ()) for each in columns)
        return cls(figures, tuple(levels), separator, may_be_short)

    def rows_within(self, row: list[str]) -> int:
        """How many more rows of the table this one seems to hold."""
        mark, width = self.separator, len(self.figures)
        # A full stop stands for each stray quote, and for an empty cell, which a run of spaces would hide.
        text = mark.join(f".{cell}." if "\n" in cell else cell.replace(mark, "") or "." for cell in row)
        lines = [line.split(mark if mark != " " else None) for line in text.split("\n") if line.strip()]
        unquoted = {place for place in range(width) if "\n" not in "".join(row[place : place + 1])}
        by_figures = any(self.figures[place] for place in unquoted)

        def fits(place: int, cell: str) -> bool:
            if place not in unquoted or _is_missing(cell):
                return True
            if self.figures[place]:
                return is_figure(cell)
            return by_figures or not self.levels[place] or cell in self.levels[place]

        whole = sum(
            (len(cells) == width or (self.may_be_short and 1 < len(cells) < width))
            and all(fits(place, cell.strip()) for place, cell in enumerate(cells))
            for cells in lines
        )
        return whole - 1 if 2 * whole > len(lines) else 0


def swallowed(first: str, rows: int) -> InputError:
    return InputError(
        f"quoted cells hold what look like {counted(rows, 'whole row')} of the table, first at {first}. If the quotes "
        "are stray ones, such as ditto marks, set `data.multiline: false` and each line is a row. If such a cell does "
        "run over several lines, set `data.multiline: true`."
    )


def _is_missing(cell: str) -> bool:
    return not cell or cell in MARKERS


def _unescaped(cell: str) -> str:
    return re.sub(r'\\(["\\])', lambda found: '""' if found[1] == '"' else "\\", cell)


def _has_open_line(text: str, separator: str) -> bool:
    """With Arrow's regular expressions, which go through a large file many times faster than Python's."""
    mark, opened = f"\\x{ord(separator):02x}", r' *"(?:[^"\n]|"")*'
    cell = rf'{opened}"(?:[^"{mark}\n][^{mark}\n]*)?| *(?:[^" {mark}\n][^{mark}\n]*)?'
    return bool(pc.match_substring_regex(pa.scalar(text), rf"(?m)^(?:(?:{cell}){mark})*{opened}$").as_py())


def _whole_lines(blocks: Iterable[str]) -> Iterator[str]:
    rest = ""
    for block in blocks:
        text, _, rest = (rest + block).rpartition("\n")
        if len(rest) > MAX_ROW_CHARACTERS:
            # The parser refuses it.
            return
        yield text
    yield rest
