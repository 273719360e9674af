"""The measures of the classifications at one threshold, with their intervals."""

from dataclasses import replace

import numpy as np

from fitreport.estimates import Estimate
from fitreport.evaluation import unsteady
from fitreport.evaluation.operating_points import OperatingPoint
from fitreport.evaluation.sample import Sample, matrices_of, matrix_of, threshold_measures
from fitreport.evaluation.uncertainty import Estimator, noted
from fitreport.settings import DecisionRule, Resampling
from fitreport.stats.arrays import Floats
from fitreport.stats.confusion_matrix import ConfusionMatrix
from fitreport.stats.measures import Measure
from fitreport.stats.sufficient import SufficientStatistics

# A cell this small is often empty in a resample, and an empty one always is: the bootstrap then understates the doubt.
SPARSE = 5
JEFFREYS_DRAWS = 4000
JEFFREYS = "Jeffreys posterior of the four cells"


def risk_at(sample: Sample, thresholds: Floats | float) -> Floats | float:
    return thresholds if sample.scores.has_net_benefit else np.nan


def point_estimates(
    sample: Sample,
    point: OperatingPoint,
    replicates: SufficientStatistics | None,
    decision: DecisionRule,
    resampling: Resampling,
) -> list[Estimate]:
    """Estimates every measure at one operating point. `replicates` holds that point's cut alone."""
    estimator, risk = Estimator(sample, resampling.level, point.name), risk_at(sample, point.threshold)
    statistics = sample.at_point(point.name, point.cut)
    observed = matrices_of(statistics, decision, risk)
    resampled = None if replicates is None else matrices_of(replicates, decision, risk)
    cells = np.array([observed.tp, observed.fp, observed.fn, observed.tn]).ravel()
    is_sparse = cells.min() < SPARSE and sample.cases.independent and np.isfinite(point.cut) and replicates is not None
    simulated = jeffreys_tables(cells, decision, resampling.seed, risk) if is_sparse else None
    by_chance, constant = _no_model_tables(sample, statistics, decision, risk)
    as_reported = _as_reported(sample, point, statistics, decision, risk)
    rows = []
    for measure in threshold_measures(decision):
        if simulated is not None and not (measure.needs == "costs" and len(statistics.flagged) > 2):
            row = estimator.counted(measure, observed, simulated, JEFFREYS)
        else:
            row = estimator.counted(measure, observed, resampled)
        if as_reported is not None:
            row = unsteady.stretched(row, measure, measure(as_reported).item())
        if not np.isnan(row.estimate):
            if np.isinf(point.cut) and not sample.basis.is_by_folds and _is_forced(measure, point, decision):
                row = estimator.row(measure.name, row.estimate, note="no interval: the rule fixes it")
            row = noted(row, measure.note(observed) if measure.note else "")
            row = replace(row, no_model=_no_model(measure, by_chance, constant))
        rows.append(row)
    return rows


def _as_reported(
    sample: Sample, point: OperatingPoint, found: SufficientStatistics, decision: DecisionRule, risk: Floats | float
) -> ConfusionMatrix | None:
    """The folds' table, moved to flag as many cases as the reported model does. None if they already agree."""
    if not (change := sample.more_flagged(point.name, point.cut)):
        return None
    flagged = unsteady.moved(found.flagged, sample.counts.flagged[:, [0, -1]], change)
    return matrices_of(replace(found, flagged=flagged), decision, risk)


def jeffreys_tables(cells: Floats, decision: DecisionRule, seed: int, risk: Floats | float = np.nan) -> ConfusionMatrix:
    """Plausible tables of the same size, given TP, FP, FN and TN."""
    tp, fp, fn, tn = np.random.default_rng(seed).dirichlet(cells + 0.5, JEFFREYS_DRAWS).T * cells.sum()
    no_costs = np.full(JEFFREYS_DRAWS, np.nan)
    return matrix_of(np.stack([tp, fp, no_costs, no_costs]), tp + fn, fp + tn, decision, risk)


def _no_model_tables(
    sample: Sample, statistics: SufficientStatistics, decision: DecisionRule, risk: Floats | float
) -> tuple[ConfusionMatrix, ConfusionMatrix]:
    """Gives the table of flagging as many rows at random, and the tables of flagging none and all."""
    counts = sample.counts
    ends = counts.flagged[:, [0, -1]]
    rate = statistics.flagged[:2].sum() / statistics.n.item()
    at_random = ends @ np.array([[1 - rate], [rate]])
    return (
        matrix_of(at_random, counts.events, counts.non_events, decision, risk),
        matrix_of(ends, counts.events, counts.non_events, decision, risk),
    )


def _no_model(measure: Measure, by_chance: ConfusionMatrix, constant: ConfusionMatrix) -> float:
    if measure.no_model is None:
        return np.nan
    values = measure(by_chance if measure.no_model == "chance" else constant)
    best = np.fmin.reduce(values) if measure.better == "lower" else np.fmax.reduce(values)
    return round(float(best), 12) + 0.0


def _is_forced(measure: Measure, point: OperatingPoint, decision: DecisionRule) -> bool:
    """Whether a rule that flags all rows, or none, gives the same value whatever the outcomes."""
    events, non_events = np.array([3.0, 8.0]), np.array([7.0, 2.0])
    flagged = np.stack([events, non_events, non_events, events]) * (point.cut < 0)
    first, second = measure(matrix_of(flagged, events, non_events, decision))
    return measure.needs != "costs" and bool(np.isclose(first, second))
