"""Rows of three classes, one of them rare, with their true probabilities."""

import numpy as np
import pandas as pd
from scipy.special import softmax

NAMES = ["a", "b", "rare"]


def class_rows(n, seed=0):
    random = np.random.default_rng(seed)
    u, v = random.normal(size=(2, n))
    truth = softmax(np.column_stack([0 * u, 1.2 * u - 0.3, v - 2.2]), axis=1)
    label = (random.random(n)[:, None] > truth.cumsum(axis=1)[:, :-1]).sum(axis=1)
    return pd.DataFrame(truth, columns=NAMES).assign(u=u, v=v, y=np.array(NAMES)[label])


def class_config(model=None, data=None, **more):
    return {
        "data": {"outcome": "y", "classes": NAMES} | (data or {}),
        "models": {"m": model or {"scores": {name: name for name in NAMES}}},
        "bootstrap": {"replicates": 0},
        "lack_of_fit": False,
    } | more


def scaled(frame, name, factor):
    """With one class's odds multiplied by the factor."""
    columns = frame[NAMES].assign(**{name: frame[name] * factor})
    return frame.assign(**columns.div(columns.sum(axis=1), axis=0))
