"""The confusion matrix of several classes, and its costliest cells."""

from dataclasses import replace
from itertools import product

import numpy as np

from fitreport.evaluation.classes.records import Confusion, Mistake
from fitreport.evaluation.classes.sample import ClassSample
from fitreport.evaluation.uncertainty import Estimator
from fitreport.stats.class_decisions import cheapest_classes, costs_or_errors
from fitreport.stats.class_statistics import ClassStatistics
from fitreport.stats.measures import MEASURES, Measure


def confusion_of(
    sample: ClassSample, observed: ClassStatistics, draws: ClassStatistics | None, level: float
) -> Confusion:
    estimator, classes = Estimator(sample.whole, level), range(observed.classes)
    rows = [estimator.counted(_share_of_class(*cell), observed, draws) for cell in product(classes, classes)]
    shares = np.array([(row.estimate, row.lower, row.upper) for row in rows]).T.reshape(3, len(classes), -1)
    best = cheapest_classes(sample.probabilities, None if sample.are_labels else sample.costs)
    ties = float(sample.cases.weight @ (best.sum(axis=1) > 1))
    # The repeats of a cross-validation each bring a fraction of a case, whose sum may miss a whole number.
    return Confusion(sample.basis, observed.table[0].round(9), shares[0], shares[1], shares[2], round(ties, 9))


def _share_of_class(actual: int, predicted: int) -> Measure:
    return replace(MEASURES["sensitivity"], share=lambda t: (t.table[:, actual, predicted], t.actual[:, actual]))


def mistakes_of(confusion: Confusion, sample: ClassSample) -> tuple[Mistake, ...]:
    """The mistakes that were made and that cost anything, costliest first."""
    names, costs = sample.names, costs_or_errors(sample.costs, len(sample.names))
    each = (costs - costs.diagonal()[:, None]).clip(0)
    lost = confusion.counts * each
    cells = sorted(zip(*np.nonzero(lost), strict=True), key=lambda cell: -lost[cell])
    figures = np.array([confusion.counts, confusion.shares, each, lost / (lost.sum() or 1)])
    return tuple(Mistake(names[i], names[j], *figures[:, i, j].tolist()) for i, j in cells)
