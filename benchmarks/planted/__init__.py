"""Data with a planted fault, and data with none, from settings that are drawn afresh for each run.

Each question has a module here. Its `plant(world, fault)` takes the fault's size in margins: 0, 1 or 2.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import expit, ndtr, ndtri

GRID = ndtri((np.arange(2000) + 0.5) / 2000)
"""Stands for a standard normal population."""
MEAN_GAP = 0.2
"""The margin of calibration, as a share of the rarer class's."""


class OutOfReachError(Exception):
    """This setting cannot hold a fault of that size, so another is drawn."""


@dataclass(frozen=True)
class Planted:
    kind: str
    config: dict[str, Any]
    rows: pd.DataFrame


@dataclass(frozen=True)
class World:
    """The number of rows, their event rate, and how they are sampled."""

    random: np.random.Generator
    size: str
    rows: int
    rate: float
    design: str
    cluster_size: int
    thinning: int
    """With weights, one non-event in so many is kept."""
    follow_up: float
    """With censoring, the mean time to it. The horizon is 1."""

    @classmethod
    def draw(cls, random, size):
        design = str(random.choice(["independent rows", "weights", "clusters", "censoring"]))
        thinning, follow_up = int(random.integers(1, 4)) if design == "weights" else 1, random.uniform(2, 8)
        if size == "any":
            kept = log_uniform(random, 100, 100_000)
            rate = log_uniform(random, max(0.01, 10 / kept), 0.5)
            rows = kept / (rate + (1 - rate) / thinning)
        else:
            events = log_uniform(random, 400, 2000) if size == "middling" else 1000
            seen = follow_up * -np.expm1(-1 / follow_up) if design == "censoring" else 1
            rows = events / seen / (rate := log_uniform(random, 0.05, 0.5))
        cluster_size = round(log_uniform(random, 2, min(20, rows / 12)))
        return cls(random, size, round(rows), rate, design, cluster_size, thinning, follow_up)

    @property
    def cluster(self):
        return np.arange(self.rows) // self.cluster_size

    def times(self, factor):
        return replace(self, rows=round(self.rows * factor))

    def one_of(self, options):
        return list(options)[self.random.integers(len(options))]

    def normal(self, most_shared=0.4):
        """A standard normal for each row. A cluster shares up to this much of its variance."""
        shared = self.random.uniform(0.02, most_shared) if self.design == "clusters" else 0
        own, common = self.random.normal(size=(2, self.rows))
        return np.sqrt(1 - shared) * own + np.sqrt(shared) * common[self.cluster]

    def outcomes(self, risk):
        return (ndtr(self.normal(most_shared=0.2)) < risk).astype(int)

    def intercept(self, log_odds):
        """What gives a population with these log-odds the world's event rate."""
        return brentq(lambda shift: expit(shift + log_odds).mean() - self.rate, -60, 60, xtol=1e-5)

    def planted(self, kind, frame, model, *, data=None, replicates=0, **config):
        """Samples a frame whose outcome is `y` by the design, and gives it a config."""
        keys, random = {"path": "rows.csv", "outcome": "y", **(data or {})}, self.random
        if self.design == "clusters":
            frame, keys["cluster"] = frame.assign(ward=self.cluster), "ward"
        if self.design == "weights":
            one_in, keys["weights"] = np.where(frame.y, 1, self.thinning), {"column": "w", "kind": "sampling"}
            frame = frame.assign(w=one_in * random.lognormal(0, random.uniform(0.1, 0.6), self.rows))
            frame = frame[random.random(self.rows) < 1 / one_in]
        if self.design == "censoring":
            due, lost = np.where(frame.y, random.random(self.rows), 2), random.exponential(self.follow_up, self.rows)
            frame = frame.assign(y=frame.y * (due <= lost), t=np.minimum(due, lost))
            keys["follow_up"] = {"column": "t", "horizon": 1}
        plain = {"data": keys, "models": {"m": model}, "bootstrap": {"replicates": replicates}, "lack_of_fit": False}
        return Planted(kind, plain | config, frame)


def log_uniform(random, low, high):
    return float(np.exp(random.uniform(np.log(low), np.log(high))))


def amount_for(size_of, wanted):
    """The least amount of a fault that has the wanted size. A size may shrink again as the amount grows."""
    if not wanted:
        return 0.0
    for most in (0.25, 0.5, 1, 2, 4):
        if size_of(most) > wanted:
            return brentq(lambda amount: size_of(amount) - wanted, 0, most, rtol=1e-3)
    raise OutOfReachError


def best_fit(columns, truth):
    """The probabilities of the logistic regression that endless rows would give."""
    design, risk = np.column_stack([np.ones(len(truth)), columns]), np.full(len(truth), truth.mean())
    log_odds = np.log(risk / (1 - risk))
    for _ in range(25):
        step = design @ np.linalg.solve(design.T * (risk * (1 - risk)) @ design, design.T @ (truth - risk))
        # Short steps keep Newton's method from overshooting where events are rare.
        risk = expit(log_odds := log_odds + step / max(1, step.std()))
        if step.std() < 1e-3:
            break
    return risk
