"""A row for each question: its stored verdict as a mark and a word, with its figure and its reason."""

import re
from dataclasses import dataclass
from math import isnan

from fitreport import words
from fitreport.estimates import Estimate
from fitreport.evaluation.questions.protocol import Result, Verdict
from fitreport.numbers import NO_BREAK
from fitreport.report import tables, wording
from fitreport.report.blocks import Cell, Column, Table
from fitreport.report.formatter import bracketed
from fitreport.report.topics.checks import answer as checks_answer
from fitreport.report.view import View
from fitreport.stats.measures import MEASURES

ANSWERS: dict[Result, str] = {
    "pass": "✓ Yes",
    "fail": "✗ No",
    "inconclusive": "? Unsure",
    "not_examined": "– Not examined",
}
QUESTIONS = {
    "data": "Are the data sound?",
    "ranking": "Does it rank?",
    "calibration": "Are its probabilities right?",
    "fit": "Does it fit?",
    "value": "Is it worth using?",
    "new_rows": "Does it hold on new rows?",
    "groups": "Is it alike across groups?",
    "drift": "Is it free of drift?",
}


@dataclass(frozen=True)
class Row:
    question: str
    mark: Result
    reason: str
    """Empty for a pass that has a figure to show."""
    figure: str
    section: str


def rows(view: View) -> list[Row]:
    found = [_row(view, name, verdict) for name, verdict in view.verdicts.by_question.items()]
    if checks := checks_answer.worst_first(view):
        counts = checks_answer.count_verdicts(checks)
        found.append(Row("Does it pass its checks?", checks[0].verdict, counts, "", "checks"))
    return found


def table(view: View) -> Table:
    titles = (Column(title, "text") for title in ("Verdict", "Evidence", "See"))
    built = tables.TableBuilder(view, "Question", *titles)
    for row in rows(view):
        answer = ANSWERS[row.mark].replace(" ", NO_BREAK)
        evidence = f"{row.figure}. {row.reason}" if row.figure and row.reason else row.figure or row.reason
        if row.mark == "not_examined":
            built.add(row.question, Cell(answer), evidence, Cell(""))
        else:
            built.add(row.question, Cell(answer, tone=row.mark), evidence, Cell("", link=row.section))
    if not view.applies("discrimination"):
        return built.build(f"Scorecard, with {view.level} intervals.")
    bases = wording.both_bases(view.lead.leading_bases)
    whose = "" if view.single else f" of {wording.subject(view.lead)}"
    auc = f"The AUC is how often {words.one(view.terms.event)} outranks {words.one(view.terms.non_event)}."
    return built.build(f"Scorecard{whose}, with {view.level} intervals; {bases} basis.", auc)


def split_reason(verdict: Verdict) -> tuple[str, str]:
    """The sentences that a committee can read, and those that name a key of the config. The first is always read."""
    first, *rest = re.split(r"(?<=\.) (?=[A-Z`])", verdict.reason)
    plain, keyed = (each for each in rest if "`" not in each), (each for each in rest if "`" in each)
    return words.joined(first.replace("`", ""), *plain), words.joined(*keyed)


def _row(view: View, name: str, verdict: Verdict) -> Row:
    figure = _figure(view, verdict.figure) if verdict.figure else ""
    if name == "new_rows" and verdict.figure in (view.verdicts.ranking.figure, view.verdicts.calibration.figure):
        figure = ""
    if name == "ranking" and figure:
        figure = _ranking(view)
    reason = "" if verdict.verdict == "pass" and figure else split_reason(verdict)[0]
    return Row(QUESTIONS.get(name, words.capital(name)), verdict.verdict, reason, figure, _section(view, name))


def _section(view: View, question: str) -> str:
    return {
        "ranking": "discrimination",
        "fit": "lack_of_fit",
        "value": "costs" if view.findings.costs else "decisions",
        "new_rows": "baseline" if view.baseline else "pooled" if view.findings.pooled else "validation",
        "groups": "fairness" if view.config.fairness else "subgroups",
        "drift": "baseline",
    }.get(question, question)


def _figure(view: View, row: Estimate) -> str:
    """Empty where it is undefined, is no measure that the glossary explains, or is a p-value, which gives no size."""
    measure = row.measure.removesuffix("_change")
    if isnan(row.estimate) or measure not in MEASURES or MEASURES[measure].unit == "p_value":
        return ""
    if measure != row.measure:
        change = bracketed(*view.numbers.change(measure, row.estimate, row.lower, row.upper))
        return f"{tables.label(view, measure)} {change} since the baseline"
    return f"{tables.label(view, measure)} {view.numbers.with_interval(row)}"


def _ranking(view: View) -> str:
    """In the profile's own measure."""
    row = view.lead.leading(
        next(each for each in view.profile.compared if each in ("auc", "gini", "average_precision"))
    )
    return f"{_figure(view, row)}; guessing {tables.no_model(view, view.lead, row)}"
