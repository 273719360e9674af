"""figures/captions.csv: for each figure's file, its number in the report, its caption and its alt text."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import get_args

from fitreport.config.schema import Report, SectionKey
from fitreport.report import topics
from fitreport.report.blocks import Block, Figure, Section
from fitreport.report.renderers import csv_tables
from fitreport.report.view import View

FILE = "figures/captions.csv"
COLUMNS = ("file", "figure", "caption", "alt_text")


def table(view: View, shown: list[Section], keys: Collection[str], numbers: dict[str, str]) -> str:
    """Writes the CSV file. A figure that the report leaves out is still a file, with a caption and no number."""
    described = _described(shown)
    if not described.keys() >= set(keys):
        every = Report(sections=[*get_args(SectionKey)])
        whole = replace(view, config=view.config.model_copy(update={"report": every}))
        described = _described(topics.from_findings(whole).values()) | described
    order = [key for key in dict.fromkeys([*numbers, *described]) if key in keys]
    return csv_tables.to_csv(COLUMNS, [(f"{key}.svg", numbers.get(key, ""), *described[key]) for key in order])


def numbered(sections: Sequence[Section]) -> dict[str, str]:
    """Returns, for each panel's key, the number that the built-in templates give to the first figure that shows it."""
    numbers: dict[str, str] = {}
    for series, blocks in ("", (each.blocks for each in sections)), ("S", (each.details for each in sections)):
        for number, figure in enumerate(_figures(blocks), 1):
            numbers |= {panel.key: f"{series}{number}" for panel in figure.panels if panel.key not in numbers}
    return numbers


def _figures(parts: Iterable[Iterable[Block]]) -> list[Figure]:
    return [block for blocks in parts for block in blocks if isinstance(block, Figure)]


def _described(sections: Iterable[Section]) -> dict[str, tuple[str, str]]:
    figures = _figures((*each.details, *each.blocks) for each in sections)
    return {panel.key: (figure.caption, panel.alt) for figure in figures for panel in figure.panels}
