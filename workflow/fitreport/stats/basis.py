"""A design matrix recast as uncorrelated columns of unit variance, so that a fit cannot depend on units."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from fitreport.stats.arrays import Floats, Ints

# A column with less than this share of its length outside the span of the earlier ones adds nothing.
ALIASED = 1e-7
ROWS_AT_ONCE = 8192


@dataclass(frozen=True)
class OrthogonalBasis:
    """The columns are (design[:, kept] - centre) @ rotation. An intercept comes first and stays a column of ones."""

    kept: Ints
    centre: Floats
    rotation: Floats
    has_intercept: bool

    @classmethod
    def of(cls, design: Floats, weight: Floats) -> Self:
        share = weight / weight.sum()
        has_intercept = bool((design[:, 0] == 1).all())
        centre = np.zeros(design.shape[1])
        if has_intercept:
            centre[1:] = np.where(np.ptp(design, axis=0) == 0, design[0], share @ design)[1:]
        triangle = np.empty((0, design.shape[1]))
        for start in range(0, len(design), ROWS_AT_ONCE):
            rows = slice(start, start + ROWS_AT_ONCE)
            triangle = _triangle(np.vstack([triangle, (design[rows] - centre) * np.sqrt(share[rows, None])]))
        kept = _independent_columns(triangle)
        triangle = _triangle(triangle[:, kept])
        rotation = np.linalg.inv(triangle * np.sign(np.diag(triangle))[:, None])
        if has_intercept:
            rotation[0] = np.eye(len(kept))[0]
        return cls(kept, centre[kept], rotation, has_intercept)

    def columns(self, design: Floats) -> Floats:
        """Stored column by column, which suits every product that a fit takes."""
        columns = np.empty((len(design), len(self.kept)), order="F")
        for start in range(0, len(design), ROWS_AT_ONCE):
            rows = slice(start, start + ROWS_AT_ONCE)
            columns[rows] = (design[rows][:, self.kept] - self.centre) @ self.rotation
        return columns

    @property
    def to_original(self) -> Floats:
        """The matrix that turns coefficients of these columns into those of the design's kept columns."""
        matrix = self.rotation.copy()
        matrix[0] -= self.centre @ self.rotation
        return matrix


def linear_predictor(design: Floats, kept: Ints, centre: Floats, coefficients: Floats) -> Floats:
    """Summed column by column, because a matrix product need not give identical rows the same last bit.

    The rounding merges scores that differ only by the fit's own noise, as when a slope is exactly 0.
    """
    total = np.zeros(len(design))
    for column, middle, coefficient in zip(kept, centre, coefficients, strict=True):
        total += (design[:, column] - middle) * coefficient
    return total.round(12) + 0.0


def _independent_columns(matrix: Floats) -> Ints:
    """Gram-Schmidt in the user's order, so that of two aliased terms the later one goes."""
    kept: list[int] = []
    span = np.empty((len(matrix), 0))
    for position, column in enumerate(matrix.T):
        rest = column - span @ (span.T @ column)
        rest -= span @ (span.T @ rest)
        if np.linalg.norm(rest) > ALIASED * np.linalg.norm(column):
            kept.append(position)
            span = np.column_stack([span, rest / np.linalg.norm(rest)])
    return np.array(kept, int)


def _triangle(matrix: Floats) -> Floats:
    """R of the QR decomposition: a few rows with the same cross-products as the matrix."""
    return np.asarray(np.linalg.qr(matrix, "r"))
