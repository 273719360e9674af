"""What follows the verdict on page one: the sentence or two that a reader will pass on."""

from math import isfinite

from fitreport import words
from fitreport.estimates import Estimate
from fitreport.evaluation.bases import CHOSEN
from fitreport.evaluation.costs import CostVerdict
from fitreport.numbers import counted, fixed
from fitreport.report import wording
from fitreport.report.topics.calibration import answer as calibration_answer
from fitreport.report.topics.classification import answer as classification_answer
from fitreport.report.topics.comparison import answer as comparison_answer
from fitreport.report.topics.costs import answer as costs_answer
from fitreport.report.topics.grades import answer as grades_answer
from fitreport.report.topics.lack_of_fit import answer as fit_answer
from fitreport.report.topics.subgroups import answer as subgroups_answer
from fitreport.report.view import ModelView, View

VAGUE = 0.35
"""A share whose interval is wider than this is given as a range, as its estimate alone would mislead."""
FEW_CAUGHT = 5
NEARLY_ALL = 0.99


def gist(view: View, in_doubt: bool = False) -> str:
    """Where a warning puts the figures in doubt, only what tells against a model is offered for passing on."""
    if not view.single:
        return words.joined("" if in_doubt else _best_of_several(view), _all_dearer(view))
    model = view.models[0]
    outcome = model.verdicts.discrimination.against_chance
    if outcome in ("unproven", "unconfirmed"):
        return "These data give no ground to rely on it."
    if outcome not in ("better", "perfect"):
        return ""
    if model.value("auc") == 1:
        return "Check that it does not give the outcome away."
    if extent := classification_answer.extent_of(view, model.chosen):
        return f"But at the threshold in use it flags {extent}{' in training' if view.has_holdout else ''}."
    if model.value("fpr", CHOSEN) > 0.9 and model.value("flag_rate", CHOSEN) > NEARLY_ALL:
        return f"But at the threshold in use it flags nearly every {view.terms.case}."
    return words.joined(
        "The margin over guessing is slight." if model.verdicts.discrimination.is_slight else "",
        "" if in_doubt else _calls(view, model),
        _saving(model.verdicts.cost) if model.verdicts.cost.estimate_is_higher or not in_doubt else "",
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
    if (tests := model.findings.grades) and tests.too_low and model.basis != "apparent":
        return f"The {grades_answer.probability(view)} is too low in {counted(tests.too_low, 'grade')}."
    return {
        "uneven": "The probabilities are off in parts of their range.",
        "overcertain": "A probability of exactly 0 or 1 proved wrong.",
    }.get(outcome, "")


def _all_dearer(view: View) -> str:
    if costs_answer.cheapest_model(view).verdicts.cost.estimate_is_higher:
        return "But at the stated costs and thresholds, none appears cheaper than using no model."
    return ""


def _calls(view: View, model: ModelView) -> str:
    caught, right = (model.leading(*each) for each in view.available(("sensitivity", "precision"), [model]))
    if not (isfinite(caught.estimate) and isfinite(right.estimate)):
        return ""
    where = "On the rows that were fitted, at" if caught.basis == "apparent" else "At"
    hits = model.value("tp", CHOSEN)
    return words.joined(
        f"{where} a threshold of {wording.threshold(model.chosen)} it catches {_roughly(view, caught)} of "
        f"{view.terms.event}s, and {_roughly(view, right)} of its {view.terms.flag}s "
        f"{'would be right in use' if right.measure == 'deployed_precision' else 'are right'}.",
        f"That rests on {counted(hits, view.terms.event)} caught." if hits < FEW_CAUGHT else "",
    )


def _roughly(view: View, row: Estimate) -> str:
    def percent(share: float) -> str:
        return f"{fixed(100 * share, 0)}%" if 0.015 <= share < 0.985 else view.numbers.percent(share)

    if row.upper - row.lower > VAGUE:
        return f"between {percent(row.lower)} and {percent(row.upper)}"
    return f"about {percent(row.estimate)}"


def _saving(verdict: CostVerdict) -> str:
    if verdict.standing == "lower":
        return "At the stated costs, that is cheaper than using no model."
    if verdict.standing == "higher" or (verdict.standing and verdict.estimate_is_higher):
        how = "is" if verdict.standing == "higher" else "may be"
        return f"But at the stated costs, the threshold in use {how} dearer than using no model."
    return verdict.standing and "At the stated costs, that is not clearly cheaper than using no model."


def _best_of_several(view: View) -> str:
    front = view.by_auc[0]
    pairs = comparison_answer.of_front_runner(view)
    if front.verdicts.discrimination.against_chance not in ("better", "perfect") or not pairs:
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
        return "" if pairs[0].winner or comparison_answer.is_tie(pairs[0]) else "The data do not show which is better."
    return f"None has a higher AUC than {wording.subject(front)}, but it is not clearly ahead of all the others."
