"""The gaps between groups, in words."""

from math import isnan

from fitreport import words
from fitreport.evaluation.fairness import Gap, clearest_gap
from fitreport.numbers import p_statement
from fitreport.report import tables
from fitreport.report.formatter import bracketed
from fitreport.report.view import View

QUESTION = "Are there gaps between groups?"


def by_model(view: View) -> dict[str, list[Gap]]:
    """The disparities of up to three models: the leading one, and those with the highest AUC."""
    names = [model.name for model in view.front_runners(3)] or list(view.config.models)[:3]
    found = {name: [gap for gap in view.findings.leading_gaps if gap.model == name] for name in names}
    return {name: gaps for name, gaps in found.items() if gaps}


def label(gap: Gap, group: str) -> str:
    return group.removeprefix(f"{gap.column}=")


def clearest(view: View, model: str = "") -> Gap | None:
    return clearest_gap(gap for gap in view.findings.leading_gaps if model in ("", gap.model))


def answer(view: View) -> str:
    """Empty unless the config names reference groups."""
    if not view.config.fairness:
        return ""
    if all(isnan(gap.p_value) for gap in view.findings.leading_gaps):
        return "That could not be tested on these rows."
    if (gap := clearest(view)) is None:
        return "None beyond chance shows against the reference groups. That is no proof: see the intervals."
    columns = dict.fromkeys(words.quoted(each.column) for each in view.findings.leading_gaps if each.is_clear)
    size = bracketed(*view.numbers.change(gap.measure, gap.difference, gap.lower, gap.upper))
    return (
        f"Yes, by {words.few(list(columns))}. {tables.label(view, gap.measure)}"
        f"{'' if view.single else f' of {words.quoted(gap.model)}'} for {words.quoted(label(gap, gap.group))} differs "
        f"from that for {words.quoted(label(gap, gap.reference))} by {size}; {p_statement(gap.adjusted_p)}, allowing "
        "for the number of tests."
    )
