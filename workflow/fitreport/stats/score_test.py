"""Rao's score test for adding columns to a fit, in forms that keep their size with clusters and sampling weights."""

from dataclasses import dataclass

import numpy as np

from fitreport.stats.arrays import Floats
from fitreport.stats.cases import Cases, effective_size
from fitreport.stats.chance import chi_square_p
from fitreport.stats.links import LINKS

SIGN_FLIPS = 1999
# The robust test inverts a covariance matrix. With fewer clusters than these it cannot estimate one, and has no power.
FEWEST_UNITS, UNITS_PER_COLUMN = 200, 20
MOST_FLIPPED_UNITS = 20_000


@dataclass(frozen=True)
class ScoreTest:
    name: str
    statistic: float
    p_value: float


def has_few_units(cases: Cases, columns: int) -> bool:
    """Whether the clusters, or the rows with sampling weights, are too few for a sandwich test of so many columns."""
    if cases.independent or cases.units > MOST_FLIPPED_UNITS:
        return False
    totals = cases.weight if cases.cluster is None else np.bincount(cases.cluster, cases.weight)
    return effective_size(totals) < max(FEWEST_UNITS, UNITS_PER_COLUMN * columns)


def design_based(
    fitted: Floats, added: Floats, eta: Floats, link: str, cases: Cases, seed: int, df: int = 0
) -> ScoreTest:
    """Whether the columns `added` improve the fit on the columns `fitted`, whose linear predictor is `eta`.

    `added` may span the others too, and `df` then says how many directions are new.
    """
    slope, information = LINKS[link].derivatives(eta, cases.outcome)[1], cases.weight * LINKS[link].information(eta)
    fitted = whitened(fitted, information)
    added = whitened(added - fitted @ (fitted.T @ (added * information[:, None])), information)[:, -df:]
    if not has_few_units(cases, added.shape[1]):
        contributions = slope[:, None] * added
        score = cases.weight @ contributions
        statistic = float(score @ np.linalg.pinv(cases.covariance(contributions), hermitian=True) @ score)
        return ScoreTest("robust score test", statistic, chi_square_p(statistic, added.shape[1]))
    unit = np.arange(len(cases)) if cases.cluster is None else cases.cluster
    members = np.split(np.argsort(unit, kind="stable"), np.bincount(unit).cumsum()[:-1])
    return _wild_bootstrap(
        [(added[rows], fitted[rows], cases.weight[rows] * slope[rows], information[rows]) for rows in members], seed
    )


def whitened(columns: Floats, information: Floats) -> Floats:
    """The same span, with the identity as its information matrix."""
    spread, directions = np.linalg.eigh(columns.T @ (columns * information[:, None]))
    kept = spread > 1e-12 * spread.max(initial=0)
    return columns @ (directions[:, kept] / np.sqrt(spread[kept]))


def _wild_bootstrap(units: list[tuple[Floats, Floats, Floats, Floats]], seed: int) -> ScoreTest:
    """The squared length of the score over the sum of its clusters' own, against random flips of their signs.

    Each flip moves the fitted coefficients by one Newton step, as a refit would, and the clusters' scores with them.
    """
    scores, pulls, couplings, curvature = [], [], [], 0.0
    for added, fitted, residual, information in units:
        shift = added.T @ (fitted * information[:, None])
        scores.append(residual @ added)
        pulls.append(residual @ fitted)
        couplings.append(scores[-1] @ shift)
        curvature += shift.T @ shift
    score, pull, coupling = np.array(scores), np.array(pulls), np.array(couplings)
    total, random, as_large = np.square(score).sum(), np.random.default_rng(seed), 0
    observed = float(np.square(score.sum(axis=0)).sum() / total)
    for chunk in np.array_split(np.arange(SIGN_FLIPS), 20):
        signs = random.choice([-1.0, 1.0], (len(chunk), len(units)))
        step = signs @ pull
        spread = total + np.vecdot(step, step @ curvature - 2 * signs @ coupling)
        as_large += int((np.square(signs @ score).sum(axis=1) >= (observed - 1e-6) * spread).sum())
    return ScoreTest("wild bootstrap score test", observed * score.shape[1], (1 + as_large) / (1 + SIGN_FLIPS))
