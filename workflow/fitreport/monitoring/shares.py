"""The shares of the rows that rise when a feed breaks: gaps, new levels, values out of range, and one value."""

from collections.abc import Iterator

import numpy as np

from fitreport.evaluation.since_baseline import Share, ShareKind
from fitreport.monitoring.alignment import aligned
from fitreport.stats.intervals import critical_value, wilson
from fitreport.stats.stability import rise_p
from fitreport.stored.summary import Distribution, Tally

# A rise matters once it adds this much to the share, and multiplies its odds by this much.
LEAST_RISE, LEAST_ODDS_RATIO = 0.05, 1.5
# A column is stuck once its other values have shrunk to this part of their share, if they had at least that share.
STUCK_PART, LEAST_VARIED = 0.1, 0.01


def shares_of(stored: Distribution, tally: Tally, level: float) -> tuple[Share, ...]:
    return tuple(_shares(stored, tally, critical_value(level)))


def _shares(stored: Distribution, tally: Tally, z: float) -> Iterator[Share]:
    counts, now = np.array(stored.counts) + np.array(stored.dropped or 0.0), np.array(tally.shares)
    before = counts / counts.sum()
    sizes = stored.effective_cases * counts.sum() / sum(stored.counts), tally.effective_cases

    def share(what: ShareKind, before: float, now: float, sizes: tuple[float, float], limit: float) -> Share:
        before, now = min(float(before), 1), min(float(now), 1)
        lower, upper = wilson(now, sizes[1], z)
        p_value = rise_p(before, now, *sizes)
        return Share(what=what, before=before, now=now, lower=lower, upper=upper, limit=float(limit), p_value=p_value)

    yield share("missing", before[-1], now[-1], sizes, _limit(before[-1]))
    if stored.levels is not None:
        pair = aligned(stored, now, tally.dropped, tally.effective_cases)
        yield share("new_levels", pair.before[-2], now[-2], pair.sizes, _limit(pair.before[-2]))
    if stored.range is not None:
        yield share("outside", stored.outside, tally.outside, sizes, _limit(stored.outside))
    present, present_now = before[:-1].sum(), now[:-1].sum()
    if present and present_now and (usual := before[tally.commonest_bin] / present) <= 1 - LEAST_VARIED:
        among = sizes[0] * present, sizes[1] * present_now
        yield share("stuck", usual, tally.commonest / present_now, among, 1 - STUCK_PART * (1 - usual))


def _limit(before: float) -> float:
    by_odds = LEAST_ODDS_RATIO * before / (1 + (LEAST_ODDS_RATIO - 1) * before)
    # However high a share was, it matters if it comes to be nearly all the rows.
    return min(max(before + LEAST_RISE, by_odds), max(before + LEAST_VARIED, 1 - STUCK_PART * (1 - before)))
