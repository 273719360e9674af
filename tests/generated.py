"""Data files and configs drawn from a seed, leaning to the odd cases."""

import numpy as np
import pandas as pd

SCORES = ["risk"] * 5 + ["log_odds", "constant", "calls", "percent", "huge", "coarse", "exact", "perfect", "narrow"]
FORMULAS = ["x", "x", "x + z", "x + g", "x * g", "g", "1", "narrow", "ns(x, df=3)", "x + perfect", "log_odds", "0 + x"]
THRESHOLDS = [None, None, 0.5, 0.1, 0, 1, "youden", "max_f1", "max_mcc", "max_accuracy", "closest_corner"]
TARGETS = [{"sensitivity": 0.9}, {"sensitivity": 1}, {"specificity": 0.95}, {"precision": 0.8}, {"flag_rate": 0.1}]
HOLDOUTS = [{"fraction": 0.3}, {"fraction": 0.5}, {"column": "part", "value": "test"}]


class Draws:
    def __init__(self, seed):
        self.random = np.random.default_rng(seed)

    def one(self, *options):
        return options[self.random.integers(len(options))]

    def some(self, chance, **options):
        return {key: value for key, value in options.items() if self.random.random() < chance}

    def frame(self):
        random, n = self.random, self.one(6, 15, 40, 61, 120, 120, 400)
        x, z = random.normal(size=(2, n))
        log_odds = self.one(0, 1, 1, 3, -1) * x + self.one(0, 0, -1, -3.5, 2)
        y = (random.logistic(size=n) < log_odds).astype(int)
        y[:2] = self.one((0, 1), (0, 1), (0, 1), (0, 0))
        risk, first = 1 / (1 + np.exp(-log_odds - self.one(0, 0.5) * z)), np.arange(n) < self.one(1, 3)
        scores = {
            "risk": risk, "log_odds": log_odds, "constant": self.one(0, 0.3, 7), "calls": (risk > 0.5) * 1,
            "percent": (100 * risk).round(1), "coarse": risk.round(1), "exact": np.where(first, y, risk),
            "huge": np.where(first, self.one(-1.797e308, 1.797e308, 1e300, -99), risk), "perfect": 0.1 + 0.8 * y,
            "narrow": self.one(0.3, 1e9) * (1 + 2.3e-16 * (x > 0)),
        }  # fmt: skip
        others = {
            "g": random.choice(["a", "b", "<c> & $d$", "e" * 300], n, p=[0.5, 0.3, 0.15, 0.05]),
            "site": random.integers(self.one(2, 5, 12, 40), size=n),
            "count": random.integers(self.one(0, 1), self.one(3, 50), size=n),
            "weight": random.lognormal(0, self.one(0.3, 2), n),
            "amount": random.lognormal(3, 1, n).round(2),
            "part": random.choice(["train", "train", "test"], n),
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(self.one(3, 400), size=n), "D"),
        }
        gaps = random.random(n) < self.one(0, 0, 0.2)
        return pd.DataFrame({"y": y, "x": x, "z": np.where(gaps, np.nan, z), **scores, **others})

    def model(self):
        if self.one(True, False):
            return {"score": self.one(*SCORES)} | self.some(0.1, direction="lower")
        ways = self.one({}, {}, {}, {"method": "firth"}, {"link": self.one("probit", "cloglog", "cauchit")})
        return {"formula": self.one(*FORMULAS)} | ways

    def config(self):
        one, some = self.one, self.some
        weights = one({"column": "count", "kind": "frequency"}, {"column": "weight", "kind": "sampling"})
        data = some(0.25, weights=weights, cluster="site", holdout=one(*HOLDOUTS), time="day", unseen_levels="drop")
        costs = {"false_positive": one(1, 5, 0), "false_negative": one(1, 20, "amount")} | some(0.4, prevalence=0.02)
        checks = [{"measure": one("auc", "sensitivity", "brier", "precision"), "at_least": 0.6}]
        config = {
            "data": {"path": "data.csv", "outcome": "y", **data},
            "models": {f"m{number}": self.model() for number in range(one(1, 1, 1, 2, 2, 3))},
            "bootstrap": {"replicates": one(0, 5, 60, 60, 200), "level": one(0.95, 0.95, 0.5, 0.99)},
            "profile": one("general", "teaching", "clinical", "credit", "fraud"),
            "threshold": one(*THRESHOLDS, *TARGETS),
        }
        config |= some(0.3, costs=costs, subgroups=one(["g"], ["site"], ["g", "part"]), checks=checks, bin_rows=True)
        config |= some(0.2, positive_when="at_or_above", beta=2)
        return config | (some(0.4, threshold="min_cost") if "costs" in config else {})

    def with_recipes(self, config):
        """The same, with fewer resamples, and a first model that imputes, chooses or grows trees."""
        one = self.one
        choice = one({}, {"select": "backward"}, {"penalty": "lasso"}, {"penalty": {"alpha": 0.3, "lambda": 0.05}})
        glm = {"formula": one(*FORMULAS, "x + z + g", "z * g", "rcs(z, 3) + offset(x)")} | choice
        trees = {"formula": one("x", "x + z + g", "perfect"), "learner": one("boosting", "forest")}
        model = one(
            *(glm | {"impute": way} for way in ("simple", "indicator", "multiple")), trees | {"settings": {"trees": 5}}
        )
        plans = [{"folds": one(2, 4), "repeats": one(1, 2)}] * 2 + [{"column": "site"}]
        plan = one(*plans, {"forward": 2} if "time" in config["data"] else plans[0])
        bootstrap = config["bootstrap"] | {"replicates": one(0, 25)}
        config = config | {"models": config["models"] | {"m0": model}, "bootstrap": bootstrap, "cross_validation": plan}
        return config | self.some(0.2, cross_validation=None)
