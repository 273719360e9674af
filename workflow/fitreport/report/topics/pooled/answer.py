"""The pooled figures, and the range for a new centre, in words."""

from math import isnan

from fitreport import words
from fitreport.estimates import Estimate
from fitreport.evaluation.groups import COMPARED
from fitreport.evaluation.pooled import Pooled, is_left_out_in_turn
from fitreport.report import wording
from fitreport.report.view import ModelView, View

QUESTION = "How would it do elsewhere?"


def rows_of(view: View, model: ModelView) -> list[Pooled]:
    return [row for row in view.findings.pooled if (row.model, row.basis) == (model.name, model.basis)]


def pooled(row: Pooled) -> Estimate:
    return Estimate(measure=row.measure, estimate=row.estimate, lower=row.lower, upper=row.upper, note=row.note)


def predicted(row: Pooled) -> Estimate:
    return Estimate(measure=row.measure, estimate=row.estimate, lower=row.prediction_lower, upper=row.prediction_upper)


def is_internal_external(view: View) -> bool:
    return is_left_out_in_turn(view.config.pool or "", view.lead.basis, view.folds)


def answer(view: View) -> str:
    """The answer for the leading model. It is empty unless the config pools."""
    if not view.findings.pooled:
        return ""
    rows = rows_of(view, model := view.lead)
    if not (ranged := [row for row in rows if not isnan(row.prediction_lower)]):
        return f"That needs three groups of {words.quoted(rows[0].column)} that can be judged."
    ranges = words.listed(f"{COMPARED[row.measure].words} at {view.numbers.interval(predicted(row))}" for row in ranged)
    return words.joined(
        f"From {ranged[0].groups} groups of {words.quoted(rows[0].column)}, expect {ranges} in a new one like them"
        f"{'' if view.single else f', for {wording.subject(model)}'}.",
        "Each group helped to fit the model, which flatters these ranges."
        if model.is_fitted and not is_internal_external(view)
        else "",
        "These ranges take the spread between groups as known, but it is an estimate too.",
    )
