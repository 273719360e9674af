"""All the measures of one model of several classes, and the basis that leads."""

from collections.abc import Iterator
from dataclasses import replace
from math import isnan

import numpy as np

from fitreport.bases import Basis
from fitreport.estimates import Alert, Estimate
from fitreport.evaluation.bases import BASES, leading_basis
from fitreport.evaluation.classes import costs
from fitreport.evaluation.classes.bootstrap import ClassReplicates, tuning_sample
from fitreport.evaluation.classes.confusion import confusion_of, mistakes_of
from fitreport.evaluation.classes.cuts import by_cut, cuts_of, roc_of
from fitreport.evaluation.classes.measures import by_class, together
from fitreport.evaluation.classes.records import ClassModel, Confusion
from fitreport.evaluation.classes.sample import ClassSample
from fitreport.evaluation.classes.validation import corrected_estimates
from fitreport.evaluation.classification import ResampleCounts, skipped_alerts
from fitreport.evaluation.validation import FEW_EVENTS
from fitreport.models.summary import ModelSummary
from fitreport.words import listed, quoted

MANY_TIES = 0.01


def measure_model(
    samples: list[ClassSample], summary: ModelSummary, replicates: ClassReplicates | None, level: float
) -> ClassModel:
    training, last, tuning = samples[0], samples[-1], tuning_sample(samples)
    rows: list[Estimate] = []
    confusions = []
    for position, sample in enumerate(samples):
        observed, draws = sample.statistics(tuning.cut_points), replicates.fixed[position] if replicates else None
        rows += [*together(sample, observed, draws, level), *by_class(sample, observed, draws, level)]
        rows += by_cut(sample, tuning, observed, draws, replicates.thresholds if replicates else None, level)
        confusions.append(confusion_of(sample, observed, draws, level))
    rows += corrected_estimates(training, replicates, level) if replicates else []
    rows += list(costs.gains(samples, rows, level))
    resamples = _count(replicates)
    on_calls = (*_on_predictions(last, confusions[-1]), *skipped_alerts(training.model, resamples))
    alerts = [replace(alert, topic="classification") for alert in on_calls]
    alerts += [replace(alert, topic="new_rows") for alert in _on_validation(training, replicates)]
    return ClassModel(
        summary=summary,
        names=last.names,
        ordered=last.ordered,
        are_labels=last.are_labels,
        observed_basis=last.basis,
        leading_basis=_leading(last.basis, summary, rows),
        confusions=tuple(confusions),
        mistakes=mistakes_of(confusions[-1], last),
        without_model=costs.without_model(last),
        resamples=resamples,
        rocs=() if last.are_labels else tuple(roc_of(last.against_rest(k)) for k in range(len(last.names))),
        cuts=cuts_of(last, tuning),
        costs=last.costs,
        cost_of_most_probable=costs.cost_of_most_probable(last),
        estimates=tuple(sorted(rows, key=lambda row: (BASES.index(row.basis), bool(row.class_name)))),
        alerts=tuple(alerts),
    )


def _leading(observed: Basis, summary: ModelSummary, rows: list[Estimate]) -> Basis:
    """The rows left out seldom hold every class where one has a case or two. The corrected figures then lead."""
    aucs = (row for row in rows if (row.measure, row.class_name) == ("auc", "") and not isnan(row.estimate))
    has_auc = {row.basis for row in aucs}
    has_resamples = any(row.basis.is_bootstrapped and not isnan(row.estimate) for row in rows)
    basis = leading_basis(observed, summary.events_per_parameter, False, has_resamples)
    is_lost = basis.is_bootstrapped and basis not in has_auc and Basis.CORRECTED in has_auc
    return Basis.CORRECTED if is_lost else basis


def _count(replicates: ClassReplicates | None) -> ResampleCounts:
    if replicates is None:
        return ResampleCounts(0, 0, 0, 0, 0, 0)
    return ResampleCounts.of(replicates.fixed[0].classes_present < 2, replicates.trouble)


def _on_predictions(sample: ClassSample, confusion: Confusion) -> Iterator[Alert]:
    actual, predicted = confusion.counts.sum(axis=1), confusion.counts.sum(axis=0)
    if never := [quoted(sample.names[k]) for k in np.flatnonzero((actual > 0) & (predicted == 0))]:
        text = f"No case is predicted to be {listed(never, 'or')}."
        if sample.costs is None and not sample.are_labels:
            text += " A rare class is seldom the most probable one. If missing it matters, say so in `costs.matrix`."
        yield Alert("note", text, sample.model)
    if (share := confusion.ties / actual.sum()) >= MANY_TIES:
        text = f"For {share:.0%} of the cases two classes tie, and the one listed first in `data.classes` is predicted."
        yield Alert("note", text, sample.model)


def _on_validation(training: ClassSample, replicates: ClassReplicates | None) -> Iterator[Alert]:
    if training.overfits or not (training.basis.is_learnt_from or training.cuts):
        return
    if replicates is None:
        text = "With no resamples nothing corrects for fitting or tuning, so figures on those rows are optimistic."
        yield Alert("caution" if training.basis.is_learnt_from else "note", text, training.model)
    elif (rarest := training.cases.rarer) < FEW_EVENTS / 2 and training.basis.is_learnt_from:
        text = (
            f"The rarest class has only {rarest:,.0f} cases to learn from. Below {FEW_EVENTS // 2}, its corrected and "
            "out-of-bag intervals can be too narrow."
        )
        yield Alert("caution", text, training.model)
