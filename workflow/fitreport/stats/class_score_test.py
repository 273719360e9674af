"""Rao's score test of added columns against a fit to several classes, and the step that they would take."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from fitreport.stats.added_columns import Added, hotelling, unit_directions
from fitreport.stats.arrays import Floats
from fitreport.stats.cases import Cases
from fitreport.stats.chance import PERMUTATIONS, chi_square_p
from fitreport.stats.class_likelihood import Block, ClassLikelihood
from fitreport.stats.class_links import NONE


@dataclass(frozen=True)
class ClassBase:
    """A fit, to which columns may be added."""

    likelihood: ClassLikelihood
    coefficients: Floats
    cases: Cases

    @classmethod
    def fitted(cls, likelihood: ClassLikelihood, cases: Cases, start: Floats | None = None) -> Self:
        start = likelihood.null(cases.weight) if start is None else start
        return cls(likelihood, likelihood.maximise(cases.weight, start).coefficients, cases)

    @cached_property
    def eta(self) -> Floats:
        return self.likelihood.block.predictor(self.coefficients)

    @cached_property
    def probabilities(self) -> Floats:
        return self.likelihood.link.probabilities(self.eta)

    @cached_property
    def deviance(self) -> float:
        return self.likelihood.deviance(self.coefficients, self.cases.weight)

    def as_terms(self, columns: Floats) -> Block:
        """The columns as a formula's terms would enter the model."""
        return Block(columns, self.likelihood.link.places(len(self.eta), columns.shape[1]))

    def by_cut(self, columns: Floats) -> Block:
        """For columns that have one slope for all the cuts: how far each later cut's slope differs from the first's."""
        places = np.arange((len(self.eta) - 1) * columns.shape[1]).reshape(-1, columns.shape[1])
        return Block(columns, np.vstack([np.full(columns.shape[1], NONE), places]))

    def test(self, block: Block, given: int = 0) -> Added:
        """The first `given` coefficients of the block are allowed for, and not tested."""
        own, weighted = self.likelihood.block, self._slope * self.cases.weight
        whole, overlap = block.cross(block, self._information), block.cross(own, self._information) @ self._whitening
        score = block.total(weighted) - overlap @ self._own_score
        directions, first = unit_directions(whole - overlap @ overlap.T, np.diag(whole), given)
        scores, tested = score @ directions, directions[:, first:]
        gain, step, df = float(scores[first:] @ scores[first:]), tested @ scores[first:], tested.shape[1]
        statistic, p_value, inflation = gain, chi_square_p(gain, df) if df else np.nan, 1.0
        if df and not self.cases.independent:
            contributions = block.by_row(self._slope) @ tested - self._own_by_row @ (overlap.T @ tested)
            statistic, p_value, inflation = hotelling(contributions, self.cases)
        before = float(scores[:first] @ scores[:first])
        return Added(statistic, df, p_value, gain, before, step, -self._whitening @ (step @ overlap), inflation)

    def lone_test(self, block: Block) -> Added:
        """For a test that no refit confirms.

        A rare class gives a sandwich variance too little to go on, and Hotelling's test then rejects too often. So
        the usual statistic must agree, once it is divided by the mean design effect.
        """
        found = self.test(block)
        if not found.df or np.isnan(found.p_value):
            return found
        scaled = found.gain / max(found.inflation, 1)
        p_value = chi_square_p(scaled, found.df)
        return replace(found, statistic=scaled, p_value=p_value) if p_value > found.p_value else found

    def after_step(self, block: Block, added: Added, rows: slice) -> Floats:
        """The probabilities of these rows after one Newton step."""
        moved = self.likelihood.block.of_rows(rows).predictor(self.coefficients + added.shift)
        return self.likelihood.link.probabilities(moved + block.of_rows(rows).predictor(added.step))

    def with_block(self, block: Block) -> Self:
        """The model fitted again with these columns added."""
        spread = np.sqrt(np.maximum(self.cases.weight @ block.columns**2 / self.cases.n, 1e-300))
        likelihood = self.likelihood.with_block(Block(block.columns / spread, block.places))
        return self.fitted(likelihood, self.cases, np.append(self.coefficients, np.zeros(block.size)))

    @cached_property
    def _slope(self) -> Floats:
        return self.likelihood.link.slope(self.eta, self.likelihood.marks)

    @cached_property
    def _information(self) -> list[tuple[int, int, Floats]]:
        cells = self.likelihood.link.curvature(self.eta, self.probabilities)
        return [(j, k, self.cases.weight * values) for j, k, values in cells]

    @cached_property
    def _whitening(self) -> Floats:
        """Combinations of the fit's own coefficients that have the identity as their information."""
        spread, directions = np.linalg.eigh(self.likelihood.block.cross(self.likelihood.block, self._information))
        kept = spread > 1e-12 * spread.max(initial=0)
        return directions[:, kept] / np.sqrt(spread[kept])

    @cached_property
    def _own_score(self) -> Floats:
        return self.likelihood.block.total(self._slope * self.cases.weight) @ self._whitening

    @cached_property
    def _own_by_row(self) -> Floats:
        return self.likelihood.block.by_row(self._slope) @ self._whitening


def permutation_test(null: ClassLikelihood, predictors: Floats, cases: Cases, seed: int) -> tuple[float, float]:
    """Rao's score statistic against the model with no predictors, and the share of shuffles that give one as large.

    `predictors` are centred, uncorrelated and of unit variance, so the statistic is a sum of squares.
    """
    classes, shares = null.classes, null.shares(cases.weight)
    slope = null.link.slope(np.tile(null.link.predictors(shares)[:, None], classes), np.eye(classes, dtype=bool))
    scores = Block(np.ones((classes, 1)), null.link.places(classes - 1, 1)).by_row(slope)
    scores = scores @ np.linalg.inv(np.linalg.cholesky((scores.T * shares) @ scores * cases.n)).T
    rows = np.repeat(np.arange(len(cases)), cases.weight.astype(int))
    label, columns, random = null.label[rows], predictors[rows].T, np.random.default_rng(seed)
    observed = float(np.square(columns @ scores[label]).sum())
    shuffled = (np.square(columns @ scores.take(random.permutation(label), axis=0)).sum() for _ in range(PERMUTATIONS))
    return observed, (1 + sum(bool(each >= observed - 1e-9) for each in shuffled)) / (1 + PERMUTATIONS)
