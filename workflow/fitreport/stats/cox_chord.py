"""Refits a Cox model by the chord method: Newton's steps with the information of the fit to all the rows.

A resample's information is close to that, so each step needs only the score, and gains about a digit. Where the steps
do not shrink quickly, or the resample may not determine every coefficient, it gives up, and Newton's method takes over.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.caching import cached_njit
from fitreport.stats.cox import PartialLikelihood
from fitreport.stats.cox_refit import SortedRows

MOST_STEPS, MOST_COPIES = 12, 4
SETTLED, SLOW = 1e-5, 0.2
"""The squared length of a step, in standard errors, that is the last; and its greatest share of the one before."""
FLAT = 1e-4


@cached_njit(nogil=True)
def _gather(x: Floats, weight: Floats, copies: Floats, event: Bools, cell: Ints, stratum: Ints) -> tuple[Any, ...]:
    """Gathers the sorted rows that have weight into runs: those of one stratum from a time of events up to the next.

    Gives by row its columns, weight, weight as an event and run; by run its cell and whether it goes on from the last;
    and for the k-th of d tied events its run, the share k / d of them that its risk set lacks, and their mean weight.
    """
    rows, used, events = np.empty(len(weight), np.uint32), 0, 0
    ended, tied = np.zeros(len(stratum)), np.zeros(len(stratum))
    for row in range(len(weight)):
        rows[used] = row
        used += weight[row] > 0
        ended[cell[row]] += weight[row] * event[row]
        tied[cell[row]] += copies[row] * event[row]
        events += int(copies[row] + 1) * event[row]
    run, cells, runs, last = np.empty(used, np.uint32), np.empty(used + 1, np.uint32), 0, -1
    for place in range(used):
        here = cell[rows[place]]
        cells[runs] = here
        runs += (here != last) & ((ended[here] > 0) | (last < 0) | (stratum[here] != stratum[last]))
        run[place], last = runs - 1, here
    owner, gone, share, piece = np.empty(events, np.uint32), np.empty(events), np.empty(events), 0
    for each in range(runs):
        count = int(tied[cells[each]] + 0.5)
        for k in range(count):
            owner[piece], gone[piece], share[piece] = each, k / count, ended[cells[each]] / count
            piece += 1
    goes_on = np.zeros(runs + 1, np.bool_)
    for each in range(1, runs):
        goes_on[each] = stratum[cells[each]] == stratum[cells[each - 1]]
    columns, own, of_events = np.empty((len(x), used)), np.empty(used), np.empty(used)
    for column in range(len(x)):
        for place in range(used):
            columns[column, place] = x[column, rows[place]]
    for place in range(used):
        own[place], of_events[place] = weight[rows[place]], weight[rows[place]] * event[rows[place]]
    return columns, own, of_events, run, cells[:runs], goes_on, owner[:piece], gone[:piece], share[:piece]


@cached_njit(nogil=True, error_model="numpy", fastmath={"contract"})
def _residuals(
    hazard: Floats, of_events: Floats, run: Ints, goes_on: Bools, owner: Ints, gone: Floats, share: Floats
) -> tuple[Floats, Floats]:
    """The weighted martingale residuals, and each run's step in the baseline."""
    runs = len(goes_on) - 1
    at_risk, lost, step, spared = np.zeros(runs), np.zeros(runs), np.zeros(runs), np.zeros(runs)
    for row in range(len(run)):
        at_risk[run[row]] += hazard[row]
        lost[run[row]] += hazard[row] * (of_events[row] > 0)
    total = 0.0
    for each in range(runs - 1, -1, -1):
        at_risk[each] = total = at_risk[each] + goes_on[each + 1] * total
    for piece in range(len(owner)):
        own = owner[piece]
        rise = share[piece] / (at_risk[own] - gone[piece] * lost[own])
        step[own] += rise
        spared[own] += rise * gone[piece]
    so_far, residual = at_risk, np.empty(len(run))
    for each in range(runs):
        so_far[each] = total = step[each] + goes_on[each] * total
    for row in range(len(run)):
        residual[row] = of_events[row] - hazard[row] * (so_far[run[row]] - spared[run[row]] * (of_events[row] > 0))
    return residual, step


@cached_njit(nogil=True, fastmath={"reassoc", "contract"})
def _is_determined(x: Floats, of_events: Floats, run: Ints, stratum: Ints) -> bool:
    """Whether the differences between events of one stratum span the columns. It stops as soon as they do."""
    width, last, found = len(x), -1, 0
    span, rest = np.zeros((width, width)), np.empty(width)
    for row in range(len(run)):
        if not of_events[row]:
            continue
        if last >= 0 and stratum[run[row]] == stratum[run[last]]:
            for column in range(width):
                rest[column] = x[column, row] - x[column, last]
            for each in range(found):
                along = 0.0
                for column in range(width):
                    along += span[each, column] * rest[column]
                for column in range(width):
                    rest[column] -= along * span[each, column]
            square = 0.0
            for column in range(width):
                square += rest[column] ** 2
            if square > FLAT:
                for column in range(width):
                    span[found, column] = rest[column] / np.sqrt(square)
                found += 1
                if found == width:
                    return True
        last = row
    return False


@dataclass(frozen=True)
class Chord:
    rows: SortedRows
    x: Floats
    """By column and sorted row: uncorrelated columns of unit variance, and last the offset."""
    cell: Ints
    start: Floats
    inverse: Floats
    """Of the information at `start`, for one event."""
    pull: Floats
    """By column and sorted row, the score residuals at `start`. They give the first step."""

    @classmethod
    def of(cls, rows: SortedRows, fit: PartialLikelihood, offset: Floats, start: Floats) -> Self:
        """`fit` is that to all the rows, in their own order, at the coefficients `start`."""
        x, pull = (each[rows.order].T.copy() for each in (np.column_stack([fit.x, offset]), fit.score_residuals))
        cell = np.repeat(np.arange(len(rows.stratum), dtype=np.uint32), np.diff(rows.starts))
        return cls(rows, x, cell, start, np.linalg.inv(fit.information / (fit.weight @ fit.sets.event)), pull)

    def refit(self, weight: Floats, copies: Floats) -> tuple[Floats, Floats] | None:
        """The coefficients and the steps of the baseline, as `SortedRows` gives them; or None if it gave up."""
        order, event, stratum = self.rows.order, self.rows.event, self.rows.stratum
        if copies.sum() > MOST_COPIES * len(copies):
            return None
        drawn = weight.take(order)
        x, own, of_events, run, cells, *ties = _gather(self.x, drawn, copies.take(order), event, self.cell, stratum)
        if not _is_determined(x[:-1], of_events, run, stratum.take(cells)):
            return None
        inverse, length = self.inverse / of_events.sum(), np.inf
        beta = np.ones(len(x))
        beta[:-1] = self.start + inverse @ (self.pull @ drawn)
        for _ in range(MOST_STEPS):
            residual, step = _residuals(own * np.exp(beta @ x), of_events, run, *ties)
            if length < SETTLED:
                steps = np.zeros(len(stratum))
                steps.put(cells, step)
                return beta[:-1], steps
            move = inverse @ (score := x[:-1] @ residual)
            length, before = move @ score, length
            if not length <= SLOW * before:
                break
            beta[:-1] += move
        return None
