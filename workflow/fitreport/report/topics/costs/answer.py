"""What the classifications cost, in words."""

from fitreport.evaluation import savings
from fitreport.evaluation.bases import CHOSEN
from fitreport.evaluation.costs import CostAnalysis
from fitreport.report import wording
from fitreport.report.formatter import bracketed
from fitreport.report.view import ModelView, View
from fitreport.report.wording import BASIS_PHRASES
from fitreport.words import joined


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


def cost(view: View, costs: CostAnalysis) -> str:
    """The leading model's cost, and the lowest if that is another's."""
    numbers, case, plain, best = view.numbers, view.terms.case, costs.without_model, savings.cheapest(view.models)
    row, lowest = (model.leading("expected_cost", CHOSEN) for model in (view.lead, best))
    what = "Errors" if view.config.costs and view.config.costs.prices_errors_alone else "Classifications"
    whose = "" if view.single else f" of {wording.subject(view.lead)}, the leading model,"
    policy = f"flagging {'every' if plain.kind == 'flag_all' else 'no'} {case}"
    return joined(
        f"{wording.prices(view)} {what}{whose} at the threshold in use cost {numbers.with_interval(row)} per {case} "
        f"{BASIS_PHRASES[row.basis]}, against {numbers.money(plain.expected_cost)} for {policy}.",
        saving(view, view.lead),
        ""
        if best is view.lead
        else f"The lowest cost is that of {wording.subject(best)}, {numbers.with_interval(lowest)}.",
    )
