"""Whether a model performs alike in all groups, in words."""

from collections.abc import Iterable
from math import isnan

from fitreport.evaluation.questions.groups import AGAINST_ALL_ROWS, WORDS, Flagged
from fitreport.report import wording
from fitreport.report.topics.subgroups import splits
from fitreport.report.view import View
from fitreport.words import capital, joined, quoted

ANSWERS = {"pass": "yes", "fail": "no", "inconclusive": "these rows cannot tell", "not_examined": "it was not examined"}
MOST_NAMED = 12


def answer(view: View) -> str:
    """The answer for the leading model. It is empty unless the config names subgroups."""
    if all(split.is_time for split in splits.splits(view)):
        return ""
    model, verdict = view.lead, view.verdicts.groups
    why = ", which has the highest AUC" if model is view.by_auc[0] else ""
    whose = "" if view.single else f"For {wording.subject(model)}{why}: "
    named = ((each, against_all_rows(view, each)) for each in verdict.flagged if each.measure in AGAINST_ALL_ROWS)
    return joined(capital(f"{whose}{ANSWERS[verdict.verdict]}."), verdict.reason, every_gap(named, "measures.csv"))


def every_gap(named: Iterable[tuple[Flagged, str]], file: str) -> str:
    """Lists the gaps, each of which comes with its phrase. One that the report hides has none."""
    shown = [(each, phrase) for each, phrase in named if phrase]
    leads = {True: "It fails on", False: "Beyond the margin as estimated, but not deciding the verdict"}
    sentences = []
    for is_fault, lead in leads.items():
        phrases = [phrase for each, phrase in shown if each.is_fault == is_fault]
        rest = [f"and {len(phrases) - MOST_NAMED:,} more, in {file}"] if phrases[MOST_NAMED:] else []
        sentences.append(f"{lead}: {'; '.join([*phrases[:MOST_NAMED], *rest])}." if phrases else "")
    return joined(*sentences)


def against_all_rows(view: View, gap: Flagged) -> str:
    model = view.lead
    row = view.group_estimates.get((model.name, model.basis, gap.group, "", gap.measure))
    if row is None or isnan(row.estimate):
        return ""
    label = gap.group.removeprefix(f"{gap.column}=")
    against = f"against {view.numbers.estimate(model.observed(gap.measure))} in all rows"
    return (
        f"{WORDS[gap.measure]} {view.numbers.with_interval(row)} for {quoted(label)} "
        f"of {quoted(gap.column)}, {'under that of the other groups' if gap.measure == 'auc' else against}"
    )
