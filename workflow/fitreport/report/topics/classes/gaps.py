"""Missing values: where they fall, and whether they go with the class."""

from collections.abc import Iterator

from fitreport.report.blocks import Block, section
from fitreport.report.topics import gaps as shared
from fitreport.report.views import ClassView


@section("gaps", "Missing values")
def build(view: ClassView) -> Iterator[Block | None]:
    if missing := view.findings.data.missing_values:
        yield from shared.findings(view, missing, "mix of classes")
        what = "The share of the class that differs most surely, with and without a value"
        yield shared.by_column(view, missing, what)
