"""Each model's whole equation, from which a reader can score a row by hand."""

from collections.abc import Iterator

from fitreport import words
from fitreport.models.written import Constants, Written
from fitreport.numbers import exact
from fitreport.report import wording
from fitreport.report.blocks import Block, Column, Detail, Heading, Listing, Paragraph, Table, section
from fitreport.report.tables import TableBuilder
from fitreport.report.view import ModelView, View

MOST_MODELS, MOST_LEVELS = 4, 30
NOTATION = {
    "[": "A [condition] is 1 if it holds and 0 if not.",
    "missing(": "missing(x) is 1 where x was missing, and 0 elsewhere.",
    "log(": "Logarithms are natural.",
    "match(": "match(x, c(…)) is the position of x in the list, from 1.",
}


@section("equation", "The equation", appendix=True)
def build(view: View) -> Iterator[Block]:
    every = written_models(view)
    for model in view.front_runners(MOST_MODELS, every):
        assert model.summary.written
        yield Detail(None if view.single else Heading(model.name))
        yield from map(Detail, _blocks(view, model, model.summary.written))
    if every[MOST_MODELS:]:
        yield Detail(Paragraph("The other models are in the results' “models” folder."))


def written_models(view: View) -> list[ModelView]:
    """A recalibrated model's equation holds that of its parent."""
    parents = {model.summary.parent for model in view.models}
    return [model for model in view.models if model.summary.written and model.name not in parents]


def _blocks(view: View, model: ModelView, written: Written) -> Iterator[Block | None]:
    remedy = "The frozen model has it all, and `bin_rows: false` prints it." if view.config.bin_rows else ""
    if not written.lines:
        held = remedy if written.is_private else "The frozen model holds it."
        yield Paragraph(f"The equation is not printed: {written.withheld}. {held}")
        return
    text = " ".join(
        (*(line.expression for line in written.lines), *written.steps, *(each.fill for each in written.takes))
    )
    text += "".join(name for name, _ in written.constants.rows) if written.constants else ""
    sums = words.listed(written.predictors)
    yield Paragraph.of(
        f"To score {words.one(view.terms.case)}, multiply each term by its coefficient and add them up, which gives "
        f"{sums}. Then follow the steps.",
        f"The risk is the probability that {wording.event(view)}." if view.has_events else "",
        *written.notes,
        *(said for sign, said in NOTATION.items() if sign in text),
        f"It is incomplete: {written.withheld}. {remedy}".strip() if written.withheld else "",
    )
    yield Listing("\n".join(written.steps))
    table = TableBuilder(view, Column("Term", "text"), *(f"Coefficient in {each}" for each in written.predictors))
    for line in written.lines:
        table.add(line.expression or "Constant", *(_rounded(each, written.digits) for each in line.coefficients))
    yield table.build(f"The equation of {wording.subject(model)}, with any splines multiplied out.")
    yield _constants(view, written.constants) if written.constants and written.constants.rows else None
    yield _inputs(view, written)


def _constants(view: View, constants: Constants) -> Table:
    table = TableBuilder(view, Column(constants.titles[0], "text"), *constants.titles[1:])
    for name, values in constants.rows:
        table.add(name, *(_rounded(value, constants.digits) for value in values))
    return table.build(constants.caption)


def _inputs(view: View, written: Written) -> Table | None:
    table = TableBuilder(view, "Name", *(Column(title, "text") for title in ("Meaning", "Levels", "If missing")))
    rows = []
    for each in written.takes:
        label, levels = view.label(each.source), list(map(words.quoted, each.known_levels))
        fill = f"{each.fill}; kept within {each.limits}" if each.limits else each.fill
        rows.append((each.name, "" if label == each.source else label, words.first(levels, MOST_LEVELS), fill))
        table.add(*rows[-1])
    is_worthwhile = any(cell for row in rows for cell in row[1:])
    return table.build("What the equation takes. A level that no term names adds nothing.") if is_worthwhile else None


def _rounded(value: float, digits: int) -> str:
    return exact(float(f"{value:.{digits}g}"))
