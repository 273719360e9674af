"""Scores whose true AUC is 0.7 (no fault), 0.55 (the margin) or 0.5 (twice the margin's fault)."""

from functools import partial

import numpy as np
import pandas as pd
from scipy.special import ndtri

from planted import Setting

AUCS = {"none": 0.7, "margin": 0.55, "twice": 0.5}


def config(model=None, replicates=0, **data):
    return {
        "data": {"outcome": "y", **data},
        "models": {"m": model or {"score": "s"}},
        "bootstrap": {"replicates": replicates},
        "lack_of_fit": False,
    }


def outcomes(events, others):
    return np.repeat([1, 0], [events, others])


def normal(random, auc, events, others, spread=1.0):
    """The events' scores have this spread, and the others' have 1."""
    y = outcomes(events, others)
    noise = random.normal(size=len(y)) * np.where(y, spread, 1)
    return config(), pd.DataFrame({"y": y, "s": noise + y * ndtri(auc) * np.hypot(1, spread)})


def a_few_stand_out(random, auc, events, others):
    """Some events outrank every other row, and the rest are like non-events."""
    y = outcomes(events, others)
    return config(), pd.DataFrame({"y": y, "s": random.random(len(y)) + y * (random.random(len(y)) < 2 * auc - 1)})


def two_values(random, auc, events, others):
    y = outcomes(events, others)
    return config(), pd.DataFrame({"y": y, "s": 1 * (random.random(len(y)) < 0.2 + y * (2 * auc - 1))})


def weighted(random, auc, events, others):
    rows = normal(random, auc, events, others)[1]
    rows["w"] = random.lognormal(0, 0.6, len(rows)) * np.where(rows.y, 1, 10)
    return config(weights={"column": "w", "kind": "sampling"}), rows


def clustered(random, auc, events, others, clusters):
    """A fifth of the scores' variance is shared by the rows of one class in one cluster."""
    y = outcomes(events, others)
    site = random.integers(clusters, size=len(y))
    noise = np.sqrt(0.2) * random.normal(size=(clusters, 2))[site, y] + np.sqrt(0.8) * random.normal(size=len(y))
    return config(cluster="site"), pd.DataFrame({"y": y, "s": noise + y * ndtri(auc) * np.sqrt(2), "site": site})


def censored(random, auc, events, others):
    """About a fifth of the rows are lost before the horizon."""
    rows = normal(random, auc, events, others)[1]
    due, lost = np.where(rows.y, random.random(len(rows)), 2), random.exponential(4, len(rows))
    rows = rows.assign(y=1 * ((rows.y == 1) & (due <= lost)), t=np.minimum(due, lost))
    return config(follow_up={"column": "t", "horizon": 1}), rows


def fitted(random, auc, events, others):
    """One predictor with the AUC, and four of noise. What is fitted can do no better."""
    rows = normal(random, auc, events, others)[1]
    rows[["a", "b", "c", "d"]] = random.normal(size=(len(rows), 4))
    return config({"formula": "s + a + b + c + d"}, replicates=100), rows


WORLDS = {
    "normal, 7 events in 100": partial(normal, events=7, others=93),
    "normal, 50 events in 100": partial(normal, events=50, others=50),
    "wide events, 20 in 2,000": partial(normal, events=20, others=1980, spread=2.5),
    "wide events, 1,000 in 4,000": partial(normal, events=1000, others=3000, spread=2.5),
    "normal, 1,000 events in 100,000": partial(normal, events=1000, others=99_000),
    "a few stand out, 1,000 events in 2,000": partial(a_few_stand_out, events=1000, others=1000),
    "two values, 1,000 events in 5,000": partial(two_values, events=1000, others=4000),
    "weights, 1,000 events in 4,000": partial(weighted, events=1000, others=3000),
    "12 clusters, 200 events in 600": partial(clustered, events=200, others=400, clusters=12),
    "500 clusters, 1,000 events in 4,000": partial(clustered, events=1000, others=3000, clusters=500),
    "censored, 1,000 events in 4,000": partial(censored, events=1000, others=3000),
    "fitted, 60 events in 200": partial(fitted, events=60, others=140),
    "fitted, 1,000 events in 3,000": partial(fitted, events=1000, others=2000),
}
SETTINGS = [
    Setting(f"{name}, AUC {auc}", fault, partial(draw, auc=auc), has_1000_events=draw.keywords["events"] == 1000)
    for name, draw in WORLDS.items()
    for fault, auc in AUCS.items()
]
