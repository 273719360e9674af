"""Scores whose true AUC is 0.7 (no fault), 0.55 (the margin) or 0.5 (twice the margin's fault)."""

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from planted import log_uniform

AUCS = (0.7, 0.55, 0.5)


def scores(world, y, auc):
    """A kind of score, and scores of that kind with this AUC."""
    kind, noise = world.one_of(["normal", "exponential", "a few stand out", "two values"]), world.normal()
    if kind == "normal":
        spread = log_uniform(world.random, 0.4, 2.5)
        return kind, noise * np.where(y, spread, 1) + y * ndtri(auc) * np.hypot(1, spread)
    if kind == "exponential":
        return kind, -np.log(ndtr(noise)) * np.where(y, auc / (1 - auc), 1)
    if kind == "a few stand out":
        return kind, ndtr(noise) + y * (world.random.random(world.rows) < 2 * auc - 1)
    return kind, 1 * (ndtr(noise) < world.random.uniform(0.05, 0.5) + y * (2 * auc - 1))


def plant(world, fault):
    y = world.outcomes(world.rate)
    kind, score = scores(world, y, AUCS[fault])
    frame = pd.DataFrame({"y": y, "s": score})
    if world.random.random() < 0.9:
        return world.planted(kind, frame, {"score": "s"})
    # One predictor has the AUC and the rest are noise, so what is fitted can do no better.
    frame["s"] = world.normal() + y * np.sqrt(2) * ndtri(AUCS[fault])
    frame = frame.assign(**{f"x{each}": world.normal() for each in range(world.random.integers(1, 6))})
    return world.planted("a fit", frame, {"formula": " + ".join(frame.columns[1:])}, replicates=100)
