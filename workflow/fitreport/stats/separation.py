"""Separation: a combination of predictors that never misplaces a row, so that the likelihood has no maximum."""

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from fitreport.stats.arrays import Bools, Floats
from fitreport.stats.basis import OrthogonalBasis

MARGIN = 1e-7
ROWS_PER_ROUND = 2000
# A column is sparse if at most this share of it is not zero.
SPARSE = 0.1


def separated_rows(design: Floats, outcome: Bools) -> Bools:
    """The rows whose fitted probabilities go to 0 or 1. None do if the maximum exists.

    A linear program looks for a direction b with x·b ≥ 0 for every event and x·b ≤ 0 for every non-event, strictly so
    for some. It is repeated for the rows that are left, as one direction need not reach all that can be separated.
    """
    return strictly_met(sparse.diags_array(np.where(outcome, 1.0, -1.0)) @ _well_scaled(design))


def strictly_met(signed: sparse.csr_array) -> Bools:
    """The rows that some direction b makes positive, while signed @ b ≥ 0 throughout."""
    separated = np.zeros(signed.shape[0], bool)
    while not separated.all():
        found = _margins(signed[~separated]) > 10 * MARGIN
        if not found.any():
            break
        separated[~separated] = found
    return separated


def undetermined(columns: Floats, separated: Bools, to_original: Floats) -> Bools:
    """Which of the original coefficients the unseparated rows leave free: these have no finite estimate."""
    rest = columns[~separated]
    spread, directions = np.linalg.eigh(rest.T @ rest)
    free = directions[:, spread <= 1e-10 * len(columns)]
    return np.linalg.norm(to_original @ free, axis=1) > 1e-6 * np.linalg.norm(to_original, axis=1)


def _well_scaled(design: Floats) -> sparse.csr_array:
    """The same span. Only the dense columns are made uncorrelated, for a category's zeros keep the program quick."""
    filled = np.count_nonzero(design, axis=0)
    dense, thin = design[:, filled > SPARSE * len(design)], design[:, (filled > 0) & (filled <= SPARSE * len(design))]
    if dense.size:
        dense = OrthogonalBasis.of(dense, np.ones(len(dense))).columns(dense)
    return sparse.csr_array(np.hstack([dense, thin / np.abs(thin).max(axis=0)]))


def _margins(signed: sparse.csr_array) -> Floats:
    """Each row's margin in the best direction. Constraints join as they are broken, which keeps the program small."""
    active = np.zeros(signed.shape[0], bool)
    active[:: len(active) // ROWS_PER_ROUND + 1] = True
    while True:
        solution = linprog(-signed.mean(axis=0), A_ub=-signed[active], b_ub=np.zeros(active.sum()), bounds=(-1, 1))
        margins = signed @ solution.x
        broken = np.flatnonzero((margins < -MARGIN / 100) & ~active)
        if not len(broken):
            return margins
        active[broken[np.argsort(margins[broken])[:ROWS_PER_ROUND]]] = True
