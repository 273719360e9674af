"""A formula after multiple imputation, where each of the cases that a row counts has its own draws."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fitreport.errors import InputError
from fitreport.formula import Formula
from fitreport.models.counts import written_out
from fitreport.models.pipeline import Pipeline
from fitreport.models.protocols import Predictor, Recipe, Refit
from fitreport.settings import ModelSettings
from fitreport.stats.arrays import Floats, Ints
from fitreport.stats.cases import Cases

MOST_WRITTEN_OUT = 1_000_000


@dataclass(frozen=True)
class CaseByCase(Recipe):
    """If the cases of one row shared a draw, the imputations would differ too much, and inflate Rubin's errors."""

    recipe: Recipe
    seed: int

    def fit(self, frame: pd.DataFrame, cases: Cases) -> Predictor:
        places, written = _incomplete_written_out(frame, cases)
        fitted, first = self.recipe.fit(frame.iloc[places], written), np.searchsorted(places, np.arange(len(cases)))
        if len(written) == len(cases) or (design := fitted.design) is None:
            return fitted
        return replace(fitted, design=design.of_rows(first))  # type: ignore[type-var]

    def refitter(self, frame: pd.DataFrame, cases: Cases) -> Callable[[Floats], Refit]:
        places, written = _incomplete_written_out(frame, cases)
        inner, first = self.recipe.refitter(frame.iloc[places], written), np.searchsorted(places, np.arange(len(cases)))

        def refit(weight: Floats) -> Refit:
            found = inner(self._shared_out(weight, cases, places, first))
            return replace(found, rank=found.rank[first])

        return inner if len(written) == len(cases) else refit

    def _shared_out(self, weight: Floats, cases: Cases, places: Ints, first: Ints) -> Floats:
        """A row's weight among its cases: evenly in a cluster, one each in a fold, and at random in a resample."""
        pieces = np.bincount(places)
        even = (weight / pieces)[places]
        if cases.cluster is not None:
            return even
        if (weight <= cases.weight).all():
            drawn = np.arange(len(places)) - first[places] < weight[places]
        else:
            random = np.random.default_rng([self.seed, zlib.crc32(weight.tobytes())])
            rows = np.repeat(np.arange(len(cases)), np.where(pieces > 1, weight, 0).astype(int))
            drawn = np.bincount(first[rows] + random.integers(pieces[rows]), minlength=len(places))
        return np.where(pieces[places] > 1, drawn, even)


def _incomplete_written_out(frame: pd.DataFrame, cases: Cases) -> tuple[Ints, Cases]:
    is_incomplete = frame.isna().any(axis=1).to_numpy(bool)
    count = cases.weight @ is_incomplete
    if cases.weighting == "frequency" and count > max(MOST_WRITTEN_OUT, 2 * is_incomplete.sum()):
        raise InputError(
            f"`impute: multiple` draws for each case, and the rows with gaps count {count:,.0f}. The limit is "
            f"{MOST_WRITTEN_OUT:,}. Use `impute: indicator`."
        )
    return written_out(cases, np.inf, is_incomplete)


def recipe(formula: Formula, settings: ModelSettings) -> Recipe:
    return CaseByCase(Pipeline(formula, settings), settings.seed)


RECIPE = recipe
