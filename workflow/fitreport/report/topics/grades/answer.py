"""The tests by grade in words, and which grades and models there is room to show."""

from fitreport.evaluation.grades import FEW_EVENTS, Grade, GradeTests
from fitreport.numbers import count, counted, fixed, p_statement, significant
from fitreport.report.view import ModelView, View
from fitreport.report.wording import BASIS_PHRASES, subject
from fitreport.words import capital, joined, listed, quoted

MOST_GRADES = 30
MOST_NAMED = 3

Graded = tuple[ModelView, GradeTests]


def graded(view: View) -> list[Graded]:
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
    """Whether any grade's probability is too low, in a sentence or two. Empty if nothing was tested."""
    tested = [(model, found) for model, found in graded(view) if found.is_tested]
    if not tested:
        return ""
    if not view.single:
        return _for_several(view, tested)
    [(model, found)] = tested
    if model.basis.is_learnt_from:
        return (
            "The test by grade is not valid evidence here, since it used the rows that were fitted. "
            f"On those, {_by_grade(view, found)}."
        )
    return f"{capital(BASIS_PHRASES[model.basis])}, {_by_grade(view, found)}. {_overall(view, found.overall)}"


def too_low(view: View, model: ModelView) -> str:
    found = model.findings.grades
    return f"{capital(_by_grade(view, found))}." if found else ""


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
    names = [quoted(each.grade) if found.column else each.grade for each in failing]
    which = f" ({listed(names)})" if len(names) == found.too_low <= MOST_NAMED else ""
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


def _for_several(view: View, tested: list[Graded]) -> str:
    valid = [(model, found) for model, found in tested if not model.basis.is_learnt_from]
    fitted = [model for model, _ in tested if model.basis.is_learnt_from]
    caveat = ""
    if fitted:
        caveat = (
            f"The test by grade is not valid evidence for {_named(fitted)}, since it used the rows that were fitted."
        )
    if not valid:
        return caveat
    name = probability(view)
    failing = [model for model, found in valid if found.too_low]
    others = [model for model, found in valid if not found.too_low]
    low = [model for model, found in valid if found.overall.verdict == "too_low"]
    if failing:
        verdict = f"the {name} is too low in at least one grade for {_named(failing)}"
        if slight := [model for model, found in valid if found.few_failing_events]:
            who = f" for {_named(slight)}" if len(slight) < len(failing) else ""
            verdict += f" (resting on fewer than {FEW_EVENTS} {view.terms.event}s{who})"
        verdict += f", and is not shown to be in any for {_named(others)}" if others else ""
    else:
        verdict = f"no grade is shown to have too low a {name} for {_named(others, 'or')}"
    together = f"; over all grades together it is too low for {_named(low)}" if low else ""
    return joined(f"Allowing for the number of grades, {verdict}{together}.", caveat)


def _named(models: list[ModelView], conjunction: str = "and") -> str:
    return listed(map(subject, models), conjunction) if len(models) <= MOST_NAMED else f"{len(models)} of the models"
