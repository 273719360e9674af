"""A GLM with more to learn than its coefficients: what fills missing values, and its penalty or its terms."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from fitreport import formula as formulas
from fitreport.errors import InputError
from fitreport.formula import Formula
from fitreport.formula.names import quoted
from fitreport.models import imputation, reported
from fitreport.models.choosing import Backward, Choice, Chooser, Problem, Shrinking
from fitreport.models.equation import EquationPredictor
from fitreport.models.fitting import Matrix, fit_model, without_offsets
from fitreport.models.methods.maximum_likelihood import encoding_of, equation_of
from fitreport.models.protocols import Recipe, Refit, weighted
from fitreport.models.refits import pulled_in
from fitreport.models.summary import CompleteCases, Trouble
from fitreport.settings import ModelSettings
from fitreport.stats import roc
from fitreport.stats.arrays import Floats, Ints
from fitreport.stats.basis import OrthogonalBasis
from fitreport.stats.cases import Cases
from fitreport.stats.links import LINKS
from fitreport.stats.newton import Likelihood
from fitreport.stats.threshold_counts import ThresholdCounts
from fitreport.stored.equations import Imputation

IMPUTATIONS = 20
FEW_MISSING = 20


@dataclass(frozen=True)
class Pipeline(Recipe):
    formula: Formula
    settings: ModelSettings

    def fit(self, frame: pd.DataFrame, cases: Cases) -> EquationPredictor:
        return _Rows(self.formula, self.settings, frame, cases).predictor()

    def refitter(self, frame: pd.DataFrame, cases: Cases) -> Callable[[Floats], Refit]:
        return _Rows(self.formula, self.settings, frame, cases).refit


class _Rows:
    """The training rows. Their levels and knots serve every refit, and all else is learnt again."""

    def __init__(self, formula: Formula, settings: ModelSettings, frame: pd.DataFrame, cases: Cases) -> None:
        self.settings, self.frame, self.cases = settings, frame, cases
        self.chooser: Chooser | None = Shrinking(*settings.penalty) if settings.penalty else None
        self.chooser = Backward() if settings.select else self.chooser
        if self.chooser and not formula.intercept:
            raise InputError("`penalty` and `select` need an intercept. Remove the 0 or -1 from the formula.")
        self.simple = None
        # An indicator takes up whatever value is filled in, so such a model is refitted like any other GLM.
        self.is_plain = settings.imputes_by_default and not self.chooser
        if settings.impute and formula.columns:
            self.simple = imputation.simple(settings.impute, frame, cases.weight, None)
            if self.is_plain:
                self.simple = _without_stray_marks(self.simple, frame, cases)
            if clash := {*self.simple.indicators} & {*formula.columns}:
                raise InputError(f"the column '{clash.pop()}' has the name of an indicator of gaps. Rename it.")
            formula = replace(formula, terms=(*formula.terms, *((quoted(name),) for name in self.simple.indicators)))
        self.plain = imputation.filled(self.simple, frame) if self.simple else frame
        self.encoding = encoding_of(formula, self.plain, cases)
        values, self.aliased = formulas.design_matrix(self.encoding, self.plain, cases.row), []
        if settings.impute == "multiple" and not settings.penalty and frame.isna().any(axis=None):
            self.aliased = imputation.aliased_columns(self.encoding, values, frame)
            values[:, self.aliased] = 0
        self.matrix, self.free = without_offsets(self.encoding, values)
        self.basis = OrthogonalBasis.of(self.matrix.values, cases.weight)
        self.has_missing = self.simple is not None and bool(frame.isna().any(axis=None))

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

    def _random(self, weight: Floats) -> np.random.Generator:
        """A resample's draws follow from the seed and the resample itself."""
        return np.random.default_rng([self.settings.seed, zlib.crc32(weight.tobytes())])

    def _matrix(self, frame: pd.DataFrame, rows: Ints) -> Matrix:
        values = formulas.design_matrix(self.encoding, frame, rows)
        values[:, self.aliased] = 0
        return without_offsets(self.encoding, values)[0]

    def _imputed(
        self, weight: Floats, draws: int, random: np.random.Generator
    ) -> tuple[Imputation | None, Matrix, list[Matrix]]:
        """Returns the imputation, all the rows as it fills them, and each completion of the rows that have weight."""
        used, cases, learnt, scored = weight > 0, self.cases, self.simple, self.matrix
        is_reported = weight is cases.weight
        if learnt and learnt.method == "multiple" and (self.has_missing or is_reported):
            training = self.frame[used]
            empty = [name for name, column in training.items() if column.isna().all()]
            training = training.assign(**{name: self.plain[name][used] for name in empty})
            draws = draws if self.has_missing else 1
            moments, frames = imputation.multiple(training, cases.outcome[used], weight[used], draws, random)
            learnt = replace(learnt, moments=moments)
            scored = self._matrix(imputation.filled(learnt, self.frame, self.encoding), cases.row)
            return learnt, scored, [self._matrix(each, cases.row[used]) for each in frames]
        if learnt and self.has_missing and not (is_reported or self.is_plain):
            learnt = imputation.simple(learnt.method, self.frame, weight, learnt)
            scored = self._matrix(imputation.filled(learnt, self.frame), cases.row)
        offset = None if scored.offset is None else scored.offset[used]
        return learnt, scored, [replace(scored, values=scored.values[used], offset=offset)]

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


def _without_stray_marks(learnt: Imputation, frame: pd.DataFrame, cases: Cases) -> Imputation:
    """A few missing values that all fall in one class get no term of their own, as it would have no finite estimate."""
    masks = {str(name): column.isna().to_numpy() for name, column in frame.items() if column.hasnans}
    few = {name: mask for name, mask in masks.items() if cases.weight @ mask < FEW_MISSING}
    strays = [name for name, mask in few.items() if not cases.take(mask).has_both_classes]
    fills = learnt.fills | imputation.simple("simple", frame[strays], cases.weight, None).fills
    return replace(learnt, fills=fills, marked=tuple(name for name in learnt.marked if name not in strays))


RECIPE = Pipeline
