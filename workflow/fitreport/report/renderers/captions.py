"""figures/captions.csv: for each figure's file, its number in the report, its caption and its alt text."""

from collections.abc import Collection, Iterable, Sequence

from fitreport.report.blocks import Block, Figure, Section
from fitreport.report.renderers import csv_tables

FILE = "figures/captions.csv"
COLUMNS = ("file", "figure", "caption", "alt_text")


def table(shown: list[Section], keys: Collection[str], numbers: dict[str, str]) -> str:
    """Writes the CSV file. A figure that a partial leaves out is still a file, with a caption and no number."""
    texts = described(shown)
    order = [key for key in dict.fromkeys([*numbers, *texts]) if key in keys]
    return csv_tables.to_csv(COLUMNS, [(f"{key}.svg", numbers.get(key, ""), *texts[key]) for key in order])


def numbered(sections: Sequence[Section]) -> dict[str, str]:
    """Returns, for each panel's key, the number that the built-in templates give to the first figure that shows it."""
    numbers: dict[str, str] = {}
    for series, blocks in ("", (each.blocks for each in sections)), ("S", (each.details for each in sections)):
        for number, figure in enumerate(_figures(blocks), 1):
            numbers |= {panel.key: f"{series}{number}" for panel in figure.panels if panel.key not in numbers}
    return numbers


def _figures(parts: Iterable[Iterable[Block]]) -> list[Figure]:
    return [block for blocks in parts for block in blocks if isinstance(block, Figure)]


def described(sections: Iterable[Section]) -> dict[str, tuple[str, str]]:
    figures = _figures((*each.details, *each.blocks) for each in sections)
    return {panel.key: (figure.caption, panel.alt) for figure in figures for panel in figure.panels}
