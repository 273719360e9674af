"""Paired differences between models of several classes."""

from collections.abc import Iterator

from fitreport.report.blocks import Block, section
from fitreport.report.topics.comparison import section as shared
from fitreport.report.views import ClassView


@section("comparison", "Comparison")
def build(view: ClassView) -> Iterator[Block]:
    if view.findings.comparisons:
        yield from shared.findings(view)
        measures = view.available(view.profile.compared, view.models)
        yield shared.differences(view, measures, ". For log loss and for costs, lower is better")
