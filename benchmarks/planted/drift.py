"""Held-out rows in which one input has changed, by a known PSI over the training deciles or levels."""

import numpy as np
import pandas as pd
from scipy.special import expit, logit, ndtr, ndtri

from planted import amount_for, calibration

MARGIN = 0.25
DECILES = ndtri(np.linspace(0, 1, 11))


def plant(world, fault):
    random, kind = world.random, world.one_of(["mean", "spread", "second peak", "gaps", "levels"])
    sign, gaps, peak = world.one_of([-1, 1]), random.uniform(0.08, 0.3), random.uniform(-2, 2)
    levels = random.dirichlet(np.full(random.integers(2, 9), 5))
    tilt = random.normal(size=len(levels))

    def shares(by):
        if kind == "mean":
            return np.diff(ndtr(DECILES - sign * by))
        if kind == "spread":
            return np.diff(ndtr(DECILES / (1 + by) ** sign))
        if kind == "second peak":
            return np.diff(ndtr(DECILES) + by * ndtr((DECILES - peak) / 0.3)) / (1 + by)
        if kind == "gaps":
            return expit(np.array([1, -1]) * (logit(gaps) + by))
        return (tilted := levels * np.exp(by * tilt)) / tilted.sum()

    by = amount_for(lambda by: (shares(by) - shares(0)) @ np.log(shares(by) / shares(0)), fault * MARGIN)
    is_later, z = world.cluster >= world.cluster[-1] * random.uniform(0.5, 0.75), world.normal()
    if kind == "levels":
        before, now = (np.searchsorted(shares(each).cumsum()[:-1], ndtr(z)) for each in (0, by))
        z = pd.Series(np.where(is_later, now, before)).map(dict(enumerate("abcdefgh")))
    elif kind == "gaps":
        z = np.where(ndtr(world.normal()) < np.where(is_later, shares(by)[0], gaps), np.nan, z)
    elif kind == "second peak":
        z = np.where(is_later & (ndtr(world.normal()) < by / (1 + by)), peak + 0.3 * z, z)
    else:
        z = np.where(is_later, z + sign * by if kind == "mean" else z * (1 + by) ** sign, z)
    others = {f"u{each}": world.normal() for each in range(random.integers(4))}
    frame = calibration.probabilities(world, 0)[1].assign(z=z, part=np.where(is_later, "later", "earlier"), **others)
    model = {"formula": " + ".join(["x", "z", *others])}
    return world.planted(kind, frame, model, data={"holdout": {"column": "part", "value": "later"}})
