"""A row for each question, with its stored verdict as a mark and a word, and one figure."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from fitreport import words
from fitreport.bases import Basis
from fitreport.estimates import Estimate
from fitreport.evaluation.groups import COMPARED
from fitreport.evaluation.lack_of_fit.alerts import faults
from fitreport.evaluation.questions.protocol import Result, Verdict
from fitreport.numbers import NO_BREAK, p_statement
from fitreport.report import tables, wording
from fitreport.report.blocks import Cell, Column, Table
from fitreport.report.formatter import bracketed
from fitreport.report.topics.checks import answer as checks_answer
from fitreport.report.topics.fairness import answer as fairness_answer
from fitreport.report.topics.pooled import answer as pooled_answer
from fitreport.report.topics.subgroups import answer as subgroups_answer
from fitreport.report.view import View

Mark = Literal["pass", "slight", "unsure", "fail", "none"]
MARKS: dict[Result, Mark] = {"pass": "pass", "fail": "fail", "inconclusive": "unsure", "not_examined": "none"}
SIGNS: dict[Mark, str] = {"pass": "✓", "slight": "!", "unsure": "?", "fail": "✗", "none": "–"}
TONES: dict[Mark, Literal["pass", "fail", "inconclusive"]] = {
    "pass": "pass", "fail": "fail", "slight": "inconclusive", "unsure": "inconclusive",
}  # fmt: skip
WORDS: dict[Mark, str] = {"pass": "Yes", "slight": "Nearly", "unsure": "Unsure", "fail": "No", "none": "Not examined"}
# The words that stand in for those above, by the mark and the verdict's standing.
Words = dict[tuple[Mark, str], str]
ON_RANKING: Words = {
    ("slight", "better"): "Barely",
    ("unsure", "perfect"): "Too well",
    ("unsure", "unconfirmed"): "Unconfirmed",
    ("fail", "unproven"): "No evidence",
    ("fail", "worse"): "Reversed",
}
ON_CALIBRATION: Words = {("slight", "uneven"): "Not throughout", ("fail", "misfit"): "Not all"}
ON_FIT: Words = {("pass", "no_sign"): "No fault seen"}
ON_NEW_ROWS: Words = {("pass", "not_fallen"): "No clear loss"}
ON_GROUPS: Words = {("pass", "no_sign"): "No gap seen", ("pass", "no_disparity"): "No gap seen"}
ON_DRIFT: Words = {
    ("fail", "severe"): "Severely",
    ("slight", "moderate"): "Somewhat",
    ("pass", "ruled_out"): "Not much",
}
TOO_SMALL = "In a group too small to show"


@dataclass(frozen=True)
class Row:
    question: str
    mark: Mark
    verdict: str
    evidence: str
    section: str


def rows(view: View) -> list[Row]:
    verdicts, by_baseline = view.verdicts, "baseline" if view.baseline else "validation"

    def row(question: str, verdict: Verdict, evidence: Callable[[View], str], section: str, own: Words) -> Row:
        mark = "slight" if verdict.is_minor else MARKS[verdict.verdict]
        said = verdict.reason.partition(". ")[0].removesuffix(".") if mark == "none" else evidence(view)
        return Row(question, mark, own.get((mark, verdict.standing), WORDS[mark]), said, section)

    ranks = row("Does it rank?", verdicts.ranking, _ranking, "discrimination", ON_RANKING)
    if ranks.mark == "none" and verdicts.ranking.figure:
        ranks = replace(ranks, verdict="Not tested", evidence=_ranking(view))
    right = row("Are its probabilities right?", verdicts.calibration, _calibration, "calibration", ON_CALIBRATION)
    if verdicts.calibration.rests_on_grades:
        right = replace(right, verdict="Not all", section="grades")
    by_groups = "fairness" if view.config.fairness else "subgroups"
    groups = row("Is it alike across groups?", verdicts.groups, _groups, by_groups, ON_GROUPS)
    if groups.mark == "none":
        why = "The groups cannot be judged" if view.config.groupings else "No groups were named"
        groups = replace(groups, evidence=why)
    holds = verdicts.new_rows.on_like_rows or verdicts.new_rows
    found = [
        ranks,
        right,
        row("Does it fit?", verdicts.fit, _fit, "lack_of_fit", ON_FIT),
        row("Is it worth using?", verdicts.value, _value, "costs" if view.findings.costs else "decisions", {}),
        row("Does it hold on new rows?", holds, _new_rows, by_baseline, ON_NEW_ROWS),
        groups,
        row("Has it drifted?", verdicts.drift, _drift, "baseline", ON_DRIFT),
    ]
    if at_new_centre := verdicts.new_rows.at_new_centre:
        found.append(row("Would it rank at a new centre?", at_new_centre, _new_centre, "pooled", {}))
    if checks := checks_answer.worst_first(view):
        mark = MARKS[checks[0].verdict]
        found.append(Row("Does it pass its checks?", mark, WORDS[mark], checks_answer.count_verdicts(checks), "checks"))
    return found


def table(view: View) -> Table:
    titles = (Column(title, "text") for title in ("Verdict", "Evidence", "See"))
    built = tables.TableBuilder(view, "Question", *titles)
    for row in rows(view):
        verdict = Cell(f"{SIGNS[row.mark]} {row.verdict}".replace(" ", NO_BREAK), tone=TONES.get(row.mark, ""))
        built.add(row.question, verdict, row.evidence, Cell("", link="" if row.mark == "none" else row.section))
    if not view.applies("discrimination"):
        return built.build(f"Scorecard, with {view.level} intervals.")
    bases = wording.both_bases(view.lead.leading_bases)
    whose = "" if view.single else f" of {wording.subject(view.lead)}"
    auc = f"The AUC is how often {words.one(view.terms.event)} outranks {words.one(view.terms.non_event)}."
    return built.build(f"Scorecard{whose}, with {view.level} intervals; {bases} basis.", auc)


def _figure(view: View, row: Estimate) -> str:
    return f"{tables.label(view, row.measure)} {view.numbers.with_interval(row)}"


def _ranking(view: View) -> str:
    row = view.lead.leading(
        next(each for each in view.profile.compared if each in ("auc", "gini", "average_precision"))
    )
    return f"{_figure(view, row)}; guessing {tables.no_model(view, view.lead, row)}"


def _calibration(view: View) -> str:
    verdict = view.verdicts.calibration
    if verdict.rests_on_grades and (tests := view.lead.findings.grades):
        return f"Too low in {tests.too_low} of {tests.occupied} grades"
    assert verdict.figure
    if verdict.standing == "uneven":
        return f"Hosmer-Lemeshow test, {p_statement(verdict.figure.estimate)}"
    return f"{_figure(view, verdict.figure)}; ideal 1"


def _fit(view: View) -> str:
    search = view.lead.findings.lack_of_fit
    assert search
    p_value = p_statement(search.overall.p_value)
    if view.verdicts.fit.standing == "no_sign":
        return f"Search for lack of fit, {p_value}"
    return words.capital(bracketed(faults(search, 1) if search.findings else "some fault", p_value))


def _value(view: View) -> str:
    verdict = view.verdicts.value
    assert verdict.figure
    if costs := view.findings.costs:
        plain = view.numbers.money(costs.without_model.expected_cost)
        if len(ends := dict.fromkeys(map(view.numbers.money, verdict.cost.without_model))) > 1:
            plain = bracketed(plain, " to ".join(ends))
    else:
        plain = tables.no_model(view, view.lead, verdict.figure)
    return f"{_figure(view, verdict.figure)}; no model {plain}"


def _new_rows(view: View) -> str:
    model, verdict = view.lead, view.verdicts.new_rows.on_like_rows
    assert verdict and verdict.figure
    if (row := verdict.figure).measure == "auc_change":
        return f"AUC {bracketed(*view.numbers.change('auc', row.estimate, row.lower, row.upper))} since the baseline"
    own = model.find("auc", "", Basis.APPARENT) or model.find("auc", "", Basis.EXTERNAL)
    beside = f"; {view.numbers.estimate(own)} on the rows learnt from" if own and not model.summary.overfits else ""
    return f"AUC {view.numbers.with_interval(row)}{beside}"


def _new_centre(view: View) -> str:
    auc = pooled_answer.rows_of(view, view.lead)[0]
    return f"AUC {view.numbers.interval(pooled_answer.predicted(auc))} expected, from {auc.groups} centres"


def _groups(view: View) -> str:
    """The verdict holds no group's figures, so they come from the findings, which have only those that may be shown."""
    standing = view.verdicts.groups.standing
    if standing == "no_disparity":
        return f"Against the reference groups{'' if view.applies('subgroups') else ', in flag rate'}"
    if standing == "disparity":
        if (gap := fairness_answer.clearest(view, view.findings.lead_model)) is None:
            return TOO_SMALL
        size = bracketed(*view.numbers.change(gap.measure, gap.difference, gap.lower, gap.upper))
        return f"{tables.label(view, gap.measure)} {size} for {gap.group}"
    tests = subgroups_answer.tests_of(view, view.lead)
    if standing == "no_sign":
        columns = words.few(list(dict.fromkeys(each.column for each in tests)), most=3)
        return f"By {columns}, {p_statement(min(each.adjusted_p for each in tests))}"
    test = tests[0]
    low, high = (view.numbers.estimate(row) for row in (test.lowest, test.highest))
    measure = words.capital(COMPARED[test.highest.measure].words.removeprefix("the "))
    return f"{measure} {low} to {high} by {test.column} ({p_statement(test.adjusted_p)})"


def _drift(view: View) -> str:
    verdict = view.verdicts.drift
    if verdict.figure is None:
        return TOO_SMALL
    where = ", ".join(filter(None, [verdict.predictor or "the scores", verdict.figure.group]))
    return f"{_figure(view, verdict.figure)} for {where}"
