"""Every threshold measure along the grid, with its envelope."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from fitreport.bases import Basis
from fitreport.evaluation.at_threshold import risk_at
from fitreport.evaluation.operating_points import OperatingPoints
from fitreport.evaluation.replicates import Replicates
from fitreport.evaluation.sample import Sample, matrices_of, threshold_measures
from fitreport.settings import DecisionRule
from fitreport.stats import intervals
from fitreport.stats.arrays import Floats
from fitreport.stats.confusion_matrix import ConfusionMatrix
from fitreport.stats.sufficient import SufficientStatistics

TABLES_AT_ONCE = 1 << 16
"""So few stay in the processor's cache from one measure to the next."""


@dataclass(frozen=True)
class Series:
    """One measure along the thresholds: its pointwise envelope, and the band that holds whole curves."""

    estimate: Floats
    lower: Floats
    upper: Floats
    band_lower: Floats
    band_upper: Floats


@dataclass(frozen=True)
class Sweep:
    model: str
    basis: Basis
    thresholds: Floats
    series: dict[str, Series]
    """By measure."""


def sweeps(
    samples: list[Sample],
    operating: OperatingPoints,
    replicates: Replicates | None,
    decision: DecisionRule,
    level: float,
    share: slice,
) -> list[Sweep]:
    """A fit on its own rows gets the envelope of its refits, scored on their resamples and on the original rows."""
    wanted: list[tuple[Sample, Basis, SufficientStatistics | None]] = []
    for part, sample in enumerate(samples):
        if replicates is None or sample.overfits:
            wanted.append((sample, sample.basis, None))
        elif sample.basis.is_learnt_from:
            wanted.append((sample, Basis.APPARENT, replicates.repeated.resample))
            wanted.append((sample, Basis.REFIT_ON_ORIGINAL, replicates.repeated.original))
        else:
            wanted.append((sample, sample.basis, replicates.fixed[part].statistics))
    return [
        _sweep(sample, basis, operating, statistics, decision, level) for sample, basis, statistics in wanted[share]
    ]


def _sweep(
    sample: Sample,
    basis: Basis,
    operating: OperatingPoints,
    replicates: SufficientStatistics | None,
    decision: DecisionRule,
    level: float,
) -> Sweep:
    measures = threshold_measures(decision)
    tails: dict[str, list[intervals.Tails]] = {measure.name: [] for measure in measures}
    means: dict[str, list[Floats]] = {measure.name: [] for measure in measures}
    for count, resampled in _in_pieces(sample, operating, replicates, decision):
        for measure in measures:
            curves = np.empty((count, 0)) if resampled is None else measure(resampled)
            tails[measure.name].append(intervals.Tails.of(curves, level))
            if basis == Basis.REFIT_ON_ORIGINAL:
                means[measure.name].append(_mean_of_finite(curves))
    observed = matrices_of(sample.statistics(operating.grid_cuts), decision, risk_at(sample, operating.grid[:, None]))
    series = {}
    for measure in measures:
        estimate = np.concatenate(means[measure.name]) if means[measure.name] else measure(observed)[:, 0]
        defined = np.isfinite(estimate)
        columns = (estimate, *intervals.envelope_and_band(tails[measure.name], level))
        series[measure.name] = Series(*(np.where(defined, column, np.nan) + 0.0 for column in columns))
    return Sweep(sample.model, basis, operating.grid, series)


def _in_pieces(
    sample: Sample, operating: OperatingPoints, replicates: SufficientStatistics | None, decision: DecisionRule
) -> Iterator[tuple[int, ConfusionMatrix | None]]:
    """The resamples' tables at a few of the thresholds at a time, with how many thresholds those are."""
    if replicates is None:
        yield len(operating.grid), None
        return
    on_grid, step = replicates.at(slice(len(operating.points), None)), TABLES_AT_ONCE // len(replicates.events) + 1
    for start in range(0, max(len(operating.grid), 1), step):
        some = slice(start, start + step)
        thresholds = operating.grid[some, None]
        yield len(thresholds), matrices_of(on_grid.at(some), decision, risk_at(sample, thresholds))


def _mean_of_finite(curves: Floats) -> Floats:
    """The mean over the replicates, or NaN where most have no value: the rest would be an unusual few."""
    finite = np.isfinite(curves)
    count = finite.sum(axis=1)
    return np.where(2 * count > curves.shape[1], curves.sum(axis=1, where=finite) / np.maximum(count, 1), np.nan)
