"""Groups that fare alike, and groups of which one is miscalibrated, ranked worse, or flagged at another rate."""

from functools import partial

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import expit, ndtri

from planted import Setting

GRID = ndtri((np.arange(400) + 0.5) / 400)


def risks(z, rate):
    """Probabilities with this mean, whose log-odds are normal. Their AUC is about 0.75."""
    return expit(brentq(lambda shift: expit(shift + GRID).mean() - rate, -12, 5) + z)


def draw(random, rows, rate, shares=(0.5, 0.5), ratio=1, auc_gap=0, flags=1, approvals=1, design="", fairness=False):
    """The faults are in the first group. `ratio` and `auc_gap` are against all rows, the others against the next."""
    group, z = random.choice(len(shares), rows, p=shares), random.normal(size=rows)
    first, share, cluster = group == 0, shares[0], np.arange(rows) // 10
    if design == "clusters":
        z = 0.8 * z + 0.6 * random.normal(size=rows)[cluster]
    cut = ndtri(0.4 if approvals == 1 else 0.5)
    if flags * approvals != 1:
        z = z + first * (cut - ndtri(1 - 0.6 * flags if approvals == 1 else 0.5 * approvals))
    risk, luck = risks(z, rate), random.normal(size=rows)
    if design == "clusters":
        luck = np.sqrt(0.9) * luck + np.sqrt(0.1) * random.normal(size=rows)[cluster]
    own = ratio * (1 - share) / (1 - ratio * share)
    score, risk = risk, risk * np.where(first, own, 1) / max(own, 1)
    if auc_gap:
        # Some of the group's outcomes owe nothing to the score. The AUC of all rows falls by the group's share of that.
        each = risks(GRID, rate)
        auc = (each * (np.cumsum(1 - each) - (1 - each) / 2)).sum() / (each.sum() * (1 - each).sum())
        lost = auc_gap / (1 - share) / (auc - 0.5)
        kept = abs(1 - lost)
        risk = np.where(first, kept * (risk if lost < 1 else risks(-z, rate)) + (1 - kept) * rate, risk)
    frame = pd.DataFrame({"g": [f"g{each}" for each in group], "p": score, "y": (luck < ndtri(risk)).astype(int)})
    data = {"outcome": "y"}
    if design == "clusters":
        frame["cluster"], data["cluster"] = cluster, "cluster"
    if design == "weights":
        frame["w"], data["weights"] = np.exp(0.5 * random.normal(size=rows)), {"column": "w", "kind": "sampling"}
    if design == "censoring":
        due, left = np.where(frame.y, random.uniform(0, 10, rows), 11), random.exponential(30, rows)
        frame["t"], frame["y"] = np.minimum(due, left), frame.y * (due < left)
        data["follow_up"] = {"column": "t", "horizon": 10}
    config = {"data": data, "models": {"m": {"score": "p"}}, "threshold": float(risks(cut, rate)), "lack_of_fit": False}
    config["bootstrap"] = {"replicates": 100 if design and fairness else 0}
    return config | ({"fairness": {"g": "g1"}} if fairness else {"subgroups": ["g"]}), frame


def setting(name, fault, rows, rate, **more):
    is_large = rows * rate == 1000 and "shares" not in more
    return Setting(f"{name}, {rows:,} rows", fault, partial(draw, rows=rows, rate=rate, **more), is_large)


TEN, UNEVEN = (0.1,) * 10, (0.15, 0.6, 0.25)
SETTINGS = [
    setting("alike", "none", 100, 0.3),
    setting("alike", "none", 4000, 0.25),
    setting("alike, rare events", "none", 25000, 0.04),
    setting("alike, ten groups", "none", 1000, 0.1, shares=TEN),
    setting("alike, with tiny groups", "none", 1500, 0.1, shares=(0.01, 0.96, 0.01, 0.01, 0.01), fairness=True),
    setting("alike, with fairness", "none", 4000, 0.25, fairness=True),
    setting("alike, weights", "none", 4000, 0.25, design="weights"),
    setting("alike, clusters", "none", 4000, 0.25, design="clusters", fairness=True),
    setting("alike, censoring", "none", 4000, 0.25, design="censoring"),
    setting("too few events", "margin", 4000, 0.25, ratio=0.8),
    setting("too many events, three groups", "margin", 10000, 0.2, ratio=1.25, shares=UNEVEN),
    setting("too few events, weights", "margin", 4000, 0.25, ratio=0.8, design="weights"),
    setting("too many events, clusters", "margin", 4000, 0.25, ratio=1.25, design="clusters"),
    setting("too few events, censoring", "margin", 4000, 0.25, ratio=0.8, design="censoring"),
    setting("lower AUC", "margin", 4000, 0.25, auc_gap=0.1),
    setting("lower AUC, three groups", "margin", 10000, 0.2, auc_gap=0.1, shares=UNEVEN),
    setting("fewer flags", "margin", 4000, 0.25, flags=0.8, fairness=True),
    setting("fewer approvals", "margin", 4000, 0.25, approvals=0.8, fairness=True),
    setting("far too few events", "twice", 4000, 0.25, ratio=0.64),
    setting("far too few events, clusters", "twice", 4000, 0.25, ratio=0.64, design="clusters"),
    setting("far lower AUC", "twice", 4000, 0.25, auc_gap=0.2),
    setting("far fewer approvals", "twice", 4000, 0.25, approvals=0.64, fairness=True),
]
