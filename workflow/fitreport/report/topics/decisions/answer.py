"""Net benefit, in words."""

from fitreport.evaluation.costs import net_benefit
from fitreport.numbers import significant
from fitreport.report import tables
from fitreport.report.topics.classification import answer as classification_answer
from fitreport.report.view import ModelView, View
from fitreport.report.wording import BASIS_PHRASES, subject
from fitreport.words import joined

ANSWERS = {"yes": "Yes", "maybe": "It may, but that is not sure", "unlikely": "It does not appear to", "no": "No"}


def benefit(view: View, model: ModelView) -> str:
    row, plain = net_benefit(model)
    if not model.verdicts.net_benefit:
        return ""
    if (extent := classification_answer.extent_of(view, model.chosen)) and not view.has_holdout:
        return f"At the threshold in use it flags {extent}, and so adds nothing to a policy that needs no model."
    numbers, terms, gain = view.numbers, view.terms, row.estimate - plain
    rate = (
        f" and the event rate in use, {numbers.percent(view.stated_prevalence)},"
        if view.stated_prevalence
        else " in use"
    )
    return joined(
        f"At the threshold{rate} the net benefit is {numbers.with_interval(row)} {BASIS_PHRASES[row.basis]}, "
        f"against {tables.no_model(view, model, row)} for the better of flagging all and flagging none.",
        f"The {'gain' if gain > 0 else 'loss'} is that of finding {significant(1000 * abs(gain), 2)} "
        f"{'more' if gain > 0 else 'fewer'} {terms.event}s in every 1,000 {terms.case}s, with as many "
        f"{terms.false_alarm}s."
        if abs(gain) > 1e-9
        else "",
    )


def helps(view: View, model: ModelView) -> str:
    verdict = model.verdicts.net_benefit
    return verdict and f"{ANSWERS[verdict]}. {benefit(view, model)}"


def workload(view: View, model: ModelView) -> str:
    [(measure, _)] = view.available(("flag_rate",), [model])
    return f"At the threshold in use, {subject(model)} raises {classification_answer.volume(view, model, measure)}."
