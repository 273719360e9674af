"""A formula for several classes: a multinomial logit or, for ordered grades, proportional odds."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import cast

import numpy as np
import pandas as pd

from fitreport.errors import InputError
from fitreport.formula import Formula
from fitreport.models import reported
from fitreport.models.classes.equation import ClassEquationPredictor
from fitreport.models.classes.fitting import fit_classes, kind_of
from fitreport.models.classes.refits import least_probability, trouble_of
from fitreport.models.encoding import text_columns_of
from fitreport.models.multiple import CaseByCase
from fitreport.models.protocols import Recipe, Refit
from fitreport.models.training_rows import FEW_MISSING, IMPUTATIONS, TrainingRows
from fitreport.outcomes.classes.cases import ClassCases
from fitreport.settings import ModelSettings
from fitreport.stats import class_refit
from fitreport.stats.arrays import Bools, Floats
from fitreport.stats.cases import Cases
from fitreport.stats.class_likelihood import ClassLikelihood
from fitreport.stats.class_links import CLASS_LINKS
from fitreport.stored.equations import ClassGlmEquation, ClassTerm

# Where so many cases of a class were expected among the rows with a gap, it is no accident that there are none.
TELLING_ABSENCE = 7


@dataclass(frozen=True)
class ClassFormula(Recipe):
    formula: Formula
    settings: ModelSettings

    def fit(self, frame: pd.DataFrame, cases: Cases) -> ClassEquationPredictor:
        return _Rows(self.formula, self.settings, frame, cases).predictor()

    def refitter(self, frame: pd.DataFrame, cases: Cases) -> Callable[[Floats], Refit]:
        return _Rows(self.formula, self.settings, frame, cases).refit


class _Rows(TrainingRows):
    cases: ClassCases

    def __init__(self, formula: Formula, settings: ModelSettings, frame: pd.DataFrame, cases: Cases) -> None:
        if formula.offsets:
            raise InputError(f"{formula.offsets[0]} has no meaning with `classes`. Make it an ordinary term.")
        if not formula.intercept:
            raise InputError("with `classes` a formula needs its intercept. Remove the 0 or -1.")
        super().__init__(formula, settings, frame, cast(ClassCases, cases))

    def predictor(self) -> ClassEquationPredictor:
        settings, cases, names = self.settings, self.cases, self.encoding.names
        learnt, scored, completed = self._imputed(cases.weight, IMPUTATIONS, self._random(cases.weight))
        summary, design = fit_classes(scored, cases, settings, completed)
        centre, every = np.zeros(len(names)), np.zeros((len(names), cases.classes - 1))
        centre[design.basis.kept] = design.basis.centre
        for own, coefficients in zip(every.T, design.likelihood(cases).block.spread(design.coefficients), strict=True):
            own[design.basis.kept] = design.basis.rotation @ coefficients
        equation = ClassGlmEquation(
            link=design.link,
            terms=tuple(map(ClassTerm, names, centre.tolist(), map(tuple, every.tolist()))),
            classes=settings.classes,
            ordered=settings.ordered,
            text_columns=text_columns_of(self.plain),
            encoding=self.encoding,
            imputation=learnt,
        )
        summary = reported.imputed(summary, learnt, len(completed), None) if learnt else summary
        return ClassEquationPredictor(summary, equation, replace(design, is_all=self.is_plain or not self.has_missing))

    def refit(self, weight: Floats) -> Refit:
        cases, used, link = self.cases, weight > 0, CLASS_LINKS[kind_of(self.settings)]
        _, scored, [completed] = self._imputed(weight, 1, self._random(weight))
        likelihood = ClassLikelihood.of(self.basis.columns(completed.values), cases.label[used], cases.classes, link)
        if (fit := class_refit.refit(likelihood, weight[used])) is None:
            raise InputError("the fit did not converge.")
        found = fit.probabilities(self.basis.columns(scored.values), cases.classes, least_probability(cases))
        return Refit(found.T, trouble=trouble_of(fit))

    @property
    def _outcome(self) -> Bools:
        return self.cases.label[:, None] == np.arange(1, self.cases.classes)

    def _is_stray(self, missing: Bools) -> bool:
        """Whether a term for these rows would be separated, and by no more than chance."""
        own, totals = self.cases.take(missing), self.cases.totals
        absent = own.totals == 0
        if kind_of(self.settings) == "proportional_odds":
            absent &= absent[1:].all() or absent[:-1].all()
        return bool(absent.any()) and (own.n < FEW_MISSING or own.n * totals @ absent < TELLING_ABSENCE * totals.sum())


def recipe(formula: Formula, settings: ModelSettings) -> Recipe:
    plain = ClassFormula(formula, settings)
    return CaseByCase(plain, settings.seed) if settings.impute == "multiple" else plain


RECIPE = recipe
