"""Whether the probabilities are calibrated, in words."""

from math import isfinite

from fitreport.numbers import significant
from fitreport.report.view import ModelView, View
from fitreport.report.wording import BASIS_PHRASES, grouped, subject
from fitreport.words import capital, few, joined, listed


def answer(view: View, model: ModelView) -> str:
    """Whether one model's probabilities are calibrated, with the figures that the verdict rests on."""
    ratio, slope = model.leading("observed_expected"), model.leading("calibration_slope")
    numbers, verdict = view.numbers, model.verdicts.calibration
    if verdict.standing == "untested":
        return "That could not be judged: a model looks well calibrated on the rows that it was fitted to."
    word = {"pass": f"Yes, for {view.terms.case}s like these", "fail": "No"}.get(verdict.verdict, "That is not settled")
    opening = joined(f"{word}: the probabilities {finding(model)}.", _gap(view, model))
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


def _gap(view: View, model: ModelView) -> str:
    verdict, gap = model.verdicts.calibration, model.findings.calibration.gap
    if not (gap and verdict.figure and isfinite(verdict.figure.estimate)):
        return ""
    curve = "The event rates of the tenths lie" if gap.is_stepped else "The smooth curve lies"
    corrected = ", once corrected by the slope below" if model.basis.is_learnt_from else ""
    share = f"{100 * view.config.margins.calibration:g}% of the lower bound of the rarer outcome's share"
    limit = f"; a pass must rule out {significant(verdict.limit, 2)}, which is {share}" if verdict.limit else ""
    return f"{curve} on average {view.numbers.with_interval(verdict.figure)} from the diagonal{corrected}{limit}."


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
    verdict = model.verdicts.calibration
    if verdict.verdict == "inconclusive" and verdict.standing != "unsure" and model.verdicts.data.cause:
        return f"cannot be judged, as {model.verdicts.data.cause}"
    slight = f"are {verdict.faults}, but by too little to matter over all the rows"
    return {
        "sound": slight if verdict.faults else "have no fault of a size that matters",
        "overcertain": "include a 0 or 1 that proved wrong",
        "off": f"are {verdict.faults}",
        "unsure": "show no clear fault, though the data cannot rule out one that matters",
        "untested": "could not be judged",
    }[verdict.standing]


def answer_for_several(view: View) -> str:
    """Models with the same verdict share a sentence."""
    names = grouped((finding(model), subject(model)) for model in view.probabilities)
    return joined(*(f"The probabilities of {few(who)} {found}." for found, who in names.items()))
