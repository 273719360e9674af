"""Each class's probabilities held against how often that class occurs, by the yes/no methods."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from fitreport.config.schema.classes import cut_name
from fitreport.estimates import Estimate
from fitreport.evaluation.calibration import Calibration, calibration_of
from fitreport.evaluation.classes.measures import DESCRIBES, auc_level
from fitreport.evaluation.classes.records import ClassCalibration
from fitreport.evaluation.classes.sample import ClassSample
from fitreport.evaluation.overall import auc_estimates
from fitreport.evaluation.sample import Sample
from fitreport.evaluation.uncertainty import Estimator
from fitreport.settings import Resampling
from fitreport.stats.cases import Cases

KEPT = ("observed_expected", "calibration_intercept", "calibration_slope", "ici")
REVERSED = "of the rows learnt from, with room for all the spread to be noise, as the fit hardly tells this class apart"


def calibrate_classes(
    samples: list[ClassSample], resampling: Resampling, out_of_bag: ClassSample | None = None
) -> ClassCalibration:
    """The curves are of the last sample or, if the model learnt from that, of the out-of-bag predictions."""
    if out_of_bag and samples[-1].basis.is_learnt_from:
        samples = [*samples, out_of_bag]
    last, estimates, curves, overcertain = samples[-1], list[Estimate](), list[Calibration](), list[str]()
    sizes = tuple(counted_events(last.once().against_rest(k).cases) for k in range(len(last.names)))
    for k, name in enumerate(last.names):
        views = [sample.against_rest(k) for sample in samples]
        if last.are_labels:
            estimates += [replace(_of_labels(view, resampling.level), class_name=name) for view in views]
            continue
        found = [calibration_of(view, resampling, with_gap=view is views[-1]) for view in views]
        found[-1] = _without_reversal(found[-1], views, resampling)
        rows = (row for each in found for row in each.estimates if row.measure in KEPT)
        estimates += [replace(row, class_name=name) for row in rows]
        curves.append(replace(found[-1], estimates=()))
        if np.isinf(views[-1].scores.log_likelihood(views[-1].cases.outcome)).any():
            overcertain.append(name)
    if last.are_labels and last.ordered:
        estimates += [row for sample in samples for row in _cuts_of_labels(sample, resampling.level)]
    return ClassCalibration(last.basis, tuple(curves), sizes, tuple(overcertain), tuple(estimates))


def counted_events(cases: Cases) -> float:
    """How many events a figure rests on. A sampling weight adds no evidence, so there the rows are counted."""
    return float(cases.outcome.sum()) if cases.weighting == "sampling" else cases.events


def ranking_of(sample: Sample, level: float) -> Estimate:
    """A class's AUC. That of labels alone is the mean of sensitivity and specificity, and goes by that name."""
    auc = auc_estimates(Estimator(sample, level))[0]
    return auc if sample.scores.is_probability else replace(auc, measure="balanced_accuracy", point="chosen")


def _of_labels(view: Sample, level: float) -> Estimate:
    return ranking_of(view, auc_level(view.once().cases, level))


def _cuts_of_labels(sample: ClassSample, level: float) -> Iterator[Estimate]:
    """What the verdict on ranking needs of each cut. Labels alone have no threshold to pick."""
    for k, name in enumerate(sample.names[1:], 1):
        view = sample.at_least(k)
        estimator, cases = Estimator(view, level), view.cases
        sizes = {"events": cases.events, "prevalence": cases.events / cases.n}
        rows = [*(estimator.row(*each, note=DESCRIBES) for each in sizes.items()), _of_labels(view, level)]
        yield from (replace(row, class_name=cut_name(name)) for row in rows)


def _without_reversal(found: Calibration, views: list[Sample], resampling: Resampling) -> Calibration:
    """Leaving a row out moves a fit away from it, so a class that the fit hardly tells apart seems reversed.

    Its curve is then that of the rows learnt from, and the gap may be as wide as if the spread were all noise.
    """
    own, basis = views[0], views[-1].basis
    slope = next(row for row in found.estimates if row.measure == "calibration_slope")
    is_left_out = basis.is_bootstrapped or basis.is_by_folds
    if not (is_left_out and own.basis.is_learnt_from and slope.estimate < 0) or own.overfits:
        return found
    apparent = calibration_of(own, resampling, with_gap=True)
    assert apparent.gap
    gap = apparent.gap
    gap = replace(gap, upper=min(gap.upper + gap.of_slope(0), 1), p_value=gap.bend_p)
    figures: dict[str, Any] = {"estimate": gap.estimate, "lower": gap.lower, "upper": gap.upper, "note": REVERSED}
    rows = (replace(row, **figures) if row.measure == "ici" else row for row in found.estimates)
    return replace(apparent, gap=gap, estimates=tuple(rows))
