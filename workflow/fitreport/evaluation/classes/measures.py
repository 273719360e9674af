"""The measures of several classes on one sample, with the predictions taken as fixed."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from fitreport import words
from fitreport.estimates import Estimate
from fitreport.evaluation.bases import CHOSEN
from fitreport.evaluation.classes.sample import ClassSample
from fitreport.evaluation.overall import auc_estimates
from fitreport.evaluation.sample import Sample
from fitreport.evaluation.uncertainty import Estimator
from fitreport.stats import intervals
from fitreport.stats.cases import Cases
from fitreport.stats.class_counts import ClassCounts
from fitreport.stats.class_statistics import ClassStatistics
from fitreport.stats.confusion_matrix import ConfusionMatrix
from fitreport.stats.measures import CLASS_MEASURES, MEASURES, Measure
from fitreport.stats.measures.classes import OF_ONE_CLASS, OF_PREDICTED_CLASS, OF_PROBABILITIES, ORDERED_ONLY

DESCRIBES = "no interval: it describes the sample"


def measures_of(sample: ClassSample) -> Iterator[tuple[str, Measure]]:
    """The point and the record of each measure that judges all the classes together, and has a meaning here."""
    for point, family in (("", OF_PROBABILITIES), (CHOSEN, OF_PREDICTED_CLASS)):
        for measure in family:
            lacks_costs = measure.needs == "costs" and sample.costs is None
            if not lacks_costs and (sample.ordered or measure.name not in ORDERED_ONLY):
                yield point, measure


def auc_level(cases: Cases, level: float) -> float:
    """An AUC's error comes mostly from its rarest classes, whose few cases give a poor estimate of it."""
    sizes = [cases.take(cases.strata == each).effective_cases for each in np.unique(cases.strata)]
    return intervals.level_for_classes(level, sizes)


def together(
    sample: ClassSample, observed: ClassStatistics, draws: ClassStatistics | None, level: float
) -> list[Estimate]:
    """The rows with no class."""
    estimator = Estimator(sample.whole, level)
    rows = [
        estimator.row("n", observed.n.item(), note=DESCRIBES),
        estimator.counted(CLASS_MEASURES["null_accuracy"], observed, draws),
    ]
    for point, measure in measures_of(sample):
        if measure.name == "auc":
            row = _pairwise_auc(sample, replace(estimator, level=auc_level(sample.whole.once().cases, level)))
        elif measure.name == "log_loss" and np.isinf(observed.log_loss.item()):
            row = _infinite_log_loss(sample, estimator)
        else:
            row = replace(estimator, point=point).counted(measure, observed, draws)
        rows.append(row if np.isnan(row.estimate) else replace(row, no_model=_without_model(measure, point, sample)))
    return rows


def by_class(
    sample: ClassSample, observed: ClassStatistics, draws: ClassStatistics | None, level: float
) -> Iterator[Estimate]:
    """Each class against the rest."""
    for k, name in enumerate(sample.names):
        tables = observed.against_rest(k), draws.against_rest(k) if draws else None
        yield from yes_or_no(sample.against_rest(k), name, CHOSEN, *tables, level)


def yes_or_no(
    view: Sample, name: str, point: str, table: ConfusionMatrix, draws: ConfusionMatrix | None, level: float
) -> list[Estimate]:
    """The rows of one class or cut, by the measures and the intervals of a yes/no outcome."""
    estimator = Estimator(view, level)
    rows = [
        estimator.row("events", table.events.item(), note=DESCRIBES),
        estimator.counted(MEASURES["prevalence"], table, draws),
    ]
    if view.scores.is_probability:
        auc = auc_estimates(replace(estimator, level=auc_level(view.once().cases, level)))[0]
        rows.append(auc if np.isnan(auc.estimate) else replace(auc, no_model=0.5))
    rows += [replace(estimator, point=point).counted(MEASURES[each], table, draws) for each in OF_ONE_CLASS]
    return [replace(row, class_name=name) for row in rows]


def _pairwise_auc(sample: ClassSample, estimator: Estimator) -> Estimate:
    measure, auc = CLASS_MEASURES["auc"], sample.auc
    if np.isnan(auc):
        is_split = sample.cases.has_both_classes and not sample.are_labels
        return (
            estimator.row("auc", note="undefined: no fold holds two classes")
            if is_split
            else estimator.missing(measure)
        )
    error = sample.cases.standard_error(sample.auc_influence())
    if np.isnan(error):
        reason = "its error cannot be estimated from a single case of a class, or a single cluster"
    elif min(auc, 1 - auc) < 1e-14:
        reason = "its error cannot be estimated where the probabilities separate the classes"
    elif error < 1e-12:
        reason = "each pair of classes is separated, or has equal probabilities"
    else:
        bounds = intervals.on_logit_scale(auc, error, estimator.z)
        return estimator.bounded(measure, auc, bounds, f"{sample.whole.auc_method}, logit scale")
    return estimator.row("auc", auc, note=f"no interval: {reason}")


def _infinite_log_loss(sample: ClassSample, estimator: Estimator) -> Estimate:
    cases = sample.cases
    wrong = np.unique(cases.row[sample.probabilities[np.arange(len(cases)), cases.label] == 0])
    note = "infinite: the class that occurred had a probability of 0"
    return estimator.row("log_loss", np.inf, note=note, rows=words.first([f"row {row}" for row in wrong], 1))


def _without_model(measure: Measure, point: str, sample: ClassSample) -> float:
    """Its value for the classes' shares as probabilities, for predictions unrelated to the outcome, or for the best
    single class, whichever its record names."""
    totals, classes = sample.cases.totals, len(sample.names)
    present = np.flatnonzero(totals)
    shares = np.tile(totals / totals.sum(), (1, len(present), 1))
    found = ClassCounts(shares, present, sample.costs).under(totals[None, present], ranks=True)
    if point and measure.no_model == "chance":
        predicted = np.bincount(sample.predicted, sample.cases.weight, classes) / totals.sum()
        found = replace(found, table=np.outer(totals, predicted)[None])
    elif point:
        each_alone = np.repeat(np.eye(classes)[:, None], len(present), axis=1)
        found = ClassCounts(each_alone, present, sample.costs, True).under(np.tile(totals[present], (classes, 1)))
    values = measure(found)
    return round(float(values.min() if measure.better == "lower" else values.max()), 12) + 0.0
