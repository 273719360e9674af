"""A Cox model for the event and another for the competing events, perhaps after imputation."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

import numpy as np
import pandas as pd

from fitreport.errors import InputError
from fitreport.formula import Encoding, Formula
from fitreport.formula.evaluation import Evaluator
from fitreport.formula.expressions import columns_of
from fitreport.models import reported
from fitreport.models.cox import summary as summaries
from fitreport.models.cox.baselines import Baselines
from fitreport.models.cox.cases import TimedCases
from fitreport.models.cox.fitting import CauseFit, fit_cause
from fitreport.models.cox_equation import CoxPredictor
from fitreport.models.encoding import text_columns_of
from fitreport.models.fitting import Matrix
from fitreport.models.protocols import Recipe, Refit
from fitreport.models.refits import pulled_in
from fitreport.models.summary import ModelSummary, Trouble
from fitreport.models.training_rows import FEW_MISSING, IMPUTATIONS, TrainingRows
from fitreport.settings import ModelSettings
from fitreport.stats import chained
from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.cases import Cases
from fitreport.stats.cox_chord import Chord
from fitreport.stats.cox_refit import SortedRows
from fitreport.stats.links import LINKS
from fitreport.stored.equations import Cause, CoxEquation, FrozenTerm, Strata
from fitreport.words import some_of

FLAT = 1e-7
"""A direction with less than this share of the greatest information has none."""


@dataclass(frozen=True)
class Cox(Recipe):
    formula: Formula
    settings: ModelSettings
    models_time: ClassVar[bool] = True

    def fit(self, frame: pd.DataFrame, cases: Cases) -> CoxPredictor:
        assert isinstance(cases, TimedCases)
        fitted = CoxRows(self.formula, self.settings, frame, cases).fitted()
        return CoxPredictor(fitted.summary, fitted.equation)

    def refitter(self, frame: pd.DataFrame, cases: Cases) -> Callable[[Floats], Refit]:
        assert isinstance(cases, TimedCases)
        return CoxRows(self.formula, self.settings, frame, cases).refit


@dataclass(frozen=True)
class Fitted:
    summary: ModelSummary
    equation: CoxEquation
    event: CauseFit
    """Its `kept` columns are counted among all the encoding's, offsets included."""


class CoxRows(TrainingRows):
    cases: TimedCases

    def __init__(self, formula: Formula, settings: ModelSettings, frame: pd.DataFrame, cases: TimedCases) -> None:
        if settings.impute == "multiple":
            _check_imputable(formula, frame, cases)
        # As in R, a category leaves out its first level even after `- 1`: the baseline is the intercept.
        super().__init__(replace(formula, intercept=True), settings, frame, cases)
        self.strata, self.stratum = strata_of(self.encoding, self.plain)
        self.baselines = Baselines(cases, self.stratum, len(self.strata.levels))
        self.offset_centre = 0.0 if self.matrix.offset is None else float(cases.weight @ self.matrix.offset / cases.n)
        self._check_strata()

    def fitted(self) -> Fitted:
        cases, settings = self.cases, self.settings
        learnt, scored, completed = self._imputed(cases.weight, IMPUTATIONS, self._random(cases.weight))
        fits, shares = self._fits(scored), None
        test = summaries.against_chance(scored, fits[0], cases, settings.seed)
        if len(completed) > 1:
            pooled = [self._pooled(fit, completed, cause) for fit, cause in zip(fits, cases.causes, strict=True)]
            fits, shares = [fit for fit, _ in pooled], pooled[0][1]
        # The baselines are those of the rows as the equation fills them, so that it is calibrated on those.
        baselines = self.baselines.stored(np.array([fit.likelihood.predictor for fit in fits]))
        equation = CoxEquation(
            causes=tuple(map(Cause, map(cases.name_of, cases.causes), map(self._terms, fits), baselines)),
            strata=self.strata,
            imputation=learnt,
            text_columns=text_columns_of(self.plain),
            encoding=self.encoding,
        )
        summary = summaries.summary_of(equation, scored, fits, test, shares, cases, settings)
        if learnt:
            summary = reported.imputed(summary, learnt, len(completed), None)
        return Fitted(summary, equation, replace(fits[0], kept=np.flatnonzero(self.free)[fits[0].kept]))

    def refit(self, weight: Floats) -> Refit:
        """`weight` is as the rows were drawn, with no allowance for censoring."""
        cases, used = self.cases, weight > 0
        if not (cases.outcome & used).any():
            raise InputError("there is no event to learn from.")
        scored = learnt_from = self.matrix
        if self.has_missing and not self.is_plain:
            _, scored, [completed] = self._imputed(weight, 1, self._random(weight))
            learnt_from = _with_rows(scored, used, completed)
        found = (self._refit_cause(place, learnt_from, scored, weight) for place in range(len(self._starts)))
        predictors, steps, troubles = zip(*found, strict=True)
        rank, trouble = self.baselines.ranks(np.array(predictors), np.array(steps), weight)
        if (trouble := trouble | troubles[0]) & Trouble.SEPARATED:
            # As for a GLM: otherwise the log loss on other rows would depend on where the iterations stopped.
            rank = pulled_in(rank, *LINKS["cloglog"].predictor(np.array([0.5, cases.n - 0.5]) / cases.n))
        return Refit(rank, trouble=trouble)

    def _refit_cause(self, place: int, matrix: Matrix, scored: Matrix, weight: Floats) -> tuple[Floats, Floats, int]:
        """The predictor of the `scored` rows, the steps of the baseline, and what trouble there was."""
        fit, copies = self._starts[place][0], self.cases.copies(weight)
        if matrix is self.matrix and (chord := self._chords[place]) and (found := chord.refit(weight, copies)):
            return fit.x @ (fit.rotation @ found[0]) + fit.offset, found[1], 0
        predictor, trouble = self._by_newton(place, matrix, scored, weight)
        return predictor, self.baselines.sorted[place].hazard_steps(predictor, weight, copies), trouble

    def _by_newton(self, place: int, matrix: Matrix, scored: Matrix, weight: Floats) -> tuple[Floats, int]:
        """From the reported coefficients or, where the resample does not determine them all, from nothing."""
        (fit, columns, start), rows, cases = self._starts[place], self.baselines.sorted[place], self.cases
        offset, copies = self._offset(matrix), cases.copies(weight)
        if matrix is not self.matrix:
            columns = _sorted_columns(fit, matrix, rows)
        found = rows.maximise(columns, offset[rows.order], weight, copies, start)
        spread = np.linalg.eigvalsh(found.information) if found.runaway is None else np.zeros(1)
        if not len(spread) or spread[0] > FLAT * max(spread[-1], 1):
            x = fit.x if scored is self.matrix else scored.values[:, fit.kept] - fit.centre
            return x @ (fit.rotation @ found.coefficients) + self._offset(scored), 0
        used = weight > 0
        drawn = replace(cases, weight=weight, weighting="frequency", cluster=None).take(used)
        own = fit_cause(matrix.values[used], offset[used], self.stratum[used], drawn, cases.causes[place], copies[used])
        if not own.converged and place:
            return self._offset(scored), 0
        if not own.converged:
            raise InputError("the fit did not converge.")
        trouble = (len(own.kept) < len(fit.kept)) * Trouble.LOST_LEVEL | bool(own.infinite.any()) * Trouble.SEPARATED
        return own.predictor(scored.values) + self._offset(scored), trouble

    @cached_property
    def _starts(self) -> list[tuple[CauseFit, Floats, Floats]]:
        """For each cause: its fit to all the rows, its sorted columns, and where a refit's iterations begin."""
        pairs = zip(self._fits(self.matrix), self.baselines.sorted, strict=True)
        return [
            (
                fit,
                _sorted_columns(fit, self.matrix, rows),
                np.linalg.solve(fit.rotation, np.where(fit.infinite.any(), 0, fit.coefficients)),
            )
            for fit, rows in pairs
        ]

    @cached_property
    def _chords(self) -> list[Chord | None]:
        """For each cause that has finite coefficients."""
        return [
            Chord.of(rows, replace(fit.likelihood, x=fit.x @ fit.rotation), fit.offset, start) if start.any() else None
            for (fit, _, start), rows in zip(self._starts, self.baselines.sorted, strict=True)
        ]

    def _fits(self, matrix: Matrix) -> list[CauseFit]:
        """A competing event that is too rare for a fit keeps its baseline, and gets no coefficients."""
        cases, offset = self.cases, self._offset(matrix)
        fits = [fit_cause(matrix.values, offset, self.stratum, cases, cause) for cause in cases.causes]
        if not fits[0].converged:
            raise InputError(summaries.without_maximum(fits[0], matrix))
        for place, cause in enumerate(cases.causes[1:], 1):
            if not fits[place].converged or cases.count(cause) <= len(fits[place].kept):
                fits[place] = fit_cause(matrix.values[:, :1], offset, self.stratum, cases, cause)
        return fits

    def _pooled(self, fit: CauseFit, completed: list[Matrix], cause: int) -> tuple[CauseFit, Floats]:
        """Rubin's rules, and the share of each coefficient's variance that is owed to the missing values."""
        if not len(fit.kept):
            return fit, np.empty(0)
        fits = [
            fit_cause(each.values[:, fit.kept], self._offset(each), self.stratum, self.cases, cause)
            for each in completed
        ]
        if not all(each.converged and len(each.kept) == len(fit.kept) for each in fits):
            raise InputError("some of the imputed data sets give no fit. Use fewer terms, or `impute: indicator`.")
        estimates, covariances = np.array([each.coefficients for each in fits]), [each.covariance for each in fits]
        estimate, covariance, between = chained.rubin(estimates, np.array(covariances))
        likelihood = replace(fit.likelihood, predictor=fit.x @ estimate + fit.offset)
        infinite = np.any([each.infinite for each in fits], axis=0)
        pooled = replace(fit, coefficients=estimate, covariance=covariance, likelihood=likelihood, infinite=infinite)
        return pooled, np.diag(between) / np.diag(covariance).clip(1e-300)

    def _offset(self, matrix: Matrix) -> Floats:
        if matrix.offset is None:
            return np.zeros(len(matrix.values))
        return matrix.offset - self.offset_centre

    def _terms(self, fit: CauseFit) -> tuple[FrozenTerm, ...]:
        """An offset has the coefficient 1. The first one's centre is that of them all."""
        centre, coefficients, kept = np.zeros(len(self.free)), 1.0 * ~self.free, np.flatnonzero(self.free)[fit.kept]
        centre[kept], coefficients[kept] = fit.centre, fit.coefficients
        if not self.free.all():
            centre[self.free.argmin()] = self.offset_centre
        return tuple(map(FrozenTerm, self.encoding.names, centre.tolist(), coefficients.tolist()))

    @cached_property
    def _outcome(self) -> Floats:
        """White and Royston's: for each cause, whether it came, and Nelson and Aalen's hazard up to the row's time."""
        cases, columns = self.cases, []
        for cause in cases.causes:
            null = fit_cause(np.ones((len(cases), 1)), None, self.stratum, cases, cause).likelihood
            columns += [cases.cause == cause, null.expected]
        return np.column_stack(columns)

    def _is_stray(self, missing: Bools) -> bool:
        """A coefficient is finite if its rows hold an event of each cause, and not only the very first ones."""
        own = self.cases.take(missing)
        return own.n < FEW_MISSING and not all((own.cause == cause).any() for cause in self.cases.causes)

    def _check_strata(self) -> None:
        ends = self.baselines.ends(self.cases.weight)
        if len(self.strata.levels) > 1 and len(short := np.flatnonzero(ends < self.cases.horizon)):
            names = some_of(self.strata.names[each] for each in short)
            raise InputError(
                f"no row with {names} was followed to the horizon, so such a stratum's risk by then is unknown. "
                f"Shorten `data.follow_up.horizon` to {ends.min():,.4g} or less, merge strata, or use the column as "
                "a plain term."
            )


def strata_of(encoding: Encoding, frame: pd.DataFrame) -> tuple[Strata, Ints]:
    """The combinations of levels that the rows hold, and each row's position among them."""
    if not (factors := encoding.formula.strata):
        return Strata(), np.zeros(len(frame), int)
    evaluator = Evaluator(frame, np.arange(len(frame)), encoding.state)
    codes = np.column_stack([evaluator.category(factor).positions(encoding.levels[factor]) for factor in factors])
    present, place = np.unique(codes, axis=0, return_inverse=True)
    levels = (
        tuple(encoding.levels[factor][code] for factor, code in zip(factors, row, strict=True)) for row in present
    )
    return Strata(factors, tuple(levels)), place


def _check_imputable(formula: Formula, frame: pd.DataFrame, cases: Cases) -> None:
    if incomplete := [name for name in columns_of(formula.strata, list(frame.columns)) if frame[name].hasnans]:
        raise InputError(
            f"`impute: multiple` cannot fill the gaps in '{incomplete[0]}', which sets the strata. Use "
            "`impute: indicator`, which makes them a stratum, or use the column as a plain term."
        )
    if cases.weighting == "frequency" and (cases.weight[frame.isna().any(axis=1).to_numpy(bool)] > 1).any():
        raise InputError("`impute: multiple` draws for each case. Give a Cox model a row for each case that has gaps.")


def _sorted_columns(fit: CauseFit, matrix: Matrix, rows: SortedRows) -> Floats:
    return np.ascontiguousarray(((matrix.values[:, fit.kept] - fit.centre) @ fit.rotation)[rows.order])


def _with_rows(whole: Matrix, rows: Bools, part: Matrix) -> Matrix:
    values, offset = whole.values.copy(), None if whole.offset is None else whole.offset.copy()
    values[rows] = part.values
    if offset is not None:
        offset[rows] = part.offset
    return replace(whole, values=values, offset=offset)
