"""The elastic net, with glmnet's objective: deviance / 2n + λ (α |β| + (1 - α) β² / 2), the intercept free."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from fitreport.stats.arrays import Floats, Ints
from fitreport.stats.caching import cached_njit
from fitreport.stats.links import LINKS
from fitreport.stats.newton import Likelihood

STEPS_PER_DECADE, DECADES = 10, 3
# The search for λ ends once this many steps have not bettered the best.
PATIENCE = 6
ROUGHLY, EXACTLY = 1e-5, 1e-15
INNER_FOLDS = 5


@cached_njit(error_model="numpy", nogil=True)
def _descend(hessian: Floats, slope: Floats, beta: Floats, lasso: float, ridge: float, tolerance: float) -> None:
    """Coordinate descent on a quadratic whose downhill slope at `beta` is `slope`. Both are changed in place."""
    for _ in range(10_000):
        largest = 0.0
        for j in range(len(beta)):
            pull = slope[j] + hessian[j, j] * beta[j]
            if j:
                pull = np.sign(pull) * max(abs(pull) - lasso, 0.0)
            change = pull / (hessian[j, j] + ridge * (j > 0) + 1e-300) - beta[j]
            if change != 0:
                beta[j] += change
                for k in range(len(beta)):
                    slope[k] -= change * hessian[j, k]
                largest = max(largest, hessian[j, j] * change * change)
        if largest < tolerance / 100:
            break


@dataclass(frozen=True)
class ElasticNet:
    """The likelihood's columns are ones, and then predictors of mean 0 and variance 1 under `weight`."""

    likelihood: Likelihood
    weight: Floats
    alpha: float

    def grid(self) -> Floats:
        """From the least λ at which the lasso keeps nothing. Ridge starts a hundred times as high."""
        likelihood = self.likelihood
        slope = likelihood.derivatives(likelihood.predictor(self.solve(np.inf, self.start(), EXACTLY)[0]))[1]
        top = max(np.abs((self.weight * slope) @ likelihood.columns).max() / self.weight.sum(), 1e-12)
        above = -np.log10(max(self.alpha, 0.01))
        return top * (1 + 1e-9) * 10 ** np.arange(above, -DECADES - 1e-9, -1 / STEPS_PER_DECADE)

    def start(self) -> Floats:
        likelihood, beta = self.likelihood, np.zeros(self.likelihood.columns.shape[1])
        rate = np.average(likelihood.outcome, weights=self.weight).clip(1e-9, 1 - 1e-9)
        beta[0] = LINKS[likelihood.link].predictor(rate) - np.average(likelihood.predictor(beta), weights=self.weight)
        return beta

    def solve(self, strength: float, beta: Floats, tolerance: float) -> tuple[Floats, Floats]:
        """Proximal Newton steps, halved where they would go uphill. With the last step's Hessian, for one case."""
        likelihood, share = self.likelihood, self.weight / self.weight.sum()
        lasso, ridge = (1e300, 0.0) if np.isinf(strength) else (strength * self.alpha, strength * (1 - self.alpha))
        accepted, least = beta, np.inf
        for _ in range(200):
            terms, slope, curvature = likelihood.derivatives(likelihood.predictor(beta))
            objective = -share @ terms + lasso * np.abs(beta[1:]).sum() + ridge * beta[1:] @ beta[1:] / 2
            if objective > least + 1e-12:
                beta = (beta + accepted) / 2
                continue
            accepted, least, beta = beta, objective, beta.copy()
            hessian = likelihood.cross_products((share * curvature)[None])[0]
            _descend(hessian, (share * slope) @ likelihood.columns, beta, lasso, ridge, tolerance)
            if (beta - accepted) @ hessian @ (beta - accepted) < tolerance:
                break
        return beta, hessian

    def path(self, grid: Floats) -> Iterator[tuple[Floats, Floats]]:
        beta = self.start()
        for strength in grid:
            beta, hessian = self.solve(strength, beta, ROUGHLY * 30)
            yield beta, hessian

    def left_out_deviances(self, grid: Floats, own: Floats) -> Iterator[float]:
        """Approximate leave-one-out: a Newton step stands in for each refit, without `own` of the row's weight."""
        likelihood, share = self.likelihood, own / self.weight.sum()
        for strength, (beta, hessian) in zip(grid, self.path(grid), strict=True):
            active = np.flatnonzero(np.r_[1, beta[1:]])
            curved = hessian[np.ix_(active, active)] + np.diag((active > 0) * strength * (1 - self.alpha) + 1e-10)
            columns, eta = likelihood.columns[:, active], likelihood.predictor(beta)
            reach = share * np.einsum("ij,ij->i", columns @ np.linalg.inv(curved), columns)
            _, slope, curvature = likelihood.derivatives(eta)
            moved = eta - slope * reach / np.maximum(1 - curvature * reach, 1e-3)
            yield likelihood.deviance(moved, self.weight)

    def cross_validated_deviances(self, grid: Floats, fold: Ints) -> Iterator[float]:
        likelihood, folds = self.likelihood, np.unique(fold)
        paths = [replace(self, weight=self.weight * (fold != each)).path(grid) for each in folds]
        for fits in zip(*paths, strict=True):
            eta = likelihood.predictor(np.array([beta for beta, _ in fits]))
            own = eta[np.searchsorted(folds, fold), np.arange(len(fold))]
            yield likelihood.deviance(own, self.weight)


def least(deviances: Iterable[float]) -> int:
    """The position of the least, reading no further than is worth while."""
    best, lowest = 0, np.inf
    for position, deviance in enumerate(deviances):
        if deviance < lowest:
            best, lowest = position, deviance
        elif position - best >= PATIENCE:
            break
    return best
