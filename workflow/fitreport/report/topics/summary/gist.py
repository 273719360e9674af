"""What follows the verdict on page one: the sentence or two that a reader will pass on."""

from math import isfinite

from fitreport import words
from fitreport.estimates import Estimate
from fitreport.evaluation import remarks
from fitreport.evaluation.bases import CHOSEN
from fitreport.evaluation.savings import cheapest
from fitreport.numbers import counted, fixed
from fitreport.report import wording
from fitreport.report.topics import recalibration
from fitreport.report.topics.calibration import answer as calibration_answer
from fitreport.report.topics.classification import answer as classification_answer
from fitreport.report.topics.comparison import answer as comparison_answer
from fitreport.report.topics.grades import answer as grades_answer
from fitreport.report.topics.lack_of_fit import answer as fit_answer
from fitreport.report.topics.subgroups import answer as subgroups_answer
from fitreport.report.topics.summary.scorecard import Row
from fitreport.report.view import ModelView, View


def advice(view: View, rows: list[Row], in_doubt: bool) -> str:
    """The first words of the report. They claim no more than that the scorecard shows no fault, where it shows none."""
    model = view.lead
    it = wording.subject(model)
    standing = model.verdicts.ranking.standing
    if model.verdicts.ranking.verdict == "fail":
        return f"Do not use {it}{' as it stands' if standing == 'worse' else ''}."
    if faults := sum(row.mark == "fail" for row in rows):
        return f"{words.capital(it)} has {'a fault' if faults == 1 else 'faults'} to settle before use."
    if in_doubt:
        return "Read the warning below first."
    if (
        model.verdicts.ranking.verdict != "pass"
        or model.verdicts.value.cost.estimate_is_higher
        or model.chosen.flags != "some"
    ):
        return f"{words.capital(it)} is not shown to be of use."
    if unsure := sum(row.mark == "unsure" for row in rows):
        return f"No fault was found in {it}, but the data leave {counted(unsure, 'question')} open."
    examined = sum(row.mark != "none" for row in rows)
    few = f", but that is only {examined} of {len(rows)} questions" if 2 * examined < len(rows) else ""
    return f"Nothing examined here speaks against using {it}{few}."


def gist(view: View, in_doubt: bool = False) -> str:
    """Where a warning puts the figures in doubt, only what tells against a model is offered for passing on."""
    if not view.single:
        mended = [pair for pair in recalibration.pairs(view) if pair[1] is view.lead]
        ranks = not in_doubt and view.lead.verdicts.ranking.standing == "better"
        return words.joined(
            recalibration.finding(view, *mended[0]) if mended else "" if in_doubt else _best_of_several(view),
            _calls(view, view.lead) if ranks and view.lead.chosen.flags == "some" else "",
            _none_saves(view),
        )
    model = view.models[0]
    outcome = model.verdicts.ranking.standing
    if outcome in ("unproven", "unconfirmed"):
        return f"Its AUC is {view.numbers.with_interval(model.leading('auc'))}, which gives no ground to rely on it."
    if outcome not in ("better", "perfect"):
        return ""
    if remarks.separates_classes(model):
        return "Check that it does not give the outcome away."
    if extent := classification_answer.extent_of(view, model.chosen):
        return f"But at the threshold in use it flags {extent}{' in training' if view.has_holdout else ''}."
    if remarks.flags_nearly_all(model):
        return f"But at the threshold in use it flags nearly every {view.terms.case}."
    return words.joined(
        f"Its AUC is {view.numbers.estimate(model.leading('auc'))}"
        f"{': the margin over guessing is slight' if model.verdicts.ranking.is_slight else ''}.",
        "" if in_doubt else _calls(view, model),
        _saving(view, model) if model.verdicts.value.cost.estimate_is_higher or not in_doubt else "",
        _miscalibration(view, model),
        fit_answer.gist(model),
        _by_group(view, model),
    )


def _by_group(view: View, model: ModelView) -> str:
    columns = subgroups_answer.differing_columns(view, model)
    return f"Its performance differs by {columns}." if columns else ""


def _miscalibration(view: View, model: ModelView) -> str:
    outcome = model.verdicts.calibration.standing
    if outcome == "off":
        return f"The probabilities are {calibration_answer.faults(model)}."
    if model.verdicts.calibration.rests_on_grades and (tests := model.findings.grades):
        return f"The {grades_answer.probability(view)} is too low in {counted(tests.too_low, 'grade')}."
    return {
        "uneven": "The probabilities are off in parts of their range.",
        "overcertain": "A probability of exactly 0 or 1 proved wrong.",
    }.get(outcome, "")


def _none_saves(view: View) -> str:
    if cheapest(view.models).verdicts.value.cost.estimate_is_higher:
        return "But at the stated costs and thresholds, none appears cheaper than using no model."
    return ""


def _calls(view: View, model: ModelView) -> str:
    caught, right = (model.leading(*each) for each in view.available(("sensitivity", "precision"), [model]))
    if not (isfinite(caught.estimate) and isfinite(right.estimate)):
        return ""
    where = "On the rows that were fitted, at" if caught.basis.is_learnt_from else "At"
    hits = model.value("tp", CHOSEN)
    return words.joined(
        f"{where} a threshold of {wording.threshold(model.chosen)} {'it' if view.single else wording.subject(model)} "
        f"catches {_roughly(view, caught)} of "
        f"{view.terms.event}s, and {_roughly(view, right)} of its {view.terms.flag}s "
        f"{'would be right in use' if right.measure == 'deployed_precision' else 'are right'}.",
        f"That rests on {counted(hits, view.terms.event)} caught." if remarks.catches_few(model) else "",
    )


def _roughly(view: View, row: Estimate) -> str:
    def percent(share: float) -> str:
        return f"{fixed(100 * share, 0)}%" if 0.015 <= share < 0.985 else view.numbers.percent(share)

    if remarks.is_vague(row):
        return f"between {percent(row.lower)} and {percent(row.upper)}"
    return f"about {percent(row.estimate)}"


def _saving(view: View, model: ModelView) -> str:
    verdict, costs = model.verdicts.value.cost, view.findings.costs
    if costs is None:
        return ""
    own = view.numbers.estimate(model.leading("expected_cost", CHOSEN))
    plain = f"the {view.numbers.money(costs.without_model.expected_cost)} of using no model"
    if verdict.standing == "lower":
        return f"That costs {own} per {view.terms.case}, less than {plain}."
    if verdict.standing == "higher" or (verdict.standing and verdict.estimate_is_higher):
        how = "costs" if verdict.standing == "higher" else "may cost"
        return f"But at {own} per {view.terms.case}, the threshold in use {how} more than {plain}."
    return verdict.standing and f"That costs {own} per {view.terms.case}, not clearly less than {plain}."


def _best_of_several(view: View) -> str:
    front = view.lead
    pairs = comparison_answer.of_front_runner(view)
    if front.verdicts.ranking.standing not in ("better", "perfect") or not pairs:
        return ""
    if all(pair.winner == front.name for pair in pairs):
        ways = words.listed(dict.fromkeys(map(comparison_answer.verb, pairs)), "or")
        rest = words.quoted(comparison_answer.other(pairs[0], front.name)) if len(pairs) == 1 else "each of the others"
        return words.joined(
            f"{wording.subject(front)} {ways} better than {rest}.",
            comparison_answer.reservation(front),
            _by_group(view, front),
        )
    if len(pairs) == 1:
        return "" if pairs[0].winner or pairs[0].is_tie else "The data do not show which is better."
    return f"None has a higher AUC than {wording.subject(front)}, but it is not clearly ahead of all the others."
