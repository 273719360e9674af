"""Refits of a model with a category of many levels, at a cost that grows with the levels and not with their square.

No row has two levels, so with a column for each level their block of the Hessian is diagonal, and is eliminated first.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from fitreport.stats.arrays import Floats, Ints
from fitreport.stats.newton import Fits
from fitreport.stats.refit import CompiledLikelihood


@dataclass(frozen=True)
class ByLevel(CompiledLikelihood):
    """Inside, it works on a rotation of the columns: the levels' indicators, scaled to unit length, and then the rest.

    A Hessian is held as its diagonal (unused past the levels) in column 0, followed by its columns for the rest.
    """

    levels: Ints = field(kw_only=True)
    """Each row's level, from 0 with none skipped. The columns must span their indicators."""
    share: Floats = field(kw_only=True)
    """Each row's share of the weight under which the columns are uncorrelated."""

    def maximise(self, weights: Floats, start: Floats, tolerance: float = 1e-7) -> Fits:
        fits = super().maximise(weights, start @ self._rotation, tolerance)
        return replace(fits, coefficients=fits.coefficients @ self._rotation.T)

    @cached_property
    def _root_shares(self) -> Floats:
        return np.sqrt(np.bincount(self.levels, self.share))

    @cached_property
    def _scale(self) -> Floats:
        return 1 / self._root_shares[self.levels]

    @cached_property
    def _indicators(self) -> sparse.csr_array:
        return sparse.csr_array((self._scale, (np.arange(len(self.levels)), self.levels)))

    @cached_property
    def _rotation(self) -> Floats:
        to_levels = (self.columns.T * self.share) @ self._indicators
        return np.hstack([to_levels, np.linalg.qr(to_levels, "complete")[0][:, to_levels.shape[1] :]])

    @cached_property
    def _rest(self) -> CompiledLikelihood:
        return CompiledLikelihood(self.columns @ self._rotation[:, len(self._root_shares) :], self.outcome)

    @cached_property
    def _by_level(self) -> sparse.csr_array:
        """What each row adds to its level's row of the Hessian."""
        values = np.column_stack([self._scale, self._rest.columns]) * self._scale[:, None]
        rows, width = values.shape
        places = self.levels[:, None] * width + np.arange(width)
        return sparse.csr_array((values.ravel(), places.ravel(), width * np.arange(rows + 1)))

    @cached_property
    def _unpenalised(self) -> Floats:
        """The intercept's direction, or zeros."""
        return self._rotation[0] * self.has_intercept

    def _hessian(self, weights: Floats) -> Floats:
        of_levels = (weights @ self._by_level).reshape(len(weights), len(self._root_shares), -1)
        return np.concatenate([of_levels, np.pad(self._rest.cross_products(weights), ((0, 0), (0, 0), (1, 0)))], axis=1)

    def _eliminate(self, hessian: Floats, shift: Floats) -> tuple[Floats, Floats, Floats]:
        """Of the Hessian plus `shift` times the identity: the diagonal, the border over it and the Schur complement."""
        count = len(self._root_shares)
        diagonal, border = hessian[:, :count, 0] + shift[:, None], hessian[:, :count, 1:]
        ratio = border / diagonal[..., None]
        corner = hessian[:, count:, 1:] + shift[:, None, None] * np.eye(border.shape[2])
        return diagonal, ratio, corner - border.mT @ ratio

    def _expand(self, coefficients: Floats, weights: Floats, ridge: Floats) -> tuple[Floats, Floats, Floats]:
        count, rest = len(self._root_shares), self._rest.columns
        eta = (coefficients[:, :count] / self._root_shares).take(self.levels, axis=1)
        eta = eta if self.offset is None else eta + self.offset
        terms, slope, curvature = self.derivatives(eta + coefficients[:, count:] @ rest.T)
        penalised = coefficients - np.outer(coefficients @ self._unpenalised, self._unpenalised)
        value = np.vecdot(weights, terms) - ridge[:, -1] * np.vecdot(penalised, penalised) / 2
        hessian = self._hessian(weights * curvature)
        if self.firth:
            diagonal, ratio, schur = self._eliminate(hessian, ridge[:, -1])
            apart = rest - ratio[:, self.levels] * self._scale[:, None]
            leverage = self._scale**2 / diagonal[:, self.levels] + np.vecdot(apart @ np.linalg.inv(schur), apart)
            leverage *= curvature
            value += (np.log(diagonal).sum(axis=1) + np.linalg.slogdet(schur)[1]) / 2
            slope = slope + leverage * (0.5 - self.outcome + slope)
            hessian += self._hessian(weights * curvature * leverage)
        slope *= weights
        return value, np.hstack([slope @ self._indicators, slope @ rest]) - ridge[:, -1:] * penalised, hessian

    def _step(self, hessian: Floats, gradient: Floats, ridge: Floats) -> Floats:
        count = len(self._root_shares)
        diagonal, ratio, schur = self._eliminate(hessian, ridge[:, -1])
        sides = np.stack(np.broadcast_arrays(gradient, self._unpenalised), axis=2)
        of_rest = np.linalg.solve(schur, sides[:, count:] - ratio.mT @ sides[:, :count])
        solved = np.concatenate([sides[:, :count] / diagonal[..., None] - ratio @ of_rest, of_rest], axis=1)
        # Sherman and Morrison's formula takes the ridge off the intercept again.
        of_step, of_intercept = ridge[:, -1] * (self._unpenalised @ solved).T
        return solved[..., 0] + solved[..., 1] * (of_step / np.maximum(1 - of_intercept, 1e-12))[:, None]

    def _directions_below(self, hessian: Floats, limit: Floats) -> Ints:
        """Counts the eigenvalues below the limit, by Sylvester's law of inertia."""
        diagonal, _, schur = self._eliminate(hessian, -limit)
        return (diagonal < 0).sum(axis=1) + (np.linalg.eigvalsh(schur) < 0).sum(axis=1)
