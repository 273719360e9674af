"""A long table of counted cases, merged into the few cells that its resamples need.

Sums of multinomial counts are multinomial. So a resample of the cells has exactly the distribution of a resample of
the rows, for whatever is counted at the cells' edges. Every reported cut is such an edge.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from fitreport.evaluation.sample import Sample
from fitreport.resampling.draws import draws_counted_cases
from fitreport.stats.arrays import Floats, Ints
from fitreport.stats.cases import Cases
from fitreport.stats.roc import BAND_GRID
from fitreport.stats.threshold_counts import ThresholdCounts

CELLS = 4096
"""About the most that the whole sample is merged into. A table that is no longer is resampled as it is."""
# Each class is cut at so many quantiles: in the whole sample, and in a group.
QUANTILES, GROUP_QUANTILES = 128, 24
# Further shares at both ends of each class, where a few cases can carry much of the log loss.
TAILS = 0.5 ** np.r_[5:10, 10:33:2]
# A rule picks its threshold again close to where it did. Cells there start at one score, and widen by this factor.
WIDENING = 1.12


def can_merge(samples: list[Sample], models: int) -> bool:
    """Several models must share their resamples row by row, and a refit or a cost by row needs the rows themselves."""
    cases = samples[0].cases
    is_plain = draws_counted_cases(cases) and cases.as_sampled() is cases and cases.cost_if_wrong is None
    is_long = cases.is_tally and len(cases) > CELLS
    return models == 1 and is_plain and is_long and not any(each.basis.is_learnt_from for each in samples)


@dataclass(frozen=True)
class Merged:
    sample: Sample
    """A row for each band of scores and each outcome, at the band's mean score."""
    groups: dict[str, Ints]

    @classmethod
    def whole(cls, sample: Sample, cuts: Floats, points: Floats) -> Self:
        counts = sample.counts
        away = np.round(WIDENING ** np.arange(np.log(len(counts.tp)) / np.log(WIDENING))).astype(int)
        near_points = counts.step_at(points)[:, None] + np.r_[-away, away]
        # The precision-recall curve is read in steps, so it would jump by a whole band where its own band is drawn.
        near_grid = np.searchsorted(counts.tp, BAND_GRID * counts.events)[:, None] + [-4, -2, -1, 0, 1, 3]
        steps = np.r_[_quantile_steps(counts, QUANTILES), counts.step_at(cuts), near_points.ravel(), near_grid.ravel()]
        return cls(_cells(sample, _bands(counts, steps, sample.scores.rank))[0], {})

    @classmethod
    def by_group(cls, sample: Sample, groups: dict[str, Ints], cut: Floats) -> Self:
        """The groups share no row. Rows in none of them are kept too, so that each group's size varies."""
        rank, band, ends = sample.scores.rank, np.zeros(len(sample.cases), int), [1]
        for rows in groups.values():
            counts = ThresholdCounts.of(rank[rows], sample.cases.take(rows))
            steps = np.r_[_quantile_steps(counts, GROUP_QUANTILES), counts.step_at(cut)]
            band[rows] = ends[-1] + _bands(counts, steps, rank[rows])
            ends.append(band[rows].max() + 1)
        merged, bands = _cells(sample, band)
        starts = np.searchsorted(bands, ends)
        return cls(merged, dict(zip(groups, map(np.arange, starts, starts[1:]), strict=True)))


def as_cuts_of(sample: Sample, merged: Sample, cuts: Floats) -> Floats:
    """For cuts between the merged scores, those between the sample's own that flag the same cases."""
    own, coarse = sample.counts, merged.counts
    step = np.searchsorted(own.tp + own.fp, (coarse.tp + coarse.fp)[coarse.step_at(cuts)])
    levels = np.r_[np.inf, own.levels, -np.inf]
    middle = levels[step] / 2 + levels[step + 1] / 2
    return np.where(np.isinf(cuts), cuts, np.where(middle < levels[step], middle, levels[step + 1]))


def _quantile_steps(counts: ThresholdCounts, quantiles: int) -> Ints:
    shares = np.r_[np.linspace(0, 1, quantiles + 1), TAILS, 1 - TAILS]
    return np.concatenate([np.searchsorted(each, shares * each[-1]) for each in (counts.tp, counts.fp)])


def _bands(counts: ThresholdCounts, steps: Ints, rank: Floats) -> Ints:
    """Each row's band, where a band ends with the lowest rank that one of the steps flags."""
    return np.searchsorted(np.unique(-counts.levels[steps.clip(1, len(counts.levels)) - 1]), -rank)


def _cells(sample: Sample, band: Ints) -> tuple[Sample, Ints]:
    """Gives the merged sample, and the band of each of its rows."""
    cases, rank = sample.cases, sample.scores.rank
    weight = np.bincount(2 * band + cases.outcome, cases.weight)
    bands, outcome = np.divmod(cells := np.flatnonzero(weight), 2)
    lowest, highest = np.full((2, bands[-1] + 1), [[np.inf], [-np.inf]])
    np.minimum.at(lowest, band, rank)
    np.maximum.at(highest, band, rank)
    mean = np.bincount(band, cases.weight / np.bincount(band, cases.weight)[band] * rank)
    # Rounding must not carry a band's mean across a cut.
    scores = replace(sample.scores, rank=mean[bands].clip(lowest[bands], highest[bands]))
    merged = Cases(outcome == 1, weight[cells], cells, "frequency")
    return replace(sample, scores=scores, cases=merged, times=None), bands
