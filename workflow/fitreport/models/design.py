"""What it takes to fit a model again."""

from dataclasses import dataclass, replace
from typing import Self

from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.basis import OrthogonalBasis
from fitreport.stats.newton import Likelihood


@dataclass(frozen=True)
class BaseDesign:
    """The record of each kind of outcome extends this one, so that one artifact holds any of them."""

    columns: Floats


@dataclass(frozen=True)
class Design(BaseDesign):
    """The training rows on uncorrelated columns, and the reported fit on them."""

    has_intercept: bool
    link: str
    firth: bool
    coefficients: Floats
    covariance: Floats
    is_separated: bool
    basis: OrthogonalBasis
    """From the design matrix, less its offsets, to `columns`."""
    levels: Ints | None = None
    """Each row's level of the widest category, if that is wide enough for refits to gain by knowing it."""
    offset: Floats | None = None
    is_all: bool = True
    """Whether this fit is all that the recipe learns. If not, it cannot stand for the recipe in a refit or a test."""

    def of_rows(self, rows: Ints) -> Self:
        levels, offset = (None if each is None else each[rows] for each in (self.levels, self.offset))
        return replace(self, columns=self.columns[rows], levels=levels, offset=offset)

    def likelihood(self, outcome: Bools) -> Likelihood:
        return Likelihood(self.columns, outcome, self.link, self.has_intercept, self.firth, self.offset)
