"""Probabilities whose mean gap from the true ones is nothing, the margin, or twice the margin."""

from functools import cache, partial

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import expit, ndtr

from planted import Setting

MARGIN = 0.2
SIZES = {"none": 0, "margin": 1, "twice": 2}
SHAPES = {
    "too low": np.ones_like,
    "too high": lambda x: -np.ones_like(x),
    "too extreme": lambda x: 0.5 - x,
    "bent": lambda x: x**2 - 1.2,
    "wavy": lambda x: np.sin(4 * x),
}
"""What a fault adds to the log-odds, by a standard normal predictor."""


@cache
def strength(shape, intercept, slope, size):
    x = np.linspace(-5, 5, 2001)
    mass = np.exp(-(x**2) / 2) / np.exp(-(x**2) / 2).sum()

    def excess(amount):
        truth = expit(intercept + slope * x + amount * SHAPES[shape](x))
        return mass @ np.abs(truth - expit(intercept + slope * x)) - size * MARGIN * min(mass @ truth, 1 - mass @ truth)

    return brentq(excess, 0, 3) if size else 0.0


def draw(random, shape, fault, rows, intercept, slope, design):
    x = random.normal(size=rows)
    truth = expit(intercept + slope * x + strength(shape, intercept, slope, SIZES[fault]) * SHAPES[shape](x))
    luck, data = random.normal(size=rows), {"path": "rows.csv", "outcome": "y"}
    frame = pd.DataFrame({"p": expit(intercept + slope * x), "x": x})
    if design == "clusters":
        frame["ward"], data["cluster"] = np.arange(rows) // 10, "ward"
        luck = 0.2**0.5 * random.normal(size=rows)[frame.ward] + 0.8**0.5 * luck
    frame["y"] = (ndtr(luck) < truth).astype(int)
    if design == "weights":
        frame["w"], data["weights"] = np.where(frame.y, 1.0, 3.0), {"column": "w", "kind": "sampling"}
        frame = frame[random.random(rows) < 1 / frame.w]
    if design == "censoring":
        event, lost = np.where(frame.y, ndtr(luck) / truth, 2.0), random.exponential(3, rows)
        frame["t"], frame["y"] = np.minimum(event, lost), frame.y * (event <= lost)
        data["follow_up"] = {"column": "t", "horizon": 1}
    model = {"formula": "x"} if design == "a fit" else {"score": "p"}
    resamples = {"replicates": 100 if design == "a fit" else 0}
    return {"data": data, "models": {"m": model}, "bootstrap": resamples, "lack_of_fit": False}, frame


def setting(shape, fault, rows, intercept, design, has_1000_events=False):
    name = f"{'sound' if fault == 'none' else shape}, {rows:,} rows, intercept {intercept}, {design}"
    world = partial(draw, shape=shape, fault=fault, rows=rows, intercept=intercept, slope=1.2, design=design)
    return Setting(name, fault, world, has_1000_events)


def overfitted(random, rows, terms):
    """The right formula, with so many needless terms that its probabilities are too extreme by about the margin."""
    frame = pd.DataFrame(random.normal(size=(rows, terms))).add_prefix("x")
    model = {"formula": " + ".join(frame)}
    frame["y"] = (random.random(rows) < expit(0.3 * frame.x0 - 1.2)).astype(int)
    data = {"path": "rows.csv", "outcome": "y"}
    return {"data": data, "models": {"m": model}, "bootstrap": {"replicates": 100}, "lack_of_fit": False}, frame


DESIGNS = ("independent", "clusters", "weights", "censoring")
SETTINGS: list[Setting] = [
    *(setting("bent", "none", 4300, -1.5, design, True) for design in (*DESIGNS, "a fit")),
    setting("bent", "none", 28_000, -4, "independent", True),
    *(setting("bent", "none", rows, -1.5, design) for rows, design in zip((100, 300, 600, 900), DESIGNS, strict=True)),
    setting("bent", "none", 400, -1.5, "a fit"),
    setting("too high", "margin", 28_000, -4, "independent"),
    setting("too low", "margin", 1500, -1.5, "weights"),
    setting("too extreme", "margin", 4300, -1.5, "censoring"),
    setting("bent", "margin", 4300, -1.5, "clusters"),
    setting("wavy", "margin", 4300, -1.5, "independent"),
    Setting("overfitted, 2,000 rows", "margin", partial(overfitted, rows=2000, terms=60)),
    setting("too low", "twice", 2700, -1.5, "clusters", True),
    setting("too extreme", "twice", 4300, -1.5, "weights", True),
    setting("bent", "twice", 4300, -1.5, "censoring", True),
    setting("bent", "twice", 4300, -1.5, "a fit", True),
    setting("wavy", "twice", 4300, -1.5, "independent", True),
]
