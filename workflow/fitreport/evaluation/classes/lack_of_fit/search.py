"""Test every candidate; then take the strongest misfit, mend it, refit and test again until none is left."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from fitreport.bases import Basis
from fitreport.evaluation.classes.calibration import counted_events
from fitreport.evaluation.classes.lack_of_fit.candidates import candidates_for, cost_of
from fitreport.evaluation.classes.lack_of_fit.sides import Sides
from fitreport.evaluation.classes.lack_of_fit.testing import Result, judge, scan, unexplained
from fitreport.evaluation.lack_of_fit.candidates import Term
from fitreport.evaluation.lack_of_fit.flattery import MOST_LUCK, flattery
from fitreport.evaluation.lack_of_fit.power import detectable, left_open, reach
from fitreport.evaluation.lack_of_fit.records import SIZEABLE, Finding, FitTest, LackOfFit
from fitreport.evaluation.lack_of_fit.residuals import residuals_along
from fitreport.evaluation.lack_of_fit.search import (
    ABOUT_AS_MUCH,
    FEWEST_STEPS,
    MOST_STEP_WORK,
    MOST_STEPS,
    MOSTLY_NOISE,
    SEPARATED,
    Remedy,
    overall_of,
)
from fitreport.evaluation.lack_of_fit.testing import Tester
from fitreport.evaluation.lack_of_fit.variables import Variable
from fitreport.stats.class_likelihood import ClassLikelihood
from fitreport.stats.class_links import CLASS_LINKS
from fitreport.stats.class_score_test import ClassBase

MULTINOMIAL = "method: multinomial"
NO_TERM = "no term mends it"
NO_BETTER = "a multinomial fit does not mend it"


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
    sides = Sides(subject.base, subject.classes)
    if sides.base.deviance < 1e-3:
        return LackOfFit(basis=subject.basis, overall=FitTest(test="overall", note=SEPARATED))
    candidates, left_out = candidates_for(sides, subject.variables, subject.columns, set(map(frozenset, subject.terms)))
    scanned = list(scan(sides, candidates))
    families = (each.candidate.fault.family for each in scanned if not np.isnan(each.added.p_value))
    tester = Tester(tuple(families), round(1 - level, 12))
    results = judge(tester, sides, scanned)
    remedy, mended = _mend(sides, tester, results, level)
    rows = [remedy.ending_of(result.row) for result in results]
    overall, method = overall_of(rows, remedy.findings), "multinomial" if mended.are_cuts != sides.are_cuts else ""
    if remedy.steps and not subject.is_recalibrated:
        overall = remedy.named_in(overall, subject.left_side, subject.terms, method and MULTINOMIAL)
        overall = replace(overall, change=sides.change_to(mended.base.probabilities).moved)
    nearest = max((result.nearness for result in results if result.row.verdict), default=0)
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
        left_open=left_open(_detectable(sides, results), nearest),
        events=min(events, cases - events),
        rarest=sides.names[side],
        cases=cases,
        flattery=remedy.flattery if remedy.steps else np.nan,
        left_out=left_out,
        is_recalibrated=subject.is_recalibrated,
        sizeable=SIZEABLE * float(sides.rarer_shares.min()),
        is_unfinished=remedy.is_unfinished,
    )
    if found.standing == "misfit":
        return found
    return replace(found, unexplained=unexplained(sides, subject.columns, tester.alpha))


def _detectable(sides: Sides, results: Sequence[Result]) -> float:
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


def _mend(sides: Sides, tester: Tester, results: list[Result], level: float) -> tuple[Remedy, Sides]:
    """Only candidates that showed some sign at first are tried again."""
    remedy, columns = Remedy(), sides.base.likelihood.block.columns
    most = np.clip(MOST_STEP_WORK // (columns.size * columns.shape[1] * cost_of(sides)), FEWEST_STEPS, MOST_STEPS)
    waiting = [result.scanned.candidate for result in results if result.row.p_value < tester.alpha]
    while faults := [result for result in results if result.row.verdict in ("misfit", "slight")]:
        if len(remedy.findings) == most:
            return replace(remedy, is_unfinished=True), sides
        step = _next_step(sides, faults, results)
        candidate, row = step.scanned.candidate, step.row
        mended = freer = sides.base.with_block(candidate.block(sides))
        side, along = sides.plainest(freer), candidate.fault.along
        if row.test == "link":
            along = (Variable("predicted probability", "", frozenset(), sides.fits[side].risk),)
            row = replace(row, note=NO_TERM)
        if row.test == "proportional_odds":
            mended = _multinomial(sides.base)
            mends = mended.deviance < (sides.base.deviance + freer.deviance) / 2
            row = replace(row, remedy=MULTINOMIAL) if mends else replace(row, note=NO_BETTER)
        if step.luck > MOST_LUCK:
            row, remedy.left = replace(row, remedy="", note=MOSTLY_NOISE), [each.row for each in faults]
        after = sides.seen_in(mended if row.remedy else freer)
        residuals = residuals_along(along, sides.fits[side], after[side].risk, level)
        names = tuple(each.label for each in candidate.fault.along)
        remedy.findings.append(Finding(row, names, residuals, sides.names[side]))
        if remedy.left:
            break
        if row.remedy:
            remedy.flattery += float(
                np.mean([flattery(a, b, step.luck) for a, b in zip(sides.fits, after, strict=True)])
            )
            remedy.steps.append(candidate.fault)
            sides = Sides(mended, sides.classes)
        waiting = [each for each in waiting if each is not candidate]
        waiting = [each for each in waiting if sides.are_cuts or each.fault.family != "proportional_odds"]
        results = judge(tester, sides, list(scan(sides, waiting)))
    return remedy, sides


def _next_step(sides: Sides, faults: list[Result], results: list[Result]) -> Result:
    """The strongest fault that is not mostly luck. A region gives way to its columns' curves and products."""
    first, *others = [each for each in faults if each.luck <= MOST_LUCK] or faults
    if first.row.test != "slice":
        return first
    uses = first.scanned.candidate.fault.uses
    smooth = [
        each
        for each in results
        if each is not first and (fault := each.scanned.candidate.fault).along and fault.uses <= uses
    ]
    rival = next((each for each in others if any(each is one for one in smooth)), None)
    if rival is None:
        return first
    block, *more = (each.scanned.candidate.block(sides) for each in smooth)
    for each_block in more:
        block = block.beside(each_block)
    gain = sides.base.deviance - sides.base.with_block(block).deviance - 2 * sum(each.row.df for each in smooth)
    return rival if gain >= ABOUT_AS_MUCH * first.strength else first


def _multinomial(base: ClassBase) -> ClassBase:
    own = base.likelihood
    return ClassBase.fitted(
        ClassLikelihood.of(own.block.columns, own.label, own.classes, CLASS_LINKS["multinomial"]), base.cases
    )
