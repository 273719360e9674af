"""Held-out rows in which one input has moved, spread or lost values, by a known PSI over the training deciles."""

from functools import partial

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import expit, ndtr, ndtri

from planted import Setting
from planted.data import world

PSI = {"none": 0, "margin": 0.25, "twice": 0.5}
DECILES = ndtri(np.linspace(0, 1, 11))
GAPS, LEVELS = 0.1, np.array([0.4, 0.3, 0.2, 0.1])
DESIGNS = {
    "200 rows": (200, -0.5, ""),
    "1,000 events": (4000, 0.0, ""),
    "rare events": (20_000, -4.0, ""),
    "weights": (4000, 0.0, "weights"),
    "clusters": (4000, 0.0, "clusters"),
    "censoring": (4000, 0.0, "censoring"),
}


def shares(shape, by):
    if shape == "mean":
        return np.diff(ndtr(DECILES - by))
    if shape == "spread":
        return np.diff(ndtr(DECILES / (1 + by)))
    if shape == "gaps":
        return np.array([gaps := expit(np.log(GAPS / (1 - GAPS)) + by), 1 - gaps])
    return (tilted := LEVELS * np.exp(by * np.arange(4))) / tilted.sum()


def size_of(shape, psi):
    def excess(by):
        before, now = shares(shape, 0), shares(shape, by)
        return (now - before) @ np.log(now / before) - psi

    return brentq(excess, 0, 3) if psi else 0.0


def draw(design, shape, psi, random):
    keys, frame = world(random, *design)
    rows = len(frame)
    is_later = frame.site.to_numpy() >= rows // 20
    by, z = size_of(shape, psi), frame.z.to_numpy()
    if "cluster" in keys:
        z = 0.8 * z + 0.6 * random.normal(size=rows)[frame.site]
    if shape == "levels":
        before, now = (np.searchsorted(shares(shape, each).cumsum()[:-1], ndtr(z)) for each in (0, by))
        z = pd.Series(np.where(is_later, now, before)).map(dict(enumerate("abcd")))
    elif shape == "gaps":
        z = np.where(random.random(rows) < np.where(is_later, shares(shape, by)[0], GAPS), np.nan, z)
    else:
        z = np.where(is_later, z + by if shape == "mean" else z * (1 + by), z)
    frame = frame.assign(z=z, u=random.normal(size=rows), part=np.where(is_later, "later", "earlier"))
    keys["holdout"] = {"column": "part", "value": "later"}
    models = {"m": {"formula": "x + z + u"}}
    return {"data": keys, "models": models, "bootstrap": {"replicates": 0}, "lack_of_fit": False}, frame


SETTINGS: list[Setting] = [
    Setting(f"{shape}, {fault}, {name}", fault, partial(draw, design, shape, psi), design[0] == 4000)
    for fault, psi in PSI.items()
    for shape in (("mean", "spread", "gaps", "levels") if fault == "margin" else ("mean", "levels"))
    for name, design in DESIGNS.items()
]
