"""The gaps between groups, in words."""

from math import isnan

from fitreport import words
from fitreport.evaluation.fairness import Gap
from fitreport.evaluation.questions.groups import AGAINST_ALL_ROWS
from fitreport.numbers import fixed
from fitreport.report import tables
from fitreport.report.formatter import bracketed, span
from fitreport.report.topics.subgroups.answer import every_gap
from fitreport.report.view import View

QUESTION = "Are there gaps between groups?"
ANSWERS = {
    "pass": "none of the margin's size",
    "fail": "yes",
    "inconclusive": "these rows cannot tell",
    "not_examined": "it was not examined",
}


def by_model(view: View) -> dict[str, list[Gap]]:
    """The disparities of up to three models: the leading one, and those with the highest AUC."""
    names = [model.name for model in view.front_runners(3)] or list(view.config.models)[:3]
    found = {name: [gap for gap in view.findings.leading_gaps if gap.model == name] for name in names}
    return {name: gaps for name, gaps in found.items() if gaps}


def label(gap: Gap, group: str) -> str:
    return group.removeprefix(f"{gap.column}=")


def answer(view: View) -> str:
    """The answer for the leading model. It is empty unless the config names reference groups."""
    if not view.config.fairness:
        return ""
    verdict, model = view.verdicts.groups, view.findings.lead_model
    gaps = {(gap.group, gap.measure): gap for gap in view.findings.leading_gaps if gap.model == model}
    named = (
        (each, _ratio(view, gap))
        for each in verdict.flagged
        if each.measure not in AGAINST_ALL_ROWS and (gap := gaps.get((each.group, each.measure)))
    )
    whose = "" if view.single else f"For {words.quoted(model)}: "
    return words.joined(
        words.capital(f"{whose}{ANSWERS[verdict.verdict]}."), verdict.reason, every_gap(named, "gaps.csv")
    )


def _ratio(view: View, gap: Gap) -> str:
    if isnan(gap.difference):
        return ""
    own, reference = (words.quoted(label(gap, group)) for group in (gap.group, gap.reference))
    subject = f"{tables.label(view, gap.measure).lower()} for {own} of {words.quoted(gap.column)}"
    if isnan(gap.ratio):
        return f"{subject}, {view.numbers.value(gap.measure, gap.difference)} against 0 for {reference}"
    size = bracketed(fixed(gap.ratio, 2), span(lambda end: fixed(end, 2), gap.ratio_lower, gap.ratio_upper))
    return f"{subject}, {size} times that for {reference}"
