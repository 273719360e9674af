"""Data and shorthand that many tests share."""

import numpy as np
import pandas as pd
from scipy.special import expit

from fitreport.resources import CONFIGS

COINS = pd.read_csv(CONFIGS / "coinflips.csv")
DATA_A = pd.DataFrame({"x": [0, 0, 0, 0, 1, 1, 1, 1], "y": [0, 0, 0, 1, 0, 1, 1, 1]})


def simulated(n=300, seed=0):
    """Two numbers and a category that all bear on y, and the true probability p."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({"a": random.normal(size=n), "b": random.normal(size=n), "g": random.choice(list("uvw"), n)})
    frame["p"] = expit(-0.6 + frame.a - 0.5 * frame.b + 0.6 * (frame.g == "v"))
    frame["y"] = (random.random(n) < frame.p).astype(int)
    return frame


def config(formula=None, *, data=None, replicates=0, **model):
    own = ("score", "link", "method", "direction", "impute", "penalty", "select", "learner", "settings")
    top = {key: model.pop(key) for key in list(model) if key not in own}
    return {
        "data": {"outcome": "y"} | (data or {}),
        "models": {"m": {"formula": formula} | model},
        "bootstrap": {"replicates": replicates},
    } | top


def row(findings, measure, point="", basis=None, model=None, group=""):
    """The one matching row of measures.csv, by default of the first model on the rows that it learnt from."""
    first = findings.estimates[0]
    key = (model or first.model, basis or first.basis, group, point, measure)
    [found] = [e for e in findings.estimates if (e.model, e.basis, e.group, e.point, e.measure) == key]
    return found


def cell(table, measure, point="", basis="external"):
    """The same, of the DataFrame that evaluate returns."""
    found = table[(table.measure == measure) & (table.point == point) & (table.basis == basis) & (table.group == "")]
    assert len(found) == 1
    return found.iloc[0]


def with_gaps(n=300, seed=0):
    """`simulated`, with a fifth of b and a tenth of g missing."""
    frame, random = simulated(n, seed), np.random.default_rng([seed, 1])
    return frame.assign(b=frame.b.mask(random.random(n) < 0.2), g=frame.g.mask(random.random(n) < 0.1))
