"""Signs that a quote was typed as an ordinary character, such as a ditto or an inch mark, and swallowed lines."""

import re

from fitreport.data.cells import MARKERS
from fitreport.data.readers.header import is_figure
from fitreport.estimates import Alert
from fitreport.numbers import counted


def unclosed_in(lines: list[str]) -> str:
    """A sentence on the first of these lines that opens a quote and leaves it open, with a leading space."""
    for number, line in enumerate(lines, 1):
        if line.count('"') % 2 and re.search(r'(^|[,;\t| ])"', line):
            return f" Line {number} opens a quote that it does not close: if that is a stray one, remove it."
    return ""


def rows_within(row: list[str], separator: str, figures: list[bool], short: bool) -> int:
    """How many more rows of the table this one seems to hold. `figures` marks the columns of numbers."""
    # A full stop stands for each stray quote, and for an empty cell, which a run of spaces would hide.
    text = separator.join(f".{cell}." if "\n" in cell else cell.replace(separator, "") or "." for cell in row)
    lines = [line.split(separator if separator != " " else None) for line in text.split("\n") if line.strip()]
    figures = [figure and "\n" not in "".join(row[place : place + 1]) for place, figure in enumerate(figures)]
    whole = sum(
        (len(cells) == len(figures) or (short and 1 < len(cells) < len(figures)))
        and all(_could_be_figure(cell.strip()) for cell, figure in zip(cells, figures, strict=False) if figure)
        for cells in lines
    )
    return whole - 1 if 2 * whole > len(lines) else 0


def swallowed(first: str, rows: int) -> Alert:
    return Alert(
        "grave",
        f"Quoted cells hold what look like {counted(rows, 'whole row')} of the table, first at "
        f"{first}. A stray quote, such as a ditto mark, makes one cell of all the lines up to the next quote, so "
        "those rows were not read. Remove the quotes, or put such a cell in quotes and double its own.",
    )


def _could_be_figure(cell: str) -> bool:
    return not cell or cell in MARKERS or is_figure(cell)
