"""Whether the probabilities are calibrated, in words."""

from math import isfinite

from fitreport.numbers import p_statement
from fitreport.report.view import ModelView, View
from fitreport.report.wording import BASIS_PHRASES, names_by_description
from fitreport.words import capital, few, joined, listed

SPREADS = {"timid": "not extreme enough", "extreme": "too extreme"}


def faults(model: ModelView) -> str:
    verdict = model.verdicts.calibration
    found = [verdict.level and f"too {verdict.level} on average", SPREADS.get(verdict.spread)]
    return "reversed" if verdict.spread == "reversed" else " and ".join(filter(None, found))


def answer(view: View, model: ModelView) -> str:
    """Whether one model's probabilities are calibrated, with the figures that the verdict rests on."""
    ratio, slope = model.leading("observed_expected"), model.leading("calibration_slope")
    numbers, outcome = view.numbers, model.verdicts.calibration.standing
    if outcome == "untested" and slope.basis.is_learnt_from:
        return "That could not be judged: a model looks well calibrated on the rows that it was fitted to."
    test = model.value("hosmer_lemeshow_p")
    opening = {
        "sound": f"For {view.terms.case}s like these, it seems so: no fault shows in their level or their spread.",
        "overcertain": "No: a probability of exactly 0 or 1 was given to a case that turned out otherwise.",
        "slightly_off": f"Nearly: the probabilities are slightly {faults(model)}.",
        "off": f"No: the probabilities are {faults(model)}.",
        "uneven": "Not throughout: in parts of the range they are off by more than chance explains "
        f"(Hosmer-Lemeshow test, {p_statement(test)}).",
        "misfit": f"Not for every {view.terms.case}: they are off where the model does not fit.",
        "unsure": "The data show no clear fault, but cannot rule out a sizeable one.",
        "untested": "That could not be judged in full.",
    }[outcome]
    figures = [
        f"{name} is {numbers.with_interval(row)}"
        for name, row in (
            (f"the ratio of observed to expected {view.terms.event}s", ratio),
            ("the calibration slope", slope),
        )
        if isfinite(row.estimate) and row.basis == slope.basis
    ]
    if not figures:
        return opening
    here = f"{capital(BASIS_PHRASES[slope.basis])}, {listed(figures)}; 1 is ideal."
    return joined(opening, here, _in_deployment(view, model))


def _in_deployment(view: View, model: ModelView) -> str:
    row = model.observed("deployed_observed_expected")
    if not (view.stated_prevalence and isfinite(row.estimate)):
        return ""
    fault = f": they would be too {level}" if (level := model.verdicts.calibration.level_in_use) else ""
    rate = view.numbers.percent(view.stated_prevalence)
    return (
        f"At the event rate in use, {rate}, observed over expected would be {view.numbers.with_interval(row)}{fault}."
    )


def finding(model: ModelView) -> str:
    """The verdict as a phrase that follows “the probabilities”."""
    return {
        "sound": "show no fault in their level or their spread",
        "overcertain": "include a 0 or 1 that proved wrong",
        "slightly_off": f"are slightly {faults(model)}",
        "off": f"are {faults(model)}",
        "uneven": "are off in parts of their range",
        "misfit": "are off where the model does not fit",
        "unsure": "show no clear fault, though the data cannot rule out a sizeable one",
        "untested": "could not be judged in full",
    }[model.verdicts.calibration.standing]


def answer_for_several(view: View) -> str:
    """Models with the same verdict share a sentence."""
    names = names_by_description(view.probabilities, finding)
    return joined(*(f"The probabilities of {few(who)} {found}." for found, who in names.items()))
