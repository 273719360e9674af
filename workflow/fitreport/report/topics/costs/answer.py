"""What the classifications cost, in words."""

from math import isnan

from fitreport import words
from fitreport.evaluation.bases import CHOSEN
from fitreport.evaluation.costs import CostLine
from fitreport.report import wording
from fitreport.report.view import ModelView, View
from fitreport.report.wording import BASIS_PHRASES
from fitreport.words import capital, one


def prices(view: View) -> str:
    stated, numbers, terms = view.config.costs, view.numbers, view.terms
    assert stated is not None
    deployed = (
        f", and {numbers.percent(stated.prevalence)} of {terms.case}s in use are {terms.event}s"
        if stated.prevalence
        else ""
    )
    alarm, miss, hit, rejection = (
        f"its row's value of {words.quoted(price)}" if isinstance(price, str) else numbers.price(price)
        for price in stated.by_cell.values()
    )
    cells = [f"{capital(one(terms.false_alarm))} is taken to cost {alarm}", f"a miss {miss}"]
    cells += [f"a hit {hit}"] * (stated.true_positive != 0) + [f"a correct rejection {rejection}"] * (
        stated.true_negative != 0
    )
    return f"{words.listed(cells)}{deployed}."


def _policy(view: View, plain: CostLine) -> str:
    return f"flagging {'every' if plain.kind == 'flag_all' else 'no'} {view.terms.case}"


def cost(view: View, model: ModelView) -> str:
    costs, numbers, case = view.findings.costs, view.numbers, view.terms.case
    if costs is None:
        return ""
    row, plain = model.leading("expected_cost", CHOSEN), costs.without_model
    what = "Errors" if view.config.costs and view.config.costs.prices_errors_alone else "Classifications"
    return (
        f"{prices(view)} {what} at the threshold in use cost {numbers.with_interval(row)} per {case} "
        f"{BASIS_PHRASES[row.basis]}. The cheapest policy with no model, {_policy(view, plain)}, costs "
        f"{numbers.money(plain.expected_cost)}"
        f"{', which is less' if plain.expected_cost < row.estimate - 1e-9 * abs(row.estimate) else ''}."
    )


def cost_of_several(view: View) -> str:
    costs, numbers = view.findings.costs, view.numbers
    if costs is None:
        return ""
    model, plain = cheapest_model(view), costs.without_model
    row = model.leading("expected_cost", CHOSEN)
    return (
        f"{prices(view)} At the thresholds in use the lowest cost per {view.terms.case} is that of "
        f"{wording.subject(model)}, {numbers.with_interval(row)}, against {numbers.money(plain.expected_cost)} for "
        f"{_policy(view, plain)}."
    )


def cheapest_model(view: View) -> ModelView:
    costs = [model.leading("expected_cost", CHOSEN).estimate for model in view.models]
    return min(view.models, key=lambda model: (isnan(costs[model.position]), costs[model.position]))
