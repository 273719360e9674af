"""The baseline's shares by bin and today's, made fit to compare."""

from dataclasses import dataclass

import numpy as np

from fitreport.estimates import FEWEST_SHOWN
from fitreport.stats.arrays import Floats, Ints
from fitreport.stored.summary import Distribution

# Up to this many levels each have a bin. Among more, a level needs these cases in the smaller sample, and this share.
FEW_LEVELS, CASES_FOR_A_BIN, SMALLEST_BIN = 30, 20, 0.005
# With this share in levels too rare to name, luck also picked the named ones, so the baseline counts half.
LONG_TAIL = 0.05


@dataclass(frozen=True)
class Aligned:
    before: Floats
    now: Floats
    sizes: tuple[float, float]
    """The effective cases behind each."""
    cases_before: float
    places: Ints
    """The place here of each of the baseline's bins. Rare levels share one."""


def aligned(stored: Distribution, counts: Floats, dropped_now: float, size: float) -> Aligned:
    """`counts` are of all today's rows, as cases or shares. `dropped_now` of them could not be used."""
    now, kept_now = counts / counts.sum(), counts.sum() - dropped_now
    kept, dropped = np.array(stored.counts), np.array(stored.dropped or 0.0)
    # Today's dropped rows show a shift before their outcomes are known. So that like meets like, the baseline's
    # dropped rows stand against them, but never as a larger share.
    if dropped.any():
        share = dropped_now / kept_now * kept.sum() / dropped.sum() if kept_now > 0 else 1
        kept = kept + dropped * min(share, 1)
    before, sizes, places = kept / kept.sum(), (stored.effective_cases, size), np.arange(len(now))
    if stored.levels is not None:
        before = _allowing_for_rare_levels(stored, before, now)
        sizes = (sizes[0] / 2, sizes[1]) if before[-2] > LONG_TAIL else sizes
    if len(stored.levels or ()) > FEW_LEVELS:
        places = _merged_levels(before, now, min(sizes))
        before, now = np.bincount(places, before), np.bincount(places, now)
    return Aligned(before, now, sizes, float(kept.sum()), places)


def _allowing_for_rare_levels(stored: Distribution, before: Floats, now: Floats) -> Floats:
    """The baseline's shares, with those of its barely named levels moved to the rest as far as chance would have it.

    Among many rare levels, some were common enough to be named by luck. Another sample of the same population has
    fewer cases in those and more in the rest, by about the share of the levels at the limit (Good and Turing).
    """
    cases = before[:-2] * stored.effective_cases
    lucky = np.where(cases < 2 * FEWEST_SHOWN, before[:-2], 0)
    moved = min(now[-2] - before[-2], before[-2], 0.8 * lucky.sum())
    return before + moved * np.r_[-lucky / lucky.sum(), 1, 0] if moved > 0 else before


def _merged_levels(before: Floats, now: Floats, fewest_cases: float) -> Ints:
    """Each bin's place once the levels that are rare on both sides are joined in runs. Their PSI would be noise."""
    least = float(np.clip(CASES_FOR_A_BIN / fewest_cases, SMALLEST_BIN, 1 / FEW_LEVELS))
    is_rare = np.r_[(before + now)[:-2] / 2 < least, False, False]
    runs = ((before * is_rare).cumsum() - before / 2) / least
    own = np.where(is_rare, len(before) - 2 + runs.astype(int), np.arange(len(before)))
    own[-2:] = own.max() + np.array([1, 2])
    return np.unique(own, return_inverse=True)[1]
