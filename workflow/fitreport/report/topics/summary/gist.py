"""What follows the verdict on page one: the sentence or two that a reader will pass on."""

from math import isfinite

from fitreport import words
from fitreport.estimates import Estimate
from fitreport.evaluation import remarks
from fitreport.evaluation.bases import CHOSEN
from fitreport.evaluation.costs import CostAnalysis
from fitreport.evaluation.savings import cheapest, no_model_is_cheaper
from fitreport.numbers import counted, exact, fixed
from fitreport.report import wording
from fitreport.report.topics import recalibration
from fitreport.report.topics.classification import answer as classification_answer
from fitreport.report.topics.comparison import answer as comparison_answer
from fitreport.report.view import ModelView, View


def gist(view: View, in_doubt: bool = False) -> str:
    """Where a warning puts the figures in doubt, only what tells against a model is offered for passing on."""
    if not view.single:
        mended = [pair for pair in recalibration.pairs(view) if pair[1] is view.lead]
        ranks = not in_doubt and view.verdicts.ranking.standing == "better" and view.verdicts.ranking.verdict != "fail"
        return words.joined(
            recalibration.finding(view, *mended[0]) if mended else "" if in_doubt else best_of_several(view),
            _calls(view, view.lead) if ranks and view.lead.chosen.flags == "some" else "",
            _none_saves(view),
        )
    model = view.models[0]
    outcome = model.verdicts.ranking.standing
    if outcome in ("unproven", "unconfirmed"):
        return f"Its AUC is {view.numbers.with_interval(model.leading('auc'))}, which gives no ground to rely on it."
    if outcome not in ("better", "perfect"):
        return ""
    if model.verdicts.ranking.verdict == "fail":
        auc = view.numbers.with_interval(model.leading("auc"))
        return f"But its AUC is {auc}, under the {exact(view.config.margins.auc)} that is needed."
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
        _saving(view, model) if _costs_more(view, model) or not in_doubt else "",
    )


def _costs_more(view: View, model: ModelView) -> bool:
    return view.findings.costs is not None and no_model_is_cheaper(model, view.findings.costs)


def _none_saves(view: View) -> str:
    if _costs_more(view, cheapest(view.models)):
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
    verdict, costs = model.verdicts.value.of_costs.verdict, view.findings.costs
    if costs is None:
        return ""
    own = view.numbers.estimate(model.leading("expected_cost", CHOSEN))
    plain = f"the {view.numbers.money(costs.without_model.expected_cost)} of using no model"
    if verdict == "pass":
        return f"That costs {own} per {view.terms.case}, less than {plain}."
    if _costs_more(view, model):
        how = "costs" if verdict == "fail" else "may cost"
        return words.joined(
            f"But at {own} per {view.terms.case}, the threshold in use {how} more than {plain}.",
            _cheaper_threshold(view, model, costs),
        )
    return f"That costs {own} per {view.terms.case}, not clearly less than {plain}."


def _cheaper_threshold(view: View, model: ModelView, costs: CostAnalysis) -> str:
    point = model.point("min_cost")
    if not point or model.findings.seen_in_training or view.verdicts.data.cause:
        return ""
    if remarks.cheapest_threshold(model, point, costs) != "worth_moving_to":
        return ""
    best = view.numbers.estimate(model.leading("expected_cost", point.name))
    return f"A threshold of {wording.threshold(point)} would bring that down to about {best}."


def best_of_several(view: View) -> str:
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
        )
    if len(pairs) == 1:
        return "" if pairs[0].winner or pairs[0].is_tie else "The data do not show which is better."
    leads = (
        f"None has a higher AUC than {wording.subject(front)}" if view.has_events else f"{wording.subject(front)} leads"
    )
    return f"{leads}, but it is not clearly ahead of all the others."
