"""What each fitted model is, with its tests and coefficients."""

from collections.abc import Iterator

from fitreport import words
from fitreport.numbers import p_statement
from fitreport.report import wording
from fitreport.report.blocks import Block, Heading, Paragraph, section
from fitreport.report.topics.effects.section import terms_table
from fitreport.report.topics.model.coefficients import MAIN_TEXT_TERMS, coefficient_table
from fitreport.report.views import ClassModelView, ClassView

MOST_COLUMNS = 5


@section("model", "The model")
def build(view: ClassView) -> Iterator[Block]:
    for model in (each for each in view.models if each.is_fitted or each.summary.coefficients):
        yield from [] if view.single else [Heading(model.name)]
        summary = model.summary
        is_brief = model is view.lead and len(summary.coefficients) <= MAIN_TEXT_TERMS
        tests = {
            "Against no predictors": summary.against_chance,
            "Against proportional odds": summary.proportional_odds,
        }
        yield Paragraph.of(
            f"{words.capital(wording.subject(model))} {model.description.method}",
            *(f"{what}: {test.name}, {p_statement(test.p_value)}." for what, test in tests.items() if test),
            _leans_on(model),
            f"coefficients.csv has its {len(summary.coefficients):,} coefficients."
            if summary.coefficients and not is_brief
            else "",
        )
        if is_brief and summary.coefficients:
            yield coefficient_table(view, model)
        elif model is view.lead and model.findings.effects.terms:
            yield terms_table(view, model)


def _leans_on(model: ClassModelView) -> str:
    found = sorted(model.findings.folds.importance if model.findings.folds else (), key=lambda each: -each.rise)
    columns = [words.quoted(each.column) for each in found[:MOST_COLUMNS]]
    return (
        f"By the rise in log loss when a column is shuffled, it leans most on {words.listed(columns)}."
        if columns
        else ""
    )
