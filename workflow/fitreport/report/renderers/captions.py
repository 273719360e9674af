"""figures/captions.csv: for each figure's file, its number in the report, its caption and its alt text."""

from collections.abc import Collection
from typing import get_args

from fitreport.config.schema import Config, Report, SectionKey
from fitreport.monitoring.monitor import Findings
from fitreport.report import topics
from fitreport.report.blocks import Figure, Section
from fitreport.report.custom.files import Files
from fitreport.report.renderers import csv_tables, html
from fitreport.report.view import View
from fitreport.stored.manifest import Manifest

FILE = "figures/captions.csv"
COLUMNS = ("file", "figure", "caption", "alt_text")


def to_csv(findings: Findings, config: Config, keys: Collection[str], manifest: Manifest, files: Files) -> str:
    """A figure that the report leaves out is still a file, so it has a caption and no number."""
    view = View(findings, config)
    shown = topics.build(view, manifest)
    numbers, described = _numbers(view, shown, manifest.date, files), _described(shown)
    if not described.keys() >= set(keys):
        whole = config.model_copy(update={"report": Report(sections=list(get_args(SectionKey)))})
        described = _described(topics.build(View(findings, whole), manifest)) | described
    order = [key for key in dict.fromkeys([*numbers, *described]) if key in keys]
    return csv_tables.to_csv(COLUMNS, [(f"{key}.svg", numbers.get(key, ""), *described[key]) for key in order])


def _described(shown: list[Section]) -> dict[str, tuple[str, str]]:
    figures = [block for section in shown for block in section.blocks if isinstance(block, Figure)]
    return {panel.key: (figure.caption, panel.alt) for figure in figures for panel in figure.panels}


def _numbers(view: View, shown: list[Section], date: str, files: Files) -> dict[str, int]:
    """Watched as the templates hand them out, since a partial may drop figures."""
    numbers: dict[str, int] = {}
    latest = 0

    def next_figure() -> int:
        nonlocal latest
        latest += 1
        return latest

    def image_url(key: str) -> str:
        numbers.setdefault(key, latest)
        return ""

    html.fill(view, shown, date, files, image_url, next_figure)
    return numbers
