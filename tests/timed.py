"""Generated follow-up, for the tests of Cox equations and of the search in a Cox fit."""

import numpy as np
import pandas as pd


def follow_up(rows=300, seed=1, fault=""):
    """Status 1 is the event and 2 competes with it. Times are whole months, so many tie."""
    random = np.random.default_rng(seed)
    x, z, g = random.normal(size=rows).round(2), random.normal(size=rows).round(2), random.integers(3, size=rows)
    event = 0.6 * x - 0.4 * z + 0.4 * (g == 1) + 0.5 * x**2 * (fault == "curve")
    rival = -0.9 + 0.5 * z + 0.9 * x**2 * (fault == "rival's curve")
    # Weibull times. A shape that differs from row to row makes the hazards cross.
    shape = {"levels": np.where(g == 2, 2.5, 0.8), "number": np.exp(0.4 * x)}.get(fault, 1)
    first, second, lost = random.exponential(size=(3, rows))
    times = np.array([60 * lost, 30 * (first / np.exp(event)) ** (1 / shape), 30 * second / np.exp(rival)])
    table = {"t": np.ceil(times.min(axis=0)), "status": times.argmin(axis=0), "x": x, "z": z}
    return pd.DataFrame(table).assign(
        g=np.array(list("abc"))[g], w=random.integers(1, 4, rows), id=np.arange(rows) // 3
    )


def config(models, horizon=12, competes=False, **data):
    follow = {"column": "t", "horizon": horizon, "censoring": "independent"} | ({"competing": [2]} if competes else {})
    values = {"positive": [1], "negative": [0] if competes else [0, 2]}
    return {
        "data": {"outcome": "status", **values, "follow_up": follow, **data},
        "models": models,
        "bootstrap": {"replicates": 0},
    }


def cox(formula="x + z + g", **keys):
    return {"m": {"formula": formula, "method": "cox", **keys}}
