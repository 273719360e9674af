"""What the classifications cost, in words."""

from fitreport.evaluation import savings
from fitreport.evaluation.bases import CHOSEN
from fitreport.evaluation.costs import CostAnalysis, CostLine
from fitreport.report import wording
from fitreport.report.formatter import bracketed
from fitreport.report.view import ModelView, View
from fitreport.report.wording import BASIS_PHRASES
from fitreport.words import joined


def _policy(view: View, plain: CostLine) -> str:
    return f"flagging {'every' if plain.kind == 'flag_all' else 'no'} {view.terms.case}"


def saving(view: View, model: ModelView) -> str:
    """The saving that the verdict rests on, and what it shows."""
    verdict, terms = model.verdicts.value.of_costs, view.terms
    if verdict.standing == "constant" or (row := verdict.figure) is None:
        return verdict.reason
    amount, interval = view.numbers.difference(row.measure, row.estimate, row.lower, row.upper)
    return joined(
        f"Against the better of flagging all and flagging none, paired on the same rows, its saving is "
        f"{bracketed(amount, interval)} per {terms.case} {BASIS_PHRASES[row.basis]}.",
        "So it is cheaper than using no model." if verdict.verdict == "pass" else verdict.reason,
    )


def cost(view: View, model: ModelView, costs: CostAnalysis) -> str:
    numbers, case = view.numbers, view.terms.case
    row, plain = model.leading("expected_cost", CHOSEN), costs.without_model
    what = "Errors" if view.config.costs and view.config.costs.prices_errors_alone else "Classifications"
    return joined(
        f"{wording.prices(view)} {what} at the threshold in use cost {numbers.with_interval(row)} per {case} "
        f"{BASIS_PHRASES[row.basis]}. The cheapest policy with no model, {_policy(view, plain)}, costs "
        f"{numbers.money(plain.expected_cost)}.",
        saving(view, model),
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
        saving(view, view.lead),
    )
