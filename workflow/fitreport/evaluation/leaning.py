"""Takes out of a calibration curve the bends that come from leaving rows out.

A fit leans away from the rows that it left out. So among rows that it scores much alike, as those of one category, the
events get slightly lower probabilities than the rest. Groups or knots that fall between them then show a false gap.
"""

from dataclasses import replace

import numpy as np

from fitreport.estimates import FEWEST_SHOWN
from fitreport.evaluation.sample import Sample

LARGE_TIE = 0.05
"""The share of the cases from which a tie can hold a knot, or the edge of a tenth."""
DECIMALS = 9
"""Rows with the same predictors may differ in their last bits."""


def has_large_tie(sample: Sample) -> bool:
    """Whether the reported fit gives many of the cases one score."""
    assert sample.reported_rank is not None
    cases = sample.cases
    sizes = np.bincount(np.unique(sample.reported_rank.round(DECIMALS), return_inverse=True)[1], cases.base_weight)
    share = sizes.max() / sizes.sum()
    return bool(share >= LARGE_TIE and share * cases.effective_cases >= FEWEST_SHOWN)


def in_reported_order(sample: Sample) -> Sample:
    """The ranks as a straight line in the reported fit's, which keeps their level and loses the leaning."""
    assert sample.reported_rank is not None
    reported, rank, weight = sample.reported_rank.round(DECIMALS), sample.scores.rank, sample.cases.base_weight
    centred, mean = reported - np.average(reported, weights=weight), np.average(rank, weights=weight)
    slope = max(weight @ (centred * (rank - mean)) / (weight @ centred**2), 0) if np.ptp(reported) else 0
    line = (mean + slope * centred).clip(rank.min(), rank.max())
    return replace(sample, scores=replace(sample.scores, rank=line))
