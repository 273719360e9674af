"""Whether blocks fit on page one. Lengths are in points, and follow templates/styles/base.css and print.css."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil

from fitreport.report import table_layout
from fitreport.report.blocks import Block, Cell, Figure, Heading, Notice, Paragraph, Table
from fitreport.report.lettering import shortened, width
from fitreport.report.view import View

REM, WIDTH = 9, 490
HEIGHTS = {"A4": 739, "Letter": 707}
SPARE = 8
SERIF = 1.03
"""How much wider the serif type may run than the sans, which is what is measured."""
PICTURES = 166
TITLES = {"baseline": "Change since the baseline"}
"""The scorecard's links get their text later. No other is much longer than "Discrimination"."""


def fits(view: View, blocks: Sequence[Block]) -> bool:
    return height(view, blocks) + SPARE <= HEIGHTS[view.config.report.paper]


def height(view: View, blocks: Sequence[Block]) -> float:
    """With the title above them."""
    first_table = next((block for block in blocks if isinstance(block, Table)), None)
    return _header(view) + sum(_height(view, block, block is first_table) for block in blocks)


def cut(text: str, room: float) -> str:
    """Ends the text after the last word within `room`, in ems."""
    if width(text) <= room:
        return text
    while width(text) > room and " " in text:
        text = text.rpartition(" ")[0]
    return f"{shortened(text, room)} …"


def _header(view: View) -> float:
    title, room = view.title, WIDTH * (0.68 if view.config.report.logo else 1)
    under = f"{view.profile.subtitle} · {view.source} · {view.batch_date and 'batch of 0000-00-00 · made '}0000-00-00"
    return (
        _text(title, 1.3 if len(title) > 90 else 1.7, 1.2, room, bold=True)
        + _text(under, 0.88, 1.48, room - 10)
        + REM * (0.3 + 0.6 + 0.17 + 0.7 + 1.32 * 1.25 + 0.4)
    )


def _height(view: View, block: Block, is_scorecard: bool) -> float:
    match block:
        case Paragraph(style="verdict" | "alarm"):
            room = WIDTH - 1.7 * REM
            return _text(block.lead, 1.2, 1.4, room, bold=True) + _text(block.text, 1.02, 1.4, room) + 2 * REM
        case Paragraph(style="aside"):
            return _text(block.text, 1, 1.48, (WIDTH - 1.7 * REM) / SERIF) + 1.25 * REM
        case Paragraph():
            return _text(block.text, 1, 1.4, WIDTH / SERIF) + 0.45 * REM
        case Notice():
            return _text(block.text, 0.86, 1.48, WIDTH - 1.7 * REM, after=f"{block.label}. ") + REM
        case Heading():
            return REM * (0.4 + 0.98 * 1.48 + 0.4)
        case Figure():
            return _caption(block.caption) + PICTURES + 1.2 * REM
        case Table():
            return _table(view, block, 1 if is_scorecard else table_layout.ROW_PADDING)
    return 0


def _caption(text: str) -> float:
    return _text(text, 0.8, 1.4, WIDTH, after="Figure 1. ") + 0.4 * REM


def _table(view: View, table: Table, padding: float) -> float:
    titles = {**TITLES, **view.profile.titles}
    rows = tuple(
        tuple(Cell(titles.get(cell.link, "Discrimination")) if cell.link else cell for cell in row)
        for row in table.rows
    )
    layout = table_layout.plan(replace(table, rows=rows))
    size = 0.82 * layout.size / 100
    rooms = [WIDTH * share / 100 - table_layout.PADDING * size * REM for share in layout.shares]
    tallest = (
        max(_text(cell.text, size, 1.3, room, bold=bool(cell.tone)) for cell, room in zip(row, rooms, strict=True))
        for row in rows
    )
    rest = size * REM * (padding * (len(rows) + 1) + 1.6 + (1.3 + padding) * len(layout.banners))
    return _caption(table.caption) + sum(tallest) + rest + REM


def _text(text: str, size: float, leading: float, room: float, bold: bool = False, after: str = "") -> float:
    """The height of text of this size in rem, wrapped at its spaces. It follows `after`, which is in bold."""
    room, lines, used = room / (size * REM) + 0.01, 1 if text else 0, 0.0
    for word, is_bold in (*((each, True) for each in after.split()), *((each, bold) for each in text.split(" "))):
        wide = width(word, is_bold)
        if used and used + wide > room:
            lines, used = lines + 1, 0
        broken = max(ceil(wide / room) - 1, 0)
        lines, used = lines + broken, used + wide - broken * room + width(" ", is_bold)
    return lines * size * leading * REM
