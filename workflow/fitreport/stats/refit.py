"""Refits of a model whose fit to all the rows is known, as fast as that knowledge allows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fitreport.stats import glm, logit_kernels
from fitreport.stats.arrays import Floats
from fitreport.stats.cases import Cases
from fitreport.stats.links import LINKS
from fitreport.stats.newton import Fits, Likelihood

# With no row's leverage above this, every direction rests on dozens of rows, and no resample will lose them all.
LOW_LEVERAGE = 0.03
# Each step with the full fit's information must cut the squared distance left at least this much.
CONTRACTION = 0.2
# In squared standard errors, as in Likelihood.maximise.
DISTANCE_LEFT = 1e-7


@dataclass(frozen=True)
class CompiledLikelihood(Likelihood):
    @cached_property
    def y(self) -> Floats:
        return self.outcome.astype(float)

    def derivatives(self, eta: Floats) -> tuple[Floats, Floats, Floats]:
        if self.link != "logit":
            return super().derivatives(eta)
        value, slope, curvature = np.empty((3, *eta.shape))
        logit_kernels.derivatives(eta, self.y, value, slope, curvature)
        return value, slope, curvature

    def fit_to_rows(self, eta: Floats) -> tuple[Floats, Floats]:
        """Each row's log-likelihood, and its outcome less its probability."""
        if self.link == "logit":
            return self.derivatives(eta)[:2]
        link = LINKS[self.link]
        return link.log_likelihood(eta, self.outcome), self.y - link.probability(eta)

    def gradient(self, coefficients: Floats, weights: Floats) -> Floats:
        if self.link != "logit" or self.offset is not None:
            return (weights * self.derivatives(self.predictor(coefficients))[1]) @ self.columns
        total, block = np.zeros(coefficients.shape), np.empty(logit_kernels.ROWS_AT_ONCE)
        logit_kernels.gradients(self._by_column, coefficients, self.y, weights, block, total)
        return total

    @cached_property
    def _by_column(self) -> Floats:
        return np.ascontiguousarray(self.columns.T)


@dataclass(frozen=True)
class Refitter:
    likelihood: CompiledLikelihood
    cases: Cases
    start: Floats

    def refit(self, weights: Floats) -> Fits:
        """In large data a resample's information is nearly the full fit's, so steps that reuse it converge cheaply.

        Any refit for which they do not is done again by Newton's method in full.
        """
        count = len(weights)
        coefficients = np.tile(self.start, (count, 1))
        converged, flat = np.zeros((2, count), bool)
        active, before = np.arange(count), np.full(count, np.nan)
        while self._inverse_information is not None and len(active):
            gradient = self.likelihood.gradient(
                coefficients[active], weights if len(active) == count else weights[active]
            )
            step = gradient @ self._inverse_information
            coefficients[active] += step
            size = np.vecdot(step, gradient)
            rate = size / before[active]
            converged[active] = (size * rate < DISTANCE_LEFT) & (rate < CONTRACTION)
            before[active] = size
            active = active[~converged[active] & ~(rate >= CONTRACTION) & (size > 0)]
        if (rest := ~converged).any():
            fits = self.likelihood.maximise(weights[rest].astype(float), self.start)
            coefficients[rest], converged[rest], flat[rest] = fits.coefficients, fits.converged, fits.flat
        return Fits(coefficients, converged, flat)

    @cached_property
    def _inverse_information(self) -> Floats | None:
        """None where a resample could lose a direction altogether, which the cheap steps would never notice."""
        likelihood, cases = self.likelihood, self.cases
        if likelihood.firth or not self.start.any():
            return None
        inverse = glm.inverse_information(likelihood, cases, self.start)
        leverage = np.vecdot(likelihood.columns @ inverse, likelihood.columns)
        leverage *= likelihood.information(self.start)
        if not cases.independent:
            leverage = np.bincount(
                np.arange(len(cases)) if cases.cluster is None else cases.cluster, leverage * cases.weight
            )
        return inverse if leverage.max() < LOW_LEVERAGE else None
