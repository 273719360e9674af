"""The test by grade, in sentences."""

from fitreport import words
from fitreport.evaluation.grades import Grade, GradeTests
from fitreport.numbers import count, counted, fixed, p_statement, significant
from fitreport.report import wording
from fitreport.report.view import ModelView, View

MOST_GRADES = 30
MOST_NAMED = 3

Graded = tuple[ModelView, GradeTests]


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
