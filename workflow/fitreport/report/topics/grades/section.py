"""Whether any rating grade has more events than its probability allows."""

from collections.abc import Iterator
from math import isnan

from fitreport import words
from fitreport.evaluation.grades import NOT_BINOMIAL, NOT_EVIDENCE, Grade, GradeTests
from fitreport.numbers import count, counted, fixed, p_value
from fitreport.report import panels, privacy, tables, wording
from fitreport.report.blocks import Block, Cell, Column, Figure, Paragraph, Table, section
from fitreport.report.formatter import span
from fitreport.report.topics.folding import folded
from fitreport.report.topics.grades import answer, figures
from fitreport.report.topics.grades.answer import MOST_GRADES, MOST_NAMED, Graded
from fitreport.report.view import ModelView, View

MOST_TABLES = 6
RESULTS = {
    "too_low": Cell("Too low", strong=True, tone="fail"),
    "watch": Cell("Watch", tone="inconclusive"),
    "no_sign": Cell("No sign"),
}


@section("grades", "Test by grade")
def build(view: View) -> Iterator[Block | None]:
    if not view.lead.findings.grades:
        return
    if graded := answer.graded_models(view):
        yield from _results(view, graded)
    if scores := [wording.subject(model) for model in view.models if not model.summary.is_probability]:
        verb = "gives" if len(scores) == 1 else "give"
        yield Paragraph(
            f"{words.capital(words.listed(scores))} {verb} no probability, so there is "
            "none to test by grade. To test a scorecard, supply the probability that it assigns."
        )


def _results(view: View, graded: list[Graded]) -> Iterator[Block | None]:
    first, terms, name = graded[0][1], view.terms, answer.probability(view)
    if first.is_tested:
        by_chance = answer.chance(view, first) if view.single else ""
        yield Paragraph.of(answer.finding(view), by_chance, lead=f"Is any grade's {name} too low?")
    else:
        design = "come in clusters" if view.findings.data.clusters else "carry sampling weights"
        design = view.findings.data.outcome_type.words.weighted or design
        yield Paragraph(
            f"Both the binomial and the Jeffreys test need a count of independent {terms.case}s, and these rows "
            f"{design}. The intervals allow for that, but are rough in a grade with few {terms.event}s.",
            "No p-values are given.",
        )
    one_sided = f"The tests are one-sided: a {name} that is too high never fails."
    yield Paragraph.of(_scale(view, first), one_sided if first.is_tested else "")
    if first.is_tested and any(model.basis.is_learnt_from for model, _ in graded):
        yield Paragraph(
            f"A fit is pulled towards the {terms.event} rates of its own rows, so passing on them shows little. For a "
            "valid test, set data.holdout, or freeze the model and run it on later data.",
            style="aside",
        )
    if first.is_tested and len(graded) > MOST_NAMED:
        yield _overview(view, graded)
    yield folded(_figure(view, graded), not any(found.too_low for _, found in graded))
    positions = {model.position for model in view.front_runners(MOST_TABLES, view.probabilities)}
    for model, found in (each for each in graded if each[0].position in positions):
        yield folded(_table(view, model, found), len(graded) > 1 and model is not view.lead and not found.too_low)
    if len(graded) > MOST_TABLES:
        yield Paragraph("grades.csv has the grades of every model.")
    if first.is_tested:
        yield Paragraph(
            f"Both tests take {terms.event}s to be independent. Where they move together, as in a bad year, a "
            f"{name} that is right in the long run fails more often than the p-values say. And “No sign” is not proof: "
            f"a grade that expects few {terms.event}s seldom fails even when its {name} is far too low."
        )


def _scale(view: View, found: GradeTests) -> str:
    if found.column:
        source = f"Grades come from the column {words.quoted(found.column)}."
    elif view.config.grades:
        source = "Grades are the bands of predicted probability that the configuration sets."
    else:
        source = "No grades were given, so they are fixed bands of predicted probability."
    return f"{source} A grade's {answer.probability(view)} is the mean prediction for its {view.terms.case}s."


def _overview(view: View, graded: list[Graded]) -> Table:
    titles = ("Grades", "Too low", "Rejected alone", "Expected by chance", "All grades: binomial p")
    table = tables.TableBuilder(view, "Model", *titles)
    for model, found in graded:
        mark = table.mark(NOT_EVIDENCE) if model.basis.is_learnt_from else ""
        table.add(
            Cell(model.name, wording.BASIS_NAMES[model.basis], mark),
            count(found.occupied),
            Cell(count(found.too_low), tone="fail" if found.too_low else ""),
            count(found.rejected_alone),
            fixed(found.by_chance, 1),
            p_value(found.overall.binomial_p),
        )
    return table.build(
        f"How many grades fail at the {view.significance} level. Too low: by the binomial test, "
        "allowing for the number of grades. Rejected alone: by the Jeffreys test, with no allowance; beside it is what "
        f"chance would give if every {answer.probability(view)} were right. "
        f"{wording.scope(view, view.probabilities)}"
    )


def _table(view: View, model: ModelView, found: GradeTests) -> Table:
    terms, percent, name = view.terms, view.numbers.percent, answer.probability(view)
    titles = (f"{terms.case}s", f"{terms.event}s", name, "observed")
    columns = [Column("Grade", "name"), *(Column(words.capital(each)) for each in titles)]
    tests = [Column("Binomial p"), Column("Jeffreys p"), Column("Result", "text")] if found.is_tested else []
    table = tables.TableBuilder(view, *columns, tables.interval_column(view), *tests)
    for grade in (*answer.tabulated(found), found.overall):
        # These two hold for the whole table, and the caption gives them.
        own = (each for each in grade.note.split("; ") if each not in (NOT_EVIDENCE, NOT_BINOMIAL))
        mark = table.mark("; ".join(own))
        interval = span(percent, grade.lower, grade.upper)
        table.add(
            Cell(grade.grade or "All grades", strong=not grade.grade),
            count(grade.cases),
            count(grade.events),
            *map(percent, (grade.predicted, grade.observed)),
            *((interval, *_tests(grade, mark)) if found.is_tested else (Cell(interval, mark=mark),)),
        )
    return table.build(
        f"Predicted and observed {terms.event} rates by grade, for {wording.subject(model)}.",
        f"P-values are one-sided and unadjusted. Too low: the binomial test rejects at {view.significance}, for a "
        "single grade after Holm's allowance for their number. Watch: short of that, the Jeffreys test rejects."
        if found.is_tested
        else "",
        _omissions(view, found),
        wording.scope(view, [model]),
        "On that basis the tests are not valid evidence." if found.is_tested and model.basis.is_learnt_from else "",
    )


def _tests(grade: Grade, mark: str) -> tuple[Cell, Cell, Cell]:
    jeffreys = "undefined" if isnan(grade.jeffreys_p) else p_value(grade.jeffreys_p)
    return Cell(p_value(grade.binomial_p)), Cell(jeffreys, mark=mark), RESULTS[grade.verdict]


def _omissions(view: View, found: GradeTests) -> str:
    empty, cut = len(found.grades) - len(found.shown), len(found.shown) - len(answer.tabulated(found))
    which = "any that a test rejects, then the largest" if found.is_tested else "the largest"
    return words.joined(
        f"{counted(empty, 'empty grade')} {'is' if empty == 1 else 'are'} left out." if empty else "",
        f"Of {len(found.shown)} grades, {MOST_GRADES} are shown: {which}. The rest are in grades.csv." if cut else "",
        privacy.left_out(view, "Grades") + " They count in the last row." if len(found.shown) < found.occupied else "",
    )


def _figure(view: View, graded: list[Graded]) -> Figure:
    terms, name, drawn = view.terms, answer.probability(view), [grade for _, found in graded for grade in found.shown]
    caption = words.joined(
        f"Each grade's observed {terms.event} rate, with its {view.level} interval, "
        f"against its mean {name}, on log scales. Above the dashed diagonal there were more {terms.event}s than "
        "predicted.",
        f"Orange squares are grades whose {name} tested too low." if any(g.verdict == "too_low" for g in drawn) else "",
        "A triangle on an axis is a rate of 0, or one below the scale."
        if any(min(grade.observed, grade.predicted) < figures.LOWEST_RATE for grade in drawn)
        else "",
        privacy.left_out(view, "Grades"),
        wording.scope(view, view.probabilities),
    )
    return panels.figure(view, [figures.rates], caption)
