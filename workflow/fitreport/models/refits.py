"""A recipe, repeated on a batch of resamples: any recipe one fit at a time, and a GLM all at once."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from fitreport.errors import InputError
from fitreport.models.protocols import Refit, Repeater
from fitreport.models.summary import Trouble
from fitreport.resampling.draws import as_observed
from fitreport.resampling.protocols import Splits
from fitreport.resampling.resample import Predictions
from fitreport.stats.arrays import Floats, Ints
from fitreport.stats.by_level import ByLevel
from fitreport.stats.links import LINKS
from fitreport.stats.quantiles import spread_evenly
from fitreport.stats.refit import CompiledLikelihood, Refitter

if TYPE_CHECKING:
    from fitreport.models.design import Design
    from fitreport.stats.cases import Cases
    from fitreport.stats.scores import Scores


@dataclass(frozen=True)
class Refits(Predictions):
    """Predictions of all the training rows, with what the correction for optimism needs of each fit."""

    log_likelihood: Floats
    """Shape (split, row), like `residual` and `log_odds`."""
    residual: Floats
    log_odds: Floats
    kept: Floats
    """What gives the ranks of the rows on which instability is measured: a GLM's coefficients, or else those ranks."""
    terms_kept: Floats
    """1 or 0, for each term that the recipe may drop."""

    def rank_in(self, split: int) -> Floats:
        """Rounded, so that rows which differ only by the fit's rounding error tie."""
        return self.rank[split].round(10)


def pulled_in(eta: Floats, low: float, high: float) -> Floats:
    inside = eta.clip(low, high)
    return inside + 0.01 * np.arcsinh(eta - inside)


def _with_both_classes(weights: Floats, cases: Cases) -> Floats:
    """A resample of one class has no fit, and is skipped later. The full data stand in for it until then."""
    drawn = weights != 0
    has_both = (drawn & cases.outcome).any(axis=1) & (drawn & ~cases.outcome).any(axis=1)
    return weights if has_both.all() else np.where(has_both[:, None], weights, as_observed(cases))


@dataclass(frozen=True)
class OneByOne(Repeater):
    refitter: Callable[[Floats], Refit]
    cases: Cases
    scores: Scores
    """The reported ones. They stand in for a refit that fails, until it is skipped."""
    terms: int = 0
    """How many the recipe may drop."""
    models_time: bool = False
    """As in `Recipe`."""

    def __call__(self, splits: Splits) -> Refits:
        weights = splits.base_weight if self.models_time else _with_both_classes(splits.weight, self.cases)
        rank, trouble = np.tile(self.scores.rank, (len(weights), 1)), np.zeros(len(weights), np.uint8)
        terms_kept = np.zeros((len(weights), self.terms))
        for replicate, weight in enumerate(weights):
            try:
                found = self.refitter(weight.astype(float))
            except InputError:
                trouble[replicate] = Trouble.FAILED
                continue
            rank[replicate], trouble[replicate] = found.rank, found.trouble
            terms_kept[replicate] = found.terms_kept if self.terms else 0
        # One refit at a time, the steps in between stay in the processor's cache.
        log_likelihood, residual, log_odds = np.empty((3, *rank.shape))
        for at, scores in enumerate(replace(self.scores, rank=own) for own in rank):
            log_likelihood[at], residual[at], log_odds[at] = scores.fit_to_rows(self.cases.outcome)
        return Refits(splits, rank, trouble, log_likelihood, residual, log_odds, rank[:, self._kept], terms_kept)

    @cached_property
    def _kept(self) -> Ints:
        return spread_evenly(self.scores.rank, self.cases.weight)


class Batched(Repeater):
    """Newton steps for all the resamples together. Levels, knots and means stay those of the reported fit."""

    def __init__(self, design: Design, cases: Cases, scores: Scores) -> None:
        self.cases, self.scores = cases, scores
        # Column by column in memory, the products with a few sets of coefficients run at twice the speed.
        columns = np.asfortranarray(design.columns)
        self.likelihood = CompiledLikelihood(**vars(replace(design.likelihood(cases.outcome), columns=columns)))
        if design.levels is not None:
            self.likelihood = ByLevel(**vars(self.likelihood), levels=design.levels, share=cases.weight / cases.n)
        start = np.zeros_like(design.coefficients) if design.is_separated else design.coefficients
        self.refitter = Refitter(self.likelihood, cases, start)
        edge = 1 / (2 * cases.n)
        self.low, self.high = LINKS[design.link].predictor(np.array([edge, 1 - edge]))
        if not design.is_separated:
            self.low, self.high = min(self.low, scores.rank.min()), max(self.high, scores.rank.max())

    def __call__(self, splits: Splits) -> Refits:
        weights = _with_both_classes(splits.weight, self.cases)
        fits = self.refitter.refit(weights)
        eta = self.likelihood.predictor(fits.coefficients)
        trouble = np.where(fits.converged, 0, Trouble.FAILED).astype(np.uint8)
        if fits.flat.any():
            lost, separated = self.likelihood.diagnose(fits.coefficients[fits.flat], weights[fits.flat] * 1.0)
            trouble[fits.flat] |= (lost * Trouble.LOST_LEVEL | separated * Trouble.SEPARATED).astype(np.uint8)
            # A separated refit's runaway scores are pulled in, in order, to what the sample could support. Otherwise
            # its log loss on other rows would depend on where the iterations happened to stop.
            stopped = (trouble & Trouble.SEPARATED) > 0
            eta[stopped] = pulled_in(eta[stopped], self.low, self.high)
        log_likelihood, residual = self.likelihood.fit_to_rows(eta)
        log_odds, terms_kept = replace(self.scores, rank=eta).log_odds(), np.empty((len(eta), 0))
        return Refits(splits, eta, trouble, log_likelihood, residual, log_odds, fits.coefficients, terms_kept)
