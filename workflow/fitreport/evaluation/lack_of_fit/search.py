"""Test every candidate; then take the strongest misfit, mend it, refit and test again until none is left."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from fitreport.bases import Basis
from fitreport.evaluation.lack_of_fit.alerts import flattered
from fitreport.evaluation.lack_of_fit.candidates import Candidate, Term, find_slice, link_test, mended_terms, propose
from fitreport.evaluation.lack_of_fit.flattery import MOST_LUCK, flattery
from fitreport.evaluation.lack_of_fit.patterns import unexplained
from fitreport.evaluation.lack_of_fit.power import detectable, left_open
from fitreport.evaluation.lack_of_fit.records import Axis, Finding, FitTest, LackOfFit, Residuals, worst
from fitreport.evaluation.lack_of_fit.residuals import residuals_along
from fitreport.evaluation.lack_of_fit.testing import (
    Result,
    Tester,
    mean_change,
    scan,
    sizeable,
    spare_groups,
    trial_groups,
)
from fitreport.evaluation.lack_of_fit.variables import Variable
from fitreport.stats import dispersion
from fitreport.stats.added_columns import Base
from fitreport.stats.cases import Cases
from fitreport.stats.glm import has_a_cluster_a_row
from fitreport.stats.intervals import critical_value
from fitreport.words import some_of

MOST_STEPS, FEWEST_STEPS = 8, 3
# Steps times the rows, times the squared columns.
MOST_STEP_WORK = 2e9
SEPARATED = "no test: the outcome is separated, so the fit leaves nothing to explain"
WITH_CLUSTERS = "no test: with clusters or sampling weights, the tests and intervals already allow for it"
AS_CLUSTERS = "the intervals and the other tests allow for it, as they take each row for a cluster"
NOTHING_TO_TEST = "no test: the model already matches every group of rows that its columns tell apart"
NO_LINK = "no other link mends it"
HAS_ONE_LINK = "a Cox model has no other link, so try splines or products of its strongest terms"
MOSTLY_NOISE = "it is so near the limit of chance that a remedy would mostly fit noise"
# Curves and products are taken before a region if they gain this share of what it does.
ABOUT_AS_MUCH = 0.75


@dataclass(frozen=True, kw_only=True)
class Subject:
    """A fit and all that it may be looked along, on the rows that judge it."""

    base: Base
    basis: Basis
    variables: Sequence[Variable]
    columns: Sequence[Variable]
    """As the data have them, for the slices."""
    left_side: str
    terms: Sequence[Term]
    """Of a formula that gives the base."""
    is_recalibrated: bool = False
    tests_link: bool = True
    has_trials: bool = False
    further: Sequence[Candidate] = ()
    """The faults that only this kind of model can have."""
    share: float = 1
    """The part of the false-alarm rate that this search may spend."""


def search(subject: Subject, level: float) -> LackOfFit:
    return searched(subject, level)[0]


def searched(subject: Subject, level: float) -> tuple[LackOfFit, "Remedy"]:
    base, cases = subject.base, subject.base.cases
    if base.deviance < 1e-3:
        return LackOfFit(basis=subject.basis, overall=FitTest(test="overall", note=SEPARATED)), Remedy()
    crossed = {frozenset(term) for term in subject.terms if not subject.is_recalibrated}
    candidates, left_out = propose(base, subject.variables, crossed)
    candidates += [link_test()] if subject.tests_link else []
    candidates += [*find_slice(base, subject.columns), *subject.further]
    scanned = list(scan(base, candidates))
    families = [each.candidate.family for each in scanned if not np.isnan(each.added.p_value)]
    has_groups = subject.has_trials and trial_groups(base)[1].max() > 1 and spare_groups(base) > 0
    if has_groups and (cases.independent or has_a_cluster_a_row(cases)):
        families.append("dispersion")
    tester = Tester(tuple(families), round(1 - level, 12), subject.share)
    results = tester.judge(base, scanned)
    remedy, mended = _mend(subject, tester, results, level)
    rows, findings = [remedy.ending_of(result.row) for result in results], remedy.findings
    if spread := tester.dispersion(base):
        rows.append(spread := _explained(spread, tester.dispersion(mended), cases))
        if spread.remedy or spread.note == AS_CLUSTERS:
            findings.append(Finding(spread, (), _pearson_residuals(mended, level)))
    elif has_groups:
        rows.append(FitTest(test="dispersion", note=WITH_CLUSTERS))
    link = mended.likelihood.link if mended.likelihood.link != base.likelihood.link else ""
    overall = overall_of(rows, findings)
    if remedy.steps:
        overall = remedy.named_in(overall, subject.left_side, subject.terms, link and f"link: {link}")
        overall = replace(overall, change=mean_change(base, mended.risk))
    findable = detectable(base, [result.reach for result in results if result.reach])
    nearest = max((result.nearness for result in results if result.row.verdict), default=0)
    found = LackOfFit(
        basis=subject.basis,
        overall=overall,
        tests=tuple(rows),
        findings=tuple(findings),
        link=link,
        columns=tuple(each.label for each in subject.columns),
        left_open=left_open(findable, nearest),
        events=float(cases.outcome.sum()) if cases.weighting == "sampling" else cases.events,
        flattery=remedy.flattery if remedy.steps else np.nan,
        left_out=left_out,
        is_recalibrated=subject.is_recalibrated,
        sizeable=sizeable(base),
        is_unfinished=remedy.is_unfinished,
    )
    if found.standing == "misfit":
        return found, remedy
    return replace(found, unexplained=unexplained(base, subject.columns, tester.alpha * subject.share)), remedy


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


def _mend(subject: Subject, tester: Tester, results: list[Result], level: float) -> tuple[Remedy, Base]:
    """Only candidates that showed some sign at first are tried again."""
    remedy, base = Remedy(), subject.base
    most = np.clip(MOST_STEP_WORK // (base.likelihood.columns.size * len(base.coefficients)), FEWEST_STEPS, MOST_STEPS)
    waiting = [result.candidate for result in results if result.row.p_value < tester.alpha]
    while faults := [result for result in results if result.row.verdict in ("misfit", "slight")]:
        if len(remedy.findings) == most:
            return replace(remedy, is_unfinished=True), base
        step = _next_step(base, faults, results)
        candidate, row = step.candidate, step.row
        mended, along = candidate.mend(base), candidate.along
        if candidate.family == "link":
            along = (Variable("predicted probability", "", frozenset(), base.risk),)
            other = None if subject.is_recalibrated else _better_link(base, mended)
            note = "" if other else NO_LINK if base.other_links else HAS_ONE_LINK
            row = replace(row, remedy=f"link: {other.likelihood.link}" if other else "", note=note)
            mended = other or mended
        if step.luck > MOST_LUCK:
            row, remedy.left = replace(row, remedy="", note=MOSTLY_NOISE), [each.row for each in faults]
        names = tuple(each.label for each in candidate.along)
        picture = candidate.picture(base, level) or residuals_along(along, base, mended.risk, level)
        remedy.findings.append(Finding(row, names, picture))
        if remedy.left:
            break
        if row.remedy:
            remedy.flattery += flattery(base, mended, step.luck)
            base = mended
            remedy.steps.append(candidate)
        waiting = [each for each in waiting if each is not candidate]
        results = tester.judge(base, list(scan(base, waiting)))
    return remedy, base


def _next_step(base: Base, faults: list[Result], results: list[Result]) -> Result:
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
    together = base.with_columns(np.hstack([each.candidate.columns(base) for each in smooth]))
    gain = base.deviance - together.deviance - 2 * (len(together.coefficients) - len(base.coefficients))
    return rival if gain >= ABOUT_AS_MUCH * first.strength else first


def _clauses(*clauses: str) -> str:
    return "; ".join(filter(None, clauses))


def _rows_dropped(steps: list[Candidate]) -> str:
    names = [each.label for step in steps for each in step.along if each.has_missing and each.in_model is None]
    return f"it drops the rows with a gap in {some_of(names)}" if names else ""


def _better_link(base: Base, with_square: Base) -> Base | None:
    """The link that fits best, if it gains at least half of what the square of the linear predictor does."""
    best = min(map(base.with_link, base.other_links), key=lambda each: each.deviance, default=None)
    return best if best and best.deviance < (base.deviance + with_square.deviance) / 2 else None


def _explained(spread: FitTest, left: FitTest | None, cases: Cases) -> FitTest:
    if spread.verdict == "no_sign":
        return spread
    if left is None or left.verdict == "no_sign":
        return replace(spread, note="it goes once the other faults are mended")
    if not cases.independent:
        return replace(spread, note=AS_CLUSTERS)
    note = (
        f"under a quasi-binomial scale of {left.statistic:.3g}, standard errors and intervals are "
        f"{np.sqrt(left.statistic):.2g} times as wide, and chi-square statistics are divided by {left.statistic:.3g}"
    )
    return replace(spread, remedy="set `data.cluster` to a column that names each row", note=note)


def _pearson_residuals(base: Base, level: float) -> Residuals:
    """Of at most a few hundred groups, by their predicted probability."""
    groups = trial_groups(base)
    shown = np.argsort(groups[2], kind="stable")[:: len(groups[2]) // 300 + 1]
    residuals = dispersion.pearson_residuals(*groups)[shown]
    axis = Axis("predicted probability", groups[2][shown], (), True)
    return Residuals((axis,), residuals, np.full(len(shown), critical_value(level)), np.zeros(len(shown)))


def overall_of(rows: list[FitTest], findings: list[Finding]) -> FitTest:
    if not (tested := [row for row in rows if row.verdict]):
        return FitTest(test="overall", note=rows[0].note if rows else NOTHING_TO_TEST)
    p_value = min(row.adjusted_p for row in tested)
    verdict = worst([*tested, *(finding.test for finding in findings)])
    return FitTest(test="overall", p_value=p_value, adjusted_p=p_value, verdict=verdict)
