"""Cox's proportional hazards model, with Efron's ties, strata and weights, as R's `survival::coxph` fits it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.caching import cached_njit

MOST_STEPS, TOLERANCE = 50, 1e-10
MOST_WRITTEN_OUT = 500_000


@cached_njit(nogil=True)
def _running_sums(values: Floats, stratum: Ints, backwards: bool) -> None:
    """Accumulates the values in place, starting again in each stratum."""
    for step in range(1, len(values)):
        here = len(values) - 1 - step if backwards else step
        last = here + 1 if backwards else here - 1
        if stratum[here] == stratum[last]:
            for column in range(values.shape[1]):
                values[here, column] += values[last, column]


@dataclass(frozen=True)
class RiskSets:
    """The rows, sorted once into cells that share a stratum and a time. Any number of fits can use them."""

    event: Bools
    cell: Ints
    """By row. The cells are numbered by stratum, and then by time."""
    stratum: Ints
    """By cell."""
    copies: Floats | None = None
    """By row, the cases that it counts. They tie with each other, as if they were written out."""

    @classmethod
    def of(cls, time: Floats | Ints, event: Bools, stratum: Ints | None = None, copies: Floats | None = None) -> Self:
        times, place = np.unique(time, return_inverse=True)
        keys, cell = np.unique(
            place if stratum is None else stratum.astype(np.int64) * len(times) + place, return_inverse=True
        )
        return cls(event, cell, keys // len(times), copies)

    @cached_property
    def _members(self) -> csr_array:
        rows = len(self.cell)
        return csr_array((np.ones(rows), (self.cell, np.arange(rows))), shape=(len(self.stratum), rows))

    def totals(self, values: Floats) -> Floats:
        """Sums the rows' values within each cell."""
        return self._members @ values

    def so_far(self, by_cell: Floats, backwards: bool = False) -> Floats:
        """The sums over each cell and the earlier ones of its stratum or, `backwards`, the later ones."""
        sums = np.array(by_cell, float, order="C")
        _running_sums(sums.reshape(len(sums), sums[0].size), self.stratum, backwards)
        return sums

    def at_risk(self, values: Floats) -> Floats:
        """By cell, the sum over the rows that are still followed then."""
        return self.so_far(self.totals(values), backwards=True)

    @cached_property
    def ties(self) -> tuple[Ints, Floats, Floats]:
        """For the k-th of d events in a cell, counting from 0: the cell, k / d and d."""
        cell = self.cell[self.event]
        if self.copies is not None and len(cell):
            # Beyond a size the counts are scaled down, which leaves the spread of k / d all but the same.
            copies = self.copies[self.event]
            cell = np.repeat(cell, np.ceil(copies * min(MOST_WRITTEN_OUT / copies.sum(), 1)).astype(int))
        cell = np.sort(cell)
        tied = np.bincount(cell)[cell]
        return cell, (np.arange(len(cell)) - np.searchsorted(cell, cell)) / tied, tied


@dataclass(frozen=True)
class PartialLikelihood:
    """Efron's likelihood at one linear predictor. Each event's risk set lacks k / d of its d tied events."""

    sets: RiskSets
    x: Floats
    weight: Floats
    predictor: Floats

    @cached_property
    def _terms(self) -> tuple[Floats, Floats, Floats]:
        """By event: the mean weight of its tie, the sum of the hazards at risk, and the mean of x under them."""
        sets, (cell, gone, tied) = self.sets, self.sets.ties
        values = (self.weight * np.exp(self.predictor))[:, None] * np.column_stack([np.ones(len(self.x)), self.x])
        sums = sets.at_risk(values)[cell] - gone[:, None] * sets.totals(values * sets.event[:, None])[cell]
        return sets.totals(self.weight * sets.event)[cell] / tied, sums[:, 0], sums[:, 1:] / sums[:, :1]

    def _by_cell(self, by_event: Floats) -> Floats:
        sums = np.zeros((len(self.sets.stratum), *by_event.shape[1:]))
        np.add.at(sums, self.sets.ties[0], by_event)
        return sums

    def _integral(self, by_event: Floats) -> Floats:
        """Integrates each column over each row's own cumulative hazard."""
        sets, (weight, total, _) = self.sets, self._terms
        steps = by_event * (weight / total)[:, None]
        unexposed = self._by_cell(steps * sets.ties[1][:, None])[sets.cell] * sets.event[:, None]
        return np.exp(self.predictor)[:, None] * (sets.so_far(self._by_cell(steps))[sets.cell] - unexposed)

    @cached_property
    def expected(self) -> Floats:
        """Each row's cumulative hazard. Its event less this is its martingale residual."""
        return self._integral(np.ones((len(self.sets.ties[0]), 1)))[:, 0]

    @cached_property
    def log_likelihood(self) -> float:
        weight, total, _ = self._terms
        return float((self.weight * self.sets.event) @ self.predictor - weight @ np.log(total))

    @property
    def score(self) -> Floats:
        return (self.weight * (self.sets.event - self.expected)) @ self.x

    @property
    def information(self) -> Floats:
        weight, _, mean = self._terms
        return (self.x.T * (self.weight * self.expected)) @ self.x - (mean.T * weight) @ mean

    @property
    def score_residuals(self) -> Floats:
        """Each row's contribution to the score, for a unit of its weight."""
        sets, mean = self.sets, self._terms[2]
        at_event = self._by_cell(mean / sets.ties[2][:, None])[sets.cell]
        return sets.event[:, None] * (self.x - at_event) - self.x * self.expected[:, None] + self._integral(mean)


@dataclass(frozen=True)
class CoxFit:
    coefficients: Floats
    likelihood: PartialLikelihood
    converged: bool


def fit(sets: RiskSets, x: Floats, weight: Floats, ridge: float = 0, start: Floats | None = None) -> CoxFit:
    """Maximises the log partial likelihood less `ridge` / 2 times the sum of squared coefficients, by Newton's method.

    The columns of `x` should be centred, and every weight positive.
    """
    beta = np.zeros(x.shape[1]) if start is None else start
    here = PartialLikelihood(sets, x, weight, x @ beta)
    for _ in range(MOST_STEPS):
        score = here.score - ridge * beta
        step = np.linalg.pinv(here.information + ridge * np.eye(len(beta)), hermitian=True) @ score
        if score @ step < TOLERANCE * (1 + 1e-3 * abs(here.log_likelihood)):
            return CoxFit(beta, here, True)
        for trial in (beta + step / 2**halvings for halvings in range(MOST_STEPS)):
            with np.errstate(all="ignore"):
                there = PartialLikelihood(sets, x, weight, x @ trial)
                gain = there.log_likelihood - here.log_likelihood - ridge / 2 * (trial @ trial - beta @ beta)
            if 0 <= gain < np.inf:
                beta, here = trial, there
                break
        else:
            break
    return CoxFit(beta, here, False)
