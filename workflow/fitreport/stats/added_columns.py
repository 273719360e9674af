"""Rao's score test of many sets of added columns against one fit, and the step that each set would take."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.special import fdtrc

from fitreport.stats import glm
from fitreport.stats.arrays import Floats
from fitreport.stats.cases import Cases
from fitreport.stats.chance import chi_square_p
from fitreport.stats.links import LINKS
from fitreport.stats.newton import Likelihood
from fitreport.stats.score_test import whitened

# A direction with less than this share of its information outside the fit's own columns adds nothing.
ALIASED = 1e-9


@dataclass(frozen=True)
class Added:
    """The test of one set of columns."""

    statistic: float
    """With clusters or sampling weights, on the sandwich variance."""
    df: int
    p_value: float
    gain: float
    """The fall in deviance that the score predicts for the tested columns; `gain_before` for those given."""
    gain_before: float
    step: Floats
    """What the tested directions add to one Newton step; `shift` is the same for the fit's own columns, whitened."""
    shift: Floats
    inflation: float
    """The variance of the scores over that which independent, unweighted cases would give."""


@dataclass(frozen=True)
class Base:
    """A fit, to which columns may be added."""

    likelihood: Likelihood
    coefficients: Floats
    cases: Cases

    @classmethod
    def fitted(cls, likelihood: Likelihood, cases: Cases, start: Floats) -> Self:
        return cls(likelihood, likelihood.maximise(cases.weight[None], start).coefficients[0], cases)

    @property
    def judged(self) -> Cases:
        """The cases that its probabilities are held against."""
        return self.cases

    @property
    def other_links(self) -> list[str]:
        return [name for name in LINKS if name != self.likelihood.link]

    @property
    def evenly(self) -> float:
        """The most that a fault can change the probabilities on average, if mending it lowers the deviance by 1."""
        return float(np.sqrt(self.cases.weight @ (self.risk * (1 - self.risk))) / self.cases.n)

    @cached_property
    def eta(self) -> Floats:
        return self.likelihood.predictor(self.coefficients)

    @cached_property
    def risk(self) -> Floats:
        return LINKS[self.likelihood.link].probability(self.eta)

    @cached_property
    def deviance(self) -> float:
        return self.likelihood.deviance(self.eta, self.cases.weight)

    @cached_property
    def slope(self) -> Floats:
        """The slope of each row's log-likelihood, in its linear predictor."""
        return self.likelihood.derivatives(self.eta)[1]

    @cached_property
    def information(self) -> Floats:
        return self.cases.weight * LINKS[self.likelihood.link].information(self.eta)

    @cached_property
    def own(self) -> Floats:
        return whitened(self.likelihood.columns, self.information)

    @cached_property
    def inverse(self) -> Floats:
        """The inverse of the information matrix."""
        return glm.inverse_information(self.likelihood, self.cases, self.coefficients)

    def test(self, sets: Sequence[tuple[Floats, int]]) -> list[Added]:
        """Each set has its columns, and how many of the first of them are given and not tested.

        The scores are made orthogonal to the fit's own, so the test holds where the fit is not the exact maximum.
        """
        residual = self.cases.weight * self.slope
        weighted = np.vstack([columns.T for columns, _ in sets], dtype=float)
        weighted *= self.information
        overlaps, own_score = weighted @ self.own, residual @ self.own
        found, start = [], 0
        for columns, given in sets:
            rows = slice(start, start := start + columns.shape[1])
            whole, overlap = weighted[rows] @ columns, overlaps[rows]
            score, information = residual @ columns - overlap @ own_score, whole - overlap @ overlap.T
            directions, first = unit_directions(information, np.diag(whole), given)
            scores = score @ directions
            tested, own = directions[:, first:], scores[first:]
            gain, step, df = float(own @ own), tested @ own, len(own)
            statistic, p_value, inflation = gain, chi_square_p(gain, df) if df else np.nan, 1.0
            if df and not self.cases.independent:
                apart = columns @ tested - self.own @ (overlap.T @ tested)
                statistic, p_value, inflation = hotelling(self.slope[:, None] * apart, self.cases)
            before = float(scores[:first] @ scores[:first])
            found.append(Added(statistic, df, p_value, gain, before, step, -step @ overlap, inflation))
        return found

    def risk_after_step(self, columns: Floats, added: Added, rows: slice) -> Floats:
        moved = self.eta[rows] + columns[rows] @ added.step + self.own[rows] @ added.shift
        return LINKS[self.likelihood.link].probability(moved)

    def with_columns(self, columns: Floats) -> Self:
        """The model fitted again with these columns added. Its columns stay uncorrelated."""
        share, fitted = self.cases.weight / self.cases.n, self.likelihood.columns
        columns = columns / np.sqrt(np.maximum(share @ columns**2, 1e-300))
        rest = columns - fitted @ (fitted.T @ (columns * share[:, None]))
        new = rest @ unit_directions(rest.T @ (rest * share[:, None]), np.ones(rest.shape[1]), 0)[0]
        likelihood = replace(self.likelihood, columns=np.hstack([fitted, new]))
        return self.fitted(likelihood, self.cases, np.append(self.coefficients, np.zeros(new.shape[1])))

    def with_link(self, link: str) -> Self:
        return self.fitted(replace(self.likelihood, link=link), self.cases, np.zeros_like(self.coefficients))


def hotelling(contributions: Floats, cases: Cases) -> tuple[float, float, float]:
    """Hotelling's test that the clusters' scores average 0, and their mean variance. It takes each row's scores."""
    score, df = cases.weight @ contributions, contributions.shape[1]
    if (spare := cases.units - df) < 1:
        return np.nan, np.nan, np.nan
    covariance = cases.covariance(contributions - score / cases.n)
    statistic = float(score @ np.linalg.pinv(covariance, hermitian=True) @ score)
    p_value = float(fdtrc(df, spare, statistic * spare / (df * (cases.units - 1))))
    return statistic, p_value, float(np.trace(covariance) / df)


def unit_directions(information: Floats, whole: Floats, given: int) -> tuple[Floats, int]:
    """Combinations of the columns, of unit information and uncorrelated, and how many of them the given ones span."""
    kept, first = np.empty((len(information), 0)), 0
    for position, direction in enumerate(np.eye(len(information))):
        for _ in range(2):
            direction = direction - kept @ (kept.T @ (information @ direction))
        if (length := direction @ information @ direction) > ALIASED * whole[position] > 0:
            kept = np.column_stack([kept, direction / np.sqrt(length)])
            first += position < given
    return kept, first
