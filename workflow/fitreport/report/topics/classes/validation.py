"""The headline measures on each basis that the run has."""

from collections.abc import Iterator

from fitreport.report.blocks import Block, section
from fitreport.report.topics.classes import answer
from fitreport.report.topics.folding import folded, passed
from fitreport.report.topics.validation.section import side_by_side
from fitreport.report.views import ClassView


@section("validation", "Validation")
def build(view: ClassView) -> Iterator[Block | None]:
    table = side_by_side(view, [view.lead], view.available(view.profile.compared, [view.lead]))
    if table or view.verdicts.new_rows.verdict != "not_examined":
        used = f"Cross-validation used {view.folds.description}." if view.folds else ""
        yield answer.finding(view, "new_rows", "Does it hold on new rows?", used)
        yield folded(table, passed(view, "new_rows"))
