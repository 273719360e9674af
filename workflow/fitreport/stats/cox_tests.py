"""Score tests that no column bears on the hazard. Each takes the likelihood at coefficients of 0."""

import numpy as np

from fitreport.stats.cases import Cases
from fitreport.stats.chance import PERMUTATIONS, chi_square_p
from fitreport.stats.cox import PartialLikelihood
from fitreport.stats.score_test import SIGN_FLIPS, ScoreTest, has_few_units, whitened


def permutation_test(null: PartialLikelihood, seed: int) -> tuple[float, float]:
    """The log-rank statistic, and the share of shuffles of the follow-up among the cases that give one as large."""
    rows, random = np.repeat(np.arange(len(null.x)), null.weight.astype(int)), np.random.default_rng(seed)
    residual = (null.sets.event - null.expected)[rows]
    x = whitened(null.x[rows] - null.x[rows].mean(axis=0), np.full(len(rows), residual.var()))
    observed, as_large = float(np.square(residual @ x).sum()), 0
    for chunk in np.array_split(np.arange(PERMUTATIONS), 20):
        shuffled = random.permuted(np.tile(residual, (len(chunk), 1)), axis=1)
        as_large += int((np.square(shuffled @ x).sum(axis=1) >= observed - 1e-9).sum())
    return observed, (1 + as_large) / (1 + PERMUTATIONS)


def robust_score_test(null: PartialLikelihood, cases: Cases, seed: int) -> ScoreTest:
    """For clusters or sampling weights. Where the units are few, their scores' signs are flipped at random."""
    unit = np.arange(len(cases)) if cases.cluster is None else cases.cluster
    scores = np.column_stack([np.bincount(unit, cases.weight * column) for column in null.score_residuals.T])
    total, df = scores.sum(axis=0), scores.shape[1]
    if not has_few_units(cases, df):
        statistic = float(total @ np.linalg.pinv(scores.T @ scores, hermitian=True) @ total)
        return ScoreTest("robust score test", statistic, chi_square_p(statistic, df))
    observed, random, as_large = float(total @ total), np.random.default_rng(seed), 0
    for chunk in np.array_split(np.arange(SIGN_FLIPS), 20):
        signs = random.choice([-1.0, 1.0], (len(chunk), len(scores)))
        as_large += int((np.square(signs @ scores).sum(axis=1) >= observed * (1 - 1e-9)).sum())
    statistic = observed * df / float(np.square(scores).sum())
    return ScoreTest("wild bootstrap score test", statistic, (1 + as_large) / (1 + SIGN_FLIPS))
