"""Each centre's figures, pooled with random effects."""

from collections.abc import Iterator
from math import isnan

from fitreport import words
from fitreport.numbers import count, fixed
from fitreport.report import privacy, tables, wording
from fitreport.report.blocks import Block, Cell, Column, Figure, Panel, Paragraph, section
from fitreport.report.topics.pooled import answer, figures
from fitreport.report.view import View


@section("pooled", "Across centres")
def build(view: View) -> Iterator[Block]:
    if not view.findings.pooled:
        return
    column, shown = words.quoted(view.findings.pooled[0].column), figures.drawn(view)
    yield Paragraph.of(
        answer.answer(view),
        f"This is internal-external validation: each group of {column} is judged by a fit that never saw it."
        if answer.is_internal_external(view) and any(model.is_fitted for model in view.models)
        else "",
        lead=answer.QUESTION,
    )
    yield Figure(
        words.joined(
            f"Each group of {column} with its {view.level} interval; the diamond is the pooled figure's, and the bar "
            "the range for a new group.",
            f"The {figures.MOST_GROUPS} largest are drawn."
            if view.findings.pooled[0].groups > figures.MOST_GROUPS
            else "",
            privacy.left_out(view, "Groups"),
            wording.scope(view),
        ),
        tuple(
            Panel(key, f"Forest plot of {tables.label(view, row.measure)} by {column}.")
            for key, (_, row) in shown.items()
        ),
    )
    table = tables.TableBuilder(
        view, "Measure", "Groups", "Pooled", tables.interval_column(view), Column("In a new group", "interval"), "τ"
    )
    for model in view.models:
        for row in answer.rows_of(view, model):
            table.add(
                Cell(tables.label(view, row.measure), "" if view.single else model.name),
                count(row.groups),
                *table.beside(answer.pooled(row)),
                view.numbers.interval(answer.predicted(row)),
                "" if isnan(row.tau) else fixed(row.tau, 2),
            )
    yield table.build(
        "Random-effects summaries. τ is the standard deviation between groups, of the AUC's logit, of the logarithm of "
        f"observed over expected, and of the slope. {wording.scope(view)}"
    )
