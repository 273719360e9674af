"""A fit to several classes, seen as its yes/no questions: each class against the rest or, for ordered grades, each cut.

A fault is sized on each of them, so that a rare class counts as much as a common one.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import cast

import numpy as np
from scipy.special import logit

from fitreport.config.schema.classes import cut_name
from fitreport.evaluation.lack_of_fit.protocol import Change
from fitreport.outcomes.classes.cases import ClassCases
from fitreport.stats.added_columns import Base
from fitreport.stats.arrays import Floats
from fitreport.stats.class_score_test import ClassBase
from fitreport.stats.newton import Likelihood

EDGE = 1e-12


@dataclass(frozen=True)
class Sides:
    base: ClassBase
    classes: tuple[str, ...]

    @property
    def are_cuts(self) -> bool:
        return self.base.likelihood.link.kind == "proportional_odds"

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(map(cut_name, self.classes[1:])) if self.are_cuts else self.classes

    def of(self, probabilities: Floats) -> Floats:
        return self.base.likelihood.link.sides(probabilities)

    @cached_property
    def fits(self) -> list[Base]:
        return self.seen_in(self.base)

    def seen_in(self, other: ClassBase) -> list[Base]:
        """Each as a yes/no fit that gives the same probabilities."""
        cases, columns, found = cast(ClassCases, other.cases), other.likelihood.block.columns, []
        for k, risk in enumerate(self.of(other.probabilities)):
            own = cases.at_least(k + 1) if self.are_cuts else cases.against_rest(k)
            likelihood = Likelihood(columns, own.outcome, offset=logit(risk.clip(EDGE, 1 - EDGE)))
            found.append(Base(likelihood, np.zeros(columns.shape[1]), own))
        return found

    @cached_property
    def rarer_shares(self) -> Floats:
        shares = self.of(self.base.likelihood.shares(self.base.cases.weight))
        return np.minimum(shares, 1 - shares)

    def change_to(self, probabilities: Floats, rows: slice = slice(None)) -> Change:
        difference, weight = probabilities - self.base.probabilities[:, rows], self.base.cases.weight[rows]
        share = weight / weight.sum()
        return Change(float(np.abs(difference).sum(axis=0) @ share / 2), np.abs(self.of(difference)) @ share)

    def as_of_the_rarest(self, by_side: Floats) -> float:
        """The largest of these changes for its side's share, restated for the share of the rarest."""
        return float((by_side / self.rarer_shares).max() * self.rarer_shares.min())

    def plainest(self, other: ClassBase) -> int:
        """The side on which the other fit gains most."""
        return int(np.argmax([a.deviance - b.deviance for a, b in zip(self.fits, self.seen_in(other), strict=True)]))
