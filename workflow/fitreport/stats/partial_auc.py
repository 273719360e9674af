"""The area under a part of the ROC curve."""

import numpy as np

from fitreport.stats.arrays import Floats
from fitreport.stats.choices import RocPart


def area(tp: Floats, fp: Floats, part: RocPart) -> Floats:
    """`tp` and `fp` have shape (replicate, step), from flagging none to flagging all. Ties are straight lines.

    Over sensitivities it is the area between the curve and the right-hand edge: the same with the classes swapped.
    """
    x, y = fp, tp
    if part.rate == "sensitivity":
        x, y = (each[:, -1:] - each[:, ::-1] for each in (tp, fp))
    end, whole = part.width * x[:, -1:], x[:, -1] * y[:, -1]
    steps = (x < end).sum(axis=1).max() + 1
    x, y = x[:, :steps], y[:, :steps]
    run, inside = np.diff(x), np.diff(np.minimum(x, end))
    rise = np.diff(y) * np.divide(inside, run, out=np.zeros(run.shape), where=run > 0)
    with np.errstate(invalid="ignore"):
        return (inside * (y[:, :-1] + rise / 2)).sum(axis=1) / whole


def standardized(raw: Floats, part: RocPart) -> Floats:
    """McClish's form, in which the diagonal has 0.5 and a perfect curve 1."""
    chance = part.width**2 / 2
    return (1 + (raw - chance) / (part.width - chance)) / 2
