"""What the classifications cost, in words."""

from math import isnan

from fitreport.evaluation.bases import CHOSEN
from fitreport.evaluation.costs import CostLine
from fitreport.report import wording
from fitreport.report.view import ModelView, View
from fitreport.report.wording import BASIS_PHRASES


def _policy(view: View, plain: CostLine) -> str:
    return f"flagging {'every' if plain.kind == 'flag_all' else 'no'} {view.terms.case}"


def cost(view: View, model: ModelView) -> str:
    costs, numbers, case = view.findings.costs, view.numbers, view.terms.case
    if costs is None:
        return ""
    row, plain = model.leading("expected_cost", CHOSEN), costs.without_model
    what = "Errors" if view.config.costs and view.config.costs.prices_errors_alone else "Classifications"
    return (
        f"{wording.prices(view)} {what} at the threshold in use cost {numbers.with_interval(row)} per {case} "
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
        f"{wording.prices(view)} At the thresholds in use the lowest cost per {view.terms.case} is that of "
        f"{wording.subject(model)}, {numbers.with_interval(row)}, against {numbers.money(plain.expected_cost)} for "
        f"{_policy(view, plain)}."
    )


def cheapest_model(view: View) -> ModelView:
    costs = [model.leading("expected_cost", CHOSEN).estimate for model in view.models]
    return min(view.models, key=lambda model: (isnan(costs[model.position]), costs[model.position]))
