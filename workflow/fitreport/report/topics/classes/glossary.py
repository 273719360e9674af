"""The measures and terms that the report's tables show."""

from dataclasses import replace

from fitreport.report.blocks import Section
from fitreport.report.topics import glossary as shared
from fitreport.report.views import ClassView
from fitreport.report.wording import BASIS_NAMES
from fitreport.stats.measures import MEASURES
from fitreport.stats.measures.classes import CLASS_MEASURES

NOTATION = (
    "n counts the cases, and p is a predicted probability. For one class against the rest, TP counts its cases that "
    "were given it, FN those that were not, FP the other cases that were given it, and TN the remainder."
)
OF_ONE_CLASS = {
    "sensitivity": ("TP / (TP + FN)", "The share of a class's cases that are given that class."),
    "specificity": ("TN / (TN + FP)", "The share of the other cases that are not given the class."),
    "precision": ("TP / (TP + FP)", "The share of the cases given a class that are of it."),
}
OF_ITS_PROBABILITY = {
    "observed_expected": ("cases of the class / Σ p", "Above 1, the class's probabilities are too low on average."),
    "calibration_slope": (
        "b in logit P(the class) = a + b × logit p",
        "Below 1 the probabilities are too extreme, and above 1 not extreme enough.",
    ),
}
MEAN_ERROR = "The mean distance between a class's calibration curve and the diagonal."
NO_MODEL = "What guessing would give or, for accuracy and costs, the best single class for every case."


def build(view: ClassView) -> Section:
    used = [name for name, _ in view.available(view.profile.headline, view.models)]
    own = OF_ONE_CLASS | (OF_ITS_PROBABILITY if view.probabilities else {})
    measures = [
        *(CLASS_MEASURES[name] for name in (*used, *(["saving"] if view.config.costs else []))),
        *(replace(MEASURES[name], formula=each[0], meaning=each[1], caveat="") for name, each in own.items()),
        *([MEASURES["psi"]] if view.baseline or view.findings.holdout_shifts else []),
    ]
    if any(model.findings.are_labels for model in view.models):
        of_one = "For one class against the rest, it is the mean of sensitivity and specificity."
        measures = [replace(each, caveat=of_one) if each.name == "balanced_accuracy" else each for each in measures]
    bases = {BASIS_NAMES[basis].capitalize() for basis in view.bases}
    terms = {name: text for name, text in shared.TERMS.items() if name in bases} | {"No model": NO_MODEL}
    terms |= {"Cross-validated": "Each row judged by a fit that was learnt without it."} if view.folds else {}
    terms |= {"Optimism": shared.TERMS["Optimism"]} if "Corrected" in bases else {}
    terms |= {"Mean error": MEAN_ERROR} if view.probabilities else {}
    return shared.listing(view, NOTATION, measures, terms)
