"""A row for each question, with its stored verdict as a mark and a word, and one figure."""

from collections.abc import Callable
from dataclasses import dataclass
from math import isfinite, isnan
from typing import Literal

from fitreport import words
from fitreport.bases import Basis
from fitreport.estimates import Estimate
from fitreport.evaluation.bases import CHOSEN
from fitreport.evaluation.costs import net_benefit
from fitreport.evaluation.groups import COMPARED
from fitreport.evaluation.lack_of_fit.alerts import faults
from fitreport.monitoring.baseline import Change
from fitreport.monitoring.drift import SEVERE_PSI
from fitreport.numbers import NO_BREAK, p_statement
from fitreport.report import tables, wording
from fitreport.report.blocks import Cell, Column, Table
from fitreport.report.formatter import bracketed
from fitreport.report.topics.baseline import answer as baseline_answer
from fitreport.report.topics.checks import answer as checks_answer
from fitreport.report.topics.fairness import answer as fairness_answer
from fitreport.report.topics.pooled import answer as pooled_answer
from fitreport.report.topics.subgroups import answer as subgroups_answer
from fitreport.report.view import ModelView, View

Mark = Literal["pass", "slight", "unsure", "fail", "none"]
Answer = tuple[Mark, str, str]
"""With the verdict's word, and the evidence."""
SIGNS: dict[Mark, str] = {"pass": "✓", "slight": "!", "unsure": "?", "fail": "✗", "none": "–"}
TONES: dict[Mark, Literal["pass", "fail", "inconclusive"]] = {
    "pass": "pass", "fail": "fail", "slight": "inconclusive", "unsure": "inconclusive",
}  # fmt: skip
NOT_EXAMINED = "Not examined"
MODERATE_PSI = 0.1


@dataclass(frozen=True)
class Row:
    question: str
    mark: Mark
    verdict: str
    evidence: str
    section: str


def rows(view: View) -> list[Row]:
    def of_lead(answer: Callable[[View, ModelView], Answer]) -> Answer:
        return answer(view, view.lead) if view.has_outcomes else _unexamined("It awaits the outcomes")

    has_grades = view.has_outcomes and _too_low(view.lead) and view.lead.verdicts.calibration.standing != "off"
    found = [
        Row("Does it rank?", *of_lead(_ranks), "discrimination"),
        Row("Are its probabilities right?", *of_lead(_calibrated), "grades" if has_grades else "calibration"),
        Row("Does it fit?", *of_lead(_fits), "lack_of_fit"),
        Row("Is it worth using?", *of_lead(_worth), "costs" if view.findings.costs else "decisions"),
        Row("Does it hold on new rows?", *of_lead(_holds), "baseline" if view.baseline else "validation"),
        Row("Is it alike across groups?", *_alike(view), "fairness" if view.config.fairness else "subgroups"),
        Row("Has it drifted?", *_drifted(view), "baseline"),
    ]
    if view.findings.pooled and not isnan((auc := pooled_answer.rows_of(view, view.lead)[0]).prediction_lower):
        evidence = f"AUC {view.numbers.interval(pooled_answer.predicted(auc))} expected, from {auc.groups} centres"
        holds: Answer = ("pass", "Yes", evidence) if auc.prediction_lower > 0.5 else ("unsure", "Unsure", evidence)
        found.append(Row("Would it rank at a new centre?", *holds, "pooled"))
    if checks := checks_answer.worst_first(view):
        verdicts: dict[str, tuple[Mark, str]] = {"pass": ("pass", "Yes"), "fail": ("fail", "No")}
        mark, word = verdicts.get(checks[0].verdict, ("unsure", "Unsure"))
        found.append(Row("Does it pass its checks?", mark, word, checks_answer.count_verdicts(checks), "checks"))
    return found


def table(view: View) -> Table:
    titles = (Column(title, "text") for title in ("Verdict", "Evidence", "See"))
    built = tables.TableBuilder(view, "Question", *titles)
    for row in rows(view):
        verdict = Cell(f"{SIGNS[row.mark]} {row.verdict}".replace(" ", NO_BREAK), tone=TONES.get(row.mark, ""))
        built.add(row.question, verdict, row.evidence, Cell("", link=row.section * (row.mark != "none")))
    if not view.has_outcomes:
        return built.build(f"Scorecard, with {view.level} intervals.")
    bases = wording.both_bases(view.lead.leading_bases)
    whose = "" if view.single else f" of {wording.subject(view.lead)}"
    auc = f"The AUC is how often {words.one(view.terms.event)} outranks {words.one(view.terms.non_event)}."
    return built.build(f"Scorecard{whose}, with {view.level} intervals; {bases} basis.", auc * view.has_outcomes)


def judged(view: View) -> str:
    return view.lead.name if view.has_outcomes else next(iter(view.config.models))


def _unexamined(why: str) -> Answer:
    return "none", NOT_EXAMINED, why


def _figure(view: View, row: Estimate) -> str:
    return f"{tables.label(view, row.measure)} {view.numbers.with_interval(row)}"


def _ranks(view: View, model: ModelView) -> Answer:
    verdict = model.verdicts.discrimination
    row = model.leading(next(name for name in view.profile.compared if name in ("auc", "gini", "average_precision")))
    answers: dict[str, tuple[Mark, str]] = {
        "better": ("slight", "Barely") if verdict.is_slight else ("pass", "Yes"),
        "perfect": ("unsure", "Too well"),
        "unconfirmed": ("unsure", "Unconfirmed"),
        "unproven": ("fail", "No evidence"),
        "worse": ("fail", "Reversed"),
        "constant": ("fail", "No"),
        "untested": ("none", "Not tested"),
    }
    return *answers[verdict.against_chance], f"{_figure(view, row)}; guessing {tables.no_model(view, model, row)}"


def _too_low(model: ModelView) -> int:
    return model.findings.grades.too_low if model.findings.grades and not model.basis.is_learnt_from else 0


def _calibrated(view: View, model: ModelView) -> Answer:
    verdict = model.verdicts.calibration
    if not model.summary.is_probability:
        return _unexamined("The score is not a probability")
    if _too_low(model) and verdict.standing != "off" and (tests := model.findings.grades):
        return "fail", "Not all", f"Too low in {tests.too_low} of {tests.occupied} grades"
    if verdict.standing == "untested":
        return _unexamined("That needs resamples or a holdout" if model.is_fitted else "It could not be estimated")
    by_slope = not verdict.level and (verdict.spread or model.summary.learns_ranking)
    answers: dict[str, tuple[Mark, str]] = {
        "sound": ("pass", "Yes"),
        "slightly_off": ("slight", "Nearly"),
        "unsure": ("unsure", "Unsure"),
        "uneven": ("slight", "Not throughout"),
        "misfit": ("fail", "Not all"),
    }
    if verdict.standing == "uneven":
        return *answers["uneven"], f"Hosmer-Lemeshow test, {p_statement(model.value('hosmer_lemeshow_p'))}"
    row = model.leading("calibration_slope" if by_slope else "observed_expected")
    return *answers.get(verdict.standing, ("fail", "No")), f"{_figure(view, row)}; ideal 1"


def _fits(view: View, model: ModelView) -> Answer:
    found = model.findings.lack_of_fit
    if found is None or not found.overall.verdict:
        return _unexamined(
            "The search is off"
            if found is None
            else words.capital(found.overall.note.removeprefix("no test: ").partition(";")[0])
        )
    p_value = p_statement(found.overall.p_value)
    if found.overall.verdict == "no_sign":
        return "pass", "No fault seen", f"Search for lack of fit, {p_value}"
    evidence = words.capital(bracketed(faults(found, 1) if found.findings else "some fault", p_value))
    return ("slight", "Nearly", evidence) if found.overall.verdict == "slight" else ("fail", "No", evidence)


def _worth(view: View, model: ModelView) -> Answer:
    answers: dict[str, tuple[Mark, str]] = {
        **dict.fromkeys(("lower", "yes"), ("pass", "Yes")),
        **dict.fromkeys(("higher", "no"), ("fail", "No")),
    }
    if costs := view.findings.costs:
        plain = view.numbers.money(costs.without_model.expected_cost)
        if len(ends := dict.fromkeys(map(view.numbers.money, model.verdicts.cost.without_model))) > 1:
            plain = bracketed(plain, " to ".join(ends))
        evidence = f"{_figure(view, model.leading('expected_cost', CHOSEN))}; no model {plain}"
        return *answers.get(model.verdicts.cost.standing, ("unsure", "Unsure")), evidence
    # Net benefit takes the threshold for a statement of the harms, which a default or a tuned one is not.
    if not model.verdicts.net_benefit or model.chosen.by_default or model.chosen.is_tuned:
        return _unexamined("No costs were given")
    row, _ = net_benefit(model)
    evidence = f"{_figure(view, row)}; no model {tables.no_model(view, model, row)}"
    return *answers.get(model.verdicts.net_benefit, ("unsure", "Unsure")), evidence


def _since_baseline(view: View, model: ModelView) -> Change | None:
    return None if model.is_fitted else baseline_answer.find(view, model.name, "auc")


def has_lost_since_baseline(view: View, model: ModelView) -> bool:
    return (change := _since_baseline(view, model)) is not None and change.direction == "lower"


def _holds(view: View, model: ModelView) -> Answer:
    if (change := _since_baseline(view, model)) and change.direction:
        moved = bracketed(*view.numbers.change("auc", change.change, change.lower, change.upper))
        evidence = f"AUC {moved} since the baseline"
        return ("fail", "No", evidence) if change.direction == "lower" else ("pass", "No clear loss", evidence)
    if (standing := model.verdicts.on_new_rows) == "untested":
        return _unexamined(
            "That needs resamples or a holdout" if model.is_fitted else "The score may have been built on these rows"
        )
    own = (
        None
        if model.summary.memorises
        else model.find("auc", "", Basis.APPARENT) or model.find("auc", "", Basis.EXTERNAL)
    )
    evidence = f"AUC {view.numbers.with_interval(model.leading('auc'))}"
    evidence += f"; {view.numbers.estimate(own)} on the rows learnt from" if own else ""
    answers: dict[str, tuple[Mark, str]] = {"holds": ("pass", "Yes"), "loses": ("fail", "No")}
    return *answers.get(standing, ("unsure", "Unsure")), evidence


def _alike(view: View) -> Answer:
    if gap := fairness_answer.clearest(view, judged(view)):
        size = bracketed(*view.numbers.change(gap.measure, gap.difference, gap.lower, gap.upper))
        return "fail", "No", f"{tables.label(view, gap.measure)} {size} for {gap.group}"
    if not (tests := subgroups_answer.tests_of(view, view.lead) if view.has_outcomes else []):
        if any(isfinite(gap.p_value) for gap in view.findings.leading_gaps):
            return "pass", "No gap seen", "Against the reference groups" + ", in flag rate" * (not view.has_outcomes)
        return _unexamined("The groups cannot be judged" if view.config.groupings else "No groups were named")
    test = tests[0]
    if test.verdict == "no_sign":
        columns = words.few(list(dict.fromkeys(each.column for each in tests)), most=3)
        return "pass", "No gap seen", f"By {columns}, {p_statement(min(each.adjusted_p for each in tests))}"
    low, high = (view.numbers.estimate(row) for row in (test.lowest, test.highest))
    measure = words.capital(COMPARED[test.highest.measure].words.removeprefix("the "))
    evidence = f"{measure} {low} to {high} by {test.column} ({p_statement(test.adjusted_p)})"
    return ("slight", "Nearly", evidence) if test.verdict == "slight" else ("fail", "No", evidence)


def _drifted(view: View) -> Answer:
    if not (view.baseline and view.baseline.shifts):
        return _unexamined("Nothing could be compared" if view.baseline else "There is no baseline")
    shifts = [*view.baseline.shifts, *(each for each in view.baseline.by_period if each.is_severe)]
    worst = max(shifts, key=lambda each: (each.is_severe, each.lower > MODERATE_PSI, each.kind == "score", each.psi))
    index = Estimate(measure="psi", estimate=worst.psi, lower=worst.lower, upper=worst.upper)
    where = ", ".join(filter(None, [worst.name if worst.kind == "predictor" else "the scores", worst.group]))
    evidence = f"{_figure(view, index)} for {where}"
    if worst.is_severe:
        return "fail", "Severely", evidence
    if worst.lower > MODERATE_PSI:
        return "slight", "Somewhat", evidence
    is_ruled_out = all(each.upper < SEVERE_PSI for each in view.baseline.shifts)
    return ("pass", "Not much", evidence) if is_ruled_out else ("unsure", "Unsure", evidence)
