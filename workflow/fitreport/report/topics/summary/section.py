"""Page one: the verdict, a scorecard, three pictures and what to do next. The headline measures follow overleaf."""

from collections.abc import Iterator
from dataclasses import replace

from fitreport import words
from fitreport.numbers import count, counted
from fitreport.report import length, tables, wording
from fitreport.report.blocks import (
    Block,
    Column,
    Figure,
    Heading,
    PageBreak,
    Panel,
    Paragraph,
    Table,
    section,
    with_content,
)
from fitreport.report.topics.checks import answer as checks_answer
from fitreport.report.topics.checks.section import up_front
from fitreport.report.topics.discrimination import answer as discrimination_answer
from fitreport.report.topics.expected import answer as expected_answer
from fitreport.report.topics.expected import section as expected_section
from fitreport.report.topics.summary import figures, keys, scorecard
from fitreport.report.topics.summary.gist import gist
from fitreport.report.topics.summary.headline import headline, is_in_doubt
from fitreport.report.topics.summary.steps import settings, steps
from fitreport.report.view import ModelView, View

FEW_STEPS = 3


@section("summary", "Summary")
def build(view: View) -> Iterator[Block | None]:
    page_one = with_content(_page_one(view))
    yield from page_one
    # With no outcomes there are no pictures, and the checks take their room.
    yield PageBreak(view.applies("classification") and length.fit_on_page_one(page_one))
    yield up_front(view)
    if not view.applies("discrimination"):
        yield expected_section.table(view, view.findings.expected[0]) if view.single else None
    elif view.single:
        yield _headline_table(view, view.lead)
    else:
        yield tables.model_table(view, view.available(view.profile.compared, view.models), "Headline measures")
    yield Paragraph(settings(view), "For whoever runs it again.", "entry")


def _page_one(view: View) -> Iterator[Block]:
    rows, said, has_failed = scorecard.rows(view), headline(view), bool(checks_answer.failed(view))
    notices = [replace(each, text=keys.split(each.text)[0]) for each in steps(view)]
    if view.applies("discrimination"):
        amounts = words.joined(discrimination_answer.verdict(view), gist(view, is_in_doubt(view) or has_failed))
        if view.verdicts.data.cause:
            amounts = f"Taken at face value, {amounts[0].lower()}{amounts[1:]}"
    else:
        amounts = expected_answer.verdict(view)
    is_alarming = has_failed or said.startswith("Do not") or any(row.mark == "fail" for row in rows)
    lead = said if has_failed else words.joined(said, checks_answer.overall(view))
    yield Paragraph(amounts, lead, "alarm" if is_alarming else "verdict")
    yield Paragraph(_subject(view))
    yield scorecard.table(view)
    yield _pictures(view) if view.applies("classification") else Paragraph(expected_answer.CAVEAT, style="aside")
    # Whoever has this page alone can then tell that some follow overleaf.
    how_many = f": {count(len(notices))} points, gravest first" if len(notices) > FEW_STEPS else ""
    yield Heading(f"What to do next{how_many}")
    yield from notices
    yield Paragraph("" if notices else _with_no_step(view, rows))


def _with_no_step(view: View, rows: list[scorecard.Row]) -> str:
    if not view.applies("discrimination"):
        return "Run this batch again once its outcomes are in."
    if any(row.mark == "inconclusive" for row in rows):
        return "Settle what is marked “?” before you rely on it: each row says why it is open."
    return "Nothing that was examined calls for action."


def _subject(view: View) -> str:
    data = view.findings.data
    if not view.applies("discrimination"):
        return words.joined(*(expected_answer.flags(view, each) for each in view.findings.expected[:3]))
    source = view.lead.description.phrase if view.single else f"{len(view.models)} models"
    dropped = data.rows_read - data.rows_used
    return words.joined(
        f"{words.capital(words.one(view.terms.event))} is where {wording.event(view)}. Predictions come from {source}.",
        "" if view.single else wording.naming(view, "notice", words.few),
        f"The data are {counted(data.rows_used, 'row')} of {view.source}, with {wording.events(view)} "
        f"({view.numbers.percent(data.events / data.cases)}).",
        f"Before weighting, {count(data.event_rows)} of the rows are {view.terms.event}s."
        if data.effective_cases
        else "",
        expected_answer.partly_in(view) or (f"Another {counted(dropped, 'row')} could not be used." if dropped else ""),
        view.outcome.words.on_sample,
        f"The figures are from the holdout, {data.holdout.rule}." if data.holdout else "",
        f"The {view.numbers.percent(1 - missing.complete_cases / data.cases)} that have a missing value were kept."
        if (missing := data.missing_values)
        else "",
        wording.prices(view) if view.config.costs else "",
    )


def _pictures(view: View) -> Figure:
    drawn = figures.chosen(view)
    whose = "" if view.single else f" of {wording.subject(view.lead)}"
    caption = words.joined(
        f"At a glance{whose}; the dot on a curve marks the threshold in use. {wording.scope(view, [view.lead])}",
        "Except for a curve named otherwise, these are of the rows that were fitted, and so flatter the model."
        if view.lead.basis.is_learnt_from
        else "",
    )
    return Figure(caption, tuple(Panel(key, figures.PICTURES[kind][1]) for key, kind in drawn.items()), small=True)


def _headline_table(view: View, model: ModelView) -> Table:
    rows = [model.leading(*each) for each in view.headline_measures(model)]
    differs = any(row.basis != model.basis for row in rows)
    table = tables.TableBuilder(
        view,
        "Measure",
        "Estimate",
        tables.interval_column(view),
        "No model",
        Column("Basis", "text"),
        *([tables.basis_column(model.basis)] if differs else []),
    )
    for row in rows:
        table.add(
            tables.label(view, row.measure),
            *table.beside(row),
            tables.no_model(view, model, row),
            wording.BASIS_NAMES[row.basis],
            *([view.numbers.estimate(model.observed(row.measure, row.point))] if differs else []),
        )
    bases = wording.bases_explained([*(row.basis for row in rows), model.basis])
    apart = " Each is corrected on its own, so they need not fit one confusion matrix." if differs else ""
    return table.build(
        f"Headline measures; those that need a threshold are at the one in use "
        f"({wording.threshold(model.chosen)}). {wording.sample(view)}. {bases}{apart}"
    )
