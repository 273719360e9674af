"""How a table fits a page, or a phone. Left to itself, a renderer squeezes the names and then runs over the margin.

Lengths are in ems of the table's type, and follow templates/styles/base.css.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from math import ceil

from fitreport.report.blocks import Cell, Column, Table
from fitreport.report.lettering import width

PAGE, PHONE = 66.4, 28.2
"""The width of the printed text, and of the text on a screen of 375 px."""
PADDING, INDENT = 1.1, 1.15
HEADER, UNDER, MARK = 0.96, 0.86, 0.6
LINE, ROW_PADDING = 1.3, 0.46
SLACK = 1.04
NARROWEST_TEXT = 12
"""Text may wrap once its column is this wide, and a longer word may break."""
NARROWEST_ON_PHONE = 8
MOST_NAME_LINES = 3
SHORT_TABLE = 21
"""A table up to this tall, a fifth of a page, moves to the next page whole."""
ROWS_TOGETHER, TALLEST_RUN = 4, 13
"""At either end of a longer table so many rows stay together, unless that makes them taller than this."""
ATTEMPTS = ((100, False), (90, False), (100, True), (90, True), (80, True), (70, True))
"""The type's size in percent and whether intervals may fold onto two lines, from the best-looking down."""
WORD_BREAK = re.compile(r"\n|(?<!”) | (?!\()")
"""By Unicode's rules no line ends between a quotation mark and a bracket."""

Row = tuple[Cell, ...]


@dataclass(frozen=True)
class Layout:
    size: int
    shares: tuple[float, ...]
    """Each column's percentage of the width."""
    folded: frozenset[int]
    """The columns whose figures are too wide for one line."""
    banners: frozenset[int]
    """The rows whose name is so long that it takes a line of its own, across the table."""
    held: frozenset[int]
    """The rows after which the page must not end."""
    is_short: bool
    phone_titles: tuple[str, ...]
    """For a table too wide for a phone, what each column's cells are labelled with there. Otherwise empty."""


@dataclass(frozen=True)
class Needs:
    """A column's widths, each more comfortable than the one before."""

    folded: float
    unfolded: float
    unwrapped: float
    with_title: float


def plan(table: Table) -> Layout:
    size, widths, needs = _fit(table, ())
    banners = {at for at, row in enumerate(table.rows) if _lines(row[0], widths[0]) > MOST_NAME_LINES}
    if banners:
        # Long names that were set some in one way and some in the other would be hard to follow.
        banners |= {at for at, row in enumerate(table.rows) if _width(row[0]) > 2 * NARROWEST_TEXT}
        size, widths, needs = _fit(table, banners)
    heights = [_height(row, widths, at in banners) * size / 100 for at, row in enumerate(table.rows)]
    last = len(heights) - 1
    return Layout(
        size=size,
        shares=tuple(round(100 * each / sum(widths), 2) for each in widths),
        folded=frozenset(at for at, need in enumerate(needs) if need.folded < need.unfolded > widths[at] + 0.01),
        banners=frozenset(banners),
        held=frozenset([*range(_run(heights) - 1), *range(last + 1 - _run(heights[::-1]), last)]),
        is_short=sum(heights) <= SHORT_TABLE,
        phone_titles=() if _fits_phone(table) else _distinct_titles(table),
    )


def _distinct_titles(table: Table) -> tuple[str, ...]:
    """A title that several columns share, as intervals do, is preceded by that of the column before it."""
    titles = [column.title for column in table.columns]
    return tuple(
        f"{titles[at - 1]}, {each}" if at and titles.count(each) > 1 else each for at, each in enumerate(titles)
    )


def _fits_phone(table: Table) -> bool:
    """Whether the columns can stand side by side with no word or figure broken, and no sentence in a sliver."""
    needed = 0.0
    for at, column in enumerate(table.columns):
        cells = [row[at] for row in table.rows]
        least = max(map(_width, cells), default=0)
        if column.style in ("name", "text"):
            wrapped = NARROWEST_TEXT if any(cell.is_lengthy for cell in cells) else NARROWEST_ON_PHONE
            least = min(least, max([wrapped, *map(_longest_word, cells)])) + (INDENT if at else 0)
        title = HEADER * max(width(each, bold=True) for each in WORD_BREAK.split(column.title))
        needed += max(least, title) + PADDING
        if needed > PHONE:
            return False
    return True


def _fit(table: Table, banners: Collection[int]) -> tuple[int, list[float], list[Needs]]:
    needs = []
    for at, column in enumerate(table.columns):
        cells = [row[at] for number, row in enumerate(table.rows) if at or number not in banners]
        is_indented = at > 0 and column.style == "text" and table.columns[at - 1].style in ("number", "stacked")
        needs.append(_needs(column, cells, PADDING + INDENT if is_indented else PADDING))
    for size, may_fold in ATTEMPTS:
        room = PAGE * 100 / size
        if sum(need.folded if may_fold else need.unfolded for need in needs) <= room:
            break
    widths = [need.folded for need in needs]
    if all(column.share for column in table.columns):
        return 100, [PAGE * column.share / 100 for column in table.columns], needs
    for tier in ("unfolded", "unwrapped", "with_title"):
        widths = _widened(widths, [getattr(need, tier) for need in needs], room)
    return size, [each * room / sum(widths) for each in widths], needs


def _needs(column: Column, cells: Sequence[Cell], padding: float) -> Needs:
    whole = max(map(_width, cells), default=0)
    word = max(map(_longest_word, cells), default=0)
    if column.style in ("name", "text"):
        # Text that only just fits would wrap wherever the estimate is a little low.
        whole *= SLACK
        folded = unfolded = min(whole, max(NARROWEST_TEXT, min(word, 1.5 * NARROWEST_TEXT)))
    else:
        # The "to" of a folded interval stays with the lower end.
        folded, unfolded = whole if column.style == "number" else min(word + width(" to"), whole), whole
    title_word = HEADER * max(width(each, bold=True) for each in WORD_BREAK.split(column.title))
    tiers = (folded, unfolded, whole, max(whole, HEADER * width(column.title, bold=True)))
    return Needs(*(max(each, title_word) + padding for each in tiers))


def _widened(widths: list[float], wanted: list[float], room: float) -> list[float]:
    """Shares the spare room equally among the columns, giving none more than it wants."""
    widths, spare = list(widths), max(room - sum(widths), 0)
    for served, at in enumerate(sorted(range(len(widths)), key=lambda at: wanted[at] - widths[at])):
        gain = max(min(wanted[at] - widths[at], spare / (len(widths) - served)), 0)
        widths[at] += gain
        spare -= gain
    return widths


def _main_width(cell: Cell, text: str) -> float:
    return width(text, bold=cell.strong or bool(cell.tone)) + MARK * len(cell.mark)


def _width(cell: Cell) -> float:
    return max(_main_width(cell, cell.text), UNDER * width(cell.under))


def _longest_word(cell: Cell) -> float:
    main = max(_main_width(cell, word) for word in WORD_BREAK.split(cell.text))
    return max(main, UNDER * max(map(width, WORD_BREAK.split(cell.under))))


def _lines(cell: Cell, column: float) -> int:
    room = max(column - PADDING, 1) + 0.01
    return ceil(_main_width(cell, cell.text) / room) + ceil(UNDER * width(cell.under) / room)


def _height(row: Row, widths: list[float], has_banner: bool) -> float:
    name, *rest = map(_lines, row, widths)
    lines = _lines(row[0], sum(widths)) + max(rest, default=0) if has_banner else max([name, *rest])
    return LINE * lines + ROW_PADDING


def _run(heights: list[float]) -> int:
    """Counts how many of the first rows must stay together on a page."""
    counts = range(1, min(ROWS_TOGETHER, len(heights)) + 1)
    return max((count for count in counts if sum(heights[:count]) <= TALLEST_RUN), default=1)
