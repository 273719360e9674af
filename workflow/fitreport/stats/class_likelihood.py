"""The likelihood of a model of several classes, and its maximum by Newton's method."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.class_links import NONE, ClassLink
from fitreport.stats.newton import FLAT, MOST_STEPS, RIDGE


@dataclass(frozen=True)
class Block:
    """Columns, and the coefficient that each takes in each linear predictor."""

    columns: Floats
    places: Ints
    """Shape (linear predictor, column). Cells with the same number share a coefficient."""

    @classmethod
    def one_for_each_class(cls, columns: Floats) -> Self:
        """In a multinomial model, column k raises class k alone. Raising the first is lowering all the others."""
        classes = columns.shape[1]
        places = np.where(np.eye(classes, dtype=bool), np.arange(classes), NONE)[1:]
        places[:, 0] = 0
        return cls(columns * np.r_[-1, np.ones(classes - 1)], places)

    @cached_property
    def size(self) -> int:
        return int(self.places.max(initial=NONE)) + 1

    def spread(self, coefficients: Floats) -> Floats:
        """The coefficients in the shape of `places`, after any leading axes."""
        return np.where(self.places == NONE, 0, coefficients[..., self.places])

    def predictor(self, coefficients: Floats) -> Floats:
        spread = self.spread(coefficients)
        return (spread.reshape(-1, spread.shape[-1]) @ self.columns.T).reshape(*spread.shape[:-1], -1)

    def total(self, slope: Floats) -> Floats:
        """The gradient, from the weighted derivatives in the linear predictors. It keeps any leading axes."""
        by_cell = (slope.reshape(-1, slope.shape[-1]) @ self.columns).reshape(*slope.shape[:-1], -1)
        found = np.zeros((*slope.shape[:-2], self.size + 1))
        for j, places in enumerate(self.places):
            found[..., places] += by_cell[..., j, :]
        return found[..., :NONE]

    def by_row(self, slope: Floats) -> Floats:
        """Each row's part of the gradient: shape (row, coefficient)."""
        found = np.zeros((self.size + 1, len(self.columns)))
        for places, values in zip(self.places, slope, strict=True):
            found[places] += self.columns.T * values
        return found[:NONE].T

    def cross(self, other: "Block", cells: Iterable[tuple[int, int, Floats]]) -> Floats:
        """The information between these coefficients and the other block's, from each row's weighted `cells`."""
        found = np.zeros((self.size + 1, other.size + 1))
        for j, k, values in cells:
            product = (self.columns.T * values) @ other.columns
            found[self.places[j, :, None], other.places[k]] += product
            if j != k:
                found[self.places[k, :, None], other.places[j]] += product
        return found[:NONE, :NONE]

    def beside(self, other: "Block") -> "Block":
        places = np.where(other.places == NONE, NONE, other.places + self.size)
        return Block(np.vstack([self.columns.T, other.columns.T]).T, np.hstack([self.places, places]))

    def of_rows(self, rows: slice | Bools) -> "Block":
        return Block(self.columns[rows], self.places)


@dataclass(frozen=True)
class Maximum:
    coefficients: Floats
    converged: bool
    hessian: Floats
    """Negated, one step short of `coefficients`."""


@dataclass(frozen=True)
class ClassLikelihood:
    """A model on columns of about unit variance (see `OrthogonalBasis`). Every class must occur."""

    block: Block
    label: Ints
    link: ClassLink

    @classmethod
    def of(cls, columns: Floats, label: Ints, classes: int, link: ClassLink) -> Self:
        """The first column is the intercept. It has a coefficient in each linear predictor, and these come first."""
        slopes = link.places(classes - 1, columns.shape[1] - 1) + classes - 1
        return cls(Block(columns, np.column_stack([np.arange(classes - 1), slopes])), label, link)

    @property
    def classes(self) -> int:
        return len(self.block.places) + 1

    @cached_property
    def marks(self) -> Bools:
        return self.label == np.arange(self.classes)[:, None]

    def with_block(self, added: Block) -> Self:
        return replace(self, block=self.block.beside(added))

    def shares(self, weight: Floats) -> Floats:
        return np.bincount(self.label, weight, self.classes) / weight.sum()

    def null(self, weight: Floats) -> Floats:
        """The coefficients of the model with no predictors."""
        found = np.zeros(self.block.size)
        found[: self.classes - 1] = self.link.predictors(self.shares(weight))
        return found

    def probabilities(self, coefficients: Floats) -> Floats:
        return self.link.probabilities(self.block.predictor(coefficients))

    def deviance(self, coefficients: Floats, weight: Floats) -> float:
        return float(-2 * weight @ self.link.log_likelihood(self.block.predictor(coefficients), self.marks))

    def gradient(self, coefficients: Floats, weights: Floats) -> Floats:
        """For one set of coefficients and weights, or for each row of several."""
        slope = self.link.slope(self.block.predictor(coefficients), self.marks)
        slope *= weights[..., None, :]
        return self.block.total(slope)

    def hessian(self, coefficients: Floats, weight: Floats) -> Floats:
        """Negated, and with the ridge that keeps it invertible."""
        return self._hessian(self.block.predictor(coefficients), weight)

    def maximise(self, weight: Floats, start: Floats, tolerance: float = 1e-7) -> Maximum:
        """`tolerance` bounds the last step, in squared standard errors. A step that goes downhill is halved."""
        ridge, accepted, step = RIDGE * weight.sum(), start, np.zeros(len(start))
        best, hessian = -np.inf, np.eye(len(start))
        for _ in range(MOST_STEPS):
            eta = self.block.predictor(trial := accepted + step)
            with np.errstate(invalid="ignore"):
                value = weight @ self.link.log_likelihood(eta, self.marks) - ridge * trial @ trial / 2
            if not (np.isfinite(value) and value >= best - 1e-12 * (1 + abs(value))):
                step = step / 2
                continue
            accepted, best, hessian = trial, value, self._hessian(eta, weight)
            gradient = self.block.total(weight * self.link.slope(eta, self.marks)) - ridge * trial
            step = np.linalg.solve(hessian, gradient)
            if step @ gradient < tolerance:
                return Maximum(accepted + step, True, hessian)
        return Maximum(accepted, False, hessian)

    def flat_directions(self, hessian: Floats, weight: Floats) -> int:
        """In how many directions the likelihood is level: the classes are separated, or a column is absent.

        The yardstick is the information that uncorrelated columns would have if they predicted nothing.
        """
        shares = self.shares(weight)[:, None]
        unit = Block(np.eye(self.block.columns.shape[1]), self.block.places)
        usual = unit.cross(unit, self.link.curvature(self.link.predictors(shares), shares)) * weight.sum()
        return int((np.linalg.eigvalsh(hessian - FLAT * usual) < 0).sum())

    def _hessian(self, eta: Floats, weight: Floats) -> Floats:
        cells = ((j, k, weight * values) for j, k, values in self.link.curvature(eta, self.marks))
        return self.block.cross(self.block, cells) + RIDGE * weight.sum() * np.eye(self.block.size)
