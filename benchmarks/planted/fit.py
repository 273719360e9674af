"""Models that miss something, and models that miss nothing.

A fault's size is the mean gap between the true probabilities and those of the best model of the formula's form.
"""

import numpy as np
import pandas as pd
from scipy.special import expit

from planted import MEAN_GAP, amount_for, best_fit

SHAPES = {
    "curve": lambda a, b, c, at: (a - at) ** 2,
    "product": lambda a, b, c, at: a * b,
    "column": lambda a, b, c, at: a,
    "step": lambda a, b, c, at: np.sign(a - at),
    "corner": lambda a, b, c, at: 1.0 * (a > at) * (b > 0),
    "kink": lambda a, b, c, at: np.abs(a - at),
    # No test that names a fault has any of these shapes.
    "wave": lambda a, b, c, at: np.sin((2.5 + at) * a + 5 * at),
    "band": lambda a, b, c, at: 1.0 * (np.abs(a - at) < 0.4),
    "disc": lambda a, b, c, at: 1.0 * (np.hypot(a - at, b) < 1),
    "ridge": lambda a, b, c, at: np.exp(-((a - b - at) ** 2)),
    "largest of three": lambda a, b, c, at: np.maximum(np.maximum(a, b), c + at),
    "slope by a square": lambda a, b, c, at: np.tanh(a) * (np.minimum(b**2, 4) - 1),
    "three-way": lambda a, b, c, at: np.tanh(a) * np.tanh(b) * np.tanh(c + at / 2),
}
"""What a fault adds to the log-odds, by three of the columns. `at` lies between -1 and 1."""
POPULATION = 10_000


def plant(world, fault):
    random, kind = world.random, world.one_of(SHAPES)
    terms, sign, at = random.integers(3, 8), world.one_of([-1, 1]), random.uniform(-1, 1)
    # The last column is searched, but is not in the model.
    along = [terms, 0, 1] if kind == "column" else random.permutation(terms)[:3]
    slopes, correlation = random.normal(size=terms), random.uniform(0, 0.4)
    slopes *= random.uniform(0.5, 1.4) / np.linalg.norm(slopes)

    def correlated(normals):
        return np.sqrt(1 - correlation) * normals[:, 1:] + np.sqrt(correlation) * normals[:, :1]

    def truth(x, amount):
        return x[:, :terms] @ slopes + sign * amount * SHAPES[kind](*x[:, along].T, at)

    def gap(amount):
        risk = expit(world.intercept(log_odds := truth(population, amount)) + log_odds)
        return np.abs(risk - best_fit(population[:, :terms], risk)).mean()

    population = correlated(random.normal(size=(POPULATION, terms + 2)))
    amount = amount_for(gap, fault * MEAN_GAP * world.rate)
    x = correlated(np.column_stack([world.normal() for _ in range(terms + 2)]))
    start, frame = world.intercept(truth(population, amount)), pd.DataFrame(x).add_prefix("x")
    names, model = list(frame), {"formula": " + ".join(frame.columns[:terms])}
    frame["y"] = world.outcomes(expit(start + truth(x, amount)))
    if not fault and random.random() < 0.2:
        return world.planted(
            kind, frame.assign(p=expit(start + truth(x, 0))), {"score": "p"}, lack_of_fit={"columns": names}
        )
    return world.planted(kind, frame, model, lack_of_fit={"columns": names[terms:]})
