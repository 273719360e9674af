"""The search for lack of fit in a model of several classes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from fitreport.bases import Basis
from fitreport.evaluation.classes.calibration import counted_events
from fitreport.evaluation.classes.lack_of_fit.candidates import ClassCandidate, candidates_for, cost_of
from fitreport.evaluation.classes.lack_of_fit.fit import MULTINOMIAL, ClassFit
from fitreport.evaluation.lack_of_fit import patterns
from fitreport.evaluation.lack_of_fit.candidates import Candidate, Term
from fitreport.evaluation.lack_of_fit.mending import SEPARATED, find_and_mend, overall_of
from fitreport.evaluation.lack_of_fit.power import detectable, largest_behind, left_open, reach
from fitreport.evaluation.lack_of_fit.records import FitTest, LackOfFit
from fitreport.evaluation.lack_of_fit.testing import Result
from fitreport.evaluation.lack_of_fit.variables import Variable
from fitreport.stats.chance import chi_square_p
from fitreport.stats.class_likelihood import Block
from fitreport.stats.class_links import CLASS_LINKS
from fitreport.stats.class_score_test import ClassBase


@dataclass(frozen=True, kw_only=True)
class Subject:
    """A fit and all that it may be looked along, on the rows that judge it."""

    base: ClassBase
    classes: tuple[str, ...]
    basis: Basis
    variables: Sequence[Variable]
    columns: Sequence[Variable]
    """As the data have them, for the regions."""
    left_side: str = ""
    terms: Sequence[Term] = ()
    is_recalibrated: bool = False


def search(subject: Subject, level: float) -> LackOfFit:
    sides = ClassFit(subject.base, subject.classes)
    if sides.base.deviance < 1e-3:
        return LackOfFit(basis=subject.basis, overall=FitTest(test="overall", note=SEPARATED))
    candidates, left_out = candidates_for(sides, subject.variables, subject.columns, set(map(frozenset, subject.terms)))
    done = find_and_mend(sides, candidates, level)
    remedy, mended, rows = done.remedy, done.mended, done.rows
    overall, method = overall_of(rows, remedy.findings), "multinomial" if mended.are_cuts != sides.are_cuts else ""
    if remedy.steps and not subject.is_recalibrated:
        overall = remedy.named_in(overall, subject.left_side, subject.terms, method and MULTINOMIAL)
        overall = replace(overall, change=sides.change_to(mended.base.probabilities).moved)
    side = int(sides.rarer_shares.argmin())
    rarest = sides.fits[side].cases
    cases, events = len(rarest) if rarest.weighting == "sampling" else rarest.n, counted_events(rarest)
    found = LackOfFit(
        basis=subject.basis,
        overall=overall,
        tests=tuple(rows),
        findings=tuple(remedy.findings),
        method=method,
        columns=tuple(each.label for each in subject.columns),
        left_open=left_open(_detectable(sides, done.results), done.nearest),
        events=min(events, cases - events),
        rarest=sides.names[side],
        cases=cases,
        flattery=remedy.flattery if remedy.steps else np.nan,
        left_out=left_out,
        is_recalibrated=subject.is_recalibrated,
        sizeable=float(sides.sizeable.min()),
        is_unfinished=remedy.is_unfinished,
    )
    if found.standing == "misfit":
        return found
    return replace(found, unexplained=_unexplained(sides, subject.columns, done.tester.alpha))


def _detectable(sides: ClassFit, results: Sequence[Result]) -> float:
    """On the side where it is hardest, for that side's share.

    With a rare class, one Newton step can overshoot many times. So no test's change counts for more than its gain
    allows, which is that of a fault spread evenly.
    """
    tests, by_side = [each for each in results if each.row.test != "slice"], []
    for k, fit in enumerate(sides.fits):
        reaches = (reach(fit, t.scanned.added, t.scanned.change.by_side[k], t.alpha, 1) for t in tests)
        most = fit.evenly
        by_side.append(detectable(fit, [replace(r, change=min(r.change, most * r.root_gain)) for r in reaches]))
    return sides.as_of_the_rarest(np.array(by_side))


def _unexplained(sides: ClassFit, variables: Sequence[Variable], alpha: float) -> float:
    """As `patterns.unexplained`, restated for the rarest side. Each class or cut may have a pattern of its own."""

    def in_each(fault: Candidate) -> ClassCandidate:
        places = CLASS_LINKS["multinomial"].places(len(sides.classes) - 1, len(patterns.HALF_WAVES[len(fault.along)]))
        return ClassCandidate.of(fault, lambda own: Block(fault.columns(own.fits[0]), places))

    faults = patterns.smooth_faults(sides.base.cases, variables, cost_of(sides))
    tests, base, largest = Counter(len(each.along) for each in faults), sides.base, 0.0
    for candidate in map(in_each, faults):
        if (each := next(sides.scan([candidate]), None)) is None:
            continue
        limit = alpha / tests[len(candidate.along)] / len(tests)
        size = sides.as_of_the_rarest(each.change.by_side)
        if each.added.p_value < limit and (size := largest_behind(size, each.added.statistic)) > largest:
            gain = base.deviance - base.with_block(candidate.block(sides)).deviance
            largest = size if chi_square_p(gain, each.added.df) < limit else largest
    return largest
