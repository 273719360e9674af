"""The tables that are too long, or too many, for the main text."""

from collections.abc import Iterator

from fitreport.report.blocks import Block, Detail, Heading, Paragraph, section
from fitreport.report.topics.calibration import section as calibration_section
from fitreport.report.topics.classification import section as classification_section
from fitreport.report.topics.discrimination import section as discrimination_section
from fitreport.report.topics.subgroups.splits import models
from fitreport.report.view import View


@section("reference", "Reference tables", appendix=True)
def build(view: View) -> Iterator[Block]:
    return map(Detail, _tables(view))


def _tables(view: View) -> Iterator[Block]:
    in_full = {model.name for model in models(view)}
    if len(in_full) < len(view.models):
        yield Paragraph(
            f"Measures are tabulated for the {len(in_full)} models with the highest AUC; measures.csv has them for all."
        )
    for model in models(view):
        yield from [] if view.single else [Heading(model.name)]
        yield classification_section.every_measure(view, model)
        yield discrimination_section.every_measure(view, model)
        if model.summary.is_probability and not view.single:
            yield calibration_section.every_measure(view, model)
