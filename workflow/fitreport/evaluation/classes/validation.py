"""The measures of several classes, corrected for what was learnt from the rows."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from operator import methodcaller
from typing import Any

import numpy as np

from fitreport.bases import Basis
from fitreport.estimates import Estimate
from fitreport.evaluation import unsteady
from fitreport.evaluation.bases import CHOSEN
from fitreport.evaluation.classes.bootstrap import ClassReplicates
from fitreport.evaluation.classes.measures import auc_level, measures_of
from fitreport.evaluation.classes.records import CUT_POINT
from fitreport.evaluation.classes.sample import ClassSample
from fitreport.evaluation.optimism import OptimismEstimate, optimism_of
from fitreport.evaluation.validation import corrected_row
from fitreport.stats.class_statistics import ClassStatistics
from fitreport.stats.measures import MEASURES, Measure
from fitreport.stats.measures.classes import OF_ONE_CLASS

SKEWED_BELOW = 40
"""With fewer cases of a class, the cost and its error both hang on a few mistakes, which tend to be the costly ones."""

Corrections = Iterator[tuple[str, OptimismEstimate]]
"""Each with its class or cut, which is empty for all the classes together."""


def corrections(training: ClassSample, replicates: ClassReplicates) -> Corrections:
    """The optimism of every measure of a fit, and of the measures at any model's tuned thresholds."""
    if not replicates.repeated:
        return
    is_fitted, flags = training.basis.is_learnt_from, training.cut_flags(training.cut_points)
    observed = training.counts.under(training.cases.weight[None], flags, ranks=is_fitted)
    everywhere = (observed, *replicates.repeated[:3], replicates.fixed[0], replicates.repeated[3])

    def of(measure: Measure, point: str, counts: Sequence[Any] = everywhere) -> OptimismEstimate:
        found = optimism_of(measure, point, *map(measure, counts))
        among = measure.share(counts[0])[1].item() if measure.share and training.cases.independent else np.nan
        is_skewed = measure.name == "expected_cost" and training.cases.rarer < SKEWED_BELOW
        return replace(found, is_tuned=point == CUT_POINT, among=among, is_skewed=is_skewed)

    def of_question(name: str, point: str, table: Callable[[ClassStatistics], Any], auc: Any) -> Corrections:
        if is_fitted:
            yield name, of(replace(MEASURES["auc"], function=auc), "")
        tables = list(map(table, everywhere))
        yield from ((name, of(MEASURES[each], point, tables)) for each in OF_ONE_CLASS if MEASURES[each].judges)

    if is_fitted:
        yield from (("", of(measure, point)) for point, measure in measures_of(training))
        for k, name in enumerate(training.names):
            yield from of_question(name, CHOSEN, methodcaller("against_rest", k), methodcaller("auc_of", k))
    for name, k in training.cuts.items():
        yield from of_question(name, CUT_POINT, methodcaller("at_least", k), methodcaller("auc_at_least", k))


def corrected_estimates(training: ClassSample, replicates: ClassReplicates, level: float) -> list[Estimate]:
    """The corrected and the out-of-bag row of every measure. The AUC of its own question says how weak a fit is."""
    found, rows = list(corrections(training, replicates)), []
    weakness = {name: _weakness(training, each) for name, each in found if each.measure.name == "auc"}
    cases = training.cases
    questions = {"": cases, **{name: cases.against_rest(k) for k, name in enumerate(training.names)}}
    questions |= {name: cases.at_least(k) for name, k in training.cuts.items()}
    for name, correction in found:
        own = auc_level(questions[name], level) if correction.measure.name == "auc" or correction.is_skewed else level
        row = partial(corrected_row, replace(training.whole, weakness=weakness.get(name, 0.0)), correction)
        rows += [replace(row(basis, own), class_name=name) for basis in (Basis.CORRECTED, Basis.OUT_OF_BAG)]
    return rows


def _weakness(training: ClassSample, auc: OptimismEstimate) -> float:
    if training.is_unsteady:
        return unsteady.weakness(auc.left_out, auc.error)
    return unsteady.overfitting(auc.apparent, auc.left_out)
