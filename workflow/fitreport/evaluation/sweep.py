"""Every threshold measure along the grid, with its envelope."""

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
from fitreport.stats.sufficient import SufficientStatistics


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
    risk = risk_at(sample, operating.grid[:, None])
    observed = matrices_of(sample.statistics(operating.grid_cuts), decision, risk)
    resampled = (
        None if replicates is None else matrices_of(replicates.at(slice(len(operating.points), None)), decision, risk)
    )
    series = {}
    for measure in threshold_measures(decision):
        estimate = measure(observed)[:, 0]
        curves = np.empty((len(estimate), 0)) if resampled is None else measure(resampled)
        if basis == Basis.REFIT_ON_ORIGINAL:
            estimate = _mean_of_finite(curves)
        defined = np.isfinite(estimate)
        columns = (estimate, *intervals.envelope_and_band(curves, level))
        series[measure.name] = Series(*(np.where(defined, column, np.nan) + 0.0 for column in columns))
    return Sweep(sample.model, basis, operating.grid, series)


def _mean_of_finite(curves: Floats) -> Floats:
    """The mean over the replicates, or NaN where most have no value: the rest would be an unusual few."""
    finite = np.isfinite(curves)
    count = finite.sum(axis=1)
    return np.where(2 * count > curves.shape[1], curves.sum(axis=1, where=finite) / np.maximum(count, 1), np.nan)
