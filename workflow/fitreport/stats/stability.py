"""The population stability index, and what chance alone makes of it."""

import numpy as np
from scipy.special import betainc, chdtr, chdtrc, chdtri, chndtrinc, ndtri, stdtrit, xlogy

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


def g_test(before: Floats, now: Floats, cases_before: float, cases_now: float) -> float:
    """The p-value of the likelihood-ratio test that two samples share one distribution, with Williams's correction.

    It needs no draws, so it reaches the far tail that a schedule of many checks calls for.
    """
    table = np.array([before * cases_before, now * cases_now])[:, before + now > 0]
    if (df := table.shape[1] - 1) < 1:
        return 1.0
    rows, columns, n = table.sum(1), table.sum(0), table.sum()
    statistic = 2 * xlogy(table, table * n / np.outer(rows, columns)).sum()
    # A weighted bin may hold a fraction of a case, which would inflate the correction without bound.
    correction = 1 + (n * (1 / rows).sum() - 1) * (n * (1 / np.maximum(columns, 1)).sum() - 1) / (6 * n * df)
    return float(chdtrc(df, max(statistic, 0) / max(correction, 1)))


def rise_p(before: float, now: float, cases_before: float, cases_now: float) -> float:
    """The one-sided p-value of a rise in a share, for counts that need not be whole.

    Given their sum, the count now of the rarer kind is taken as binomial. That has heavier tails than Fisher's
    hypergeometric, and is all but the same for a rare share.
    """
    if not now > before:
        return 1.0
    if before * cases_before + now * cases_now > (cases_before + cases_now) / 2:
        before, now, cases_before, cases_now = 1 - now, 1 - before, cases_now, cases_before
    return float(betainc(now * cases_now, before * cases_before + 1, cases_now / (cases_before + cases_now)))


def effective_in_clusters(table: Floats, tail: float) -> float:
    """How many independent rows the shares by bin are worth, from the weight of each cluster (row) in each bin.

    It goes by the contrast of bins that varies most between clusters: the largest eigenvalue of Rao and Scott's
    design effects. As in Korn and Graubard's rule, few clusters count for less at a p-value as small as `tail`.
    """
    table = table[table.sum(1) > 0][:, table.sum(0) > 0] / table.sum()
    clusters, shares = len(table), table.sum(0)
    if clusters < 2 or len(shares) < 2:
        return 0.0
    residuals = (table - np.outer(table.sum(1), shares)) / np.sqrt(shares)
    variance = np.linalg.norm(residuals, 2) ** 2 * clusters / (clusters - 1)
    return float((ndtri(tail) / stdtrit(clusters - 1, tail)) ** 2 / max(variance, 1e-300))


def tail_chance(found: float, by_chance: Floats) -> float:
    """The chance of a PSI this large. Beyond the draws it comes from a chi-square with their mean and variance."""
    if not (mean := by_chance.mean()) or not (variance := by_chance.var()):
        return 1.0
    return max(float(chdtrc(2 * mean**2 / variance, 2 * mean * found / variance)), float(np.mean(by_chance >= found)))
