"""The measures that need no threshold, with their intervals."""

from dataclasses import replace

import numpy as np

from fitreport import words
from fitreport.estimates import Estimate
from fitreport.evaluation.sample import Sample
from fitreport.evaluation.uncertainty import Estimator, noted
from fitreport.stats import intervals
from fitreport.stats.cases import Cases
from fitreport.stats.choices import RocPart
from fitreport.stats.measures import CALIBRATION, CONCORDANCE, MEASURES, RANKING, SAMPLE, SCORING, partial_measures
from fitreport.stats.scores import Scores
from fitreport.stats.sufficient import SufficientStatistics


def overall_estimates(
    sample: Sample, replicates: SufficientStatistics | None, level: float, part: RocPart | None = None
) -> list[Estimate]:
    estimator, chance = Estimator(sample, level), _no_model(sample, part)
    observed = sample.with_partial_auc(sample.statistics(), part)
    special = {
        row.measure: row for row in [*_sizes(estimator), *auc_estimates(estimator), *_infinite_log_loss(estimator)]
    }
    rows = []
    for measure in (
        *SAMPLE,
        *RANKING,
        *partial_measures(part),
        *SCORING,
        *(each for each in CALIBRATION if each.is_resampled),
    ):
        row = special.get(measure.name) or estimator.counted(measure, observed, replicates)
        if measure.no_model and not np.isnan(row.estimate):
            row = replace(row, no_model=round(measure(chance).item(), 12) + 0.0)
        rows.append(noted(row, f"over {part.text}") if part and measure.needs == "partial_auc" else row)
    return rows + concordance_estimates(estimator)


def _no_model(sample: Sample, part: RocPart | None) -> SufficientStatistics:
    """The statistics of giving every row the event rate."""
    counts = np.array([sample.counts.events, sample.counts.non_events])
    cases = Cases(np.array([True, False]), counts, np.arange(2))
    with np.errstate(invalid="ignore"):
        constant = Sample(sample.model, sample.basis, Scores(np.full(2, counts[0] / counts.sum())), cases)
        return constant.with_partial_auc(constant.statistics(), part)


def _sizes(estimator: Estimator) -> list[Estimate]:
    observed = estimator.sample.statistics()
    note = "no interval: it describes the sample"
    return [estimator.row(name, MEASURES[name](observed).item(), note=note) for name in ("n", "events")]


def auc_estimates(estimator: Estimator) -> list[Estimate]:
    sample = estimator.sample
    if not sample.cases.has_both_classes:
        return [estimator.row(name, note="undefined: one class is absent") for name in ("auc", "auc_se", "gini")]
    auc = sample.statistics().auc.item()
    if np.isnan(auc):
        return [estimator.row(measure.name, note="undefined: no fold holds both classes") for measure in RANKING]
    error = sample.cases.standard_error(sample.auc_influence())
    reason = ""
    if np.isnan(error):
        reason = "its error cannot be estimated from a single case of a class, or a single cluster"
    elif min(auc, 1 - auc) < 1e-14:
        reason = "its error cannot be estimated where the scores separate the classes"
    elif error < 1e-12:
        reason = "all the scores are equal"
    if reason:
        return [
            estimator.row("auc", auc, note=f"no interval: {reason}"),
            estimator.row("auc_se", note=f"undefined: {reason}"),
            estimator.row("gini", 2 * auc - 1, note=f"no interval: {reason}"),
        ]
    method = sample.auc_method
    lower, upper = intervals.on_logit_scale(auc, error / sample.ranked_share, estimator.z)
    return [
        estimator.bounded(MEASURES["auc"], auc, (lower, upper), f"{method}, logit scale"),
        estimator.row("auc_se", error, method=method, note="no interval: it is itself a measure of uncertainty"),
        estimator.bounded(MEASURES["gini"], 2 * auc - 1, (2 * lower - 1, 2 * upper - 1), f"{method}, logit scale"),
    ]


def concordance_estimates(estimator: Estimator) -> list[Estimate]:
    sample, rows = estimator.sample, []
    if (found := sample.concordance) is None:
        return []
    method = "infinitesimal jackknife" + (", on pairs within a fold" if sample.basis.is_by_folds else "")
    # A single event's luck does not show among the rows.
    is_lone = sample.cases.events < 2 if sample.cases.independent else sample.cases.outcome.sum() < 2
    for measure, value, error in zip(CONCORDANCE, found.observed.ravel(), found.errors(), strict=True):
        if np.isnan(value):
            rows.append(estimator.missing(measure))
            continue
        if is_lone or not error > 1e-12:
            note = "no interval: its error cannot be estimated from one event or cluster, or where all pairs fare alike"
            row = estimator.row(measure.name, value, note=note)
        else:
            bounds = intervals.on_logit_scale(value, error / sample.ranked_share, estimator.z)
            row = estimator.bounded(measure, value, bounds, f"{method}, logit scale")
        rows.append(replace(row, no_model=0.5))
    return rows


def _infinite_log_loss(estimator: Estimator) -> list[Estimate]:
    sample = estimator.sample
    if not np.isinf(sample.statistics().log_loss.item()):
        return []
    wrong = sample.cases.row[np.isinf(sample.scores.log_likelihood(sample.cases.outcome))]
    note = "infinite: a probability of 0 or 1 was wrong"
    return [estimator.row("log_loss", np.inf, note=note, rows=words.first([f"row {row}" for row in wrong], 1))]
