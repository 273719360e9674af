"""A formula and what it learns from rows, as plain values that can be stored as JSON."""

import re
from dataclasses import dataclass

DOT = re.compile(r"(?<![\w.])\.(?![\w.])(?=[^`]*(`[^`]*`[^`]*)*$)")
MOST_NAMED = 20


@dataclass(frozen=True)
class Formula:
    """A factor is a column or a call, held as text in one standard spelling and checked again whenever it is used."""

    outcome: str | None
    text: str
    """The right side, as written."""
    columns: tuple[str, ...]
    """The data columns that the terms use."""
    intercept: bool
    terms: tuple[tuple[str, ...], ...]
    """Each is a product of factors. Main effects come first."""
    categorical: tuple[str, ...] = ()
    """The columns that appear only as `C(column)`, and so need not hold numbers."""

    @property
    def in_full(self) -> str:
        """The right side for readers, with the columns in place of any dot, and no indicators of missing values."""
        if not DOT.search(self.text):
            return self.text
        terms = [":".join(term) for term in self.terms if not term[0].startswith("`missing(")]
        rest = f" + {len(terms) - MOST_NAMED:,} more terms" if len(terms) > MOST_NAMED + 1 else ""
        return " + ".join(terms[:MOST_NAMED] if rest else terms) + rest + ("" if self.intercept else " - 1")

    @property
    def factors(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(factor for term in self.terms for factor in term))

    @property
    def offsets(self) -> tuple[str, ...]:
        """The terms whose coefficient is fixed at 1. Each is one design column, of the same name."""
        return tuple(factor for factor in self.factors if factor.startswith("offset("))

    @property
    def strata(self) -> tuple[str, ...]:
        """The categories whose combinations of levels each have their own baseline in a Cox model."""
        return tuple(factor for factor in self.factors if factor.startswith("strata("))


@dataclass(frozen=True)
class Part:
    """One column of one factor: a level's indicator, a basis function, or the number itself."""

    factor: str
    index: int


@dataclass(frozen=True)
class Encoding:
    """All that is needed to build the same design columns on any rows."""

    formula: Formula
    names: tuple[str, ...]
    """Of the design columns."""
    terms: tuple[str, ...]
    """The term that each design column belongs to."""
    products: tuple[tuple[Part, ...], ...]
    """Each design column is the product of its parts. The intercept has none."""
    levels: dict[str, tuple[str, ...]]
    """By categorical factor, the reference level first."""
    state: dict[str, tuple[float | str, ...]]
    """By call: the mean, spread, knots, breaks, recurrence coefficients or levels that it learnt."""
