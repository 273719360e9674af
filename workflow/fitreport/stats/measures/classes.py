"""The measures of several classes together, each a function of `ClassStatistics`. To add one, add a record here.

One that a yes/no outcome has too keeps that record's name, range and direction.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from fitreport.stats.arrays import Floats
from fitreport.stats.class_statistics import ClassStatistics
from fitreport.stats.measures.at_threshold import AT_THRESHOLD
from fitreport.stats.measures.overall import RANKING, SAMPLE, SCORING
from fitreport.stats.measures.record import Measure
from fitreport.stats.measures.savings import SAVINGS

_YES_NO = {measure.name: measure for measure in (*SAMPLE, *RANKING, *SCORING, *AT_THRESHOLD, *SAVINGS)}
ONE_CLASS = "only one class occurs"


def _as_for_two(name: str, **changes: Any) -> Measure:
    return replace(replace(_YES_NO[name], function=None, share=None, undefined=ONE_CLASS), **changes)


def _mean_over_classes(values: Floats, t: ClassStatistics) -> Floats:
    return np.where(t.lacks_a_class, np.nan, values.sum(axis=1, where=t.occurs) / t.occurs.sum(axis=1))


def _kappa(t: ClassStatistics, disagreement: Floats) -> Floats:
    by_chance = t.actual[:, :, None] * t.predicted[:, None, :] / t.n[:, None, None]
    return 1 - (t.table * disagreement).sum(axis=(1, 2)) / (by_chance * disagreement).sum(axis=(1, 2))


def _squared_steps(t: ClassStatistics) -> Floats:
    return np.subtract.outer(np.arange(t.classes), np.arange(t.classes)) ** 2.0


def _unlike_pairs(counts: Floats) -> Floats:
    """n² − Σ counts², in a form that is exactly 0 where all fall in one class."""
    return (counts * (counts.sum(axis=1, keepdims=True) - counts)).sum(axis=1)


def _mcc(t: ClassStatistics) -> Floats:
    covariance = t.correct * t.n - (t.actual * t.predicted).sum(axis=1)
    spread = _unlike_pairs(t.actual) * _unlike_pairs(t.predicted)
    return covariance / np.sqrt(np.where(spread > 0, spread, np.nan))


# fmt: off
CLASS_SAMPLE = (
    _as_for_two(
        "n", formula="the sum of the confusion matrix", function=lambda t: t.n,
        caveat="The rarest class, more than n, limits what the data can tell.",
    ),
    _as_for_two(
        "null_accuracy", formula="cases of the commonest class / n", range=(0, 1),
        meaning="The accuracy of always predicting the commonest class.",
        caveat="A useful model may fall below it, when some mistakes cost more than others.",
        share=lambda t: (t.actual.max(axis=1), t.n),
    ),
)

OF_PROBABILITIES = (
    _as_for_two(
        "auc", formula="mean over pairs of classes i, j of P(a case of i has a higher p of i than a case of j)",
        synonyms=("Hand and Till's M",), needs="probability", function=lambda t: t.auc,
        meaning="How often cases of two different classes are ranked the right way round. 0.5 is chance.",
        caveat="Every pair of classes counts alike, so it can hide one class that is ranked badly.",
    ),
    _as_for_two(
        "brier", formula="mean of Σ (outcome − p)² over the classes / 2", function=lambda t: t.squared_error / t.n / 2,
        caveat="Small whenever one class holds nearly all the cases. Some tools give twice this figure.",
    ),
    _as_for_two(
        "scaled_brier", formula="1 − Brier score / that of giving every case the classes' shares",
        meaning="The share of squared error removed, against giving everyone the classes' shares.",
        function=lambda t: 1 - t.squared_error * t.n / _unlike_pairs(t.actual),
    ),
    _as_for_two("log_loss", function=lambda t: t.log_loss / t.n),
    _as_for_two(
        "r2_mcfadden", undefined=f"{ONE_CLASS}, or the log loss is infinite",
        function=lambda t: 1 - t.log_loss / t.null_log_loss,
    ),
    Measure(
        name="ranked_probability_score", label="Ranked probability score", synonyms=("RPS",),
        formula="mean of Σ (cumulative outcome − cumulative p)² over the grades / (grades − 1)",
        meaning="The squared error of the probabilities, in which a far grade counts as more wrong than a near one.",
        caveat="For ordered grades only. It takes every step between grades to be alike.",
        range=(0, 1), better="lower", no_model="chance", needs="probability",
        function=lambda t: t.cumulative_error / t.n / (t.classes - 1),
    ),
)

OF_PREDICTED_CLASS = (
    _as_for_two("accuracy", formula="the diagonal of the confusion matrix / n", share=lambda t: (t.correct, t.n),
                caveat="High whenever one class is common, even with no model: read it beside the null accuracy."),
    _as_for_two(
        "pre", caveat="Negative when the model makes more errors than always predicting the commonest class.",
        function=lambda t: 1 - (t.n - t.correct) / (t.n - t.actual.max(axis=1)),
    ),
    _as_for_two(
        "balanced_accuracy", formula="mean of the sensitivities of the classes that occur", synonyms=("macro recall",),
        meaning="The accuracy if all classes were equally common.",
        function=lambda t: _mean_over_classes(t.hits / t.actual, t),
    ),
    _as_for_two(
        "f1", formula="mean over the classes that occur of 2 × TP / (2 × TP + FN + FP)", synonyms=("macro F1",),
        meaning="The harmonic mean of precision and sensitivity, averaged over the classes.",
        caveat="A rare class counts as much as a common one.",
        function=lambda t: _mean_over_classes(2 * t.hits / (t.actual + t.predicted), t),
    ),
    _as_for_two(
        "kappa", undefined="all rows share one prediction and one outcome",
        function=lambda t: _kappa(t, 1 - np.eye(t.classes)),
    ),
    Measure(
        name="weighted_kappa", label="Weighted kappa", synonyms=("quadratic weighted kappa",),
        formula="1 − mean of (actual − predicted grade)² / the same by chance",
        meaning="Agreement beyond chance, in which a miss by two grades counts four times as much as a miss by one.",
        caveat="For ordered grades only. It depends on the margins, so it compares poorly across data sets.",
        range=(-1, 1), better="higher", no_model="chance", undefined="all rows share one prediction and one outcome",
        function=lambda t: _kappa(t, _squared_steps(t)),
    ),
    _as_for_two(
        "mcc", synonyms=("MCC", "Gorodkin's R"), undefined=_YES_NO["mcc"].undefined, function=_mcc,
        formula="(correct × n − Σ actual × predicted) / √((n² − Σ actual²) × (n² − Σ predicted²))",
        meaning="The correlation of prediction and outcome, from the whole table. Below 0 is worse than chance.",
    ),
    _as_for_two(
        "expected_cost", formula="Σ cases × cost over the confusion matrix / n", function=lambda t: t.cost / t.n,
        meaning="What the predictions cost on average for each case.",
        caveat="Only as good as the stated costs, and for these shares of the classes.",
    ),
)

GAINS = (
    _as_for_two(
        "saving", formula="cost per case of the cheapest single class − cost per case",
        caveat="Only as good as the stated costs, and for these shares of the classes.",
    ),
    Measure(
        name="accuracy_gain", label="Gain in accuracy", formula="accuracy − null accuracy",
        meaning="How many more cases the model gets right than always predicting the commonest class.",
        caveat="Takes every mistake to cost the same.", unit="share", range=(-1, 1),
    ),
)
# fmt: on

CLASS_MEASURES = {each.name: each for each in (*CLASS_SAMPLE, *OF_PROBABILITIES, *OF_PREDICTED_CLASS, *GAINS)}
ORDERED_ONLY = ("ranked_probability_score", "weighted_kappa")
OF_ONE_CLASS = ("sensitivity", "specificity", "precision", "npv", "f1", "flag_rate")
"""The yes/no measures that each class has against the rest, and each cut has at its threshold."""
