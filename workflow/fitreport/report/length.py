"""Roughly how many pages a section takes, so that the main text can be kept short. Lengths are in millimetres."""

from math import ceil

from fitreport.report.blocks import Block, Figure, Heading, Listing, Notice, PageBreak, Paragraph, Section, Table

PAGE = 258
FILLED = 0.9
"""Of a page, on average: a figure that does not fit moves whole to the next."""
LINE, SMALL_LINE, ROW, PANEL, SMALL_PANEL = 4.7, 3.6, 4.6, 68, 48
LETTERS, SMALL_LETTERS = 100, 122
CONTENTS = 42


def pages(section: Section) -> float:
    breaks = [place for place, block in enumerate(section.blocks) if isinstance(block, PageBreak)]
    if breaks:
        return 1 + (CONTENTS + sum(map(_height, section.blocks[breaks[0] :]))) / PAGE / FILLED
    return (13 + sum(map(_height, section.blocks))) / PAGE / FILLED


def _height(block: Block) -> float:
    match block:
        case Paragraph() | Notice():
            return 2.5 + LINE * ceil((len(block.text) + 20) / LETTERS)
        case Heading() | Listing():
            return 9
        case Table():
            extra = sum(
                any(cell.under for cell in row) or sum(len(cell.text) for cell in row) > LETTERS for row in block.rows
            )
            small = ceil(len(block.caption) / SMALL_LETTERS) + ceil(
                sum(len(note) for _, note in block.notes) / SMALL_LETTERS
            )
            return 14 + SMALL_LINE * (small + extra) + ROW * len(block.rows)
        case Figure():
            is_beside = len(block.panels) % 2 and block.abreast == 2
            caption = 0 if is_beside else SMALL_LINE * ceil(len(block.caption) / SMALL_LETTERS)
            return 6 + caption + (SMALL_PANEL if block.many else PANEL) * ceil(len(block.panels) / block.abreast)
    return 0
