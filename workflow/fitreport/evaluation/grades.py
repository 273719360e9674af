"""Is each rating grade's probability high enough?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise
from math import isnan, nan
from typing import Literal

import numpy as np

from fitreport.data.cohort import MISSING, Grouping, Rows
from fitreport.evaluation.sample import Sample
from fitreport.stats import grades
from fitreport.stats.arrays import Floats
from fitreport.stats.cases import Cases

Verdict = Literal["too_low", "watch", "no_sign", ""]
"""`too_low`: the binomial test rejects, with the number of grades allowed for. `watch`: short of that, the Jeffreys
test rejects the grade taken alone. Empty where there is no test."""

# Fixed, so that a grade means the same in every run. The steps are by ratio among the low probabilities of a
# low-default book, and still part the high ones of a subprime book.
MASTER_SCALE = (0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.75)

FEW_EVENTS = 5
"""A failure that rests on fewer may be one wrong record, so the reader is told."""

EMPTY = "undefined: the grade holds no cases"
NOT_BINOMIAL = "no test: with clusters or sampling weights the count of events is not binomial"
NOT_EVIDENCE = "the tests are not valid evidence on the rows that were fitted"
ONE_UNIT = "no interval: the grade holds a single cluster or sampled row"
PRIOR_ALONE = "with no events, a small Jeffreys p-value comes from the prior and is no evidence"
ZERO = "the Jeffreys test is undefined for a probability of 0 with no events"


@dataclass(frozen=True, kw_only=True)
class Grade:
    """One row of grades.csv. A number that is undefined is NaN, and `note` says why."""

    grade: str
    """Empty for all grades together."""
    cases: float = 0.0
    events: float = 0.0
    predicted: float = nan
    """The mean predicted probability."""
    observed: float = nan
    lower: float = nan
    upper: float = nan
    binomial_p: float = nan
    jeffreys_p: float = nan
    holm_p: float = nan
    """`binomial_p`, adjusted for the number of grades tested."""
    verdict: Verdict = ""
    method: str = ""
    """Of the interval."""
    note: str = ""
    individuals: float = 0.0
    """The cases or, if they are fewer, the sampled rows that stand for them."""

    @property
    def has_excess(self) -> bool:
        """Whether there were more events than predicted, by chance or not."""
        return self.events > self.cases * self.predicted


@dataclass(frozen=True, kw_only=True)
class GradeTests:
    """On the observed basis. The counts cover every grade, even once the small ones are withheld from `grades`."""

    overall: Grade
    grades: tuple[Grade, ...] = ()
    """From the lowest mean probability up. There are none if the score is not a probability."""
    column: str = ""
    """The one that gave the grades. Empty if they are bands of the probability."""
    occupied: int = 0
    too_low: int = 0
    rejected_alone: int = 0
    """By the Jeffreys test, with no allowance for their number. Those that are too low are among them."""
    by_chance: float = nan
    """What `rejected_alone` would average if every grade's probability were right."""

    @property
    def is_tested(self) -> bool:
        return bool(self.overall.verdict)

    @property
    def shown(self) -> list[Grade]:
        """The grades that hold cases and are not withheld."""
        return [grade for grade in self.grades if grade.cases]

    @property
    def few_failing_events(self) -> float:
        """The events of the grades that fail, if they are few and none of them is withheld; otherwise 0."""
        events = [each.events for each in self.shown if each.verdict == "too_low"]
        return sum(events) if len(events) == self.too_low and sum(events) < FEW_EVENTS else 0


def judge_grades(sample: Sample, rows: Rows, edges: Sequence[float] | None, level: float) -> GradeTests:
    """`sample` is the model's last: that of the held-out rows, if there are any."""
    cases, scores = sample.cases, sample.scores
    if not scores.is_probability:
        return GradeTests(overall=replace(_counted("", cases), note=f"no test: {scores.not_probability}"))
    risk = scores.values
    if rows.grades is None:
        scale = _bands(sample, edges or MASTER_SCALE)
    else:
        scale = replace(rows.grades, codes=rows.grades.codes[sample.positions(rows)])
    grades = []
    for code, label in enumerate(scale.labels):
        members = np.flatnonzero(scale.codes == code)
        grades.append(_grade(label, cases.take(members).on_their_own(), risk[members], level))
    if rows.grades is not None:
        # Rounded, or the last bit of a sum would decide the order of grades that have the same probability.
        grades.sort(key=lambda each: (not each.cases, each.grade == MISSING, each.cases and round(each.predicted, 12)))
    found = GradeTests(
        overall=_grade("", cases, risk, level),
        grades=tuple(grades),
        column=scale.column,
        occupied=sum(grade.cases > 0 for grade in grades),
    )
    return _tested(found, round(1 - level, 12), sample.basis.is_learnt_from) if cases.independent else found


def _bands(sample: Sample, edges: Sequence[float]) -> Grouping:
    """An edge belongs to the band below it, as a threshold does to the cases that it leaves unflagged."""
    marks = [f"{Decimal(repr(edge)).scaleb(2):f}%" for edge in edges]
    labels = (f"up to {marks[0]}", *(f"{low} to {high}" for low, high in pairwise(marks)), f"over {marks[-1]}")
    return Grouping(
        "", labels, np.searchsorted(sample.scores.cut(np.array(edges), inclusive=False), sample.scores.rank)
    )


def _counted(label: str, cases: Cases) -> Grade:
    individuals = min(cases.n, len(cases)) if cases.weighting == "sampling" else cases.n
    return Grade(grade=label, cases=cases.n, events=cases.events, individuals=float(individuals))


def _grade(label: str, cases: Cases, risk: Floats, level: float) -> Grade:
    if not len(cases):
        return Grade(grade=label, note=EMPTY)
    if obstacle := cases.obstacle:
        size, note = float(cases.base_weight.sum()), f"no rate: {obstacle.of_group}"
        return Grade(grade=label, cases=size, individuals=size, predicted=float(risk.mean()), note=note)
    # A mean can stray from its values by rounding, and so past 1.
    predicted = float(np.clip(cases.base_weight @ risk / cases.n, risk.min(), risk.max()))
    if cases.independent:
        (lower, upper), method, note = grades.jeffreys_interval(cases.events, cases.n, level), "Jeffreys", ""
    else:
        lower, upper = grades.design_interval(cases, level)
        method = "" if isnan(lower) else "Wilson, on the effective sample size"
        note = NOT_BINOMIAL if method else f"{NOT_BINOMIAL}; {ONE_UNIT}"
    counted, observed = _counted(label, cases), cases.events / cases.n
    return replace(counted, predicted=predicted, observed=observed, lower=lower, upper=upper, method=method, note=note)


def _tested(found: GradeTests, alpha: float, is_apparent: bool) -> GradeTests:
    """The verdict rests on the binomial test, because the Jeffreys test rejects too often where events are few."""
    occupied = found.shown
    adjusted = grades.holm(np.array([grades.binomial_p(each.events, each.cases, each.predicted) for each in occupied]))
    tested = {each.grade: _test(each, p, alpha, is_apparent) for each, p in zip(occupied, adjusted, strict=True)}
    verdicts = [each.verdict for each in tested.values()]
    return replace(
        found,
        overall=_test(found.overall, np.nan, alpha, is_apparent),
        grades=tuple(tested.get(each.grade, each) for each in found.grades),
        too_low=verdicts.count("too_low"),
        rejected_alone=len(verdicts) - verdicts.count("no_sign"),
        by_chance=sum(grades.jeffreys_size(round(each.cases), each.predicted, alpha) for each in occupied),
    )


def _test(grade: Grade, holm_p: float, alpha: float, is_apparent: bool) -> Grade:
    """`holm_p` is NaN for all grades together, which is one test and needs no allowance."""
    counts = grade.events, grade.cases, grade.predicted
    binomial, jeffreys = grades.binomial_p(*counts), grades.jeffreys_p(*counts)
    notes = [NOT_EVIDENCE] if is_apparent else []
    if not grade.events and not grade.predicted:
        jeffreys = np.nan
        notes.append(ZERO)
    elif not grade.events and jeffreys < alpha:
        notes.append(PRIOR_ALONE)
    verdict: Verdict = "watch" if grades.jeffreys_rejects(*counts, alpha) else "no_sign"
    if (binomial if isnan(holm_p) else holm_p) < alpha:
        verdict = "too_low"
    return replace(
        grade, binomial_p=binomial, jeffreys_p=jeffreys, holm_p=float(holm_p), verdict=verdict, note="; ".join(notes)
    )
