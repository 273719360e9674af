"""What the classifications cost, in words."""

from fitreport.evaluation import savings
from fitreport.evaluation.bases import CHOSEN
from fitreport.evaluation.costs import CostAnalysis, CostLine
from fitreport.report import wording
from fitreport.report.view import ModelView, View
from fitreport.report.wording import BASIS_PHRASES
from fitreport.words import joined


def _policy(view: View, plain: CostLine) -> str:
    return f"flagging {'every' if plain.kind == 'flag_all' else 'no'} {view.terms.case}"


def cost(view: View, model: ModelView, costs: CostAnalysis) -> str:
    numbers, case = view.numbers, view.terms.case
    row, plain = model.leading("expected_cost", CHOSEN), costs.without_model
    what = "Errors" if view.config.costs and view.config.costs.prices_errors_alone else "Classifications"
    return (
        f"{wording.prices(view)} {what} at the threshold in use cost {numbers.with_interval(row)} per {case} "
        f"{BASIS_PHRASES[row.basis]}. The cheapest policy with no model, {_policy(view, plain)}, costs "
        f"{numbers.money(plain.expected_cost)}{', which is less' if savings.no_model_is_cheaper(model, costs) else ''}."
    )


def cost_of_several(view: View) -> str:
    costs, numbers = view.findings.costs, view.numbers
    if costs is None:
        return ""
    model, plain = savings.cheapest(view.models), costs.without_model
    row, of_lead = (each.leading("expected_cost", CHOSEN) for each in (model, view.lead))
    return joined(
        f"{wording.prices(view)} At the thresholds in use the lowest cost per {view.terms.case} is that of "
        f"{wording.subject(model)}, {numbers.with_interval(row)}, against {numbers.money(plain.expected_cost)} for "
        f"{_policy(view, plain)}.",
        ""
        if model is view.lead
        else f"For {wording.subject(view.lead)}, the leading model, it is {numbers.with_interval(of_lead)}.",
    )
