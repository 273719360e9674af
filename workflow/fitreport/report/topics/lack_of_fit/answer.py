"""Whether the model fits, in words."""

from math import isfinite

from fitreport.evaluation.lack_of_fit.alerts import faults, rests_on
from fitreport.evaluation.lack_of_fit.records import LackOfFit
from fitreport.numbers import counted, p_statement, significant
from fitreport.report.view import ModelView, View
from fitreport.report.wording import grouped, subject
from fitreport.words import few, joined, some_of


def searched(view: View) -> list[tuple[ModelView, LackOfFit]]:
    return [(model, model.findings.lack_of_fit) for model in view.models if model.findings.lack_of_fit]


def same_as(view: View, model: ModelView) -> ModelView | None:
    """An earlier model with the very same faults, as a formula has with a penalty and without."""

    def listed(each: ModelView) -> object:
        found = each.findings.lack_of_fit
        tests = [(one.test.term, f"{one.test.statistic:.4g}") for one in found.findings] if found else []
        return found and (found.overall.remedy, tests)

    return next((other for other in view.models[: model.position] if listed(other) == listed(model)), None)


def points(change: float) -> str:
    return f"{significant(100 * change, 2)} percentage points"


def answer(found: LackOfFit) -> str:
    overall = found.overall
    test = f"{p_statement(overall.p_value)} for the whole search"
    if overall.verdict == "no_sign":
        along = f" along {some_of(found.columns, 4)}" if found.is_recalibrated else ""
        tests = counted(sum(bool(row.verdict) for row in found.tests), "test")
        return joined(f"There is no sign of a misfit{along} ({tests}; {test}).", _could_be_seen(found))
    if not found.findings:
        return f"The tests find a fault ({test}), but none that stands alone."
    size = f"Mending moves the probabilities by {points(overall.change)} on average." if overall.remedy else ""
    if overall.verdict == "slight":
        return joined(f"Nearly: it has {faults(found)} ({test}), but no one fault is large enough to matter.", size)
    return joined(f"No: it has {faults(found)} ({test}).", rests_on(found).strip() or size)


def _could_be_seen(found: LackOfFit) -> str:
    if not isfinite(found.detectable):
        return "That is no proof that it fits."
    if found.could_miss_a_misfit:
        return f"But a fault that moves the probabilities by under {points(found.detectable)} could well go unseen."
    return f"A fault that moved the probabilities by {points(found.detectable)} would probably have shown."


def _result(found: LackOfFit) -> str:
    """What the search did, with braces where the models' names go."""
    if found.overall.verdict in ("slight", "misfit"):
        degree = "only slight faults" if found.overall.verdict == "slight" else "a misfit"
        return f"finds {degree} in {{}}: {faults(found, 2)}".removesuffix(": ")
    return "shows no sign of a misfit in {}" if found.overall.verdict else "could not be made for {}"


def answer_for_several(view: View) -> str:
    """Models with the same result share a sentence."""
    names = grouped((_result(found), subject(model)) for model, found in searched(view))
    limits = [found.detectable for _, found in searched(view) if found.overall.verdict == "no_sign"]
    unseen = max(filter(isfinite, limits), default=0)
    return joined(
        *(f"The search {standing.replace('{}', few(who), 1)}." for standing, who in names.items()),
        f"A fault that moves the probabilities by under {points(unseen)} could well go unseen." if unseen else "",
    )


def gist(model: ModelView) -> str:
    found = model.findings.lack_of_fit
    return "The model does not fit in places." if found and found.has_wrong_shape else ""


def lines(view: View) -> list[str]:
    """The misfits, as lines for the terminal. Overdispersion is left to the grave warnings."""
    text = []
    for model, found in searched(view):
        if found.has_wrong_shape and (twin := same_as(view, model)):
            text.append(f"Warning: {subject(model)} does not fit, in the same ways as {subject(twin)}.")
        elif found.has_wrong_shape:
            text.append(f"Warning: {subject(model)} does not fit: it has {faults(found)}.{rests_on(found)}")
            link = f", with link: {found.link}" if found.link else ""
            if found.overall.remedy:
                text.append(f"  Chosen on these rows, this mends it{link}: {found.overall.remedy}")
    return text
