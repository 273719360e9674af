"""Several classes, with the fault in one of them. In half of the settings the last class is rare."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import expit, logit, ndtr, ndtri, softmax

from planted import MEAN_GAP, OutOfReachError, amount_for, log_uniform
from planted.calibration import BENDS, LINES

POPULATION = 20_000
SHAPES = LINES | BENDS


def scale(world):
    """The world resized so that its events are the cases of the rarest class; the classes' shares; and their kind."""
    if world.design == "censoring":
        raise OutOfReachError
    random = world.random
    shares, is_rare = np.sort(random.dirichlet(np.full(random.integers(3, 7), 6)))[::-1], random.random() < 0.5
    if is_rare:
        rare = log_uniform(random, 0.015, 0.04)
        shares = np.r_[shares[:-1] / shares[:-1].sum() * (1 - rare), rare]
    rows = world.rows if world.size == "any" else round(world.rows * world.rate / shares[-1])
    if rows * shares[-1] < 10 or rows > 70_000:
        raise OutOfReachError
    return replace(world, rows=rows, rate=shares[-1]), shares, "a rare class" if is_rare else "no rare class"


def labels(world, probabilities):
    return (ndtr(world.normal(most_shared=0.2))[:, None] > probabilities.cumsum(axis=-1)[..., :-1]).sum(axis=1)


def planted(world, kind, label, columns, model, count, **config):
    """With weights, the classes other than the rarest are thinned."""
    names = [f"c{k}" for k in range(count)]
    frame = pd.DataFrame({"y": label == count - 1, "k": np.array(names)[label], **columns})
    return world.planted(kind, frame, model, data={"outcome": "k", "classes": names}, **config)


def scored(world, kind, label, probabilities):
    columns = {f"c{k}": column for k, column in enumerate(probabilities.T)}
    return planted(world, kind, label, columns, {"scores": {name: name for name in columns}}, len(columns))


def with_class(probabilities, k, own):
    """Class k gets these probabilities, and the others share the rest as they did."""
    others = probabilities * (np.arange(probabilities.shape[1]) != k)
    others *= ((1 - own) / others.sum(axis=1))[:, None]
    others[:, k] = own
    return others


def calibration(world, fault):
    """A fit is tried only where nothing is wrong, as its faults cannot be given an exact size in one class."""
    world, shares, kind = scale(world)
    random, count = world.random, len(shares)
    slopes, population = random.normal(0, random.uniform(0.4, 0.9), (2, count)), random.normal(size=(POPULATION, 2))
    start = np.log(shares)
    for _ in range(15):
        start += np.log(shares / softmax(start + population @ slopes, axis=1).mean(axis=0))
    x = np.column_stack([world.normal(), world.normal()])
    given, typical = (softmax(start + each @ slopes, axis=1) for each in (x, population))
    if not fault and world.rows < 15_000 and random.random() < 0.3:
        columns = {"a": x[:, 0], "b": x[:, 1]}
        return planted(world, kind, labels(world, given), columns, {"formula": "a + b"}, count, replicates=100)
    k = count - 1 if random.random() < 0.7 else random.integers(count)
    shape, sign, at = SHAPES[world.one_of(SHAPES)], world.one_of([-1, 1]), random.uniform(-1, 1)
    middle, spread = logit(typical[:, k]).mean(), logit(typical[:, k]).std()

    def truth(risk, amount):
        return expit(logit(risk) + sign * amount * shape((logit(risk) - middle) / spread, at))

    def gap(amount):
        risk = truth(typical[:, k], amount)
        return np.abs(risk - typical[:, k]).mean() / min(risk.mean(), 1 - risk.mean())

    true = with_class(given, k, truth(given[:, k], amount_for(gap, fault * MEAN_GAP)))
    return scored(world, kind, labels(world, true), given)


def ranking(world, fault):
    """The rarest class has an AUC of 0.7, 0.55 or 0.5, and the others are told apart well."""
    world, shares, kind = scale(world)
    label, count = labels(world, shares), len(shares)
    signals = np.column_stack([world.normal() + 1.5 * (label == k) for k in range(count)])
    apart = np.sqrt(2) * ndtri((0.7, 0.55, 0.5)[fault])
    own = expit(logit(shares[-1]) + 0.5 * (world.normal() + apart * (label == count - 1)))
    return scored(world, kind, label, with_class(softmax(np.log(shares) + 1.5 * signals, axis=1), count - 1, own))


def value(world, fault):
    """Labels that are right or else guessed, and that save a tenth of the cost, nothing, or add a tenth."""
    world, shares, kind = scale(world)
    random, count = world.random, len(shares)
    costs = random.uniform(1, 3, (count, count)) / np.sqrt(shares)[:, None] * (1 - np.eye(count))
    right = 1 - (0.9, 1, 1.1)[fault] * (shares @ costs).min() / (shares @ costs).mean()
    if right < 0:
        raise OutOfReachError
    label = labels(world, shares)
    predicted = np.where(ndtr(world.normal()) < right, label, random.integers(count, size=world.rows))
    matrix = {f"c{i}": {f"c{j}": float(costs[i, j]) for j in range(count) if j != i} for i in range(count)}
    columns = {"p": np.char.add("c", predicted.astype(str))}
    return planted(world, kind, label, columns, {"predicted": "p"}, count, costs={"matrix": matrix})
