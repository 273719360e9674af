"""Probabilities whose mean gap from the true ones is nothing, the margin, or twice the margin."""

import numpy as np
import pandas as pd
from scipy.special import expit

from planted import GRID, MEAN_GAP, amount_for, best_fit

LINES = {"level": lambda x, at: np.ones_like(x), "slope": lambda x, at: x - at}
BENDS = {
    "bend": lambda x, at: (x - at) ** 2 - 1,
    "wave": lambda x, at: np.sin((2.5 + at) * x + 5 * at),
    "step": lambda x, at: np.sign(x - at),
    "tail": lambda x, at: np.maximum(x - at, 0),
}
"""What a fault adds to the log-odds, by a standard normal. `at` lies between -1 and 1."""


def probabilities(world, fault, is_fitted=False):
    """The shape of the fault, and rows with a skewed predictor `x`, a score `p` and an outcome."""
    random, shapes = world.random, BENDS if is_fitted else LINES | BENDS
    kind, sign, at = world.one_of(shapes), world.one_of([-1, 1]), random.uniform(-1, 1)
    slope, skew = random.uniform(0.7, 1.8), random.uniform(-0.3, 0.3)

    def line(z):
        return slope * np.expm1(skew * z) / skew

    def truth(z, amount):
        return line(z) + sign * amount * shapes[kind](z, at)

    def gap(amount):
        start = world.intercept(truth(GRID, amount))
        risk = expit(start + truth(GRID, amount))
        return np.abs(risk - (best_fit(line(GRID), risk) if is_fitted else expit(start + line(GRID)))).mean()

    amount, z = amount_for(gap, fault * MEAN_GAP * world.rate), world.normal()
    start = world.intercept(truth(GRID, amount))
    y = world.outcomes(expit(start + truth(z, amount)))
    return kind, pd.DataFrame({"y": y, "x": line(z), "p": expit(start + line(z))})


def plant(world, fault):
    if world.random.random() < 0.9:
        return world.planted(*probabilities(world, fault), {"score": "p"})
    kind, frame = probabilities(world, fault, is_fitted=True)
    return world.planted(f"{kind}, a fit", frame, {"formula": "x"}, replicates=100)
