"""Confidence intervals, by formula and from replicates."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from scipy.special import expit, logit, ndtr, ndtri, stdtr, stdtrit

from fitreport.stats.arrays import Floats, Ints
from fitreport.stats.cases import Cases

# Fewer defined replicates than this say nothing about the tails.
FEWEST_REPLICATES = 20


def critical_value(level: float, cases: Cases | None = None) -> float:
    return critical_value_for_clusters(level, 0 if cases is None else cases.clusters)


def critical_value_for_clusters(level: float, clusters: int) -> float:
    """The normal quantile or, with clusters, Student's: a variance from few clusters is itself uncertain."""
    return float(stdtrit(clusters - 1, (1 + level) / 2) if clusters else ndtri((1 + level) / 2))


def level_for_classes(level: float, sizes: list[float]) -> float:
    """The level whose normal quantile is Student's for a figure to which each class adds a variance of 1 / its size.

    Such a variance is as uncertain as the rarest classes are small. The degrees of freedom are Satterthwaite's.
    """
    cases = np.maximum(sizes or [2], 2)
    df = (1 / cases).sum() ** 2 / (1 / (cases**2 * (cases - 1))).sum()
    return min(float(2 * ndtr(stdtrit(df, (1 + level) / 2)) - 1), 1 - 1e-12)


def wald_p(estimate: float, standard_error: float, cases: Cases) -> float:
    """The two-sided p-value against 0, from the same distribution as `critical_value`."""
    ratio = -abs(estimate / standard_error) if standard_error else np.nan
    return 2 * float(ndtr(ratio) if cases.cluster is None else stdtr(cases.units - 1, ratio))


def wilson(share: float, n: float, z: float) -> tuple[float, float]:
    """Wilson's score interval for a share of n cases."""
    middle = (share + z**2 / (2 * n)) / (1 + z**2 / n)
    half = z * np.sqrt(max(share * (1 - share), 0) / n + z**2 / (4 * n**2)) / (1 + z**2 / n)
    return 0.0 if share <= 0 else float(middle - half), 1.0 if share >= 1 else float(middle + half)


def on_logit_scale(estimate: float, standard_error: float, z: float) -> tuple[float, float]:
    """A Wald interval for the logit of a figure between 0 and 1, turned back."""
    half = z * standard_error / (estimate * (1 - estimate))
    return float(expit(logit(estimate) - half)), float(expit(logit(estimate) + half))


def percentiles(replicates: Floats, level: float) -> tuple[Floats, Floats]:
    """The central interval along the last axis, leaving out NaN. Infinite replicates count as extremes."""
    ordered, defined = _ordered(replicates)
    return _trimmed(ordered, defined, _tail(defined, level))


@dataclass(frozen=True)
class Tails:
    """The extremes of some curves at a few positions, which is all that their envelope and band depend on."""

    total: int
    defined: Ints
    """How many of the `total` replicates have a value at each position."""
    ends: Floats
    """Shape (2, position, rank): the lowest values, rising, and the highest, falling."""
    values: Floats
    """Each value that lies outside the narrowest band, with its place in the next two fields."""
    positions: Ints
    replicates: Ints

    @classmethod
    def of(cls, curves: Floats, level: float) -> "Tails":
        """`curves` has shape (position, replicate)."""
        (ordered, defined), total = _ordered(curves), curves.shape[-1]
        ranks = np.arange(_tail(np.array(total), level) + 1)
        ends = np.full((2, len(curves), len(ranks)), np.nan)
        for position in np.flatnonzero(defined >= FEWEST_REPLICATES):
            values = ordered[position, : defined[position]]
            count = min(len(ranks), len(values))
            ends[:, position, :count] = values[:count], values[::-1][:count]
        lower, upper = ends[:, np.arange(len(curves)), ranks[-1] * defined // max(total, 1), None]
        positions, replicates = np.divmod(np.flatnonzero((curves < lower) | (curves > upper)), max(total, 1))
        return cls(total, defined, ends, curves[positions, replicates], positions, replicates)


def envelope_and_band(pieces: Sequence[Tails], level: float) -> tuple[Floats, Floats, Floats, Floats]:
    """Pointwise percentiles of curves, given piece by piece, and a band that holds `level` of them whole.

    The band is the narrowest pair of order statistics, the same at every position, that holds that many.
    """
    total, ends = pieces[0].total, np.concatenate([each.ends for each in pieces], axis=1)
    starts = accumulate((len(each.defined) for each in pieces), initial=0)
    shifted = zip(pieces, starts, strict=False)
    columns = ((each.defined, each.values, each.positions + start, each.replicates) for each, start in shifted)
    defined, values, positions, replicates = map(np.concatenate, zip(*columns, strict=True))
    everywhere = np.arange(len(defined))
    holds, fails = 0, ends.shape[-1]
    while fails - holds > 1:
        trial = (holds + fails) // 2
        lower, upper = ends[:, everywhere, trial * defined // total]
        outside = (values < lower[positions]) | (values > upper[positions])
        if np.count_nonzero(np.bincount(replicates[outside])) <= (1 - level) * total:
            holds = trial
        else:
            # A value inside this band is inside every wider one.
            fails, values, positions, replicates = trial, values[outside], positions[outside], replicates[outside]
    pointwise = _tail(defined, level)
    whole = np.minimum(holds * defined // max(total, 1), pointwise)
    return *ends[:, everywhere, pointwise], *ends[:, everywhere, whole]


def _ordered(replicates: Floats) -> tuple[Floats, Ints]:
    ordered, total = np.sort(replicates, axis=-1), replicates.shape[-1]
    # NaN sorts last, and is seldom there to be counted.
    counted = ordered if np.isnan(ordered[..., -1:]).any() else ordered[..., :0]
    return ordered, total - np.isnan(counted).sum(axis=-1)


def _tail(defined: Floats, level: float) -> Floats:
    """How many replicates lie beyond each end: the bound is the (B + 1)α-th smallest of B."""
    return np.maximum(np.floor((defined + 1) * (1 - level) / 2 + 1e-9).astype(int) - 1, 0)


def _trimmed(ordered: Floats, defined: Floats, beyond: Floats) -> tuple[Floats, Floats]:
    if not ordered.shape[-1]:
        return np.full(defined.shape, np.nan), np.full(defined.shape, np.nan)

    def at(position: Floats) -> Floats:
        values = np.take_along_axis(ordered, np.asarray(position)[..., None], axis=-1)[..., 0]
        return np.where(defined >= FEWEST_REPLICATES, values, np.nan)

    return at(beyond), at(defined - 1 - beyond)
