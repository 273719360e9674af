"""Inverse probability of censoring weights where each row has its own curve G, from a stratified Cox model.

A row with the relative hazard r has G(t) = exp(-r Λ(t)). Where a weight d is censored, holding the share s of the
hazard at risk, Λ rises by -log(1 - s) times d over the hazard that it holds. That is Kalbfleisch and Prentice's
estimator where nothing ties, and Kaplan and Meier's where every r is 1. Times are the codes of stats/censoring.py.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from fitreport.stats import cox
from fitreport.stats.arrays import Floats, Ints
from fitreport.stats.caching import cached_njit

RIDGE = 1.0
"""A standard normal prior on each coefficient, so that a small group or a level that loses nobody still has a fit."""
LEAST_CHANCE = 0.01
"""No row's own hazard takes its G below this, so that one row that the model misjudges cannot outweigh the rest."""


@cached_njit(error_model="numpy", nogil=True)
def _weigh(codes: Ints, strata: Ints, hazard: Floats, base: Floats, out: Floats) -> None:
    """The rows are sorted by stratum and code. A stratum keeps its total weight, unless its last rows are censored."""
    ends, most = np.append(np.flatnonzero(strata[1:] != strata[:-1]) + 1, len(codes)), -np.log(LEAST_CHANCE)
    later = np.empty(len(codes))
    for b in range(base.shape[0]):
        own, r, found, start = base[b], hazard[b], out[b], 0
        for end in ends:
            at_risk = cumulative = lost = lost_hazard = before = after = 0.0
            for i in range(end - 1, start - 1, -1):
                later[i] = at_risk
                at_risk += own[i] * r[i]
            is_reached = True
            for i in range(start, end):
                before += own[i]
                found[i] = 0.0
                if codes[i] & 1:
                    lost += own[i]
                    lost_hazard += own[i] * r[i]
                    if lost > 0 and (i + 1 == end or codes[i + 1] != codes[i]):
                        is_reached = later[i] > 0
                        cumulative += lost / lost_hazard * np.log1p(lost_hazard / later[i])
                        lost = lost_hazard = 0.0
                elif own[i] > 0:
                    found[i] = own[i] * np.exp(min(r[i] * cumulative, max(cumulative, most)))
                    after += found[i]
            if after > 0 and (is_reached or after > before):
                found[start:end] *= before / after
            start = end


@dataclass(frozen=True)
class CensoringModel:
    codes: Ints
    base: Floats
    """The weights before any allowance for censoring."""
    terms: Floats
    strata: Ints
    log_hazard: Floats

    @classmethod
    def fitted(cls, codes: Ints, base: Floats, terms: Floats, strata: Ints) -> Self:
        sets = cox.RiskSets.of(codes, codes % 2 == 1, strata)
        found = cox.fit(sets, _centred(terms, base, strata), base, RIDGE)
        return cls(codes, base, terms, strata, found.likelihood.predictor)

    @cached_property
    def sets(self) -> cox.RiskSets:
        return cox.RiskSets.of(self.codes, self.codes % 2 == 1, self.strata)

    @cached_property
    def _order(self) -> Ints:
        return np.argsort(self.sets.cell, kind="stable")

    @cached_property
    def _x(self) -> Floats:
        return _centred(self.terms, self.base, self.strata)

    @cached_property
    def _pull(self) -> Floats:
        """How far a unit of each row's weight moves the coefficients."""
        likelihood = cox.PartialLikelihood(self.sets, self._x, self.base, self.log_hazard)
        residuals = likelihood.score_residuals
        residuals -= self.base @ residuals / self.base.sum()
        return residuals @ np.linalg.inv(likelihood.information + RIDGE * np.eye(self.terms.shape[1]))

    def own_weights(self) -> Floats:
        """`base` / G just before each row's time, and 0 for a censored row."""
        return self._weights(self.base[None], self.log_hazard[None])[0]

    def weights(self, base: Floats) -> Floats:
        """The same for each replicate: its baselines anew, and its coefficients by one Newton step from the fit."""
        scale = self.base.sum() / base.sum(axis=1, keepdims=True, dtype=float).clip(1e-300)
        return self._weights(base, self.log_hazard + (base @ self._pull * scale) @ self._x.T)

    def _weights(self, base: Floats, log_hazard: Floats) -> Floats:
        order, found, out = self._order, np.empty(base.shape), np.empty(base.shape)
        hazard, base = np.exp(log_hazard.take(order, axis=1)), base.take(order, axis=1).astype(float, copy=False)
        _weigh(self.codes[order], self.strata[order], hazard, base, found)
        out[:, order] = found
        return out

    @cached_property
    def risk_sets(self) -> tuple[Floats, Floats, Floats]:
        """By cell: the weight that is censored, the hazard that it holds, and the hazard that outlasts it."""
        sets, hazard = self.sets, self.base * np.exp(self.log_hazard)
        outlasting = np.where(np.diff(sets.stratum, append=-1) == 0, np.roll(sets.at_risk(hazard), -1), 0)
        return sets.totals(self.base * sets.event), sets.totals(hazard * sets.event), outlasting

    @cached_property
    def _steps(self) -> Floats:
        """The rise of Λ in each cell. It is infinite where the last rows of a stratum are censored."""
        lost, held, outlasting = self.risk_sets
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.where(lost > 0, lost / held * np.log1p(held / outlasting), 0)

    def falls_below(self, chance: float) -> Floats:
        """For each row, the code at which its G falls below `chance`; infinite if it never does."""
        sets, found = self.sets, np.full(len(self.codes), np.inf)
        cumulative, limit = sets.so_far(self._steps), -np.log(chance) / np.exp(self.log_hazard)
        code = np.empty(len(cumulative))
        code[sets.cell] = self.codes
        for rows in np.split(self._order, np.flatnonzero(np.diff(self.strata[self._order])) + 1):
            cells = slice(sets.cell[rows[0]], sets.cell[rows[-1]] + 1)
            found[rows] = np.r_[code[cells], np.inf][np.searchsorted(cumulative[cells], limit[rows])]
        return found

    def influence(self, weight: Floats, terms: Floats) -> Floats:
        """What each row adds to the column sums of weighted `terms` by its say in the weights.

        It has a say in its stratum's total weight, in that stratum's baseline and in the coefficients.
        """
        sets, r, (lost, held, outlasting) = self.sets, np.exp(self.log_hazard)[:, None], self.risk_sets
        level = _stratum_means(terms / weight[:, None], weight, self.strata)
        exposed = (terms - weight[:, None] * level) * r * ~sets.event[:, None]
        later, at_risk = sets.at_risk(exposed), (held + outlasting)[:, None].clip(1e-300)
        mean = np.divide(later, outlasting[:, None], out=np.zeros(later.shape), where=outlasting[:, None] > 0)
        baseline = sets.event[:, None] * mean[sets.cell] - r * sets.so_far(mean * lost[:, None] / at_risk)[sets.cell]
        steps = np.where(outlasting > 0, self._steps, 0)[:, None]
        mean_x = sets.at_risk(self.base[:, None] * r * self._x) / at_risk
        slopes = self._x * sets.so_far(steps)[sets.cell] - sets.so_far(steps * mean_x)[sets.cell]
        through_g = baseline + self._pull @ (slopes.T @ exposed)
        return self.base[:, None] * through_g + (self.base - weight)[:, None] * level


def _stratum_means(values: Floats, weight: Floats, strata: Ints) -> Floats:
    """Gives each row the weighted means of its stratum."""
    sums = np.array([np.bincount(strata, weight * column) for column in values.T]).reshape(-1, strata.max() + 1)
    return (sums / np.bincount(strata, weight).clip(1e-300)).T[strata]


def _centred(terms: Floats, weight: Floats, strata: Ints) -> Floats:
    return terms - _stratum_means(terms, weight, strata)
