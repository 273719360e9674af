"""Maximum likelihood for many weightings of one binomial GLM at once, by Newton steps as matrix products."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.links import LINKS

# A ridge far too slight to move a coefficient that the data determine. It settles those that they do not: a separated
# one stays finite, and rows whose level is absent from a resample are scored as near the average as the rest allows,
# with nothing carried over from the full fit.
RIDGE = 1e-11
# Information per case below this, relative to that of the event rate alone, marks a direction as undetermined.
FLAT = 1e-4
MOST_STEPS = 200
MOST_PRODUCT_CELLS = 1 << 23
FEWEST_FOR_PAIRS = 3
ROWS_AT_ONCE = 8192
PILOT_ROWS = 30_000


@dataclass(frozen=True)
class Fits:
    coefficients: Floats
    """Shape (fit, column)."""
    converged: Bools
    flat: Bools
    """The likelihood is level in some direction: the outcome is separated, or a column is absent."""


@dataclass(frozen=True)
class Likelihood:
    """A model on uncorrelated columns of unit variance (see Basis)."""

    columns: Floats
    outcome: Bools
    link: str = "logit"
    has_intercept: bool = True
    firth: bool = False
    offset: Floats | None = None

    def predictor(self, coefficients: Floats) -> Floats:
        """The linear predictor of one set of coefficients, or of each row of several."""
        eta = self.columns @ coefficients if coefficients.ndim == 1 else coefficients @ self.columns.T
        return eta if self.offset is None else eta + self.offset

    def maximise(self, weights: Floats, start: Floats, tolerance: float = 1e-7) -> Fits:
        """One fit for each row of `weights`. `tolerance` bounds the last step, in squared standard errors."""
        count, size = len(weights), self.columns.shape[1]
        totals = weights.sum(axis=1)
        ridge = np.outer(RIDGE * totals, np.arange(size) >= self.has_intercept)
        accepted = np.array(np.broadcast_to(start, (count, size)))
        step, best = np.zeros((count, size)), np.full(count, -np.inf)
        curvature, converged = np.empty(0), np.zeros(count, bool)
        active = np.arange(count)
        for _ in range(MOST_STEPS):
            trial = accepted[active] + step[active]
            value, gradient, hessian = self._expand(trial, weights[active], ridge[active])
            curvature = curvature if curvature.size else np.zeros_like(hessian)
            uphill = value >= best[active] - 1e-12 * (1 + np.abs(value))
            step[active[~uphill]] /= 2
            moved = active[uphill]
            accepted[moved], best[moved], curvature[moved] = trial[uphill], value[uphill], hessian[uphill]
            step[moved] = self._step(hessian[uphill], gradient[uphill], ridge[moved])
            converged[moved] = (step[moved] * gradient[uphill]).sum(axis=1) < tolerance
            active = active[~converged[active]]
            if not len(active):
                break
        events = weights @ self.outcome
        flat = self._directions_below(curvature, FLAT * events * (1 - events / totals)) > 0
        return Fits(accepted + step, converged, flat)

    def head_start(self, weight: Floats, start: Floats) -> Floats:
        """In large data, the fit to every k-th row: it saves half the steps. Else, or if that fit fails, `start`."""
        stride = len(weight) // PILOT_ROWS
        if stride < 5 or np.ptp(self.outcome[::stride] * 1) == 0:
            return start
        pilot = self.of_rows(slice(None, None, stride)).maximise(weight[None, ::stride], start)
        if not pilot.converged[0] or pilot.flat[0]:
            return start
        # Rows that the pilot never saw may lie far out, where its fit is worse than none.
        both = np.stack([start, pilot.coefficients[0]])
        before, after = self._expand(both, np.broadcast_to(weight, (2, len(weight))), np.zeros(both.shape))[0]
        return both[1] if after > before else start

    def derivatives(self, eta: Floats) -> tuple[Floats, Floats, Floats]:
        return LINKS[self.link].derivatives(eta, self.outcome)

    def information(self, coefficients: Floats) -> Floats:
        """Each row's weight in the Fisher information."""
        return LINKS[self.link].information(self.predictor(coefficients))

    def deviance(self, eta: Floats, weight: Floats) -> float:
        return float(-2 * weight @ LINKS[self.link].log_likelihood(eta, self.outcome))

    def diagnose(self, coefficients: Floats, weights: Floats) -> tuple[Bools, Bools]:
        """Says which flat fits lack a column, and which have more flat directions than that explains."""
        totals, events = weights.sum(axis=1), weights @ self.outcome
        absent = self._directions_below(self._hessian(weights), 1e-9 * totals)
        information = self._hessian(weights * self.information(coefficients))
        flat = self._directions_below(information, FLAT * events * (1 - events / totals))
        return absent > 0, flat > absent

    def cross_products(self, weights: Floats) -> Floats:
        """X' diag(w) X for each row w of `weights`, which must not be negative."""
        size = self.columns.shape[1]
        result = np.zeros((len(weights), size, size))
        if len(weights) >= FEWEST_FOR_PAIRS and self._pairs is not None:
            first, second = self._triangle
            result[:, first, second] = result[:, second, first] = weights @ self._pairs
            return result
        for total, root in zip(result, np.sqrt(weights), strict=True):
            for start in range(0, len(root), ROWS_AT_ONCE):
                block = self.columns[start : start + ROWS_AT_ONCE] * root[start : start + ROWS_AT_ONCE, None]
                total += block.T @ block
        return result

    def _hessian(self, weights: Floats) -> Floats:
        """In the form that `_step` and `_directions_below` take, which a subclass may change."""
        return self.cross_products(weights)

    def _step(self, hessian: Floats, gradient: Floats, ridge: Floats) -> Floats:
        return np.linalg.solve(hessian, gradient[..., None])[..., 0]

    def _directions_below(self, hessian: Floats, limit: Floats) -> Ints:
        return (np.linalg.eigvalsh(hessian) < limit[:, None]).sum(axis=1)

    @cached_property
    def _triangle(self) -> tuple[Ints, ...]:
        return np.triu_indices(self.columns.shape[1])

    @cached_property
    def _pairs(self) -> Floats | None:
        """The product of every pair of columns, if small enough to keep."""
        first, second = self._triangle
        fits = len(first) * len(self.columns) <= MOST_PRODUCT_CELLS
        return self.columns[:, first] * self.columns[:, second] if fits else None

    def _expand(self, coefficients: Floats, weights: Floats, ridge: Floats) -> tuple[Floats, Floats, Floats]:
        """The penalised log-likelihood, its gradient and its negated Hessian."""
        if not self.firth and len(weights) < FEWEST_FOR_PAIRS and len(self.outcome) > ROWS_AT_ONCE:
            return self._expand_in_blocks(coefficients, weights, ridge)
        terms, slope, curvature = self.derivatives(self.predictor(coefficients))
        value = np.vecdot(weights, terms) - np.vecdot(ridge, coefficients**2) / 2
        hessian = self.cross_products(weights * curvature)
        diagonal = np.arange(hessian.shape[1])
        hessian[:, diagonal, diagonal] += ridge + 1e-100
        if self.firth:
            # Firth adds half the log determinant of the information; its gradient is leverage × (1/2 - p).
            leverage = curvature * np.vecdot(self.columns @ np.linalg.inv(hessian), self.columns)
            value += np.linalg.slogdet(hessian)[1] / 2
            slope = slope + leverage * (0.5 - self.outcome + slope)
            hessian += self.cross_products(weights * curvature * leverage)
        return value, (weights * slope) @ self.columns - ridge * coefficients, hessian

    def _expand_in_blocks(self, coefficients: Floats, weights: Floats, ridge: Floats) -> tuple[Floats, Floats, Floats]:
        """All three are sums over rows, so no array need be as long as the data. The first block bears the ridge."""
        blocks = [slice(start, start + ROWS_AT_ONCE) for start in range(0, len(self.outcome), ROWS_AT_ONCE)]
        parts = (
            self.of_rows(rows)._expand(coefficients, weights[:, rows], ridge * (rows.start == 0)) for rows in blocks
        )
        value, gradient, hessian = next(parts)
        for more in parts:
            value, gradient, hessian = value + more[0], gradient + more[1], hessian + more[2]
        return value, gradient, hessian

    def of_rows(self, rows: slice) -> Self:
        offset = None if self.offset is None else self.offset[rows]
        return replace(self, columns=self.columns[rows], outcome=self.outcome[rows], offset=offset)
