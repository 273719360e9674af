"""Whether any rating grade has more events than its probability allows."""

from collections.abc import Iterator
from math import isnan

from fitreport import words
from fitreport.evaluation.grades import NOT_BINOMIAL, NOT_EVIDENCE, Grade, GradeTests
from fitreport.numbers import count, counted, fixed, p_statement, p_value, significant
from fitreport.report import privacy, tables, wording
from fitreport.report.blocks import Block, Cell, Column, Paragraph, Table, section
from fitreport.report.formatter import span
from fitreport.report.topics.folding import folded
from fitreport.report.view import ModelView, View

MOST_GRADES = 30
MOST_NAMED = 3

Graded = tuple[ModelView, GradeTests]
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
    if graded := graded_models(view):
        yield from _results(view, graded)
    if scores := [wording.subject(model) for model in view.models if not model.summary.is_probability]:
        verb = "gives" if len(scores) == 1 else "give"
        yield Paragraph(
            f"{words.capital(words.listed(scores))} {verb} no probability, so there is "
            "none to test by grade. To test a scorecard, supply the probability that it assigns."
        )


def _results(view: View, graded: list[Graded]) -> Iterator[Block | None]:
    first, terms, name = graded[0][1], view.terms, probability(view)
    if first.is_tested:
        by_chance = chance(view, first) if view.single else ""
        yield Paragraph.of(finding(view), by_chance, lead=f"Is any grade's {name} too low?")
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
    return f"{source} A grade's {probability(view)} is the mean prediction for its {view.terms.case}s."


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
        f"chance would give if every {probability(view)} were right. "
        f"{wording.scope(view, view.probabilities)}"
    )


def _table(view: View, model: ModelView, found: GradeTests) -> Table:
    terms, percent, name = view.terms, view.numbers.percent, probability(view)
    titles = (f"{terms.case}s", f"{terms.event}s", name, "observed")
    columns = [Column("Grade", "name"), *(Column(words.capital(each)) for each in titles)]
    tests = [Column("Binomial p"), Column("Jeffreys p"), Column("Result", "text")] if found.is_tested else []
    table = tables.TableBuilder(view, *columns, tables.interval_column(view), *tests)
    for grade in (*tabulated(found), found.overall):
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
    empty, cut = len(found.grades) - len(found.shown), len(found.shown) - len(tabulated(found))
    which = "any that a test rejects, then the largest" if found.is_tested else "the largest"
    return words.joined(
        f"{counted(empty, 'empty grade')} {'is' if empty == 1 else 'are'} left out." if empty else "",
        f"Of {len(found.shown)} grades, {MOST_GRADES} are shown: {which}. The rest are in grades.csv." if cut else "",
        privacy.left_out(view, "Grades") + " They count in the last row." if len(found.shown) < found.occupied else "",
    )


def graded_models(view: View) -> list[Graded]:
    """The models whose scores are probabilities, in a run that has grades."""
    return [(model, model.findings.grades) for model in view.probabilities if model.findings.grades]


def tabulated(found: GradeTests) -> list[Grade]:
    """The grades to show, in their own order. If there are too many, those that a test rejects and the largest stay."""
    gravity = {"too_low": 0, "watch": 1}
    first = sorted(found.shown, key=lambda grade: (gravity.get(grade.verdict, 2), -grade.cases))[:MOST_GRADES]
    kept = {grade.grade for grade in first}
    return [grade for grade in found.shown if grade.grade in kept]


def probability(view: View) -> str:
    return "PD" if view.config.profile == "credit" else "probability"


def finding(view: View) -> str:
    """Whether any grade's probability is too low, for the leading models. Empty if nothing was tested."""
    models = view.front_runners(MOST_NAMED, view.probabilities)
    return wording.by_model(view, ((model.name, _finding(view, model)) for model in models))


def _finding(view: View, model: ModelView) -> str:
    if not ((found := model.findings.grades) and found.is_tested):
        return ""
    if model.basis.is_learnt_from:
        return (
            "The test by grade is not valid evidence here, since it used the rows that were fitted. "
            f"On those, {_by_grade(view, found)}."
        )
    where = words.capital(wording.BASIS_PHRASES[model.basis])
    return f"{where}, {_by_grade(view, found)}. {_overall(view, found.overall)}"


def too_low(view: View, model: ModelView) -> str:
    found = model.findings.grades
    return f"{words.capital(_by_grade(view, found))}." if found else ""


def chance(view: View, found: GradeTests) -> str:
    expected = fixed(found.by_chance, 1) if found.by_chance >= 0.05 else ""
    return (
        f"Taking each grade alone, the Jeffreys test rejects {count(found.rejected_alone)} of {count(found.occupied)} "
        f"at the {view.significance} level. If every {probability(view)} were right, chance would make "
        f"it reject {f'about {expected}' if expected else 'fewer than 0.1'} on average."
    )


def _by_grade(view: View, found: GradeTests) -> str:
    name, grades = probability(view), counted(found.occupied, "grade")
    if found.occupied == 1:
        return f"the {name} of the only grade is {'' if found.too_low else 'not shown to be '}too low"
    if not found.too_low:
        return f"none of the {grades} is shown to have too low a {name}, after allowing for their number"
    failing = [each for each in found.shown if each.verdict == "too_low"]
    names = [words.quoted(each.grade) if found.column else each.grade for each in failing]
    which = f" ({words.listed(names)})" if len(names) == found.too_low <= MOST_NAMED else ""
    verdict = f"the {name} is too low in {count(found.too_low)} of the {grades}{which}, even allowing for their number"
    events = found.few_failing_events
    return f"{verdict}, though that rests on {counted(events, view.terms.event)}" if events else verdict


def _overall(view: View, overall: Grade) -> str:
    expected = overall.cases * overall.predicted
    figures = (
        f"All grades together had {counted(overall.events, view.terms.event)} against "
        f"{fixed(expected, 1) if expected >= 1 else significant(expected, 2)} expected"
    )
    if not overall.has_excess:
        return f"{figures}."
    excess = "more than chance explains" if overall.verdict == "too_low" else "an excess that chance could explain"
    return f"{figures}, {excess} (one-sided {p_statement(overall.binomial_p)})."
