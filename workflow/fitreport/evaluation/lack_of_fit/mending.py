"""Test every candidate; then take the strongest misfit, mend it, refit and test again until none is left."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Generic, TypeVar

import numpy as np

from fitreport.evaluation.lack_of_fit.alerts import flattered
from fitreport.evaluation.lack_of_fit.candidates import Candidate, Term, mended_terms
from fitreport.evaluation.lack_of_fit.flattery import MOST_LUCK
from fitreport.evaluation.lack_of_fit.protocol import Fit
from fitreport.evaluation.lack_of_fit.records import Family, Finding, FitTest, worst
from fitreport.evaluation.lack_of_fit.testing import Result, Tester
from fitreport.words import some_of

MOST_STEPS, FEWEST_STEPS = 8, 3
# Steps times the rows, times the squared columns.
MOST_STEP_WORK = 2e9
SEPARATED = "no test: the outcome is separated, so the fit leaves nothing to explain"
NOTHING_TO_TEST = "no test: the model already matches every group of rows that its columns tell apart"
MOSTLY_NOISE = "it is so near the limit of chance that a remedy would mostly fit noise"
# Curves and products are taken before a region if they gain this share of what it does.
ABOUT_AS_MUCH = 0.75

Kind = TypeVar("Kind", bound=Fit)


@dataclass
class Remedy:
    steps: list[Candidate] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    flattery: float = 0
    is_unfinished: bool = False
    left: list[FitTest] = field(default_factory=list)
    """The faults that still showed when the next step would have fitted noise."""

    def named_in(self, overall: FitTest, left_side: str, terms: Sequence[Term], setting: str) -> FitTest:
        """The overall row, with the mended formula and any setting that goes with it."""
        formula = f"{left_side} ~ {' + '.join(mended_terms(terms, self.steps)) or 1}"
        chosen = f"{flattered(self.flattery)}, so judge it on rows that the search did not see"
        note = _clauses(chosen, setting and f"it needs `{setting}`", _rows_dropped(self.steps))
        return replace(overall, remedy=formula, note=note)

    def ending_of(self, row: FitTest) -> FitTest:
        """A test against the model as it stands, with what became of it as the faults were mended."""
        for step in (finding.test for finding in self.findings):
            if (step.test, step.term) == (row.test, row.term):
                note = "it shows once the stronger faults are mended" if row.verdict == "no_sign" else row.note
                return replace(row, remedy=step.remedy, note=_clauses(note, "" if step.remedy else step.note))
        if any((each.test, each.term) == (row.test, row.term) for each in self.left):
            return replace(row, remedy="", note=_clauses(row.note, "the remedy stops short of it"))
        if row.verdict in ("misfit", "slight") and not self.is_unfinished:
            return replace(row, remedy="", note=_clauses(row.note, "it goes once the stronger faults are mended"))
        return row


@dataclass(frozen=True)
class Searched(Generic[Kind]):
    tester: Tester
    results: list[Result]
    """Against the fit as it stands."""
    remedy: Remedy
    mended: Kind

    @property
    def rows(self) -> list[FitTest]:
        return [self.remedy.ending_of(result.row) for result in self.results]

    @property
    def nearest(self) -> float:
        """How near to its limit any test came."""
        return max((result.nearness for result in self.results if result.row.verdict), default=0)


def find_and_mend(
    fit: Kind, candidates: Sequence[Candidate], level: float, share: float = 1, further: Sequence[Family] = ()
) -> Searched[Kind]:
    """`share` is the part of the false-alarm rate to spend. `further` names any tests that have no candidate."""
    scanned = list(fit.scan(candidates))
    families = [each.candidate.family for each in scanned if not np.isnan(each.added.p_value)]
    tester = Tester((*families, *further), round(1 - level, 12), share)
    results = tester.judge(fit, scanned)
    return Searched(tester, results, *_mend(fit, tester, results, level))


def _mend(fit: Kind, tester: Tester, results: list[Result], level: float) -> tuple[Remedy, Kind]:
    """Only candidates that showed some sign at first are tried again."""
    remedy, most = Remedy(), np.clip(MOST_STEP_WORK // fit.work, FEWEST_STEPS, MOST_STEPS)
    waiting = [result.candidate for result in results if result.row.p_value < tester.alpha]
    while faults := [result for result in results if result.row.verdict in ("misfit", "slight")]:
        if len(remedy.findings) == most:
            return replace(remedy, is_unfinished=True), fit
        step = _next_step(fit, faults, results)
        finding, mended = fit.mend(step.candidate, step.row, level)
        if step.luck > MOST_LUCK:
            remedy.findings.append(replace(finding, test=replace(finding.test, remedy="", note=MOSTLY_NOISE)))
            return replace(remedy, left=[each.row for each in faults]), fit
        remedy.findings.append(finding)
        if finding.test.remedy:
            remedy.flattery += fit.flattery(mended, step.luck)
            remedy.steps.append(step.candidate)
            fit = mended
        waiting = [each for each in waiting if each is not step.candidate]
        results = tester.judge(fit, list(fit.scan(waiting)))
    return remedy, fit


def _next_step(fit: Fit, faults: list[Result], results: list[Result]) -> Result:
    """The strongest fault that is not mostly luck. A region gives way to its columns' curves and products."""
    first, *others = [each for each in faults if each.luck <= MOST_LUCK] or faults
    if first.candidate.family != "slice":
        return first
    uses = first.candidate.uses
    smooth = [each for each in results if each is not first and each.candidate.along and each.candidate.uses <= uses]
    smooth = [each for each in smooth if each.candidate.adds_columns]
    rival = next((each for each in others if any(each is one for one in smooth)), None)
    if rival is None:
        return first
    return rival if fit.gain_of([each.scanned for each in smooth]) >= ABOUT_AS_MUCH * first.strength else first


def overall_of(rows: list[FitTest], findings: list[Finding]) -> FitTest:
    if not (tested := [row for row in rows if row.verdict]):
        return FitTest(test="overall", note=rows[0].note if rows else NOTHING_TO_TEST)
    p_value = min(row.adjusted_p for row in tested)
    verdict = worst([*tested, *(finding.test for finding in findings)])
    return FitTest(test="overall", p_value=p_value, adjusted_p=p_value, verdict=verdict)


def _clauses(*clauses: str) -> str:
    return "; ".join(filter(None, clauses))


def _rows_dropped(steps: list[Candidate]) -> str:
    names = [each.label for step in steps for each in step.along if each.has_missing and each.in_model is None]
    return f"it drops the rows with a gap in {some_of(names)}" if names else ""
