"""Groups that fare alike, and groups of which the first is miscalibrated, ranked worse, or flagged at another rate."""

import numpy as np
import pandas as pd
from scipy.special import expit, ndtri

from planted import GRID, OutOfReachError

RATIO, AUC_GAP = 0.8, 0.1


def plant(world, fault):
    random, kind = world.random, world.one_of(["too few events", "too many events", "AUC", "flags", "approvals"])
    shares = [0.5, 0.5] if world.size == "1,000 events" else random.dirichlet(np.full(random.integers(2, 7), 3))
    group, z, slope = random.choice(len(shares), world.rows, p=shares), world.normal(), random.uniform(0.7, 1.8)
    first, share, ratio, start = group == 0, shares[0], RATIO**fault, world.intercept(slope * GRID)
    cut = ndtri(approved := random.uniform(0.4, 0.8))
    if kind in ("flags", "approvals"):
        z = z + first * (cut - ndtri(1 - (1 - approved) * ratio if kind == "flags" else approved * ratio))
    score = risk = expit(start + slope * z)
    if kind.endswith("events"):
        # The ratio is against all rows, of which the group is a part.
        ratio = ratio if kind == "too few events" else 1 / ratio
        if ratio * share > 0.9:
            raise OutOfReachError
        own = ratio * (1 - share) / (1 - ratio * share)
        score = score / np.where(first, own, 1) * min(own, 1)
    if kind == "AUC":
        # Some of the group's outcomes owe nothing to the score. The AUC of all rows falls by the group's share of that.
        each = expit(start + slope * GRID)
        auc = (each * (np.cumsum(1 - each) - (1 - each) / 2)).sum() / (each.sum() * (1 - each).sum())
        if (kept := abs(1 - (lost := fault * AUC_GAP / (1 - share) / (auc - 0.5)))) > 1:
            raise OutOfReachError
        ranked = risk if lost < 1 else expit(start - slope * z)
        risk = np.where(first, kept * ranked + (1 - kept) * world.rate, risk)
    frame = pd.DataFrame({"y": world.outcomes(risk), "p": score, "g": pd.Series(group).map("g{}".format)})
    config = {"threshold": float(expit(start + slope * cut)), "subgroups": ["g"]}
    if kind in ("flags", "approvals"):
        config |= {
            "subgroups": [],
            "fairness": {"g": "g1"},
            "replicates": 0 if world.design == "independent rows" else 100,
        }
    return world.planted(kind, frame, {"score": "p"}, **config)
