"""Net benefit, in words."""

from math import isfinite

from fitreport.estimates import Estimate
from fitreport.numbers import significant
from fitreport.report import tables
from fitreport.report.topics.classification import answer as classification_answer
from fitreport.report.view import CHOSEN, ModelView, View
from fitreport.report.wording import BASIS_PHRASES
from fitreport.words import joined


def _net_benefit(view: View, model: ModelView) -> tuple[Estimate, float]:
    """At the prevalence in use, with that of the better policy with no model."""
    measure = "deployed_net_benefit" if view.stated_prevalence else "net_benefit"
    return model.leading(measure, CHOSEN), model.observed(measure, CHOSEN).no_model


def benefit(view: View, model: ModelView) -> str:
    row, plain = _net_benefit(view, model)
    if not (isfinite(row.estimate) and isfinite(plain)):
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
    """`benefit`, with its answer first. A plain yes or no needs the interval to clear that of the better policy."""
    if not (text := benefit(view, model)):
        return ""
    (row, plain), risk = _net_benefit(view, model), model.chosen.threshold
    here, stated = model.observed("prevalence"), view.stated_prevalence
    low, high = (max(((stated or share) - risk) / (1 - risk), 0) for share in (here.lower, here.upper))
    if row.lower > high:
        return f"Yes. {text}"
    if row.upper < low or (model.chosen.flags != "some" and not view.has_holdout):
        return f"No. {text}"
    return f"{'It may, but that is not sure' if row.estimate > plain else 'It does not appear to'}. {text}"
