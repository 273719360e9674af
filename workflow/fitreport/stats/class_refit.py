"""Refits of a model of several classes whose fit to all the rows is known."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.cases import Cases
from fitreport.stats.class_likelihood import Block, ClassLikelihood
from fitreport.stats.class_links import ClassLink
from fitreport.stats.refit import CONTRACTION, DISTANCE_LEFT

# A row's leverage is summed over its linear predictors. With none above this, every direction rests on many rows.
LOW_LEVERAGE = 0.05
# With fewer cases of some class, a resample's information is too unlike the full fit's.
FEWEST_CASES = 30
# Refits, times classes, times rows: so many stay in the processor's cache.
CELLS_AT_ONCE = 1 << 16


@dataclass(frozen=True)
class ClassRefit:
    """A fit to the classes that have any weight."""

    link: ClassLink
    present: Ints
    coefficients: Floats
    """Shape (linear predictor, column)."""
    lacks_a_column: bool
    is_separated: bool

    def probabilities(self, columns: Floats, classes: int, least: float) -> Floats:
        """Shape (class, row). A class that it never saw gets `least`, and a separated fit goes little below that.

        Otherwise its log loss on other rows would be infinite, or depend on where the iterations happened to stop.
        """
        found = np.full((classes, len(columns)), least, float)
        found[self.present] = self.link.probabilities(self.coefficients @ columns.T)
        if self.is_separated:
            # Pulled in, in order.
            below = np.log(least / found.clip(1e-300, least))
            found = found.clip(least) * np.exp(-0.01 * np.arcsinh(below))
        return found / found.sum(axis=0)


def refit(likelihood: ClassLikelihood, weight: Floats, start: Floats | None = None) -> ClassRefit | None:
    """By Newton's method in full. None if fewer than two classes have weight, or if it does not converge."""
    used, link = weight > 0, likelihood.link
    present, label = np.unique(likelihood.label[used], return_inverse=True)
    if len(present) < 2:
        return None
    columns, weight = np.compress(used, likelihood.block.columns.T, axis=1).T, weight[used].astype(float)
    own = ClassLikelihood.of(columns, label, len(present), link)
    lacks_a_class = len(present) < likelihood.classes
    found = own.maximise(weight, own.null(weight) if start is None or lacks_a_class else start)
    if not found.converged:
        return None
    flat, absent = own.flat_directions(found.hessian, weight), 0
    if flat:
        lost = int((np.linalg.eigvalsh((columns.T * weight) @ columns) < 1e-9 * weight.sum()).sum())
        absent = Block(columns[:, :lost], link.places(len(present) - 1, lost)).size
    return ClassRefit(link, present, own.block.spread(found.coefficients), absent > 0, lacks_a_class or flat > absent)


@dataclass(frozen=True)
class QuickRefits:
    """In large data a resample's information is nearly the full fit's, so steps that reuse it converge cheaply."""

    likelihood: ClassLikelihood
    cases: Cases
    start: Floats | None
    """The full fit's coefficients, unless it is separated."""

    def probabilities(self, weights: Floats) -> tuple[Floats, Bools]:
        """Shape (refit, class, row), and which refits converged. The others are left for `refit`."""
        found = np.empty((len(weights), *self.likelihood.marks.shape))
        converged = np.zeros(len(weights), bool)
        if self._inverse_information is not None:
            count = max(CELLS_AT_ONCE // found[0].size, 1)
            for chunk in (slice(first, first + count) for first in range(0, len(weights), count)):
                coefficients, converged[chunk] = self._steps(weights[chunk].astype(float))
                found[chunk] = self.likelihood.probabilities(coefficients)
        return found, converged

    def _steps(self, weights: Floats) -> tuple[Floats, Bools]:
        assert self.start is not None
        count = len(weights)
        coefficients, converged = np.tile(self.start, (count, 1)), np.zeros(count, bool)
        active, before = np.arange(count), np.full(count, np.nan)
        gradient = self.likelihood.block.total(self._slope * weights[:, None])
        while True:
            # A fold trains on less weight than the full fit had, and has that much less information.
            step = gradient @ self._inverse_information * (self.cases.n / weights[active].sum(axis=1, keepdims=True))
            coefficients[active] += step
            size = np.vecdot(step, gradient)
            rate = size / before[active]
            converged[active] = (size * rate < DISTANCE_LEFT) & (rate < CONTRACTION)
            before[active] = size
            if not len(active := active[~converged[active] & ~(rate >= CONTRACTION) & (size > 0)]):
                return coefficients, converged
            gradient = self.likelihood.gradient(coefficients[active], weights[active])

    @cached_property
    def _slope(self) -> Floats:
        assert self.start is not None
        return self.likelihood.link.slope(self.likelihood.block.predictor(self.start), self.likelihood.marks)

    @cached_property
    def _inverse_information(self) -> Floats | None:
        """None where a resample could lose a direction altogether, which the cheap steps would never notice."""
        likelihood, cases, block = self.likelihood, self.cases, self.likelihood.block
        if self.start is None or likelihood.shares(cases.weight).min() * cases.n < FEWEST_CASES:
            return None
        inverse = np.linalg.inv(likelihood.hessian(self.start, cases.weight))
        leverage: Floats = np.zeros(len(cases))
        for j, k, values in likelihood.link.curvature(block.predictor(self.start), likelihood.marks):
            spread = block.columns @ inverse[block.places[j, :, None], block.places[k]]
            leverage += (1 + (j != k)) * values * np.vecdot(spread, block.columns)
        if not cases.independent:
            unit = np.arange(len(cases)) if cases.cluster is None else cases.cluster
            leverage = np.bincount(unit, leverage * cases.weight)
        return inverse if leverage.max() < LOW_LEVERAGE * len(block.places) else None
