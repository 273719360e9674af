"""Where to put the threshold, in words."""

from math import isnan

from fitreport.evaluation import savings
from fitreport.evaluation.costs import CostAnalysis
from fitreport.numbers import trimmed
from fitreport.report import wording
from fitreport.report.topics.classification import answer as classification_answer
from fitreport.report.view import ModelView, View
from fitreport.report.wording import BASIS_PHRASES
from fitreport.words import joined, one

# By rule: the measure that it serves, and how to say that the measure is at its best.
AIMS = {
    "min_cost": ("expected_cost", "Cost per case is lowest"),
    "max_accuracy": ("accuracy", "Accuracy is highest"),
    "youden": ("youden_j", "The gap between hit rate and false alarm rate is widest"),
    "max_f1": ("f1", "F1, which balances precision and recall, is highest"),
}


def threshold(view: View, model: ModelView) -> str:
    standing = model.verdicts.ranking.standing
    if standing == "worse" and model.description.column:
        other = "lower" if model.summary.direction == "higher" else "higher"
        advice = f"If {other} scores mean more likely, reverse it and run again. `direction: {other}` reverses it."
        return f"No threshold helps as it stands. {advice}"
    if standing == "constant":
        return "There is nothing to choose: any threshold flags all or none."
    if standing in ("unproven", "worse"):
        return "No threshold can be advised. The best ones on these rows, given later, may be mere noise."
    if model.findings.seen_in_training:
        return "None can be advised from this run: the training rows, which pick it, are unlike those held out."
    if view.findings.costs:
        return _cheapest(view, model, view.findings.costs)
    alarm, rule = view.terms.false_alarm, view.profile.optimum
    if rule is None:
        return joined(
            f"That rests on how the harm of a miss compares with that of {one(alarm)}, which the data cannot say.",
            _exchange_rate(view, model),
        )
    # The most accurate threshold is far from the Youden point when one class is rare.
    cuts = {point.cut for point in model.points if point.name in ("max_accuracy", "youden")}
    return joined(
        f"That depends on what a miss and {one(alarm)} cost, and no costs were given.",
        best_threshold(view, model, rule),
        best_threshold(view, model, "youden") if rule == "max_accuracy" and len(cuts) > 1 else "",
    )


def best_threshold(view: View, model: ModelView, rule: str) -> str:
    """Where the rule's measure is at its best on these rows, and what is left of that once optimism is removed."""
    (measure, what), point, numbers = AIMS[rule], model.point(rule), view.numbers
    if point is None:
        return ""
    observed, leading = model.observed(measure, rule), model.leading(measure, rule)
    if extent := classification_answer.extent_of(view, point):
        if view.has_holdout:
            return f"{what} on the training rows when {extent} is flagged."
        return f"{what} when {extent} is flagged ({numbers.estimate(observed)})."
    at, figure = f"at a threshold of {wording.threshold(point)}", numbers.with_interval(observed)
    if observed.basis.is_held_out:
        return f"{what} on the training rows {at}, which gives {figure} on the held-out rows."
    if observed.basis.is_by_folds:
        return f"{what} {at}. With the threshold picked again without each fold, it is {figure} in cross-validation."
    where = f"{what} {at}, where it is {figure} on these rows"
    if leading.basis == observed.basis or isnan(leading.estimate):
        return f"{where}. That is optimistic, since the same rows picked the threshold."
    return f"{where}, or {numbers.with_interval(leading)} {BASIS_PHRASES[leading.basis]}."


def _cheapest(view: View, model: ModelView, costs: CostAnalysis) -> str:
    point, futile = model.point("min_cost"), ""
    if point and point.flags == "some" and savings.optimum_saves_nothing(model, costs):
        futile = "Even there, the model saves nothing over the cheapest policy without it."
    if model.chosen.rule == "min_cost":
        return joined("The one in use was picked for the lowest cost.", futile or _firmness(view, model))
    if point and point.cut != model.chosen.cut and savings.optimum_is_no_cheaper(model):
        futile = futile or "That is no cheaper than the threshold in use."
    return joined(best_threshold(view, model, "min_cost"), futile)


def _firmness(view: View, model: ModelView) -> str:
    spread = next((each for each in model.findings.classification.spreads if each.point == "min_cost"), None)
    if spread is None or not spread.is_representative:
        return ""
    low, high = (trimmed(spread.quantiles[end], 3) for end in (0, -1))
    return f"It is not exact: over the middle {view.level} of resamples, the cheapest runs from {low} to {high}."


def _exchange_rate(view: View, model: ModelView) -> str:
    risk = model.chosen.threshold
    if not (model.summary.is_probability and 0 < risk < 1):
        return ""
    return (
        f"To act at a risk of {wording.threshold(model.chosen)} is to hold a miss to be "
        f"{'just' if risk == 0.5 else f'{trimmed((1 - risk) / risk, 2)} times'} as bad as "
        f"{one(view.terms.false_alarm)}."
    )
