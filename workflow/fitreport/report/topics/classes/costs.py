"""What the predictions cost, against using no model, and where that cost arises."""

from collections.abc import Iterator
from math import isfinite

from fitreport import words
from fitreport.evaluation.bases import CHOSEN
from fitreport.numbers import count
from fitreport.report import tables, wording
from fitreport.report.blocks import Block, Column, Table, section
from fitreport.report.topics.classes import answer, figures
from fitreport.report.views import ClassView

MOST_MISTAKES = 6


@section("costs", "Costs")
def build(view: ClassView) -> Iterator[Block | None]:
    model, numbers = view.lead, view.numbers
    if model.findings.costs is None:
        return
    other, own = model.findings.cost_of_most_probable, model.observed("expected_cost", CHOSEN)
    yield answer.finding(
        view,
        "value",
        "Is it worth using?",
        answer.saving(view),
        answer.origin_of_costs(view),
        f"{words.capital(wording.BASIS_PHRASES[own.basis])}, giving each {view.terms.case} its most probable class "
        f"would cost {numbers.money(other)}, against {numbers.estimate(own)} for the class of least expected cost."
        if isfinite(other)
        else "",
    )
    caption = (
        "The cost of each prediction (rows) for each actual class (columns). A cell has more colour the more "
        f"it adds to the cost of the mistakes{answer.whose(view)}. {answer.scope(view)}"
    )
    yield figures.grid(view, "cost-matrix", caption, "The cost matrix, shaded by where the cost arises.")
    yield _mistakes(view) if model.findings.mistakes else None


def _mistakes(view: ClassView) -> Table:
    numbers, cases = view.numbers, words.capital(f"{view.terms.case}s")
    table = tables.TableBuilder(view, "Actual", Column("Predicted", "text"), cases, "Cost of each", "Share of cost")
    for each in view.lead.findings.mistakes[:MOST_MISTAKES]:
        cells = count(each.cases), numbers.price(round(each.cost_each, 10)), numbers.percent(each.share_of_cost)
        table.add(each.actual, each.predicted, *cells)
    what = f"The costliest mistakes{answer.whose(view)}, each at what it costs beyond the right prediction."
    return table.build(what, answer.scope(view))
