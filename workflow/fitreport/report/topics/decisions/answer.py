"""Net benefit, in words."""

from fitreport.evaluation.costs import net_benefit
from fitreport.evaluation.questions.protocol import Verdict
from fitreport.evaluation.savings import change_in_benefit
from fitreport.numbers import significant
from fitreport.report import tables
from fitreport.report.formatter import bracketed
from fitreport.report.topics.classification import answer as classification_answer
from fitreport.report.topics.costs import answer as costs_answer
from fitreport.report.view import ModelView, View
from fitreport.report.wording import BASIS_PHRASES, subject
from fitreport.words import joined

ANSWERS = {"pass": "Yes", "inconclusive": "That is not sure", "fail": "No"}


def _benefit(view: View, model: ModelView) -> str:
    if (gain := model.verdicts.value.benefit) is None:
        return ""
    (row, _), (change, size), numbers, terms = net_benefit(model), change_in_benefit(gain), view.numbers, view.terms
    stated = view.stated_prevalence
    rate = f" and the event rate in use, {numbers.percent(stated)}," if stated else " in use"
    return joined(
        f"At the threshold{rate} the net benefit is {numbers.with_interval(row)} {BASIS_PHRASES[row.basis]}, "
        f"against {tables.no_model(view, model, row)} for the better of flagging all and flagging none: a paired "
        f"difference of {bracketed(*numbers.change(gain.measure, gain.estimate, gain.lower, gain.upper))}.",
        f"The {change} is that of finding {significant(1000 * size, 2)} {'more' if change == 'gain' else 'fewer'} "
        f"{terms.event}s in every 1,000 {terms.case}s, with as many {terms.false_alarm}s."
        if change
        else "",
    )


def _over_range(view: View, model: ModelView, found: Verdict) -> str:
    verdict, least = model.verdicts.value, ""
    if row := found.figure:
        gain = bracketed(*view.numbers.change(row.measure, row.estimate, row.lower, row.upper))
        least = f"Its least gain in net benefit {row.note} is {gain} {BASIS_PHRASES[row.basis]}."
    return joined(
        f"{ANSWERS[verdict.verdict]}." if verdict.verdict in ANSWERS else "",
        found.reason.replace("`decision_range`", "the range"),
        least,
        costs_answer.saving(view, model) if view.findings.costs else "",
    )


def helps(view: View, model: ModelView) -> str:
    verdict = model.verdicts.value
    if verdict.in_range:
        return _over_range(view, model, verdict.in_range)
    if verdict.standing == "constant":
        return f"{ANSWERS[verdict.verdict]}. {verdict.reason}"
    benefit = _benefit(view, model)
    if verdict.verdict == "not_examined":
        caveat = "if the threshold reflects the harms. Nothing says that it does, so this is no verdict."
        return benefit and f"{ANSWERS[verdict.by_benefit]}, {caveat} {benefit}"
    if view.findings.costs:
        aside = benefit and f"Net benefit weighs the errors by the threshold instead. {benefit}"
        return joined(f"{ANSWERS[verdict.verdict]}, at the stated costs.", costs_answer.saving(view, model), aside)
    return joined(f"{ANSWERS[verdict.verdict]}.", benefit, verdict.reason if verdict.verdict == "inconclusive" else "")


def workload(view: View, model: ModelView) -> str:
    [(measure, _)] = view.available(("flag_rate",), [model])
    return f"At the threshold in use, {subject(model)} raises {classification_answer.volume(view, model, measure)}."
