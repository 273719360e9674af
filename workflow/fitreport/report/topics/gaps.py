"""Missing values: where they fall, whether they go with the outcome, and what dropping them would do."""

from collections.abc import Iterator
from math import isnan

from fitreport import words
from fitreport.bases import Basis
from fitreport.data.cohort import MissingValues
from fitreport.evaluation.missing import informative_columns
from fitreport.numbers import count, counted, p_value
from fitreport.report import privacy, wording
from fitreport.report.blocks import Block, Column, Detail, Paragraph, Table, section
from fitreport.report.tables import TableBuilder
from fitreport.report.view import View

MOST_COLUMNS = 15


@section("gaps", "Missing values")
def build(view: View) -> Iterator[Block | None]:
    if not (missing := view.findings.data.missing_values):
        return
    rate = f"{view.terms.event} rate" if view.has_events else "mix of classes"
    data, terms = view.findings.data, view.terms
    telling = informative_columns(missing, view.alpha)
    fills = wording.grouped((model.description.fills, wording.subject(model)) for model in view.models)
    yield Paragraph.of(
        f"Of {counted(data.cases, terms.case)}, {count(data.cases - missing.complete_cases)} have a gap, "
        "and were kept.",
        f"Dropping them would have lost over 5% of the rows or shifted the {rate}; `impute: none` drops them."
        if data.imputes_by_default
        else "",
        *(
            f"{words.capital(names[0])} {how}." if len(names) == 1 else f"Each of {words.few(names)} {how}."
            for how, names in fills.items()
            if how
        ),
    )
    yield Paragraph(
        f"Yes: the {rate} differs where {words.some_of(telling, 5)} {'is' if len(telling) == 1 else 'are'} "
        "missing. A model that leans on that needs gaps to arise in the same way when it is in use."
        if telling
        else "There is no sign of it. That does not show that they arose at random.",
        "Do the gaps go with the outcome?",
    )
    yield _by_column(view, missing)
    if view.has_events:
        yield Detail(_patterns(view, missing)) if len(missing.columns) > 1 else None
        yield Detail(_complete_cases(view))


def _by_column(view: View, missing: MissingValues) -> Table | None:
    table = TableBuilder(
        view, "Column", "Missing", "Share", Column("Class", "text"), "Rate if missing", "Rate if not", "p"
    )
    share = view.numbers.share
    shown = [column for column in missing.columns[:MOST_COLUMNS] if not privacy.hides(view, column.cases)]
    for column in shown:
        rates = ("" if isnan(rate) else share(rate) for rate in (column.rate_if_missing, column.rate_if_present))
        size = count(column.cases), share(column.cases / view.findings.data.cases)
        table.add(column.name, *size, column.class_name, *rates, p_value(column.p_value))
    what = f"{view.terms.event} rate" if view.has_events else "share of the class that differs most surely,"
    caption = (
        f"The {what} with and without a value, among all the {view.terms.case}s used. The p-values "
        f"are adjusted for the {counted(len(missing.columns), 'column')} with gaps."
    )
    return table.build(caption, privacy.left_out(view, "Columns with gaps")) if shown else None


def _patterns(view: View, missing: MissingValues) -> Table | None:
    table = TableBuilder(view, Column("Missing together", "text"), "Cases", "Share", "Rate")
    shown = [pattern for pattern in missing.patterns if not privacy.hides(view, pattern[1])]
    for names, cases, events in shown:
        shares = map(view.numbers.share, (cases / view.findings.data.cases, events / cases))
        table.add(words.some_of(names) if names else "Nothing", count(cases), *shares)
    return table.build(f"The commonest patterns of gaps, each with its {view.terms.event} rate.") if shown else None


def _complete_cases(view: View) -> Table | None:
    table = TableBuilder(view, "Model", Column("Rows", "text"), "Cases", "Rate", "Apparent AUC")
    found = [(model, complete) for model in view.models if (complete := model.summary.complete_cases)]
    for model, complete in found:
        auc = model.find("auc", "", Basis.APPARENT)
        assert auc is not None
        for rows, part, value in (
            ("All, imputed", model.summary, auc.estimate),
            ("Complete only", complete, complete.auc),
        ):
            figures = view.numbers.share(part.events / part.cases), view.numbers.value("auc", value)
            table.add(model.name, rows, count(part.cases), *figures)
    caption = (
        "What dropping the rows with a gap would have given: the same recipe, fitted to the complete rows and judged "
        "on them. Both AUCs are of the rows that were fitted."
    )
    return table.build(caption) if found else None
