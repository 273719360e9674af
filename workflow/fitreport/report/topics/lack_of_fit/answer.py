"""Whether the model fits, in words."""

from math import isfinite

from fitreport.evaluation.lack_of_fit.alerts import faults, flattered, points, rests_on
from fitreport.evaluation.lack_of_fit.records import COMPETING, WHOLE_MODEL, LackOfFit
from fitreport.numbers import counted, fixed, p_statement
from fitreport.report.view import ModelView, View
from fitreport.report.wording import subject
from fitreport.words import capital, few, joined, quoted, some_of


def searched(view: View) -> list[tuple[ModelView, LackOfFit]]:
    return [(model, model.findings.lack_of_fit) for model in view.models if model.findings.lack_of_fit]


def same_as(view: View, model: ModelView) -> ModelView | None:
    """An earlier model with the very same faults, as a formula has with a penalty and without."""

    def listed(each: ModelView) -> object:
        found = each.findings.lack_of_fit
        tests = [(one.test.term, f"{one.test.statistic:.4g}") for one in found.findings] if found else []
        return found and (found.overall.remedy, tests)

    return next((other for other in view.models[: model.position] if listed(other) == listed(model)), None)


def answer(model: ModelView, found: LackOfFit) -> str:
    overall, verdict = found.overall, model.verdicts.fit
    test = f"{p_statement(overall.p_value)} for the whole search"
    size = f"Mending moves the probabilities by {points(overall.change)} on average." if overall.remedy else ""
    if verdict.verdict == "fail":
        return joined(f"No: it has {faults(found) or 'a fault'} ({test}).", rests_on(found).strip() or size)
    along = f" along {some_of(found.columns, 4)}" if found.is_recalibrated else ""
    tests = counted(sum(bool(row.verdict) for row in found.tests), "test")
    return joined(
        "Yes." if verdict.verdict == "pass" else "It is not settled.",
        verdict.reason,
        f"The search made {tests}{along} ({test})." if verdict.figure else f"The search made {tests}{along}.",
        f"It found {faults(found)}." if found.faults else "",
        size,
        f"A fault that moves the probabilities by under {points(found.left_open)} on average could well go unseen."
        if isfinite(found.left_open)
        else "",
        "The counts vary more than binomial ones. Taking each row as a cluster allows for that, and it says nothing "
        "against the probabilities."
        if len(found.faults) < len(found.findings)
        else "",
    )


def proportional_hazards(view: View, model: ModelView, found: LackOfFit) -> str:
    """The result of that test for the event's own hazard, if the model has one."""
    tests = [row for row in found.tests if row.test == "proportional_hazards" and not row.term.endswith(COMPETING)]
    if not (whole := next((row for row in tests if row.term == WHOLE_MODEL and isfinite(row.p_value)), None)):
        return ""
    drifting = [row.term for row in tests if row.verdict in ("misfit", "slight")]
    result = "no term's effect is seen to change with time"
    if drifting:
        result = f"the effect of {few(drifting)} changes with time, so its hazard ratio is only an average"
    test = f"{fixed(whole.statistic, 1)} on {counted(whole.df, 'degree')} of freedom ({p_statement(whole.p_value)})"
    return (
        f"{'The' if view.single else f'For {subject(model)}, the'} test on Schoenfeld's residuals gives {test} for all "
        f"the terms together. Allowing for the whole search, {result}."
    )


def care(view: View, found: LackOfFit) -> str:
    """A caveat for a remedy that adds a column by which fairness is judged."""
    added = {name for each in found.findings if each.test.test == "omitted" for name in each.along}
    names = [quoted(column) for column in map(view.label, view.config.fairness or ()) if column in added]
    return (
        f"That would score by {few(names)}, by which fairness is judged: first decide whether it may." if names else ""
    )


def lines(view: View) -> list[str]:
    """The misfits, as lines for the terminal. Overdispersion is left to the grave warnings."""
    text = []
    for model, found in searched(view):
        if found.has_wrong_shape and (twin := same_as(view, model)):
            text.append(f"Warning: {subject(model)} does not fit, in the same ways as {subject(twin)}.")
        elif found.has_wrong_shape:
            text.append(f"Warning: {subject(model)} does not fit: it has {faults(found)}.{rests_on(found)}")
            link = f", with link: {found.link}" if found.link else found.method and f", with method: {found.method}"
            if found.overall.remedy:
                text.append(f"  This mends it{link}: {found.overall.remedy}")
                text.append(f"  {capital(flattered(found.flattery))}, so judge it on others.")
                text += [f"  {caveat}"] if (caveat := care(view, found)) else []
    return text
