"""The rule that flags a case, where its threshold came from, and what it does."""

from math import isfinite, isnan

from fitreport.evaluation.bases import CHOSEN
from fitreport.evaluation.operating_points import OperatingPoint
from fitreport.numbers import exact, inside
from fitreport.report.formatter import bracketed
from fitreport.report.tables import label
from fitreport.report.view import ModelView, View
from fitreport.report.wording import BASIS_PHRASES, RULE_AIMS, learning_rows, score_name
from fitreport.words import capital, joined, one, quoted


def classifications(view: View, model: ModelView) -> str:
    """The rule in use, and what it does."""
    numbers, terms, rule = view.numbers, view.terms, rule_in_use(view, model)
    hit, alarm, precision, accuracy = (
        model.leading(measure, CHOSEN) for measure in ("sensitivity", "fpr", "precision", "accuracy")
    )
    if model.chosen.flags != "some" or not all(isfinite(row.estimate) for row in (hit, alarm, accuracy)):
        return rule
    # With a stated prevalence, the sample's precision and accuracy are not those of the rule in use.
    has_precision = isfinite(precision.estimate) and not view.stated_prevalence
    right = f"; {numbers.with_interval(precision, True)} of its {terms.flag}s are right"
    null = f"{numbers.percent(model.value('null_accuracy'))} for always predicting the commoner class"
    return joined(
        rule,
        f"{capital(BASIS_PHRASES[hit.basis])}, this catches {numbers.with_interval(hit, True)} of {terms.event}s and "
        f"wrongly flags {numbers.with_interval(alarm, True)} of {terms.non_event}s"
        f"{right if has_precision else ''}.",
        f"Accuracy is {numbers.with_interval(accuracy, True)}, against {null}."
        if "accuracy" in view.profile.headline and not view.stated_prevalence
        else "",
        _in_deployment(view, model),
    )


def _in_deployment(view: View, model: ModelView) -> str:
    numbers, terms, precision = view.numbers, view.terms, model.leading("deployed_precision", CHOSEN)
    if not (view.stated_prevalence and isfinite(precision.estimate)):
        return ""
    return (
        f"In use, where {numbers.percent(view.stated_prevalence)} of {terms.case}s are {terms.event}s, it would raise "
        f"{volume(view, model, 'deployed_flag_rate')}, and {numbers.with_interval(precision, True)} of them would be "
        "right."
    )


def volume(view: View, model: ModelView, measure: str) -> str:
    volume = bracketed(*view.numbers.per_thousand(model.observed(measure, CHOSEN)))
    return f"{volume} {view.terms.flag}s for every 1,000 {view.terms.case}s"


def rule_opening(view: View, model: ModelView) -> str:
    """The rule that flags a case, as a sentence that lacks only the threshold at its end."""
    score = quoted(model.description.column) if model.description.column else score_name(model)
    beyond = "above" if model.summary.direction == "higher" else "below"
    side = beyond if view.config.positive_when == "above" else f"at or {beyond}"
    return f"{capital(one(view.terms.case))} is flagged when its {score} is {side}"


def extent_of(view: View, point: OperatingPoint) -> str:
    """The words “every case” or “no case” for a point that flags all or none; otherwise empty."""
    # Where the declined have no outcome, a rule may flag many cases and yet none of those that judge it.
    case = (
        f"{view.terms.case} with an outcome"
        if any(each.pending for each in view.findings.expected)
        else view.terms.case
    )
    return {"all": f"every {case}", "none": f"no {case}", "some": ""}[point.flags]


def rule_in_use(view: View, model: ModelView) -> str:
    """The rule in use and where it came from, as sentences."""
    point = model.chosen
    extent = extent_of(view, point)
    default = _why_by_default(model) if point.by_default else ""
    unmet = "" if point.met else "No threshold achieves that aim."
    if isnan(point.threshold):
        return joined(
            f"{default}The threshold was picked for {_aim(view, point)}, and the result is to flag {extent}.", unmet
        )
    rule = f"{rule_opening(view, model)} {exact(point.threshold)}"
    instead = " in place of the model's own" if model.description.own_threshold else ""
    if point.is_tuned:
        origin = f"{default}{rule}, a threshold tuned on {learning_rows(view)} for {_aim(view, point)}."
    elif model.description.own_threshold == "kept":
        origin = f"{rule}, the threshold that came with the model."
    elif point.target is not None:
        origin = f"{rule}, which flags at most {exact(point.target)} of all the scored rows."
    elif point.from_baseline:
        origin = f"{rule}, as in the baseline."
    elif point.by_default:
        origin = f"{rule}, the default when no threshold is given."
    else:
        origin = f"{rule}, the threshold that was asked for{instead}."
    among = " among the training rows" if view.has_holdout else ""
    return joined(origin, unmet, f"That flags {extent}{among}." if extent else "")


def _why_by_default(model: ModelView) -> str:
    if model.chosen.rule == "min_cost":
        return "No threshold was given, so the costs decide. "
    if model.summary.is_probability:
        return "No threshold was given, and 0.5 would get under a quarter of one class right. "
    return "No threshold was given, so the default applies. "


def same_table(view: View, model: ModelView, point: OperatingPoint) -> str:
    """The thresholds that classify alike. Whether an end belongs depends on the rule, so neither is claimed.

    For a score in its own units, it says which scores those are.
    """
    low, high = sorted((point.same_from, point.same_to))
    # The ends are the scores of two rows, or else the means of two bins.
    if view.config.bin_rows or view.findings.data.binning or not (isfinite(low) or isfinite(high)):
        return ""
    lower, upper = inside(low, high)
    if not model.summary.is_probability:
        below, above = f"{lower} and below", f"{upper} and above"
        flagged, left = (below, above) if model.summary.direction == "lower" else (above, below)
        return f"flags {flagged}, and leaves {left}" if isfinite(high - low) else f"flags {point.flags}"
    if isfinite(low) and isfinite(high):
        return f"above {lower} and below {upper}"
    return f"above {lower}" if isfinite(low) else f"below {upper}"


def _aim(view: View, point: OperatingPoint) -> str:
    if point.target is None:
        return RULE_AIMS[point.rule]
    bound = "at most" if point.rule == "flag_rate" else "at least"
    return f"{one(label(view, point.rule).lower())} of {bound} {exact(point.target)}"
