"""A fit to several classes, as the search sees it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from fitreport.evaluation.classes.lack_of_fit.candidates import ClassCandidate, cost_of
from fitreport.evaluation.classes.lack_of_fit.sides import Sides
from fitreport.evaluation.lack_of_fit.candidates import Candidate
from fitreport.evaluation.lack_of_fit.flattery import flattery
from fitreport.evaluation.lack_of_fit.protocol import Change, Scanned
from fitreport.evaluation.lack_of_fit.records import SIZEABLE, Finding, FitTest
from fitreport.evaluation.lack_of_fit.residuals import residuals_along
from fitreport.evaluation.lack_of_fit.variables import Variable
from fitreport.evaluation.lack_of_fit.yes_no import MOST_REFIT_WORK, MOST_ROWS_FOR_A_CHANGE
from fitreport.stats.arrays import Floats
from fitreport.stats.class_likelihood import ClassLikelihood
from fitreport.stats.class_links import CLASS_LINKS
from fitreport.stats.class_score_test import ClassBase

MULTINOMIAL = "method: multinomial"
NO_TERM = "no term mends it"
NO_BETTER = "a multinomial fit does not mend it"
# Grades of few cases make the score test reject far too often, so more refits confirm it than for a yes/no model.
MORE_REFITS = 4


@dataclass(frozen=True)
class ClassFit(Sides):
    @property
    def refit_budget(self) -> float:
        return MORE_REFITS * MOST_REFIT_WORK

    @property
    def work(self) -> float:
        columns = self.base.likelihood.block.columns
        return columns.size * columns.shape[1] * cost_of(self)

    @property
    def sizeable(self) -> Floats:
        return SIZEABLE * self.rarer_shares

    @property
    def is_independent(self) -> bool:
        return self.base.cases.independent

    def scan(self, candidates: Sequence[Candidate]) -> Iterator[Scanned]:
        base, rows = self.base, self.base.cases.thinned(MOST_ROWS_FOR_A_CHANGE)
        for candidate in (_own(each) for each in candidates if self.are_cuts or each.family != "proportional_odds"):
            block = candidate.block(self)
            if (added := base.test(block, candidate.given_block(self).size if candidate.given else 0)).df:
                yield Scanned(candidate, added, self.change_to(base.after_step(block, added, rows), rows))

    def dispersion(self) -> None:
        return None

    def refit(self, scanned: Scanned) -> tuple[Change, float]:
        base, candidate = self.base, _own(scanned.candidate)
        before = base.with_block(candidate.given_block(self)) if candidate.given else base
        after = base.with_block(candidate.block(self))
        return Sides(before, self.classes).change_to(after.probabilities), max(before.deviance - after.deviance, 0)

    def gain_of(self, scanned: Sequence[Scanned]) -> float:
        block, *more = (_own(each.candidate).block(self) for each in scanned)
        for each_block in more:
            block = block.beside(each_block)
        return self.base.deviance - self.base.with_block(block).deviance - 2 * sum(each.added.df for each in scanned)

    def mend(self, candidate: Candidate, row: FitTest, level: float) -> tuple[Finding, Self]:
        mended = self.base.with_block(_own(candidate).block(self))
        side, along = self.plainest(mended), candidate.along
        if row.test == "link":
            along = (Variable("predicted probability", "", frozenset(), self.fits[side].risk),)
            row = replace(row, note=NO_TERM)
        if row.test == "proportional_odds":
            if (free := _multinomial(self.base)).deviance < (self.base.deviance + mended.deviance) / 2:
                row, mended = replace(row, remedy=MULTINOMIAL), free
            else:
                row = replace(row, note=NO_BETTER)
        residuals = residuals_along(along, self.fits[side], self.seen_in(mended)[side].risk, level)
        names = tuple(each.label for each in candidate.along)
        return Finding(row, names, residuals, self.names[side]), replace(self, base=mended)

    def flattery(self, mended: Self, luck: float) -> float:
        pairs = zip(self.fits, self.seen_in(mended.base), strict=True)
        return float(np.mean([flattery(before, after, luck) for before, after in pairs]))


def _own(candidate: Candidate) -> ClassCandidate:
    assert isinstance(candidate, ClassCandidate)
    return candidate


def _multinomial(base: ClassBase) -> ClassBase:
    own = base.likelihood
    return ClassBase.fitted(
        ClassLikelihood.of(own.block.columns, own.label, own.classes, CLASS_LINKS["multinomial"]), base.cases
    )
