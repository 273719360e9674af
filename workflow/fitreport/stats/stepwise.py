"""Backward selection by the AIC, whole terms at a time, as R's step does it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.newton import Likelihood

# Wald's statistic foretells what dropping a term costs. That is tried unless this share of it already rules it out.
TRUSTED = 0.7


@dataclass(frozen=True)
class _Fit:
    kept: Bools
    """By column, as `coefficients` are."""
    coefficients: Floats
    deviance: float


def backward(
    likelihood: Likelihood, weight: Floats, terms: Sequence[Ints], holders: Sequence[Sequence[int]]
) -> tuple[Floats, Bools]:
    """The coefficients, and which terms stay. `terms` has each one's columns, and `holders` the terms holding it."""
    size, stays = likelihood.columns.shape[1], np.ones(len(terms), bool)
    fit = _fitted(likelihood, weight, np.ones(size, bool), np.zeros(size))
    while True:
        own = replace(likelihood, columns=likelihood.columns[:, fit.kept])
        curvature = weight * likelihood.information(fit.coefficients)
        inverse = np.zeros((size, size))
        inverse[np.ix_(fit.kept, fit.kept)] = np.linalg.inv(
            own.cross_products(curvature[None])[0] + 1e-8 * np.eye(fit.kept.sum())
        )
        foretold = []
        for term in (k for k in np.flatnonzero(stays).tolist() if not stays[list(holders[k])].any()):
            columns = terms[term]
            push = np.linalg.solve(inverse[np.ix_(columns, columns)], fit.coefficients[columns])
            foretold.append((TRUSTED * push @ fit.coefficients[columns] - 2 * len(columns), term, push))
        best, change = None, 0.0
        for bound, term, push in sorted(foretold, key=lambda each: each[0]):
            if bound > change:
                break
            kept, start = fit.kept.copy(), fit.coefficients - inverse[:, terms[term]] @ push
            kept[terms[term]] = False
            smaller = _fitted(likelihood, weight, kept, start)
            if (cost := smaller.deviance - fit.deviance - 2 * len(terms[term])) <= change:
                best, change = (term, smaller), cost
        if best is None:
            return fit.coefficients, stays
        stays[best[0]], fit = False, best[1]


def _fitted(likelihood: Likelihood, weight: Floats, kept: Bools, start: Floats) -> _Fit:
    coefficients = np.zeros(len(kept))
    own = replace(likelihood, columns=likelihood.columns[:, kept])
    coefficients[kept] = own.maximise(weight[None], start[kept], 1e-3).coefficients[0]
    return _Fit(kept, coefficients, own.deviance(own.predictor(coefficients[kept]), weight))
