"""Rows with no score, outcomes that are no fair sample, and predictors that give the outcome away."""

from functools import partial

import numpy as np
import pandas as pd
from scipy.special import expit, ndtri

from planted import Setting

DESIGNS = {
    "300 rows": (300, -1.0, ""),
    "rare events": (6000, -4.0, ""),
    "weights": (2000, -1.5, "weights"),
    "clusters": (2000, -1.5, "clusters"),
    "censoring": (2000, -1.0, "censoring"),
}


def world(random, rows, intercept, design):
    """The keys under `data`, and rows whose probability `p` is right."""
    site, keys = np.arange(rows) // 10, {"outcome": "y"}
    x = random.normal(size=rows)
    if design == "clusters":
        x, keys["cluster"] = 0.8 * x + 0.6 * random.normal(size=rows)[site], "site"
    frame = pd.DataFrame({"x": x, "z": random.normal(size=rows), "p": expit(intercept + x), "site": site})
    frame["y"] = (random.random(rows) < frame.p).astype(float)
    if design == "weights":
        frame["w"], keys["weights"] = random.lognormal(0, 0.6, rows), {"column": "w", "kind": "sampling"}
    if design == "censoring":
        event, end = np.where(frame.y == 1, random.random(rows), np.inf), random.uniform(0, 3, rows)
        frame["y"], frame["t"] = (event < end).astype(float), np.minimum(event, end)
        keys["follow_up"] = {"column": "t", "horizon": 1, "censoring": "independent"}
    return keys, frame


def few_gaps(random, frame):
    lost, waiting = random.random((2, len(frame)))
    return {"score": "p"}, frame.assign(p=frame.p.mask(lost < 0.02), y=frame.y.mask(waiting < 0.03))


def honest_predictors(random, frame):
    return {"formula": "x + z"}, frame.assign(z=frame.z.mask(random.random(len(frame)) < 0.1))


def unscored(random, frame):
    return {"score": "p"}, frame.assign(p=frame.p.mask(random.permutation(len(frame)) <= 0.05 * len(frame)))


def events_first(random, frame):
    """Observed over expected is 1.25 among the rows with an outcome."""
    lost = 0.2 / (1 - frame.y.mean())
    return {"score": "p"}, frame.assign(y=frame.y.mask((frame.y == 0) & (random.random(len(frame)) < lost)))


def only_accepted(random, frame):
    return {"score": "p"}, frame.assign(y=frame.y.mask(frame.p > frame.p.quantile(0.9)))


def leaking_values(random, frame):
    """An AUC of 0.95."""
    return {"formula": "x + z"}, frame.assign(z=frame.z + np.sqrt(2) * ndtri(0.95) * frame.y)


def leaking_gaps(random, frame):
    is_filled = random.random(len(frame)) < np.where(frame.y == 1, 0.95, 0.05)
    return {"formula": "x + z"}, frame.assign(z=frame.z.where(is_filled))


def draw(design, plant, random):
    keys, frame = world(random, *design)
    model, frame = plant(random, frame)
    return {"data": keys, "models": {"m": model}, "bootstrap": {"replicates": 0}, "lack_of_fit": False}, frame


FAULTS = {
    "none": (few_gaps, honest_predictors),
    "margin": (unscored, events_first, only_accepted, leaking_values, leaking_gaps),
}
SETTINGS: list[Setting] = [
    Setting(f"{plant.__name__.replace('_', ' ')}, {name}", fault, partial(draw, design, plant))
    for fault, plants in FAULTS.items()
    for plant in plants
    for name, design in DESIGNS.items()
]
