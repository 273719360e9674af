"""What the search looks along: a model's main effects, and columns of the data."""

import ast
from dataclasses import dataclass
from functools import cached_property
from typing import cast

import numpy as np
import pandas as pd

from fitreport import formula
from fitreport.data.cohort import MISSING
from fitreport.formula.expressions import columns_in, spelling, tree_of
from fitreport.formula.functions import arguments
from fitreport.formula.names import quoted
from fitreport.stats.arrays import Floats, Ints
from fitreport.stats.quantiles import quantiles

MOST_ROWS_FOR_EDGES = 50_000


@dataclass(frozen=True)
class Variable:
    label: str
    factor: str
    """As a formula spells it."""
    uses: frozenset[str]
    """The data columns behind it."""
    values: Floats
    """Numbers, with NaN where missing; or positions in `levels`."""
    levels: tuple[str, ...] | None = None
    in_model: Floats | None = None
    """Its design columns, if the fit has them."""

    @cached_property
    def has_missing(self) -> bool:
        return MISSING in self.levels if self.levels else bool(np.isnan(self.values).any())

    @cached_property
    def width(self) -> int:
        if self.in_model is not None:
            return self.in_model.shape[1]
        return len(self.levels) - 1 if self.levels else 1 + self.has_missing

    @cached_property
    def columns(self) -> Floats:
        """Missing numbers are filled with the mean, and marked by a second column."""
        if self.in_model is not None:
            return self.in_model
        if self.levels:
            return (self.values[:, None] == np.arange(1, len(self.levels))) * 1.0
        missing = np.isnan(self.values)
        centred = np.where(missing, 0, self.values - np.nanmean(self.values))
        scaled = centred / (centred.std() or 1)
        return np.column_stack([scaled, missing] if missing.any() else [scaled])

    def quantiles(self, weight: Floats, shares: Floats) -> Floats:
        """Of a number, by linear interpolation."""
        present = ~np.isnan(self.values)
        if (weight == 1).all():
            return np.quantile(self.values[present], shares)
        order = np.argsort(self.values)[: present.sum()]
        return quantiles(self.values[order], weight[order], shares)

    def binned(self, weight: Floats, bins: int) -> tuple[Ints, Floats]:
        """Codes from 1 up, with 0 if missing, and a number's edges: short decimals, so that a rule can name them."""
        if self.levels:
            return self.values.astype(int) + 1, np.empty(0)
        stride = slice(None, None, len(weight) // MOST_ROWS_FOR_EDGES + 1)
        values, counts = self.values[stride], weight[stride][~np.isnan(self.values[stride])]
        values = values[~np.isnan(values)]
        edges = np.empty(0)
        if len(values) and np.ptp(values):
            edges = np.quantile(values, np.arange(1, bins) / bins, method="inverted_cdf", weights=counts)
            edges = np.unique(edges if np.ptp(edges) else [*edges, values[values < values.max()].max()])
            step = np.diff(edges).min(initial=np.ptp(values))
            edges = np.unique(edges.round(2 - int(np.floor(np.log10(step)))))
            edges = edges[edges < values.max()]
        return np.where(np.isnan(self.values), 0, np.searchsorted(edges, self.values) + 1), edges


def of_column(name: str, column: pd.Series) -> Variable:
    if column.dtype == np.float64:
        return Variable(name, quoted(name), frozenset([name]), column.to_numpy())
    return of_codes(name, column.cat.codes.to_numpy(), tuple(column.cat.categories), quoted(name))


def of_codes(name: str, codes: Ints, labels: tuple[str, ...], factor: str) -> Variable:
    """A code of -1 is a missing value, which becomes a level."""
    present, positions = np.unique(codes, return_inverse=True)
    return Variable(name, factor, frozenset([name]), positions * 1.0, tuple((*labels, MISSING)[k] for k in present))


def main_effects(encoding: formula.Encoding, frame: pd.DataFrame, rows: Ints) -> list[Variable]:
    """Centred beside an intercept, which keeps their products well apart from them."""
    matrix, found = formula.design_matrix(encoding, frame, rows), []
    for [factor] in (term for term in encoding.formula.terms if len(term) == 1):
        own = [k for k, parts in enumerate(encoding.products) if [part.factor for part in parts] == [factor]]
        if not own:
            continue
        columns, levels = matrix[:, own[0] : own[-1] + 1], encoding.levels.get(factor)
        uses = [name.id for name in columns_in(tree_of(factor))]
        values = _shared_or_copied(columns[:, 0], [frame[name] for name in uses if name in frame])
        if factor in encoding.formula.offsets:
            # What it holds has no coefficient of its own, and so is tried as an omitted term.
            [inner] = arguments(cast(ast.Call, tree_of(factor)))[0]
            term = spelling(inner) if isinstance(inner, ast.Name | ast.Call) else f"I({spelling(inner)})"
            if term not in encoding.formula.factors:
                found.append(Variable(term, term, frozenset(uses), values))
            continue
        if levels:
            values = columns @ np.array([encoding.products[k][0].index for k in own], float)
        elif len(own) > 1:
            values = of_column(uses[0], frame[uses[0]]).values
        columns -= columns.mean(axis=0) * encoding.formula.intercept
        columns /= np.where((spread := columns.std(axis=0)) > 0, spread, 1)
        found.append(Variable(encoding.terms[own[0]], factor, frozenset(uses), values, levels, columns))
    return found


def _shared_or_copied(values: Floats, sources: list[pd.Series]) -> Floats:
    """A term that is just a column of the data takes no memory of its own."""
    numbers = (column.to_numpy() for column in sources if column.dtype == np.float64)
    return next((each for each in numbers if np.array_equal(each, values)), values.copy())
