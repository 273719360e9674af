"""Whether the probabilities are calibrated, in words."""

from math import isfinite, isinf
from typing import Literal

from fitreport.estimates import Estimate
from fitreport.numbers import p_statement
from fitreport.report.view import ModelView, View
from fitreport.report.wording import BASIS_PHRASES, subject
from fitreport.words import capital, few, joined, listed

Standing = Literal["sound", "overcertain", "slightly_off", "off", "uneven", "unsure", "untested"]

# Both the slope and observed over expected are ideally 1. A large sample finds faults too slight to matter, and a
# small one misses grave ones, so the size of the gap counts as well as its significance.
SLIGHT = 0.1
TOLERABLE = 0.25
FAULTY = ("overcertain", "slightly_off", "off", "uneven")


def _rows(model: ModelView) -> tuple[Estimate, Estimate]:
    return model.leading("observed_expected"), model.leading("calibration_slope")


def _is_off(row: Estimate) -> bool:
    return row.basis != "apparent" and (row.lower > 1 or row.upper < 1)


def standing(view: View, model: ModelView) -> Standing:
    if isinf(model.observed("log_loss").estimate):
        return "overcertain"
    rows = _rows(model)
    has_slope = all(row.basis != "apparent" and isfinite(row.lower) and isfinite(row.upper) for row in rows)
    if off := [row for row in rows if _is_off(row)]:
        return "slightly_off" if has_slope and all(abs(row.estimate - 1) <= SLIGHT for row in off) else "off"
    if model.observed("hosmer_lemeshow_p").estimate < view.alpha:
        return "uneven"
    if not has_slope:
        return "untested"
    return "sound" if all(row.lower >= 1 - TOLERABLE and row.upper <= 1 + TOLERABLE for row in rows) else "unsure"


def faults(model: ModelView) -> str:
    ratio, slope = _rows(model)
    found = [f"too {'low' if ratio.lower > 1 else 'high'} on average"] if _is_off(ratio) else []
    if _is_off(slope):
        found.append("not extreme enough" if slope.lower > 1 else "reversed" if slope.upper < 0 else "too extreme")
    return "reversed" if "reversed" in found else listed(found) if found else ""


def answer(view: View, model: ModelView) -> str:
    """For one model, with the figures that it rests on."""
    if not model.summary.is_probability:
        return ""
    (ratio, slope), numbers, outcome = _rows(model), view.numbers, standing(view, model)
    if outcome == "untested" and slope.basis == "apparent":
        return "That could not be judged: a model looks well calibrated on the rows that it was fitted to."
    test = model.observed("hosmer_lemeshow_p").estimate
    opening = {
        "sound": f"For {view.terms.case}s like these, they appear to: no fault shows in their level or their spread.",
        "overcertain": "No: a probability of exactly 0 or 1 was given to a case that turned out otherwise.",
        "slightly_off": f"Nearly: the probabilities are slightly {faults(model)}.",
        "off": f"No: the probabilities are {faults(model)}.",
        "uneven": "Not throughout: in parts of the range they are off by more than chance explains "
        f"(Hosmer-Lemeshow test, {p_statement(test)}).",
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
    fault = f": they would be too {'low' if row.lower > 1 else 'high'}" if row.lower > 1 or row.upper < 1 else ""
    rate = view.numbers.percent(view.stated_prevalence)
    return (
        f"At the event rate in use, {rate}, observed over expected would be {view.numbers.with_interval(row)}{fault}."
    )


def finding(view: View, model: ModelView) -> str:
    """What the probabilities do, or are."""
    return {
        "sound": "show no fault in their level or their spread",
        "overcertain": "include a 0 or 1 that proved wrong",
        "slightly_off": f"are slightly {faults(model)}",
        "off": f"are {faults(model)}",
        "uneven": "are off in parts of their range",
        "unsure": "show no clear fault, though the data cannot rule out a sizeable one",
        "untested": "could not be judged in full",
    }[standing(view, model)]


def answer_for_several(view: View) -> str:
    """Models that stand alike share a sentence."""
    names: dict[str, list[str]] = {}
    for model in view.probabilities:
        names.setdefault(finding(view, model), []).append(subject(model))
    return joined(*(f"The probabilities of {few(who)} {found}." for found, who in names.items()))


QUESTION = "Do the probabilities hold at face value?"
