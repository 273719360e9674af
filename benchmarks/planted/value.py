"""Rules that save a tenth of the cost of using no model, that save nothing, and that add a tenth.

A run's kind says how many standard errors a tenth is, as that bounds how often any test can decide.
"""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import expit

from planted import GRID, OutOfReachError, log_uniform

SAVED = (0.1, 0.0, -0.1)
ENOUGH = 3.24
"""The standard errors at which a 95% interval leaves out 0 nine times in ten."""


def plant(world, fault):
    random, rate, slope = world.random, world.rate, world.random.uniform(0.8, 2.2)
    start, against_all = world.intercept(slope * GRID), random.random() < 0.3
    share = random.uniform(0.4, 0.9) if against_all else min(rate * log_uniform(random, 0.4, 2), 0.8)
    cleared, events = round((1 - share) * len(GRID)), expit(start + slope * GRID) / len(GRID)
    cut, missed = GRID[cleared - 1 : cleared + 1].mean(), events[:cleared].sum()
    false_alarms, left = 1 - cleared / len(GRID) - (rate - missed), 1 - SAVED[fault]
    # A miss costs 1, and a false alarm whatever makes the rule save that much against the policy.
    cost = float(missed / (left * (1 - rate) - false_alarms) if against_all else (left * rate - missed) / false_alarms)
    if cost <= 0 or (cost * (1 - rate) < rate) != against_all:
        raise OutOfReachError
    x, stated = world.normal(), world.one_of([*["costs", "costs by row", "net benefit"] * 3, "a fit"])
    frame = pd.DataFrame({"x": x, "p": expit(start + slope * x), "miss": 1.0, "u": world.normal()})
    frame["y"], model = world.outcomes(frame.p), {"score": "p"}
    config = {"threshold": float(expit(start + slope * cut)), "costs": {"false_positive": cost, "false_negative": 1}}
    if stated == "costs by row":
        frame["miss"] = random.lognormal(-((spread := random.uniform(0.2, 0.9)) ** 2) / 2, spread, world.rows)
        frame["alarm"], config["costs"] = cost * frame.miss, {"false_positive": "alarm", "false_negative": "miss"}
    if stated == "net benefit":
        frame["p"], config = expit(slope * (x - cut) + np.log(cost)), {"threshold": cost / (1 + cost)}
    if stated == "a fit":
        model, config["replicates"] = {"formula": "x + u"}, 100
    planted = world.planted("", frame, model, **config)
    rows = planted.rows
    saving = rows.miss * np.where(rows.y, 1, -cost) * ((rows.x > cut) - float(against_all))
    errors = 0.1 * min(rate, cost * (1 - rate)) / standard_error(world, rows, saving)
    return replace(planted, kind=f"a tenth is {'over' if errors > ENOUGH else 'under'} {ENOUGH} standard errors")


def standard_error(world, rows, values):
    """Of a mean under the design, worked out apart from the product."""
    weight = rows.w if world.design == "weights" else pd.Series(1.0, rows.index)
    if world.design == "censoring":
        weight = ((rows.y == 1) | (rows.t >= 1)) * np.exp(np.minimum(rows.t, 1) / world.follow_up)
    influence = weight * (values - np.average(values, weights=weight)) / weight.sum()
    return max(np.linalg.norm(influence.groupby(rows.ward).sum() if "ward" in rows else influence), 1e-12)
