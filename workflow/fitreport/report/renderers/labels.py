"""A cap on the length of users' names and levels, wherever the page shows them. The CSV files keep them whole."""

from collections.abc import Iterator, Sequence
from dataclasses import fields, is_dataclass, replace
from typing import Any

from fitreport.report import lettering
from fitreport.report.blocks import Listing, Section
from fitreport.report.view import View

LONGEST = 120
"""In characters. A longer label is cut to about as many letters' width, less a margin for wide ones."""
ROOM = 100 * lettering.AVERAGE


def title(view: View) -> str:
    return view.config.title or lettering.shortened(view.title, 2 * ROOM)


def capped(view: View, sections: Sequence[Section]) -> Sequence[Section]:
    # Longest first, as a term holds its column's name.
    labels = sorted({each for each in _labels(view) if len(each) > LONGEST}, key=lambda each: (-len(each), each))
    if not labels:
        return sections
    short = lettering.distinct(tuple(labels), ROOM)

    def cut(part: Any) -> Any:
        if isinstance(part, str):
            for label in labels if len(part) > LONGEST else ():
                part = part.replace(label, short[label])
            return part
        if isinstance(part, tuple | list):
            return type(part)(map(cut, part))
        if isinstance(part, dict):
            return {key: cut(value) for key, value in part.items()}
        # A listing is a record of the run, and must stay exact.
        if is_dataclass(part) and not isinstance(part, type | Listing):
            return replace(part, **{field.name: cut(getattr(part, field.name)) for field in fields(part)})
        return part

    return cut(list(sections))


def _labels(view: View) -> Iterator[str]:
    findings, data, asked = view.findings, view.findings.data, view.config.data
    yield from (data.outcome, *data.positive, *data.negative, asked.cluster or "", asked.time or "")
    yield asked.weights.column if asked.weights else ""
    for column in data.columns:
        yield from (column.name, *column.sizes)
    for group in findings.groups:
        yield from (group.column, group.label)
    yield from (*view.config.models, *(each.column for each in findings.gaps))
    yield from (each.group.removeprefix(f"{each.column}=") for each in findings.gaps)
    for model in findings.models:
        yield from (model.summary.name, *(each.term for each in model.summary.coefficients))
        if model.grades:
            yield from (model.grades.column or "", *(each.grade for each in model.grades.grades))
    yield from asked.classes or ()
    yield from (each.term for model in findings.class_models for each in model.summary.coefficients)
    if findings.monitoring and findings.monitoring.baseline:
        for shift in findings.monitoring.baseline.shifts:
            yield from (shift.name, *shift.bins)
