"""A GLM with more to learn than its coefficients: what fills missing values, and its penalty or its terms."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from fitreport.errors import InputError
from fitreport.formula import Formula
from fitreport.models import reported
from fitreport.models.choosing import Backward, Choice, Chooser, Problem, Shrinking
from fitreport.models.equation import EquationPredictor
from fitreport.models.fitting import Matrix, fit_model
from fitreport.models.methods.maximum_likelihood import equation_of
from fitreport.models.protocols import Recipe, Refit, weighted
from fitreport.models.refits import pulled_in
from fitreport.models.summary import CompleteCases, Trouble
from fitreport.models.training_rows import IMPUTATIONS, TrainingRows
from fitreport.settings import ModelSettings
from fitreport.stats import roc
from fitreport.stats.arrays import Floats, Ints
from fitreport.stats.cases import Cases
from fitreport.stats.links import LINKS
from fitreport.stats.newton import Likelihood
from fitreport.stats.threshold_counts import ThresholdCounts


@dataclass(frozen=True)
class Pipeline(Recipe):
    formula: Formula
    settings: ModelSettings

    def fit(self, frame: pd.DataFrame, cases: Cases) -> EquationPredictor:
        return _Rows(self.formula, self.settings, frame, cases).predictor()

    def refitter(self, frame: pd.DataFrame, cases: Cases) -> Callable[[Floats], Refit]:
        return _Rows(self.formula, self.settings, frame, cases).refit


class _Rows(TrainingRows):
    def __init__(self, formula: Formula, settings: ModelSettings, frame: pd.DataFrame, cases: Cases) -> None:
        self.chooser: Chooser | None = Shrinking(*settings.penalty) if settings.penalty else None
        self.chooser = Backward() if settings.select else self.chooser
        if self.chooser and not formula.intercept:
            raise InputError("`penalty` and `select` need an intercept. Remove the 0 or -1 from the formula.")
        super().__init__(formula, settings, frame, cases)

    def predictor(self) -> EquationPredictor:
        settings, cases, random = self.settings, self.cases, self._random(self.cases.weight)
        learnt, scored, completed = self._imputed(cases.weight, IMPUTATIONS, random)
        if self.chooser:
            choice, kept, centre, coefficients = self._chosen(completed, cases.weight, random, in_full=True)
            summary, design = reported.chosen(
                scored, kept, centre, coefficients, choice, list(self._terms), cases, settings
            )
        else:
            fitted = fit_model(scored, cases, settings, settings.method == "firth")
            fitted = reported.pooled(fitted, completed, cases, settings) if len(completed) > 1 else fitted
            kept, centre, coefficients = fitted.basis.kept, fitted.basis.centre, fitted.centred_coefficients
            summary, design = fitted.summary, fitted.design
        equation = equation_of(
            self.encoding, self.plain, settings.link, np.flatnonzero(self.free)[kept], centre, coefficients
        )
        if learnt:
            equation = equation.with_changes(imputation=learnt)
            summary = reported.imputed(summary, learnt, len(completed), self._complete_cases())
        return EquationPredictor(summary, equation, replace(design, is_all=self.is_plain))

    def refit(self, weight: Floats) -> Refit:
        random, settings, cases = self._random(weight), self.settings, self.cases
        _, scored, [completed] = self._imputed(weight, 1, random)
        offset = 0.0 if scored.offset is None else scored.offset
        edge = LINKS[settings.link].predictor(np.array([0.5, cases.n - 0.5]) / cases.n)
        if self.chooser:
            choice, kept, centre, coefficients = self._chosen([completed], weight, random)
            eta = (scored.values[:, kept] - centre) @ coefficients + offset
            # As for any separated refit. What the reported fit could reach is not known here, so there is some slack.
            return Refit(pulled_in(eta, *3 * edge) if settings.select else eta, choice.terms_kept)
        likelihood = self._likelihood(self.basis.columns(completed.values), completed, weight)
        fits = likelihood.maximise(weight[None, weight > 0], np.zeros(len(self.basis.kept)), 1e-9)
        if not fits.converged[0]:
            raise InputError("the fit did not converge.")
        eta = self.basis.columns(scored.values) @ fits.coefficients[0] + offset
        if not fits.flat[0]:
            return Refit(eta)
        [lost], [separated] = likelihood.diagnose(fits.coefficients, weight[None, weight > 0])
        trouble = int(lost) * Trouble.LOST_LEVEL | int(separated) * Trouble.SEPARATED
        return Refit(pulled_in(eta, *edge) if separated else eta, trouble=trouble)

    def _likelihood(self, columns: Floats, matrix: Matrix, weight: Floats) -> Likelihood:
        outcome = np.resize(self.cases.outcome[weight > 0], len(columns))
        is_firth = self.settings.method == "firth"
        return Likelihood(columns, outcome, self.settings.link, self.basis.has_intercept, is_firth, matrix.offset)

    @cached_property
    def _terms(self) -> dict[str, set[str]]:
        """The terms that have coefficients, each with its factors."""
        columns = zip(self.encoding.terms, self.encoding.products, self.free, strict=True)
        return {term: {part.factor for part in parts} for term, parts, is_free in columns if parts and is_free}

    def _chosen(
        self, completed: list[Matrix], weight: Floats, random: np.random.Generator, in_full: bool = False
    ) -> tuple[Choice, Ints, Floats, Floats]:
        """Returns the choice, the columns that could have a coefficient, their centres and unscaled coefficients."""
        assert self.chooser is not None
        cases = weighted(self.frame[[]], self.cases, weight)[1]
        values, stacked = np.vstack([each.values for each in completed]), np.tile(cases.weight, len(completed))
        stacked /= len(completed)
        offsets = (
            None if self.matrix.offset is None else np.concatenate([np.asarray(each.offset) for each in completed])
        )
        kept = self.basis.kept if self.chooser.needs_full_rank else np.arange(values.shape[1])
        kept = kept[(np.ptp(values, axis=0)[kept] > 0) | (kept == 0)]
        centre = np.r_[0, stacked @ values[:, kept[1:]] / cases.n]
        columns = values[:, kept] - centre
        columns /= (spread := np.sqrt(stacked @ columns**2 / cases.n))
        # Of a row's counted cases, a resample holds on average one more copy of the one that is left out.
        is_resample = not in_full and (weight > self.cases.weight).any()
        together = np.minimum(cases.weight, 1 + is_resample) if self.cases.weighting == "frequency" else cases.weight
        owners, factors = np.array(self.matrix.terms)[kept], list(self._terms.values())
        problem = Problem(
            self._likelihood(columns, replace(self.matrix, offset=offsets), weight),
            stacked,
            cases,
            together,
            [self.matrix.names[column] for column in kept],
            [np.flatnonzero(owners == term) for term in self._terms],
            [[k for k, other in enumerate(factors) if other > own] for own in factors],
        )
        choice = self.chooser.choose(problem, random, in_full)
        return choice, kept, centre, choice.coefficients / spread

    def _complete_cases(self) -> CompleteCases | None:
        whole = self.frame.notna().all(axis=1).to_numpy()
        if not self.has_missing or not (cases := self.cases.take(whole)).has_both_classes:
            return None
        try:
            rank = self.refit(self.cases.weight * whole).rank[whole]
        except InputError:
            return None
        return CompleteCases(cases.n, cases.events, float(roc.auc(ThresholdCounts.of(rank, cases))))


RECIPE = Pipeline
