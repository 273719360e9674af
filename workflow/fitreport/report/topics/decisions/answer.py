"""Net benefit, in words."""

from fitreport.evaluation.costs import net_benefit
from fitreport.evaluation.savings import change_in_benefit
from fitreport.numbers import significant
from fitreport.report import tables
from fitreport.report.topics.classification import answer as classification_answer
from fitreport.report.view import ModelView, View
from fitreport.report.wording import BASIS_PHRASES, subject
from fitreport.words import joined

ANSWERS = {"yes": "Yes", "maybe": "It may, but that is not sure", "unlikely": "It does not appear to", "no": "No"}


def _benefit(view: View, model: ModelView) -> str:
    if (extent := classification_answer.extent_of(view, model.chosen)) and not view.has_holdout:
        return f"At the threshold in use it flags {extent}, and so adds nothing to a policy that needs no model."
    (row, _), (change, size), numbers, terms = net_benefit(model), change_in_benefit(model), view.numbers, view.terms
    stated = view.stated_prevalence
    rate = f" and the event rate in use, {numbers.percent(stated)}," if stated else " in use"
    return joined(
        f"At the threshold{rate} the net benefit is {numbers.with_interval(row)} {BASIS_PHRASES[row.basis]}, "
        f"against {tables.no_model(view, model, row)} for the better of flagging all and flagging none.",
        f"The {change} is that of finding {significant(1000 * size, 2)} {'more' if change == 'gain' else 'fewer'} "
        f"{terms.event}s in every 1,000 {terms.case}s, with as many {terms.false_alarm}s."
        if change
        else "",
    )


def helps(view: View, model: ModelView) -> str:
    verdict = model.verdicts.value.net_benefit
    return verdict and f"{ANSWERS[verdict]}. {_benefit(view, model)}"


def workload(view: View, model: ModelView) -> str:
    [(measure, _)] = view.available(("flag_rate",), [model])
    return f"At the threshold in use, {subject(model)} raises {classification_answer.volume(view, model, measure)}."
