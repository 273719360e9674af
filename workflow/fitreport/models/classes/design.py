"""What it takes to fit a model of several classes again."""

from dataclasses import dataclass, replace
from typing import Self

from fitreport.models.design import BaseDesign
from fitreport.outcomes.classes.cases import ClassCases
from fitreport.stats.arrays import Floats, Ints
from fitreport.stats.basis import OrthogonalBasis
from fitreport.stats.class_likelihood import ClassLikelihood
from fitreport.stats.class_links import CLASS_LINKS, Kind


@dataclass(frozen=True)
class ClassDesign(BaseDesign):
    """The training rows on uncorrelated columns, and the reported fit on them."""

    link: Kind
    coefficients: Floats
    covariance: Floats
    is_separated: bool
    basis: OrthogonalBasis
    """From the design matrix to `columns`."""
    is_all: bool = True
    """Whether this fit is all that the recipe learns. If not, it cannot stand for the recipe in a refit."""

    def of_rows(self, rows: Ints) -> Self:
        return replace(self, columns=self.columns[rows])

    def likelihood(self, cases: ClassCases) -> ClassLikelihood:
        return ClassLikelihood.of(self.columns, cases.label, cases.classes, CLASS_LINKS[self.link])
