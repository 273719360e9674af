"""The headline measures on each basis that the run has."""

from collections.abc import Iterator

from fitreport.evaluation.bases import BASES
from fitreport.report import tables, wording
from fitreport.report.blocks import Block, Column, section
from fitreport.report.topics.classes import answer
from fitreport.report.topics.folding import folded, passed
from fitreport.report.views import ClassView


@section("validation", "Validation")
def build(view: ClassView) -> Iterator[Block | None]:
    model, folds = view.lead, view.folds
    measures = view.available(view.profile.compared, [model])
    bases = [basis for basis in BASES if model.find(*measures[0], basis)]
    if len(bases) == 1 and view.verdicts.new_rows.verdict == "not_examined":
        return
    used = f"Cross-validation used {folds.description}." if folds else ""
    yield answer.finding(view, "new_rows", "Does it hold on new rows?", used)
    if len(bases) == 1:
        return
    table = tables.TableBuilder(
        view, "Measure", *(Column(tables.basis_column(each).title, "stacked") for each in bases)
    )
    for measure, point in measures:
        rows = (model.find(measure, point, basis) for basis in bases)
        leading = model.leading(measure, point)
        table.add(tables.label(view, measure), *(table.stacked(row, row is leading) if row else "" for row in rows))
    built = table.build(
        f"The measures{answer.whose(view)} on each basis, with {view.level} intervals; the one to rely on is in bold.",
        f"{wording.sample(view)}.",
        wording.bases_explained(bases, briefly=True),
    )
    yield folded(built, passed(view, "new_rows"))
