"""Folds that the data set: the values of a column, or stretches of time."""

import numpy as np

from fitreport.config.schema.models import MAX_FOLDS
from fitreport.data.holdout import Split
from fitreport.data.plan import Roles
from fitreport.data.request import Request
from fitreport.errors import InputError
from fitreport.stats.arrays import Ints


def blocks_of(split: Split, roles: Roles, request: Request) -> Ints | None:
    """Numbers the training rows' blocks from 0. Rows with no value are one more block, and undated ones get -1."""
    sheet, train, blocks = split.sheet, ~split.held_out, np.full(len(split.held_out), -1)
    column, forward = roles.fold, request.forward
    if column is not None:
        present, blocks[train] = np.unique(sheet.labels[column].codes[train], return_inverse=True)
        if not 2 <= len(present) <= MAX_FOLDS:
            raise InputError(
                f"`cross_validation.column` needs from 2 to {MAX_FOLDS:,} values, and '{column}' has {len(present):,} "
                "in the training rows. Name another, or use `folds`."
            )
        return blocks
    if forward is None or sheet.dates is None:
        return None
    dated = train & ~np.isnat(sheet.dates.days)
    day = np.unique(sheet.dates.days[dated], return_inverse=True)[1]
    counts = np.bincount(
        day, sheet.amounts[str(roles.weight)][dated] if request.data.weighting == "frequency" else None
    )
    if len(counts) <= forward:
        raise InputError(
            f"`cross_validation.forward` needs {forward + 1} different dates in the training rows, and there are "
            f"{len(counts)}. Ask for fewer stretches."
        )
    # Of about as many cases each, with each day whole and none empty.
    steps = np.arange(1, forward + 1)
    starts = np.searchsorted(counts.cumsum() - counts / 2, steps * counts.sum() / (forward + 1))
    starts = np.maximum.accumulate((starts - steps).clip(0, len(counts) - forward - 1)) + steps
    blocks[dated] = np.searchsorted(starts, day, side="right")
    return blocks
