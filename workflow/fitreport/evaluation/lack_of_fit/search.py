"""The search for lack of fit in a model of a yes/no outcome."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from fitreport.bases import Basis
from fitreport.evaluation.lack_of_fit.candidates import Candidate, Term, find_slice, link_test, propose
from fitreport.evaluation.lack_of_fit.mending import SEPARATED, Remedy, find_and_mend, overall_of
from fitreport.evaluation.lack_of_fit.patterns import unexplained
from fitreport.evaluation.lack_of_fit.power import detectable, left_open, reach
from fitreport.evaluation.lack_of_fit.records import Axis, Family, Finding, FitTest, LackOfFit, Residuals
from fitreport.evaluation.lack_of_fit.variables import Variable
from fitreport.evaluation.lack_of_fit.yes_no import YesNoFit, mean_change, spare_groups, trial_groups
from fitreport.stats import dispersion
from fitreport.stats.added_columns import Base
from fitreport.stats.cases import Cases
from fitreport.stats.glm import has_a_cluster_a_row
from fitreport.stats.intervals import critical_value

WITH_CLUSTERS = "no test: with clusters or sampling weights, the tests and intervals already allow for it"
AS_CLUSTERS = "the intervals and the other tests allow for it, as they take each row for a cluster"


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


def searched(subject: Subject, level: float) -> tuple[LackOfFit, Remedy]:
    base, cases = subject.base, subject.base.cases
    if base.deviance < 1e-3:
        return LackOfFit(basis=subject.basis, overall=FitTest(test="overall", note=SEPARATED)), Remedy()
    crossed = {frozenset(term) for term in subject.terms if not subject.is_recalibrated}
    candidates, left_out = propose(base, subject.variables, crossed)
    candidates += [link_test()] if subject.tests_link else []
    candidates += [*find_slice(base, subject.columns), *subject.further]
    has_groups = subject.has_trials and trial_groups(base)[1].max() > 1 and spare_groups(base) > 0
    further: list[Family] = ["dispersion"] if has_groups and (cases.independent or has_a_cluster_a_row(cases)) else []
    fit = YesNoFit(base, subject.is_recalibrated)
    done = find_and_mend(fit, candidates, level, subject.share, further)
    tester, remedy, mended = done.tester, done.remedy, done.mended.base
    rows, findings = done.rows, remedy.findings
    if spread := tester.dispersion(fit):
        rows.append(spread := _explained(spread, tester.dispersion(done.mended), cases))
        if spread.remedy or spread.note == AS_CLUSTERS:
            findings.append(Finding(spread, (), _pearson_residuals(mended, level)))
    elif has_groups:
        rows.append(FitTest(test="dispersion", note=WITH_CLUSTERS))
    link = mended.likelihood.link if mended.likelihood.link != base.likelihood.link else ""
    overall = overall_of(rows, findings)
    if remedy.steps:
        overall = remedy.named_in(overall, subject.left_side, subject.terms, link and f"link: {link}")
        overall = replace(overall, change=mean_change(base, mended.risk))
    # The residuals chose a region's shape, so its test says nothing of what else could be found.
    tests = (each for each in done.results if each.row.test != "slice")
    findable = detectable(base, [reach(base, t.scanned.added, t.scanned.change.moved, t.alpha, t.scale) for t in tests])
    found = LackOfFit(
        basis=subject.basis,
        overall=overall,
        tests=tuple(rows),
        findings=tuple(findings),
        link=link,
        columns=tuple(each.label for each in subject.columns),
        left_open=left_open(findable, done.nearest),
        events=float(cases.outcome.sum()) if cases.weighting == "sampling" else cases.events,
        flattery=remedy.flattery if remedy.steps else np.nan,
        left_out=left_out,
        is_recalibrated=subject.is_recalibrated,
        sizeable=float(fit.sizeable[0]),
        is_unfinished=remedy.is_unfinished,
    )
    if found.standing == "misfit":
        return found, remedy
    return replace(found, unexplained=unexplained(base, subject.columns, tester.alpha * subject.share)), remedy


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
