"""The faults that the search tries: those of a yes/no model in every class at once, and unequal slopes of the cuts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from fitreport.evaluation.classes.lack_of_fit.sides import Sides
from fitreport.evaluation.lack_of_fit.candidates import Candidate, find_slice, link_test, propose
from fitreport.evaluation.lack_of_fit.variables import Variable
from fitreport.stats.class_likelihood import Block


@dataclass(frozen=True, kw_only=True)
class ClassCandidate(Candidate):
    block: Callable[[Sides], Block]

    @classmethod
    def of(cls, fault: Candidate, block: Callable[[Sides], Block]) -> Self:
        return cls(**vars(fault), block=block)

    def given_block(self, sides: Sides) -> Block:
        """The part of its block that the model lacks, though it is not what is tested. Its coefficients come first."""
        return sides.base.as_terms(self.columns(sides.fits[0])[:, : self.given])


def cost_of(sides: Sides) -> float:
    """How many products of columns a test takes, for each one that a yes/no test does."""
    predictors = len(sides.classes) - 1
    return 2 * predictors - 1 if sides.are_cuts else predictors * (predictors + 1) / 2


def candidates_for(
    sides: Sides, variables: Sequence[Variable], columns: Sequence[Variable], crossed: set[frozenset[str]]
) -> tuple[list[ClassCandidate], str]:
    """The text says what was left out."""
    strongest = max(sides.fits, key=lambda fit: fit.eta.std())
    faults, left_out = propose(strongest, variables, crossed, cost_of(sides))
    found = [_as_terms(each) for each in faults]
    found.append(_as_terms(link_test()) if sides.are_cuts else ClassCandidate.of(link_test(), _own_squares))
    # A region's multiplier counts every region that a tree could give, so it also pays for the choice among the sides.
    regions = [_as_terms(region) for fit in sides.fits for region in find_slice(fit, columns)]
    found += [min(regions, key=partial(_adjusted_p, sides))] if regions else []
    if sides.are_cuts:
        found += [_by_cut(each) for each in variables if each.in_model is not None]
    return found, left_out


def _as_terms(fault: Candidate) -> ClassCandidate:
    return ClassCandidate.of(fault, lambda sides: sides.base.as_terms(fault.columns(sides.fits[0])))


def _own_squares(sides: Sides) -> Block:
    """For each class, the square of its own log-odds."""
    return Block.one_for_each_class(np.hstack([link_test().columns(fit) for fit in sides.fits]))


def _by_cut(variable: Variable) -> ClassCandidate:
    fault = Candidate("proportional_odds", variable.label, (variable,), lambda _: variable.columns)
    return ClassCandidate.of(fault, lambda sides: sides.base.by_cut(variable.columns))


def _adjusted_p(sides: Sides, region: ClassCandidate) -> float:
    return float(np.nan_to_num(sides.base.test(region.block(sides)).p_value, nan=1)) * region.choices
