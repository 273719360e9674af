"""The population stability index, and what chance alone makes of it."""

import numpy as np
from scipy.special import chdtr, chdtrc, chdtri, chndtrinc, ndtri

from fitreport.stats.arrays import Floats

DRAWS = 4000
LARGEST_STATISTIC = 1e6


def psi(before: Floats, now: Floats, cases_before: float, cases_now: float) -> Floats:
    """The PSI from shares by bin, along the last axis. A bin that is empty on one side gets half a case there."""
    # Half a case of a small sample may be more than the other side's whole share, and that would be a made-up shift.
    before, now = (
        np.where(before > 0, before, np.minimum(0.5 / cases_before, now)),
        np.where(now > 0, now, np.minimum(0.5 / cases_now, before)),
    )
    return np.vecdot(now - before, np.log(np.divide(now, before, out=np.ones_like(now), where=before > 0)))


def psi_by_chance(before: Floats, now: Floats, cases_before: float, cases_now: float, draws: int = DRAWS) -> Floats:
    """The PSI of pairs of samples drawn from the pooled shares.

    The usual chi-square approximation raises too many alarms in batches of a few hundred rows.
    """
    pooled, random = before * cases_before + now * cases_now, np.random.default_rng(0)
    sizes = max(round(cases_before), 1), max(round(cases_now), 1)
    first, second = (random.multinomial(size, pooled / pooled.sum(), draws) / size for size in sizes)
    return psi(first, second, *sizes)


def psi_interval(
    before: Floats, now: Floats, sizes: tuple[float, float], by_chance: Floats, level: float
) -> tuple[float, float]:
    """An interval for the PSI between the two populations, which the samples' own overstates.

    Near 0 it inverts the noncentral chi-square, scaled to the draws `by_chance`. Far from 0 that is too narrow, so
    each end is also taken from samples drawn at the observed shares, and the outer one is kept.
    """
    if (df := len(before) - 1) < 1:
        return 0.0, 0.0
    found, tail = float(psi(before, now, *sizes)), (1 - level) / 2
    unit = 1 / sizes[0] + 1 / sizes[1]
    scale = max(float(np.quantile(by_chance, 1 - tail / 2)) / chdtri(df, tail / 2), unit)

    def inverted(chance: float, by: float) -> float:
        statistic = min(found / by, LARGEST_STATISTIC)
        return found * chndtrinc(statistic, df, chance) / statistic if chdtr(df, statistic) > chance else 0.0

    random, whole = np.random.default_rng(0), [max(round(size), 1) for size in sizes]
    first, second = (
        random.multinomial(n, each, len(by_chance)) / n for n, each in zip(whole, (before, now), strict=True)
    )
    draws = psi(first, second, *whole)
    middle, margin = 2 * found - draws.mean(), ndtri(1 - tail) * draws.std()
    lower, upper = min(inverted(1 - tail, scale), middle - margin), max(inverted(tail, unit), middle + margin)
    return float(np.clip(lower, 0, found)), float(max(upper, found))


def tail_chance(found: float, by_chance: Floats) -> float:
    """The chance of a PSI this large. Beyond the draws it comes from a chi-square with their mean and variance."""
    if not (mean := by_chance.mean()) or not (variance := by_chance.var()):
        return 1.0
    return max(float(chdtrc(2 * mean**2 / variance, 2 * mean * found / variance)), float(np.mean(by_chance >= found)))
