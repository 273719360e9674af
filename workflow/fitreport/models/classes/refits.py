"""A formula for several classes, repeated on a batch of splits."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from fitreport.errors import InputError
from fitreport.models.protocols import Recipe, Refit, Repeater
from fitreport.models.summary import Trouble
from fitreport.resampling.resample import Predictions
from fitreport.stats.class_refit import ClassRefit, QuickRefits, refit

if TYPE_CHECKING:
    import pandas as pd

    from fitreport.models.classes.design import ClassDesign
    from fitreport.outcomes.classes.cases import ClassCases
    from fitreport.resampling.protocols import Splits
    from fitreport.stats.arrays import Floats


def repeater_of(recipe: Recipe, design: ClassDesign | None, frame: pd.DataFrame, cases: ClassCases) -> Repeater:
    """It predicts all the rows. Where a refit fails, the classes' shares stand in for it until it is skipped."""
    return Batched(design, cases) if design and design.is_all else OneByOne(recipe.refitter(frame, cases), cases)


def least_probability(cases: ClassCases) -> float:
    """Half a case: the least that these rows could support."""
    return 1 / (2 * cases.n)


def trouble_of(fit: ClassRefit) -> int:
    return int(fit.lacks_a_column) * Trouble.LOST_LEVEL | int(fit.is_separated) * Trouble.SEPARATED


@dataclass(frozen=True)
class OneByOne(Repeater):
    refitter: Callable[[Floats], Refit]
    cases: ClassCases

    def __call__(self, splits: Splits) -> Predictions:
        found = np.tile(self.cases.totals / self.cases.n, (*splits.weight.shape, 1))
        trouble = np.full(len(found), Trouble.FAILED, np.uint8)
        for split, weight in enumerate(splits.weight):
            try:
                own = self.refitter(weight.astype(float))
            except InputError:
                continue
            found[split], trouble[split] = own.rank, own.trouble
        return Predictions(splits, _tied(found), trouble)


class Batched(Repeater):
    """Steps from the reported fit, for many splits together. Levels, knots and means stay those of that fit."""

    def __init__(self, design: ClassDesign, cases: ClassCases) -> None:
        self.cases, self.likelihood = cases, design.likelihood(cases)
        self.quick = QuickRefits(self.likelihood, cases, None if design.is_separated else design.coefficients)

    def __call__(self, splits: Splits) -> Predictions:
        cases, weights, columns = self.cases, splits.weight, self.likelihood.block.columns
        found, converged = self.quick.probabilities(weights)
        trouble = np.zeros(len(weights), np.uint8)
        for split in np.flatnonzero(~converged):
            if fit := refit(self.likelihood, weights[split], self.quick.start):
                found[split] = fit.probabilities(columns, cases.classes, least_probability(cases))
                trouble[split] = trouble_of(fit)
            else:
                found[split], trouble[split] = cases.totals[:, None] / cases.n, Trouble.FAILED
        return Predictions(splits, _tied(found).transpose(0, 2, 1), trouble)


def _tied(probabilities: Floats) -> Floats:
    """Rounded in place to 36 bits, so that rows which differ only by the fit's rounding error tie."""
    bits = probabilities.view(np.int64)
    bits += 1 << 15
    bits &= -1 << 16
    return probabilities
