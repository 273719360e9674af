"""The rows that a formula learns from, with their missing values filled."""

import zlib
from dataclasses import replace

import numpy as np
import pandas as pd

from fitreport import formula as formulas
from fitreport.errors import InputError
from fitreport.formula import Formula
from fitreport.formula.names import quoted
from fitreport.models import imputation
from fitreport.models.encoding import encoding_of
from fitreport.models.fitting import Matrix, without_offsets
from fitreport.settings import ModelSettings
from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.basis import OrthogonalBasis
from fitreport.stats.cases import Cases
from fitreport.stored.equations import Imputation

IMPUTATIONS = 20
FEW_MISSING = 20


class TrainingRows:
    """The training rows. Their levels and knots serve every refit, and all else is learnt again."""

    def __init__(self, formula: Formula, settings: ModelSettings, frame: pd.DataFrame, cases: Cases) -> None:
        self.settings, self.frame, self.cases = settings, frame, cases
        self.simple = None
        # An indicator takes up whatever value is filled in, so such a model is refitted like any other GLM.
        self.is_plain = settings.imputes_by_default and not (settings.penalty or settings.select)
        if settings.impute and formula.columns:
            self.simple = imputation.simple(settings.impute, frame, cases.weight, None)
            if self.is_plain:
                self.simple = self._without_stray_marks(self.simple)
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
            moments, frames = imputation.multiple(training, self._outcome[used], weight[used], draws, random)
            learnt = replace(learnt, moments=moments)
            scored = self._matrix(imputation.filled(learnt, self.frame, self.encoding), cases.row)
            return learnt, scored, [self._matrix(each, cases.row[used]) for each in frames]
        if learnt and self.has_missing and not (is_reported or self.is_plain):
            learnt = imputation.simple(learnt.method, self.frame, weight, learnt)
            scored = self._matrix(imputation.filled(learnt, self.frame), cases.row)
        offset = None if scored.offset is None else scored.offset[used]
        return learnt, scored, [replace(scored, values=scored.values[used], offset=offset)]

    @property
    def _outcome(self) -> Bools:
        """As multiple imputation predicts from it."""
        return self.cases.outcome

    def _is_stray(self, missing: Bools) -> bool:
        return self.cases.weight @ missing < FEW_MISSING and not self.cases.take(missing).has_both_classes

    def _without_stray_marks(self, learnt: Imputation) -> Imputation:
        """A few missing values that fall in one class get no term of their own, as it would have no finite estimate."""
        masks = {str(name): column.isna().to_numpy() for name, column in self.frame.items() if column.hasnans}
        strays = [name for name, mask in masks.items() if self._is_stray(mask)]
        fills = learnt.fills | imputation.simple("simple", self.frame[strays], self.cases.weight, None).fills
        return replace(learnt, fills=fills, marked=tuple(name for name in learnt.marked if name not in strays))
