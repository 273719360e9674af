"""Efron's partial likelihood in compiled loops, for fitting the same sorted rows under many sets of weights."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg.lapack import dposv

from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.caching import cached_njit
from fitreport.stats.cox import RiskSets

MOST_STEPS, MOST_HALVINGS = 80, 20
# Twice the gain that Newton's step promises, below which the step is taken on trust, and below which none is left.
NEARLY, WHOLLY = 1e-4, 1e-10
# A step that gains next to nothing moves no row's log hazard near a maximum, but some by 1 on a monotone likelihood.
STILL_MOVING = 0.05
RIDGE = 1e-13
MOST_TIED = 10_000


@cached_njit(nogil=True, error_model="numpy", fastmath={"reassoc", "contract"})
def _sums(
    x: Floats, hazard: Floats, of_events: Floats, copies: Floats, starts: Ints, stratum: Ints, derivatives: bool
) -> tuple[float, Floats, Floats, Floats]:
    """Gives Σ log(hazard at risk) over the events, each cell's step in the baseline, each row's exposure to it, and
    rows whose cross-products are those of the means of x at risk.

    `hazard` is a row's weight times its relative hazard, and `of_events` its weight if it is an event.
    """
    cells, width = len(stratum), x.shape[1] if derivatives else 0
    step, spared, means = np.zeros(cells), np.zeros(cells), np.empty((2 * cells, width))
    at_risk, ending, total, logs, count = np.zeros(width), np.zeros(width), 0.0, 0.0, 0
    for cell in range(cells - 1, -1, -1):
        if cell == cells - 1 or stratum[cell] != stratum[cell + 1]:
            at_risk[:], total = 0.0, 0.0
        tied = weight = lost = 0.0
        for row in range(starts[cell], starts[cell + 1]):
            if hazard[row] == 0 and of_events[row] == 0:
                continue
            total += hazard[row]
            for column in range(width):
                at_risk[column] += hazard[row] * x[row, column]
            if of_events[row] > 0:
                for column in range(width):
                    ending[column] = (ending[column] if weight else 0.0) + hazard[row] * x[row, column]
                tied, weight, lost = tied + copies[row], weight + of_events[row], lost + hazard[row]
        if weight == 0:
            continue
        # The k-th of d tied events meets a risk set that lacks k / d of them. Of very many, evenly spaced ones serve.
        tied = max(np.rint(tied), 1.0)
        pieces = int(min(tied, MOST_TIED))
        share, first, second, third = weight / pieces, 0.0, 0.0, 0.0
        for piece in range(pieces):
            gone = (piece + 0.5) / pieces - 0.5 / tied
            left = total - gone * lost
            logs += share * np.log(left)
            step[cell] += share / left
            spared[cell] += share * gone / left
            square = share * (total / left) ** 2
            first, second, third = first + square, second + square * gone, third + square * gone**2
        scale, gone = np.sqrt(first) / total, second / first
        for column in range(width):
            means[count, column] = scale * (at_risk[column] - gone * ending[column])
        if pieces > 1:
            count, scale = count + 1, np.sqrt(max(third - second * gone, 0.0)) / total
            for column in range(width):
                means[count, column] = scale * ending[column]
        count += 1
    exposure, so_far = np.empty(len(hazard)), 0.0
    for cell in range(cells):
        so_far = step[cell] + (so_far if cell and stratum[cell] == stratum[cell - 1] else 0.0)
        for row in range(starts[cell], starts[cell + 1]):
            exposure[row] = so_far - (spared[cell] if of_events[row] > 0 else 0.0)
    return logs, step, exposure, means[:count]


@dataclass(frozen=True)
class Maximum:
    coefficients: Floats
    log_likelihood: float
    information: Floats
    converged: bool
    runaway: Floats | None = None
    """If the likelihood is monotone, the direction in which it goes on rising."""


@dataclass(frozen=True)
class SortedRows:
    """The rows by stratum and time. The methods take weights and log hazards in the rows' own order.

    `copies` is the number of cases that a row stands for. They tie with each other, as if they were written out.
    """

    order: Ints
    starts: Ints
    """By cell, its first row; and then the number of rows."""
    stratum: Ints
    time: Floats
    """By cell, like `stratum`."""
    event: Bools

    @classmethod
    def of(cls, time: Floats, event: Bools, stratum: Ints | None = None) -> Self:
        sets = RiskSets.of(time, event, stratum)
        order, starts = np.argsort(sets.cell, kind="stable"), np.r_[0, np.bincount(sets.cell).cumsum()]
        return cls(order, starts, sets.stratum, time[order[starts[:-1]]], event[order])

    def hazard_steps(self, predictor: Floats, weight: Floats, copies: Floats) -> Floats:
        """By cell, the rise in the cumulative hazard at a predictor of 0, as `survival::survfit` gives it."""
        weight, none = weight[self.order], np.empty((len(weight), 0))
        hazard = weight * np.exp(predictor[self.order].clip(max=700))
        return np.asarray(
            _sums(none, hazard, weight * self.event, copies[self.order], self.starts, self.stratum, False)[1]
        )

    def maximise(self, x: Floats, offset: Floats, weight: Floats, copies: Floats, start: Floats) -> Maximum:
        """Newton's method, with halving. `x` and `offset` are centred, and already in the sorted order."""
        weight, copies, ridge = weight[self.order], copies[self.order], RIDGE * weight.sum() * np.eye(len(start))
        of_events, is_used = weight * self.event, weight > 0

        def at(beta: Floats) -> tuple[float, Floats, Floats]:
            predictor = (x @ beta + offset) * is_used
            hazard = weight * np.exp(predictor)
            logs, _, exposure, means = _sums(x, hazard, of_events, copies, self.starts, self.stratum, True)
            expected = hazard * exposure
            return of_events @ predictor - logs, (of_events - expected) @ x, (x.T * expected) @ x - means.T @ means

        with np.errstate(all="ignore"):
            beta, (height, score, information), step = start, at(start), np.zeros(len(start))
            for _ in range(MOST_STEPS):
                _, solved, failed = dposv(information + ridge, score) if len(start) else (None, score, 0)
                if failed or not np.isfinite(gain := score @ solved):
                    break
                step, reach = solved, np.ptp((x @ solved)[is_used])
                if gain < NEARLY and reach < STILL_MOVING / 10:
                    return Maximum(beta + step, height + gain / 2, information, True)
                if gain < WHOLLY * (1 + 1e-3 * abs(height)):
                    return Maximum(beta, height, information, True, step if reach > STILL_MOVING else None)
                for trial in (beta + step / 2**halvings for halvings in range(MOST_HALVINGS)):
                    if height <= (there := at(trial))[0] < np.inf and np.isfinite(there[2]).all():
                        beta, (height, score, information) = trial, there
                        break
                else:
                    break
        return Maximum(beta, height, information, False, step)
