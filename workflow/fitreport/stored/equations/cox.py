"""A Cox model as an equation: coefficients for each cause, and baselines for each stratum and cause."""

from dataclasses import dataclass, replace
from itertools import pairwise
from math import exp
from typing import Self

from fitreport.errors import InputError
from fitreport.stored.equations.base import BaseEquation, Imputation
from fitreport.stored.equations.binary import FrozenTerm


@dataclass(frozen=True)
class Baseline:
    """The cumulative hazard of one cause in one stratum, for a row with every design column at its centre."""

    steps: tuple[float, ...]
    """It rises to its value at the horizon, which is the only step unless events compete. Then the order in which
    the causes strike matters, and each step adds an equal share of their total. No step has a time."""
    over_time: tuple[float, ...] = ()
    """At even times, from 0 to the horizon. Scoring does not use it, and it shows when events came, so it is not
    exported."""

    @property
    def survival(self) -> float:
        """At the horizon, were there no other cause."""
        return exp(-self.steps[-1])


@dataclass(frozen=True)
class Cause:
    """The hazard of one kind of event."""

    name: str
    """Its value in the outcome's column. The event's own is empty."""
    terms: tuple[FrozenTerm, ...]
    """One for each design column, in order. An intercept, or a column that the fit dropped, has a coefficient of 0."""
    baselines: tuple[Baseline, ...]
    """One for each stratum."""


@dataclass(frozen=True)
class Strata:
    factors: tuple[str, ...] = ()
    """The formula's calls of `strata`."""
    levels: tuple[tuple[str, ...], ...] = ((),)
    """For each stratum, its level of each factor."""

    @property
    def names(self) -> tuple[str, ...]:
        """As in `sex=F, site=2`."""
        inner = [factor.removeprefix("strata(").removesuffix(")") for factor in self.factors]
        return tuple(", ".join(map("=".join, zip(inner, each, strict=True))) for each in self.levels)


class CoxEquation(BaseEquation, frozen=True, tag="cox"):
    """It gives the risk by one horizon, which the frozen model names."""

    causes: tuple[Cause, ...]
    """The event, and then any that compete with it."""
    strata: Strata = Strata()
    imputation: Imputation | None = None
    is_published: bool = False

    @property
    def terms(self) -> tuple[FrozenTerm, ...]:
        """Those of the event."""
        return self.causes[0].terms

    @property
    def recalibration_link(self) -> str:
        """So it stays a Cox model: the intercept moves its baseline, and the slope scales its coefficients."""
        return "cloglog"

    def without_ranges(self) -> Self:
        causes = (replace(each, baselines=tuple(Baseline(b.steps) for b in each.baselines)) for each in self.causes)
        return self.with_changes(causes=tuple(causes))

    def check(self) -> None:
        super().check()
        if {tuple(term.name for term in each.terms) for each in self.causes} != {self.encoding.names}:
            raise InputError("its coefficients do not match its design columns.")
        factors, levels = self.strata.factors, self.strata.levels
        is_sound = factors == self.formula.strata and {*map(len, levels)} == {len(factors)}
        if not is_sound or {len(each.baselines) for each in self.causes} != {len(levels), len({*levels})}:
            raise InputError("its baselines do not match its strata.")
        baselines = [baseline for each in self.causes for baseline in each.baselines]
        is_sound = len({(len(each.steps), len(each.over_time)) for each in baselines}) == 1 and bool(baselines[0].steps)
        paths = ((0.0, *path) for each in baselines for path in (each.steps, each.over_time))
        if not (is_sound and all(low <= high for path in paths for low, high in pairwise(path))):
            raise InputError("its baseline hazards are damaged.")
