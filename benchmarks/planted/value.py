"""Rules that save a tenth of the cost of using no model, that save nothing, and that add a tenth."""

from dataclasses import dataclass
from functools import cache, partial

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import expit, logit, ndtr

from planted import Setting

SAVED = {"none": 0.1, "margin": 0.0, "twice": -0.1}
GRID = np.linspace(-6, 6, 4801)
DENSITY = np.exp(-(GRID**2) / 2) / np.exp(-(GRID**2) / 2).sum()


@dataclass(frozen=True)
class World:
    """The log odds are a line in a standard normal x, and the rule flags an x above the cut."""

    rows: int
    prevalence: float
    cut: float
    design: str = "plain"
    against: str = "none"
    """The policy that the costs make the better of flagging all and flagging none."""
    slope: float = 1.5


@cache
def risk_of(world):
    start = brentq(lambda a: DENSITY @ expit(a + world.slope * GRID) - world.prevalence, -20, 20)
    return lambda x: expit(start + world.slope * x)


def false_alarm_cost(world, saved):
    """The cost, beside 1 for a miss, at which the rule saves this share."""
    events, flagged = DENSITY * risk_of(world)(GRID), np.clip((GRID - world.cut) / (GRID[1] - GRID[0]) + 0.5, 0, 1)
    missed, false_alarms = events @ (1 - flagged), (DENSITY - events) @ flagged
    if world.against == "none":
        return float(((1 - saved) * world.prevalence - missed) / false_alarms)
    return float(missed / ((1 - saved) * (1 - world.prevalence) - false_alarms))


def draw(world, saved, random):
    n, design, risk, cost = world.rows, world.design, risk_of(world), false_alarm_cost(world, saved)
    x, luck, ward = random.normal(size=n), random.normal(size=n), np.arange(n) // 10
    if design == "clusters":
        x, luck = (0.6 * random.normal(size=n)[ward] + 0.8 * each for each in (x, luck))
    rows = pd.DataFrame({"y": (ndtr(luck) < risk(x)).astype(int), "p": risk(x)})
    data, model = {"outcome": "y"}, {"score": "p"}
    costs = {"false_positive": cost, "false_negative": 1}
    config = {"threshold": float(risk(world.cut)), "costs": costs, "lack_of_fit": False, "bootstrap": {"replicates": 0}}
    if design == "clusters":
        rows["ward"], data["cluster"] = ward, "ward"
    if design == "weights":
        rows["w"], data["weights"] = random.choice([1, 2, 4], n), {"column": "w", "kind": "sampling"}
        rows = rows[random.random(n) < 1 / rows.w]
    if design == "censoring":
        event, leaves = np.where(rows.y, random.random(n), 2), random.exponential(2, n)
        rows["y"], rows["time"] = rows.y * (event < leaves), np.minimum(event, leaves)
        data["follow_up"] = {"column": "time", "horizon": 1}
    if design == "costs by row":
        rows["miss"] = random.lognormal(-0.32, 0.8, n)
        rows["alarm"] = cost * rows.miss
        costs |= {"false_positive": "alarm", "false_negative": "miss"}
    if design == "stated prevalence":
        rows, costs["prevalence"] = rows[(rows.y == 1) | (random.random(n) < 0.2)], world.prevalence
    if design == "net benefit":
        rows["p"], config["threshold"] = expit(logit(rows.p) - logit(risk(world.cut)) + np.log(cost)), cost / (1 + cost)
        del config["costs"]
    if design in ("fit", "folds"):
        rows = rows.drop(columns="p").assign(x=x, a=random.normal(size=n), b=random.normal(size=n))
        model = {"formula": "x + a + b"}
        config |= {"bootstrap": {"replicates": 100}} if design == "fit" else {"cross_validation": {"repeats": 1}}
    return config | {"data": data, "models": {"m": model}}, rows


def useless(n, is_fitted, random):
    """Nothing bears on the outcome, the two policies cost the same, and the threshold is picked for the lowest cost."""
    rows = pd.DataFrame(random.normal(size=(n, 5)), columns=list("abcde")).assign(y=(random.random(n) < 0.25) * 1)
    return {
        "data": {"outcome": "y"},
        "models": {"m": {"formula": "a + b + c + d + e"} if is_fitted else {"score": "a"}},
        "costs": {"false_positive": 1, "false_negative": 3},
        "lack_of_fit": False,
        "bootstrap": {"replicates": 100},
    }, rows


LARGE = {
    "common events": World(4000, 0.25, 0.8),
    "rare events": World(50_000, 0.02, 1.8),
    "against flagging all": World(2500, 0.4, -0.5, against="all"),
    "clusters": World(4000, 0.25, 1.0, "clusters"),
    "weights": World(8600, 0.2, 1.0, "weights"),
    "censoring": World(5100, 0.25, 1.0, "censoring"),
    "costs by row": World(4000, 0.25, 1.0, "costs by row"),
    "stated prevalence": World(20_000, 0.05, 1.5, "stated prevalence"),
    "net benefit": World(4000, 0.25, 1.0, "net benefit"),
    "a fit": World(4000, 0.25, 1.0, "fit"),
    "a fit in folds": World(4000, 0.25, 1.0, "folds"),
}
SMALL = {
    "100 rows": World(100, 0.3, 0.7),
    "300 rows, costly misses": World(300, 0.08, -0.3, against="all"),
    "300 rows, costs by row": World(300, 0.2, -0.3, "costs by row", "all"),
}
SETTINGS = [
    Setting(f"{name}, {saved:.0%} saved", fault, partial(draw, world, saved), name in LARGE)
    for name, world in (LARGE | SMALL).items()
    for fault, saved in SAVED.items()
    if name in LARGE or fault != "twice"
] + [
    Setting("a useless score, tuned", "margin", partial(useless, 400, False)),
    Setting("a useless fit, tuned", "margin", partial(useless, 400, True)),
]
