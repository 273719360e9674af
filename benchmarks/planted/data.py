"""Rows with no score, outcomes that are no fair sample, and predictors that give the outcome away."""

from dataclasses import replace

import numpy as np
from scipy.special import ndtri

from planted import calibration

SOUND = ("a few gaps", "honest predictors")
FAULTS = ("unscored", "events first", "only the accepted", "leaking values", "leaking gaps")


def plant(world, fault):
    random, kind = world.random, world.one_of(FAULTS if fault else SOUND)
    frame, chance = calibration.probabilities(world, 0)[1].assign(z=world.normal()), random.random(world.rows)
    if kind == "honest predictors":
        frame["z"] = frame.z.mask(chance < random.uniform(0, 0.3))
    if kind == "leaking values":
        frame["z"] += np.sqrt(2) * ndtri(0.95) * frame.y
    if kind == "leaking gaps":
        frame["z"] = frame.z.where(chance < np.where(frame.y, 0.95, 0.05))
    has_predictors = kind in ("honest predictors", "leaking values", "leaking gaps")
    planted = world.planted(kind, frame, {"formula": "x + z"} if has_predictors else {"score": "p"})
    rows = planted.rows.copy()
    place, other = random.permutation(len(rows)) / len(rows), random.random(len(rows))
    if kind == "a few gaps":
        rows["p"], rows["y"] = (
            rows.p.mask(place < random.uniform(0, 0.03)),
            rows.y.mask(other < random.uniform(0, 0.04)),
        )
    if kind == "unscored":
        rows["p"] = rows.p.mask(place <= 0.05)
    if kind == "events first":
        # Observed over expected is then 1.25 among the rows with an outcome.
        rows["y"] = rows.y.mask((rows.y == 0) & (other < 0.2 / (1 - world.rate)))
    if kind == "only the accepted":
        rows["y"] = rows.y.mask(rows.p > rows.p.quantile(random.uniform(0.7, 0.93)))
    return replace(planted, rows=rows)
