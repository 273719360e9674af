"""Each cut of ordered grades as a yes/no question, and the ROC curves of cuts and classes."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from fitreport.estimates import TUNED_HERE, Curve, Estimate
from fitreport.evaluation.classes.measures import yes_or_no
from fitreport.evaluation.classes.records import CUT_POINT, Cut
from fitreport.evaluation.classes.sample import ClassSample
from fitreport.evaluation.classification import spread_of, threshold_estimate
from fitreport.evaluation.sample import Sample
from fitreport.evaluation.uncertainty import noted
from fitreport.settings import DecisionRule
from fitreport.stats import roc
from fitreport.stats.arrays import Floats
from fitreport.stats.class_statistics import ClassStatistics
from fitreport.stats.measures import MEASURES

ROC_POINTS = 200


def roc_of(view: Sample) -> Curve:
    if not view.cases.has_both_classes:
        return Curve(np.empty(0), np.empty(0))
    counts = view.for_ranking().counts
    steps = roc.thin(counts, ROC_POINTS)
    return Curve(counts.fp[steps] / counts.non_events, counts.tp[steps] / counts.events)


def cuts_of(sample: ClassSample, tuning: ClassSample) -> tuple[Cut, ...]:
    named = zip(sample.cuts.items(), tuning.cut_points, strict=True)
    return tuple(Cut(name, roc_of(sample.at_least(k)), point.threshold) for (name, k), point in named)


def by_cut(
    sample: ClassSample,
    tuning: ClassSample,
    observed: ClassStatistics,
    draws: ClassStatistics | None,
    picked: Floats | None,
    level: float,
) -> Iterator[Estimate]:
    """`picked` has the thresholds of the resamples, by cut."""
    is_tuned_here = sample is tuning and not sample.basis.is_by_folds
    for (name, k), point in zip(sample.cuts.items(), tuning.cut_points, strict=True):
        view = sample.at_least(k)
        for row in yes_or_no(view, name, CUT_POINT, observed.at_least(k), draws.at_least(k) if draws else None, level):
            yield noted(row, TUNED_HERE) if is_tuned_here and row.point and MEASURES[row.measure].judges else row
        spread = None
        if picked is not None:
            spread = spread_of(tuning.at_least(k), point, picked[:, k - 1], DecisionRule(), level)
        yield replace(threshold_estimate(view, point, spread, level), class_name=name)
