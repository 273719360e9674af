"""The candidates' tests against one fit to several classes, with one false-alarm rate for them all."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from fitreport.evaluation.classes.lack_of_fit.candidates import ClassCandidate, cost_of
from fitreport.evaluation.classes.lack_of_fit.sides import Change, Sides
from fitreport.evaluation.lack_of_fit import patterns
from fitreport.evaluation.lack_of_fit.candidates import Candidate
from fitreport.evaluation.lack_of_fit.flattery import luck
from fitreport.evaluation.lack_of_fit.power import largest_behind, nearness
from fitreport.evaluation.lack_of_fit.records import FitTest
from fitreport.evaluation.lack_of_fit.testing import (
    FEWEST_REFITS,
    MOST_REFIT_WORK,
    MOST_ROWS_FOR_A_CHANGE,
    Tester,
    charge,
)
from fitreport.evaluation.lack_of_fit.variables import Variable
from fitreport.stats.added_columns import Added
from fitreport.stats.chance import chi_square_p
from fitreport.stats.class_likelihood import Block
from fitreport.stats.class_links import CLASS_LINKS

# Grades of few cases make the score test reject far too often, so more refits confirm it than for a yes/no model.
MORE_REFITS = 4


@dataclass(frozen=True)
class Scanned:
    candidate: ClassCandidate
    added: Added
    change: Change
    """After one Newton step."""


@dataclass(frozen=True)
class Result:
    scanned: Scanned
    row: FitTest
    alpha: float
    """This test's own part of the false-alarm rate."""
    strength: float
    nearness: float
    luck: float


def scan(sides: Sides, candidates: Sequence[ClassCandidate]) -> Iterator[Scanned]:
    """Each candidate that adds anything."""
    base, rows = sides.base, sides.base.cases.thinned(MOST_ROWS_FOR_A_CHANGE)
    for candidate in candidates:
        block = candidate.block(sides)
        if (added := base.test(block, candidate.given(sides).size if candidate.fault.given else 0)).df:
            yield Scanned(candidate, added, sides.change_to(base.after_step(block, added, rows), rows))


def judge(tester: Tester, sides: Sides, scanned: Sequence[Scanned]) -> list[Result]:
    """Strongest first. The score test rejects too often far out in its tail, so a refit must confirm it."""
    base, results = sides.base, []
    work = base.likelihood.block.columns.size * base.likelihood.block.columns.shape[1] * cost_of(sides)
    refits = max(MORE_REFITS * MOST_REFIT_WORK // work, FEWEST_REFITS)
    for each in sorted(scanned, key=lambda each: charge(each.candidate.fault, each.added) - each.added.gain):
        fault, added, change = each.candidate.fault, each.added, each.change
        multiplier = tester.multipliers.get(fault.family, np.nan) * fault.choices
        confirmed, gain = added.p_value, added.gain
        note = "the p-value allows for the choice of the region" if fault.family == "slice" else ""
        if confirmed * multiplier < tester.alpha and (refits := refits - 1) >= 0:
            before = base.with_block(each.candidate.given(sides)) if fault.given else base
            after = base.with_block(each.candidate.block(sides))
            change = Sides(before, sides.classes).change_to(after.probabilities)
            gain = max(before.deviance - after.deviance, 0)
            confirmed = max(confirmed, chi_square_p(gain, added.df))
            note = "the likelihood-ratio test does not confirm it" if confirmed * multiplier >= tester.alpha else note
        adjusted, alpha = float(np.minimum(confirmed * multiplier, 1)), tester.alpha / multiplier
        row = FitTest(
            test=fault.family,
            term=fault.term,
            statistic=added.statistic,
            df=added.df,
            p_value=float(np.minimum(added.p_value * fault.choices, 1)),
            adjusted_p=adjusted,
            change=change.moved,
            verdict=tester.verdict(adjusted, sides.is_sizeable(change)),
            remedy=":".join(fault.adds[-1]) if fault.adds and adjusted < tester.alpha else "",
            note="no test: there are too few clusters for its columns" if np.isnan(confirmed) else note,
        )
        strength = gain - charge(fault, added)
        results.append(Result(each, row, alpha, strength, nearness(confirmed, alpha), luck(confirmed, alpha)))
    return sorted(results, key=lambda result: -result.strength)


def unexplained(sides: Sides, variables: Sequence[Variable], alpha: float) -> float:
    """As `patterns.unexplained`, restated for the rarest side. Each class or cut may have a pattern of its own."""

    def in_each(fault: Candidate) -> ClassCandidate:
        places = CLASS_LINKS["multinomial"].places(len(sides.classes) - 1, len(patterns.HALF_WAVES[len(fault.along)]))
        return ClassCandidate(fault, lambda own: Block(fault.columns(own.fits[0]), places))

    faults = patterns.smooth_faults(sides.base.cases, variables, cost_of(sides))
    tests, base, largest = Counter(len(each.along) for each in faults), sides.base, 0.0
    for each in scan(sides, list(map(in_each, faults))):
        limit = alpha / tests[len(each.candidate.fault.along)] / len(tests)
        size = sides.as_of_the_rarest(each.change.by_side)
        if each.added.p_value < limit and (size := largest_behind(size, each.added.statistic)) > largest:
            gain = base.deviance - base.with_block(each.candidate.block(sides)).deviance
            largest = size if chi_square_p(gain, each.added.df) < limit else largest
    return largest
