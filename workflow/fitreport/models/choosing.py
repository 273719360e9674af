"""Ways to a GLM's coefficients in which the rows also choose: how hard to shrink them, or which terms to keep."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from fitreport.models.summary import PenaltyPath
from fitreport.numbers import counted, significant
from fitreport.resampling.folds import fold_of
from fitreport.stats import penalised, stepwise
from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.cases import Cases
from fitreport.stats.newton import Likelihood


@dataclass(frozen=True)
class Problem:
    """Ones, and then columns of mean 0 and variance 1. Several completions of the rows are stacked."""

    likelihood: Likelihood
    weight: Floats
    cases: Cases
    """The cases of one completion."""
    together: Floats
    """How much of each row's weight is copies of one case, which no inner split may part."""
    names: Sequence[str]
    terms: Sequence[Ints]
    """The columns of each term."""
    holders: Sequence[Sequence[int]]
    """For each term, those that contain it."""

    @property
    def first(self) -> Likelihood:
        return self.likelihood.of_rows(slice(len(self.cases)))


@dataclass(frozen=True)
class Choice:
    coefficients: Floats
    terms_kept: Bools | None
    label: str = ""
    """What was done, as in "a logit fit, with backward selection"."""
    account: str = ""
    path: PenaltyPath | None = None


class Chooser(Protocol):
    needs_full_rank: bool

    def choose(self, problem: Problem, random: np.random.Generator, in_full: bool = False) -> Choice:
        """Chooses the coefficients. `in_full` asks for the precision and the detail of the reported fit."""


@dataclass(frozen=True)
class Backward(Chooser):
    needs_full_rank: bool = True

    def choose(self, problem: Problem, random: np.random.Generator, in_full: bool = False) -> Choice:
        likelihood = problem.likelihood
        coefficients, stays = stepwise.backward(likelihood, problem.weight, problem.terms, problem.holders)
        if in_full:
            kept = np.flatnonzero(np.r_[1, coefficients[1:]])
            own = replace(likelihood, columns=likelihood.columns[:, kept])
            coefficients[kept] = own.maximise(problem.weight[None], coefficients[kept], 1e-13).coefficients[0]
        account = f"Backward selection by the AIC kept {stays.sum()} of {counted(len(stays), 'term')}."
        return Choice(coefficients, stays, "backward selection", account)


@dataclass(frozen=True)
class Shrinking(Chooser):
    alpha: float
    strength: float | None
    needs_full_rank: bool = False

    def choose(self, problem: Problem, random: np.random.Generator, in_full: bool = False) -> Choice:
        first = penalised.ElasticNet(problem.first, problem.cases.weight, self.alpha)
        grid = first.grid() if in_full or self.strength is None else np.empty(0)
        strength, how = self.strength, "as the config sets it"
        if strength is None and problem.cases.clusters > 1:
            fold = fold_of(problem.cases, penalised.INNER_FOLDS, random)
            strength = grid[penalised.least(first.cross_validated_deviances(grid, fold))]
            how = "tuned by cross-validation on whole clusters"
        elif strength is None:
            strength = grid[penalised.least(first.left_out_deviances(grid, problem.together))]
            how = "tuned by approximate leave-one-out deviance"
        net = replace(first, likelihood=problem.likelihood, weight=problem.weight)
        coefficients = net.solve(strength, net.start(), penalised.EXACTLY if in_full else penalised.ROUGHLY / 100)[0]
        stays = np.array([coefficients[columns].any() for columns in problem.terms], bool)
        label = {0: "a ridge penalty", 1: "the lasso"}.get(self.alpha, f"an elastic net (α = {self.alpha:g})")  # type: ignore[call-overload]
        account = f"The penalty's λ is {significant(strength)}, {how}."
        if self.alpha:
            account += f" It keeps {stays.sum()} of {counted(len(stays), 'term')}."
        path = None
        if in_full:
            along = np.array([beta[1:] for beta, _ in first.path(grid)])
            path = PenaltyPath(grid, along, tuple(problem.names[1:]), float(strength))
        return Choice(coefficients, stays if self.alpha else None, label, account, path)
