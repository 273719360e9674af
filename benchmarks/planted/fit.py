"""Models that miss a curve, a product, a column, a step or a region, and models that miss nothing.

A fault's size is the mean gap between the true probabilities and those of the best model of the formula's form.
"""

from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import expit, ndtr

from planted import Setting

MARGIN = 0.2
SIZES = {"none": 0, "margin": 1, "twice": 2}
SHAPES = {
    "curve": lambda x: x[:, 0] ** 2 - 1,
    "product": lambda x: x[:, 0] * x[:, 1],
    "column": lambda x: x[:, 4],
    "step": lambda x: np.sign(x[:, 3] - 0.5),
    "region": lambda x: (x[:, 1] > 0.3) * (x[:, 3] > 0) * 1.0,
    "kink": lambda x: np.abs(x[:, 1]),
    "wave": lambda x: np.sin(2 * x[:, 2]),
}
SLOPES = np.array([0.7, -0.5, 0.3, 0, 0])


@cache
def coefficients(shape: str, size: float, rate: float) -> tuple[float, float]:
    """The intercept and the fault's coefficient."""
    x = np.random.default_rng(0).normal(size=(20_000, 5))
    fault, design = SHAPES[shape](x), np.column_stack([np.ones(len(x)), x[:, :4]])

    def intercept(strength: float) -> float:
        return brentq(lambda a: expit(a + x @ SLOPES + strength * fault).mean() - rate, -30, 10, xtol=1e-4)

    def gap(strength: float) -> float:
        truth, fit = expit(intercept(strength) + x @ SLOPES + strength * fault), np.zeros(5)
        for _ in range(8):
            risk = expit(design @ fit)
            fit += np.linalg.solve(design.T * (risk * (1 - risk)) @ design, design.T @ (truth - risk))
        return np.abs(truth - risk).mean() - size * MARGIN * min(rate, 1 - rate)

    if not size:
        return intercept(0), 0
    # The gap shrinks again once a fault is so strong that it all but separates the classes.
    strength = brentq(gap, 0, next(each for each in (0.5, 1, 1.5, 2, 3, 5) if gap(each) > 0), xtol=1e-3)
    return intercept(strength), strength


@dataclass(frozen=True)
class World:
    fault: Literal["none", "margin", "twice"]
    events: int
    rate: float
    shape: str = "curve"
    design: Literal["plain", "weights", "clusters", "censoring", "score"] = "plain"

    def draw(self, random: np.random.Generator) -> tuple[dict[str, Any], pd.DataFrame]:
        n = round(self.events / self.rate)
        x, latent, cluster = random.normal(size=(n, 5)), random.normal(size=n), np.arange(n) // 10
        if self.design == "clusters":
            x = np.sqrt(0.7) * x + np.sqrt(0.3) * random.normal(size=x.shape)[cluster]
            latent = np.sqrt(0.8) * latent + np.sqrt(0.2) * random.normal(size=n)[cluster]
        intercept, strength = coefficients(self.shape, SIZES[self.fault], self.rate)
        y = ndtr(latent) < expit(intercept + x @ SLOPES + strength * SHAPES[self.shape](x))
        rows = pd.DataFrame(x, columns=list("abcdz")).assign(y=y * 1)
        data: dict[str, Any] = {"outcome": "y"}
        model, along = {"formula": "a + b + c + d"}, ["z"]
        if self.design == "clusters":
            rows["site"], data["cluster"] = cluster, "site"
        if self.design == "weights":
            rows["w"], data["weights"] = np.exp(0.5 * random.normal(size=n)), {"column": "w", "kind": "sampling"}
        if self.design == "censoring":
            time, lost = np.where(y, random.random(n), 2), random.exponential(3, n)
            rows["t"], rows["y"] = np.minimum(time, lost), (y & (time <= lost)) * 1
            data["follow_up"] = {"column": "t", "horizon": 1}
        if self.design == "score":
            rows["p"], model, along = expit(intercept + x @ SLOPES), {"score": "p"}, list("abcdz")
        config = {"data": data, "models": {"m": model}, "lack_of_fit": {"columns": along}}
        return config | {"bootstrap": {"replicates": 0}}, rows

    @property
    def setting(self) -> Setting:
        shape = "no fault" if self.fault == "none" else f"{self.shape} ({self.fault})"
        name = f"{shape}, {self.events:,} events, {self.rate:.0%}, {self.design}"
        return Setting(name, self.fault, self.draw, self.events == 1000)


# A false approval is likeliest with just enough events for a pass, so most faults of the margin's size have about that.
WORLDS = [
    World("none", 40, 0.4),
    World("none", 150, 0.15, design="clusters"),
    World("none", 1000, 0.4),
    World("none", 1000, 0.08),
    *(World("none", 1000, 0.25, design=design) for design in ("weights", "clusters", "censoring", "score")),
    World("margin", 60, 0.25, "product"),
    World("margin", 450, 0.4, "kink"),
    World("margin", 450, 0.4, "wave"),
    World("margin", 550, 0.25, "step"),
    World("margin", 700, 0.08, "column"),
    World("margin", 750, 0.25, "region", "weights"),
    World("margin", 700, 0.25, "column", "clusters"),
    World("margin", 750, 0.25, "curve", "censoring"),
    World("margin", 550, 0.25, "product", "score"),
    World("twice", 1000, 0.4, "wave"),
    World("twice", 1000, 0.25, "region", "clusters"),
    World("twice", 1000, 0.25, "kink", "censoring"),
    World("twice", 1000, 0.25, "product", "weights"),
]
SETTINGS: list[Setting] = [world.setting for world in WORLDS]
