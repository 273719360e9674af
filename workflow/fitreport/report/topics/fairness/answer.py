"""The gaps between groups, in words."""

from math import isnan

from fitreport import words
from fitreport.evaluation.fairness import Gap
from fitreport.evaluation.questions.groups import AGAINST_ALL_ROWS, Flagged
from fitreport.numbers import fixed
from fitreport.report import tables
from fitreport.report.formatter import bracketed, span
from fitreport.report.topics.subgroups.answer import against_all_rows, every_gap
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
    named = ((each, _phrase(view, each)) for each in verdict.flagged if each.measure not in AGAINST_ALL_ROWS)
    whose = "" if view.single else f"For {words.quoted(model)}: "
    return words.joined(
        words.capital(f"{whose}{ANSWERS[verdict.verdict]}."), verdict.reason, every_gap(named, "gaps.csv")
    )


def clearest(view: View) -> str:
    """Names the clearest of the gaps on which the verdict fails, and the other groups that have one."""
    shown = [
        (each, phrase) for each in view.verdicts.groups.flagged if each.is_fault and (phrase := _phrase(view, each))
    ]
    if not shown:
        return ""
    first, phrase = shown[0]
    others = dict.fromkeys(
        words.quoted(each.group.removeprefix(f"{each.column}=")) for each, _ in shown if each.group != first.group
    )
    return words.joined(f"The clearest is {phrase}.", f"It also fails for {words.few(list(others))}." if others else "")


def _phrase(view: View, flagged: Flagged) -> str:
    """Empty for a gap that the report hides."""
    if flagged.measure in AGAINST_ALL_ROWS:
        return against_all_rows(view, flagged)
    wanted = (view.findings.lead_model, flagged.group, flagged.measure)
    gap = next((each for each in view.findings.leading_gaps if (each.model, each.group, each.measure) == wanted), None)
    return _ratio(view, gap) if gap else ""


def _ratio(view: View, gap: Gap) -> str:
    if isnan(gap.difference):
        return ""
    own, reference = (words.quoted(label(gap, group)) for group in (gap.group, gap.reference))
    subject = f"{tables.label(view, gap.measure).lower()} for {own} of {words.quoted(gap.column)}"
    if isnan(gap.ratio):
        return f"{subject}, {view.numbers.value(gap.measure, gap.difference)} against 0 for {reference}"
    size = bracketed(fixed(gap.ratio, 2), span(lambda end: fixed(end, 2), gap.ratio_lower, gap.ratio_upper))
    return f"{subject}, {size} times that for {reference}"
