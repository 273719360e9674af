"""A fit to a yes/no outcome, or a Cox model, as the search sees it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from fitreport.evaluation.lack_of_fit.candidates import Candidate
from fitreport.evaluation.lack_of_fit.flattery import flattery
from fitreport.evaluation.lack_of_fit.protocol import Change, Scanned
from fitreport.evaluation.lack_of_fit.records import SIZEABLE, Finding, FitTest
from fitreport.evaluation.lack_of_fit.residuals import residuals_along
from fitreport.evaluation.lack_of_fit.variables import Variable
from fitreport.stats import dispersion
from fitreport.stats.added_columns import Base
from fitreport.stats.arrays import Floats

CELLS_AT_ONCE, SETS_AT_ONCE, MOST_ROWS_FOR_A_CHANGE = 1 << 23, 64, 20_000
# Refits that confirm a test, times the rows, times the squared columns.
MOST_REFIT_WORK = 5e8
NO_LINK = "no other link mends it"
HAS_ONE_LINK = "a Cox model has no other link, so try splines or products of its strongest terms"


@dataclass(frozen=True)
class YesNoFit:
    base: Base
    is_recalibrated: bool = False

    @property
    def refit_budget(self) -> float:
        return MOST_REFIT_WORK

    @property
    def work(self) -> float:
        return self.base.likelihood.columns.size * len(self.base.coefficients)

    @property
    def sizeable(self) -> Floats:
        rate = self.base.judged.events / self.base.judged.n
        return np.array([SIZEABLE * min(rate, 1 - rate)])

    @property
    def is_independent(self) -> bool:
        return self.base.cases.independent

    def scan(self, candidates: Sequence[Candidate]) -> Iterator[Scanned]:
        base = self.base
        rows = base.cases.thinned(MOST_ROWS_FOR_A_CHANGE)
        weight, waiting = base.cases.weight[rows], list(candidates)
        while waiting:
            chunk: list[tuple[Candidate, Floats]] = []
            while waiting and sum(columns.size for _, columns in chunk) < CELLS_AT_ONCE and len(chunk) < SETS_AT_ONCE:
                chunk.append((candidate := waiting.pop(0), candidate.columns(base)))
            together = iter(base.test([(z, each.given) for each, z in chunk if each.adds_columns]))
            for candidate, columns in chunk:
                added = next(together) if candidate.adds_columns else candidate.test(base)
                change = weight @ np.abs(base.risk_after_step(columns, added, rows) - base.risk[rows]) / weight.sum()
                if added.df:
                    yield Scanned(candidate, added, _one_sided(float(change)))
            del columns  # Or it would outlive the making of the next chunk.

    def dispersion(self) -> FitTest | None:
        """Pearson's chi-square over its degrees of freedom. The groups are the rows of the user's file."""
        if (df := spare_groups(self.base)) < 1:
            return None
        groups = trial_groups(self.base)
        pearson = float(np.square(dispersion.pearson_residuals(*groups)).sum())
        p_value = dispersion.pearson_p(pearson, df, *groups[1:])
        return FitTest(test="dispersion", statistic=pearson / df, df=df, p_value=p_value)

    def refit(self, scanned: Scanned) -> tuple[Change, float]:
        base, candidate = self.base, scanned.candidate
        if not candidate.adds_columns:
            change = _one_sided(mean_change(base, candidate.mend(base).risk)) if candidate.adds else scanned.change
            return change, scanned.added.gain
        columns = candidate.columns(base)
        before = base.with_columns(columns[:, : candidate.given]) if candidate.given else base
        after = base.with_columns(columns)
        return _one_sided(mean_change(before, after.risk)), max(before.deviance - after.deviance, 0)

    def gain_of(self, scanned: Sequence[Scanned]) -> float:
        base = self.base
        together = base.with_columns(np.hstack([each.candidate.columns(base) for each in scanned]))
        return base.deviance - together.deviance - 2 * (len(together.coefficients) - len(base.coefficients))

    def mend(self, candidate: Candidate, row: FitTest, level: float) -> tuple[Finding, Self]:
        base = self.base
        mended, along = candidate.mend(base), candidate.along
        if candidate.family == "link":
            along = (Variable("predicted probability", "", frozenset(), base.risk),)
            other = None if self.is_recalibrated else _better_link(base, mended)
            note = "" if other else NO_LINK if base.other_links else HAS_ONE_LINK
            row = replace(row, remedy=f"link: {other.likelihood.link}" if other else "", note=note)
            mended = other or mended
        picture = candidate.picture(base, level) or residuals_along(along, base, mended.risk, level)
        return Finding(row, tuple(each.label for each in candidate.along), picture), replace(self, base=mended)

    def flattery(self, mended: Self, luck: float) -> float:
        return flattery(self.base, mended.base, luck)


def mean_change(base: Base, risk: Floats) -> float:
    return float(base.cases.weight @ np.abs(risk - base.risk) / base.cases.n)


def trial_groups(base: Base) -> tuple[Floats, Floats, Floats]:
    """The events, trials and probability of each."""
    _, first, group = np.unique(base.cases.row, return_index=True, return_inverse=True)
    weight = base.cases.weight
    return np.bincount(group, weight * base.cases.outcome), np.bincount(group, weight), base.risk[first]


def spare_groups(base: Base) -> int:
    return len(np.unique(base.cases.row)) - base.own.shape[1]


def _one_sided(moved: float) -> Change:
    return Change(moved, np.array([moved]))


def _better_link(base: Base, with_square: Base) -> Base | None:
    """The link that fits best, if it gains at least half of what the square of the linear predictor does."""
    best = min(map(base.with_link, base.other_links), key=lambda each: each.deviance, default=None)
    return best if best and best.deviance < (base.deviance + with_square.deviance) / 2 else None
