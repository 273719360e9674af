"""The region of one or two columns in which residuals stray most: a regression tree of depth two."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fitreport.stats.arrays import Bools, Floats, Ints

# A region needs this many cases, and this much information: about as many expected cases of its rarer class.
FEWEST_CASES, LEAST_INFORMATION = 20, 3.0


@dataclass(frozen=True)
class Side:
    """The rows whose code in one column is among `codes`."""

    column: int
    codes: Ints
    is_upper: bool


def worst_slice(
    columns: Sequence[Ints], ordered: Sequence[bool], residual: Floats, information: Floats, weight: Floats
) -> list[Side]:
    """`columns` hold small codes, of which 0 marks a missing value. Empty if no region is large enough."""
    sums = np.stack([residual, information, weight])

    def splits(rows: Bools) -> list[tuple[float, Side]]:
        """The two sides of the best split of these rows, each with its squared standardised residual."""
        best: list[tuple[float, Side]] = []
        own = sums[:, rows]
        for position, codes in enumerate(columns):
            by_code = np.array([np.bincount(codes[rows], each) for each in own])
            present = np.flatnonzero(by_code[1, 1:]) + 1
            if not ordered[position]:
                present = present[np.argsort(by_code[0, present] / by_code[1, present], kind="stable")]
            below = by_code[:, present].cumsum(axis=1)
            sides = np.stack([below[:, :-1], below[:, -1:] - below[:, :-1]])
            fits = ((sides[:, 1] >= LEAST_INFORMATION) & (sides[:, 2] >= FEWEST_CASES)).all(axis=0)
            if fits.any():
                gains = np.where(fits, sides[:, 0] ** 2 / sides[:, 1].clip(LEAST_INFORMATION), -1)
                cut = int(gains.sum(axis=0).argmax())
                if gains[:, cut].sum() > sum(gain for gain, _ in best):
                    halves = enumerate(np.split(present, [cut + 1]))
                    best = [(gains[k, cut], Side(position, np.sort(half), k == 1)) for k, half in halves]
        return best

    regions = []
    for gain, side in splits(np.ones(len(weight), bool)):
        inner = splits(np.isin(columns[side.column], side.codes))
        regions += [(gain, [side]), *((deeper, [side, second]) for deeper, second in inner)]
    return max(regions, key=lambda region: region[0])[1] if regions else []
