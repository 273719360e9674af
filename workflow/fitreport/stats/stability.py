"""The population stability index, and what chance alone makes of it."""

import numpy as np

from fitreport.stats.arrays import Floats

DRAWS = 4000


def psi(before: Floats, now: Floats, cases_before: float, cases_now: float) -> Floats:
    """From shares by bin, along the last axis. A bin that is empty on one side gets half a case there."""
    # Half a case of a small sample may be more than the other side's whole share, and that would be a made-up shift.
    before, now = (
        np.where(before > 0, before, np.minimum(0.5 / cases_before, now)),
        np.where(now > 0, now, np.minimum(0.5 / cases_now, before)),
    )
    return np.vecdot(now - before, np.log(np.divide(now, before, out=np.ones_like(now), where=before > 0)))


def psi_by_chance(before: Floats, now: Floats, cases_before: float, cases_now: float) -> Floats:
    """Its values in pairs of samples drawn from the pooled shares.

    The usual chi-square approximation raises too many alarms in batches of a few hundred rows.
    """
    pooled, random = before * cases_before + now * cases_now, np.random.default_rng(0)
    sizes = max(round(cases_before), 1), max(round(cases_now), 1)
    first, second = (random.multinomial(size, pooled / pooled.sum(), DRAWS) / size for size in sizes)
    return psi(first, second, *sizes)
