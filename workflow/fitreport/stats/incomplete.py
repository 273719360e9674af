"""The means and covariance of columns that have missing values, by the EM algorithm for a multivariate normal."""

import numpy as np

from fitreport.stats.arrays import Floats, Ints
from fitreport.stats.chained import RIDGE

MOST_STEPS, TOLERANCE = 200, 1e-6
CELLS_AT_ONCE = 4_000_000


def moments(values: Floats, weight: Floats) -> tuple[Floats, Floats]:
    """NaN is a missing value, and each column has some other. Nothing is drawn, so the rows' order does not matter."""
    absent, weight = np.isnan(values), weight / weight.sum()
    seen = weight @ ~absent
    centre = weight @ np.where(absent, 0, values) / seen
    scaled = np.where(absent, 0, values - centre)
    spread = np.sqrt(weight @ scaled**2 / seen)
    scaled /= np.where(spread > 0, spread, 1)
    width, batches = values.shape[1], _batches(absent)
    means, covariance = np.zeros(width), np.eye(width)
    for _ in range(MOST_STEPS):
        precision = np.linalg.inv(covariance + RIDGE * np.eye(width))
        deviations, unexplained = np.where(absent, 0, scaled - means), np.zeros(width * width)
        pull = deviations @ precision
        for rows, gaps in batches:
            # Given the rest of a row, its gaps have the inverse of their own block of the precision as covariance.
            cells = gaps[:, :, None] * width + gaps[:, None, :]
            residual = np.linalg.inv(precision.ravel()[cells])
            deviations[rows, gaps] = -(residual @ pull[rows, gaps][:, :, None])[:, :, 0]
            unexplained += np.bincount(cells.ravel(), (weight[rows, None] * residual).ravel(), width * width)
        shift, before = weight @ deviations, covariance
        covariance = deviations.T * weight @ deviations + unexplained.reshape(width, width) - np.outer(shift, shift)
        means, covariance = means + shift, (covariance + covariance.T) / 2
        if max(np.abs(shift).max(), np.abs(covariance - before).max()) < TOLERANCE:
            break
    return centre + spread * means, covariance * np.outer(spread, spread)


def _batches(absent: np.ndarray) -> list[tuple[Ints, Ints]]:
    """Rows with the same number of gaps, as a column; and for each, the places of its gaps."""
    counts, found = absent.sum(axis=1), []
    for count in np.unique(counts[counts > 0]):
        alike = np.flatnonzero(counts == count)
        for rows in np.array_split(alike, 1 + len(alike) * count**2 // CELLS_AT_ONCE):
            found.append((rows[:, None], np.nonzero(absent[rows])[1].reshape(-1, count)))
    return found
