"""Does the event rate rise from each band of the score to the next?"""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from fitreport.evaluation.sample import Sample
from fitreport.stats import grades, intervals
from fitreport.stats.arrays import Floats

BANDS = 10


@dataclass(frozen=True)
class Bands:
    """Tenths of the cases, or fewer where scores tie, from the least likely event to the most."""

    first: Floats
    """The score at each band's least likely end; `last` at its other."""
    last: Floats
    cases: Floats
    events: Floats
    lower: Floats
    upper: Floats
    trend_p: float
    """One-sided, by Cochran and Armitage's test."""
    rises: bool
    """Whether that test shows a rise."""
    reversals: tuple[int, ...]
    """The bands whose rate lies below that of the one before, beyond chance among so many."""


def bands_of(sample: Sample, level: float) -> Bands:
    counts, cases = sample.counts, sample.cases
    flagged = counts.tp + counts.fp
    steps = np.unique(np.r_[np.searchsorted(flagged, np.arange(BANDS) / BANDS * flagged[-1]), len(flagged) - 1])[::-1]
    steps = steps[np.r_[-np.diff(flagged[steps]) > 1e-9, True]]
    size, events = -np.diff(flagged[steps]), -np.diff(counts.tp[steps])
    order, rate, z = np.arange(len(size)), events / size, intervals.critical_value(level)
    centred, mean = order - size @ order / size.sum(), events.sum() / size.sum()
    error = np.sqrt(mean * (1 - mean) * size @ centred**2)
    ends = [intervals.wilson(*each, z) for each in zip(rate, size, strict=True)]
    if not cases.independent:
        band = np.searchsorted(counts.levels[steps[1:-1] - 1], sample.scores.rank, side="right")
        terms = centred[band] * (cases.outcome - mean)
        error = max(error, cases.standard_error(terms - cases.weight @ terms / cases.n))
        ends = [grades.design_interval(cases.take(band == each), level) for each in order]
    lower, upper = np.transpose(ends)
    with np.errstate(invalid="ignore", divide="ignore"):
        falls = ndtr(z * np.diff(rate) / np.hypot((rate - lower)[:-1], (upper - rate)[1:]))
    reversals = np.flatnonzero(falls * len(falls) < 1 - level) + 1
    first, last = (sample.scores.value(counts.levels[each]) for each in (steps[:-1] - 1, steps[1:]))
    trend_p = float(ndtr(-centred @ events / error)) if error > 0 else np.nan
    rises = trend_p < round(1 - level, 12)
    return Bands(first, last, size, events, lower, upper, trend_p, rises, tuple(reversals.tolist()))
