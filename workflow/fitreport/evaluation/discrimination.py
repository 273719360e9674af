"""The measures and curves of how a model ranks the rows."""

from dataclasses import dataclass

import numpy as np

from fitreport.bases import Basis
from fitreport.estimates import Band, Curve, Estimate
from fitreport.evaluation.bands import Bands, bands_of
from fitreport.evaluation.bases import Estimates
from fitreport.evaluation.landmarks import Landmarks, landmarks_of
from fitreport.evaluation.operating_points import OperatingPoints
from fitreport.evaluation.overall import overall_estimates
from fitreport.evaluation.replicates import Replicates
from fitreport.evaluation.sample import Sample
from fitreport.settings import DecisionRule
from fitreport.stats import intervals, roc
from fitreport.stats.arrays import Floats

BINS = 25
FEW_CLUSTERS = 8


@dataclass(frozen=True)
class TopShare:
    """What flagging the highest-ranked share of the rows catches. Tied rows at the edge count in proportion."""

    share: float
    gain: float
    """The share of all events that they hold."""
    gain_lower: float
    gain_upper: float
    lift: float
    """The gain over the share."""
    lift_lower: float
    lift_upper: float


@dataclass(frozen=True)
class Discrimination:
    """How one model ranks the rows of one basis."""

    basis: Basis
    level: float
    roc: Curve
    """False positive rate and sensitivity, from none positive to all positive."""
    roc_band: Band
    precision_recall: Curve
    """Sensitivity and precision. Each precision holds from the sensitivity before it up to its own."""
    precision_band: Band
    gains: Curve
    """Flag rate and sensitivity, from flagging none to flagging all."""
    top_shares: tuple[TopShare, ...]
    score_edges: Floats
    """Bins of the score, for `event_counts` and `non_event_counts`."""
    event_counts: Floats
    non_event_counts: Floats
    bands: Bands
    landmarks: Landmarks
    estimates: tuple[Estimate, ...]
    roc_part: str = ""


def has_few_clusters(clusters: int) -> bool:
    """Whether they are so few that a test of the fit has little power or none."""
    return 0 < clusters <= FEW_CLUSTERS


def ranks_backwards(figures: Estimates) -> bool:
    """Whether the estimate puts non-events above events, by chance or not."""
    return figures.leading("gini").estimate < 0


def discriminate(
    samples: list[Sample],
    operating: OperatingPoints,
    replicates: Replicates | None,
    level: float,
    decision: DecisionRule,
) -> Discrimination:
    """The curves are those of the last sample: the held-out rows, if there are any."""
    resampled = [None] * len(samples) if replicates is None else [part.statistics for part in replicates.fixed]
    estimates = [
        row
        for sample, statistics in zip(samples, resampled, strict=True)
        for row in overall_estimates(sample, statistics, level, operating.roc_part)
    ]
    sample = samples[-1]
    ranked = sample.for_ranking()
    counts = ranked.counts
    steps = np.union1d(roc.thin(counts), counts.step_at(operating.at_points))
    sensitivity = counts.tp[steps] / counts.events
    curves = np.empty((2, len(roc.BAND_GRID), 0)) if replicates is None else replicates.fixed[-1].curves
    lower, upper = (bound.astype(float) for bound in intervals.percentiles(curves, level))
    values, cases = sample.scores.values, sample.cases
    edges = _edges(values, sample.scores.value(counts.levels[: BINS + 1]), sample.scores.is_probability)
    return Discrimination(
        basis=sample.basis,
        level=level,
        roc=Curve(counts.fp[steps] / counts.non_events, sensitivity),
        roc_band=Band(roc.BAND_GRID, lower[0], upper[0]),
        precision_recall=Curve(sensitivity[1:], roc.precision(counts)[steps[1:] - 1]),
        precision_band=Band(roc.BAND_GRID, lower[1], upper[1]),
        gains=Curve((counts.tp[steps] + counts.fp[steps]) / cases.n, sensitivity),
        top_shares=_top_shares(
            ranked, np.empty((len(roc.TOP_SHARES), 0)) if replicates is None else replicates.fixed[-1].gains, level
        ),
        score_edges=edges,
        event_counts=np.histogram(values, edges, weights=cases.weight * cases.outcome)[0],
        non_event_counts=np.histogram(values, edges, weights=cases.weight * ~cases.outcome)[0],
        bands=bands_of(sample.once().for_ranking(), level),
        landmarks=landmarks_of(sample, decision),
        estimates=tuple(estimates),
        roc_part=operating.roc_part.text if operating.roc_part else "",
    )


def _top_shares(sample: Sample, replicates: Floats, level: float) -> tuple[TopShare, ...]:
    """Shares of fewer than ten cases are left out."""
    gains = np.column_stack([roc.gains(sample.counts, roc.TOP_SHARES), *intervals.percentiles(replicates, level)])
    return tuple(
        TopShare(float(share), *gain.tolist(), *(gain / share).tolist())
        for share, gain in zip(roc.TOP_SHARES, gains, strict=True)
        if share * sample.cases.n >= 10
    )


def _edges(values: Floats, first_distinct: Floats, is_probability: bool) -> Floats:
    """A bin for each value of a coarse score, such as a decile; else equal bins over the range."""
    distinct = np.unique(first_distinct)
    if not is_probability and 1 < len(first_distinct) <= BINS:
        gap = np.diff(distinct).min()
        if np.ptp(distinct) / gap < 2 * BINS:
            return distinct[0] + gap * (np.arange(np.ceil(np.ptp(distinct) / gap) + 2) - 0.5)
    if is_probability:
        top = min((t for t in (0.01, 0.025, 0.05, 0.1, 0.25, 0.5) if t >= values.max()), default=1.0)
        return np.linspace(0, top, BINS + 1)
    return np.histogram_bin_edges(values, BINS)
