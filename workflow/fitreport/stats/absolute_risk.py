"""The risk of an event from cause-specific hazards, as the log of its cumulative hazard: log(−log(1 − risk))."""

import numpy as np
from scipy.special import exprel

from fitreport.stats.arrays import Floats, Ints

STEPS, TIMES = 20, 60
LEAST_HAZARD = 1e-12
"""Stands for the hazard of a stratum that had no event, whose rows still need a finite score."""


def in_even_steps(cumulative: Floats) -> Floats:
    """From cumulative hazards by cause and time, to those at STEPS equal shares of their total. One cause needs one.

    The risk by the horizon depends on the path that the causes take together, and not on when they take it.
    """
    path = np.hstack([np.zeros((len(cumulative), 1)), cumulative])
    if len(path) == 1:
        return path[:, -1:]
    total = path.sum(axis=0)
    marks = np.linspace(0, total[-1], STEPS + 1)[1:]
    return np.maximum.accumulate([np.interp(marks, total, each) for each in path], axis=1)


def at_even_times(cumulative: Floats, time: Floats, horizon: float) -> Floats:
    """The same at TIMES + 1 even times from 0 to the horizon. `time` rises."""
    reached = np.searchsorted(time, np.linspace(0, horizon, TIMES + 1) * (1 + 1e-12), side="right")
    return np.pad(cumulative, ((0, 0), (1, 0)))[:, reached]


def risks(predictors: Floats, baselines: Floats, stratum: Ints) -> Floats:
    """The first cause's risk by the end of each step, by step and row.

    `predictors` is by cause and row, and `baselines` by cause, stratum and step. Within a step the hazards h keep their
    ratios, so it adds S (1 − exp(−Σh)) h₁ / Σh, where S is the chance of no event before it.
    """
    relative, rises = np.exp(predictors.clip(max=300)), np.diff(baselines, prepend=0)
    found, alive = np.empty((rises.shape[2], len(stratum))), np.ones(len(stratum))
    for step in range(len(found)):
        hazards = relative * rises[:, stratum, step]
        total = hazards.sum(axis=0)
        found[step] = alive * hazards[0] * exprel(-total)
        alive *= np.exp(-total)
    return found.cumsum(axis=0, out=found).clip(max=1)


def log_cumulative_hazard(predictors: Floats, baselines: Floats, stratum: Ints) -> Floats:
    """By the last step. With one cause it is exact where the risk has rounded to 0 or 1."""
    if len(predictors) == 1:
        return predictors[0] + np.log(baselines[0, :, -1].clip(LEAST_HAZARD)).take(stratum)
    risk = risks(predictors, baselines, stratum)[-1]
    return np.log(-np.log1p(-risk.clip(LEAST_HAZARD, 1 - 1e-15))).round(12)
