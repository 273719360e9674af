"""A row for each question: its stored verdict as a mark and a word, with its figure and its reason."""

from dataclasses import dataclass
from math import inf, isnan

from fitreport import words
from fitreport.estimates import Estimate
from fitreport.evaluation.questions.protocol import Result, Verdict
from fitreport.numbers import NO_BREAK, significant
from fitreport.report import tables, wording
from fitreport.report.blocks import Cell, Column, Table
from fitreport.report.formatter import bracketed
from fitreport.report.topics.checks import answer as checks_answer
from fitreport.report.topics.summary import fitting, keys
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
NO_SECTION = "No section"
RANKS = ("auc", "gini", "average_precision", "balanced_accuracy")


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


def table(view: View, room: float = inf) -> Table:
    """Evidence that is wider than `room`, in ems, is cut short."""
    titles = (Column(title, "text") for title in ("Verdict", "Evidence", "See"))
    built = tables.TableBuilder(view, "Question", *titles)
    for row in rows(view):
        evidence = f"{row.figure}. {row.reason}" if row.figure and row.reason else row.figure or row.reason
        evidence = fitting.cut(evidence, room)
        # The link takes its section's title, if the report has that section.
        see = Cell("Below" if row.section == "checks" and checks_answer.own(view) else NO_SECTION, link=row.section)
        built.add(row.question, answer_cell(row.mark), evidence, NO_SECTION if row.mark == "not_examined" else see)
    if not view.applies("discrimination"):
        return built.build(f"Scorecard, with {view.level} intervals.")
    bases = wording.both_bases(view.lead.leading_bases)
    whose = "" if view.single else f" of {wording.subject(view.lead)}"
    return built.build(f"Scorecard{whose}, with {view.level} intervals; {bases} basis.", view.auc_in_words)


def answer_cell(mark: Result) -> Cell:
    return Cell(ANSWERS[mark].replace(" ", NO_BREAK), tone="" if mark == "not_examined" else mark)


def waits_on_data(view: View, question: str) -> bool:
    """Whether the question is open only because the data do not pass."""
    verdict, cause = view.verdicts.by_question[question], view.verdicts.data.cause
    is_open = question != "data" and verdict.verdict == "inconclusive"
    return is_open and bool(cause) and cause.lower() in verdict.reason.lower()


def repeats_a_row(view: View) -> bool:
    """Whether the verdict on new rows rests on the very figure that ranking or calibration shows."""
    own, verdicts = view.verdicts.new_rows.figure, (view.verdicts.ranking, view.verdicts.calibration)
    others = [each.figure for verdict in verdicts for each in (verdict, *verdict.by_class.values())]
    return any(own and each and (own.measure, own.estimate) == (each.measure, each.estimate) for each in others)


def _row(view: View, name: str, verdict: Verdict) -> Row:
    question, section = QUESTIONS.get(name, words.capital(name)), _section(view, name)
    if waits_on_data(view, name):
        return Row(
            question, verdict.verdict, "That cannot be judged until the data are shown to be sound.", "", section
        )
    figure, (plain, keyed) = _evidence(view, name, verdict.figure), keys.split(verdict.reason)
    reason = "" if verdict.verdict == "pass" and figure else words.joined(plain.replace("`", ""), keys.needs(keyed))
    if verdict.figure and reason.startswith(named := f"For {words.quoted(verdict.figure.class_name)}: ") and figure:
        reason = words.capital(reason.removeprefix(named))
    return Row(question, verdict.verdict, reason, figure, section)


def _evidence(view: View, question: str, row: Estimate | None) -> str:
    """The data's reason has its own figure, which beside the model's would be taken for it."""
    if row is None or question == "data" or (question == "new_rows" and repeats_a_row(view)):
        return ""
    if not (figure := _figure(view, row)):
        return ""
    if question == "ranking":
        return _ranking(view, row)
    if question == "calibration":
        limit = view.verdicts.calibration.limit
        margin = f"; margin {significant(limit, 2)}" if limit else ""
        return f"Off by {view.numbers.with_interval(row)} on average{_in_class(row)}{margin}"
    if question == "new_rows" and any(each.measure == row.measure for each in view.findings.pooled):
        return f"{tables.label(view, row.measure)} {view.numbers.interval(row)} at a new centre"
    return figure


def _section(view: View, question: str) -> str:
    is_by_costs = view.config.costs and not view.verdicts.value.by_costs
    return {
        "ranking": "discrimination",
        "fit": "lack_of_fit",
        "value": "costs" if is_by_costs else "decisions" if view.applies("decisions") else "classification",
        "new_rows": "baseline" if view.baseline else "pooled" if view.findings.pooled else "validation",
        "groups": "fairness" if view.config.fairness else "subgroups",
        "drift": "baseline" if view.baseline else "data",
    }.get(question, question)


def _figure(view: View, row: Estimate) -> str:
    """Empty where it is undefined, is no measure that the glossary explains, or is a p-value, which gives no size."""
    measure = row.measure.removesuffix("_change")
    if isnan(row.estimate) or measure not in MEASURES or MEASURES[measure].unit == "p_value":
        return ""
    if measure != row.measure:
        change = bracketed(*view.numbers.change(measure, row.estimate, row.lower, row.upper))
        return f"{tables.label(view, measure)} {change}{_in_class(row)} since the baseline"
    return f"{tables.label(view, measure)} {view.numbers.with_interval(row)}{_in_class(row)}"


def _in_class(row: Estimate) -> str:
    return f" for {words.quoted(row.class_name)}" if row.class_name else ""


def _ranking(view: View, deciding: Estimate) -> str:
    """In the profile's own measure. Of several classes, the one that decides follows."""
    row = view.lead.leading(
        *next(each for each in view.available(view.profile.compared, [view.lead]) if each[0] in RANKS)
    )
    whole = "; guessing ".join(filter(None, (_figure(view, row), tables.no_model(view, view.lead, row))))
    if not deciding.class_name:
        return whole
    name, figure = words.quoted(deciding.class_name), view.numbers.with_interval(deciding)
    guess = "" if deciding.measure == "auc" else "; guessing 0.5"
    return f"{whole}. Least sure: {name} against the rest, {figure}{guess}"
