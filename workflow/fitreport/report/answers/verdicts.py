"""Whether a model beats chance, and on what evidence."""

from math import isnan
from typing import Literal

from fitreport.report.numbers import p_statement
from fitreport.report.view import ModelView, View
from fitreport.report.wording import capital, few, joined, subject

Standing = Literal["better", "unconfirmed", "unproven", "worse", "perfect", "constant", "untested"]
FEW_CLUSTERS = 8
"""Up to this many, a test of the fit has little power or none."""


def standing(view: View, model: ModelView) -> Standing:
    """A fit is judged by its test, because fitting inflates its AUC; a supplied score by its AUC's interval."""
    if model.is_fitted:
        test = model.summary.against_chance
        if test is None or isnan(test.p_value):
            return "untested"
        held = model.observed("auc")
        if test.p_value >= view.alpha:
            return "better" if held.basis == "holdout" and held.lower > 0.5 else "unproven"
        return "unconfirmed" if held.basis == "holdout" and (held.lower <= 0.5 or held.estimate <= 0.5) else "better"
    auc = model.observed("auc")
    if len(model.findings.discrimination.roc.x) <= 2 and auc.estimate == 0.5:
        return "constant"
    if isnan(auc.lower) or isnan(auc.upper):
        return "perfect" if auc.estimate == 1 else "untested"
    return "better" if auc.lower > 0.5 else "worse" if auc.upper < 0.5 else "unproven"


def verdict(view: View) -> str:
    """Whether the models beat chance, in as few words as will do."""
    groups: dict[Standing, list[ModelView]] = {}
    for model in view.models:
        groups.setdefault(standing(view, model), []).append(model)
    sentences = []
    for outcome, models in groups.items():
        many = len(models) > 1
        names = [subject(model) for model in models]
        everyone = many and len(groups) == 1
        who = ("both models" if len(models) == 2 else f"all {len(models)} models") if everyone else few(names)
        anyone = "any of the models" if everyone else few(names, "or")
        sentences.append(
            {
                "better": f"{capital(who)} {'predict' if many else 'predicts'} better than chance.",
                "unconfirmed": f"{capital(who)} {'beat' if many else 'beats'} chance on the training rows, but the "
                "held-out rows do not confirm it.",
                "worse": f"{capital(who)} {'rank' if many else 'ranks'} {view.terms.case}s worse than chance, "
                "and may be reversed.",
                "perfect": f"{capital(who)} {'rank' if many else 'ranks'} these rows perfectly.",
                "constant": f"{capital(who)} {'are' if many else 'is'} the same for every {view.terms.case}, and so "
                "can tell nothing apart.",
                "unproven": f"There is no evidence that {anyone} beats chance.",
                "untested": f"Whether {anyone} beats chance could not be tested.",
            }[outcome]
        )
        if at_odds := [subject(model) for model in models if _interval_disagrees(model, outcome)]:
            sentences.append(_why_they_disagree(view, outcome, "" if view.single else f" for {few(at_odds)}"))
    return joined(*sentences)


def _interval_disagrees(model: ModelView, outcome: Standing) -> bool:
    auc = model.leading("auc")
    return (outcome == "unproven" and auc.lower > 0.5) or (outcome == "better" and auc.lower <= 0.5)


def _why_they_disagree(view: View, outcome: Standing, whose: str) -> str:
    if outcome == "better":
        return f"That rests on a test of the fit. The gain may be small: the AUC's interval{whose} reaches 0.5."
    clusters = view.findings.data.clusters
    cause = (
        f"a test on {clusters} clusters can show little"
        if 0 < clusters <= FEW_CLUSTERS
        else "fitting can lift it even for noise"
    )
    return f"The AUC's interval{whose} lies above 0.5, but a test of the fit decides, and {cause}."


def evidence(view: View, model: ModelView) -> str:
    """What the verdict rests on, as a phrase."""
    test = model.summary.against_chance
    if not model.is_fitted:
        interval = view.numbers.interval(model.observed("auc"))
        return f"the AUC's {view.level} interval, {interval}" if interval else "the AUC has no interval"
    if test is None:
        return "the model has no predictors"
    return f"{test.name}, {p_statement(test.p_value)}"
