"""Is it alike across groups? It passes only if a gap of the margin's size is ruled out in every group and measure."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from math import inf, isfinite, isnan, log
from typing import ClassVar, Self

from scipy.special import ndtri

from fitreport.bases import Basis
from fitreport.config.schema import SectionKey
from fitreport.estimates import Estimate, is_small
from fitreport.evaluation.contrasts import Column, Contrast, Figures, against_reference
from fitreport.evaluation.fairness import adjusted_once
from fitreport.evaluation.flag_rates import RATES
from fitreport.evaluation.groups import Group, GroupTest
from fitreport.evaluation.questions.protocol import Evidence, Verdict
from fitreport.evaluation.questions.settling import more_events, would_settle
from fitreport.numbers import counted, fixed
from fitreport.words import capital, few, joined, listed, quoted

WORDS = {
    "observed_expected": "observed over expected",
    "auc": "AUC",
    "approval_rate": "approval rate",
    "flag_rate": "flag rate",
    "sensitivity": "sensitivity",
    "specificity": "specificity",
}
AGAINST_ALL_ROWS = ("observed_expected", "auc")
AGAINST_REFERENCE = (*RATES, "sensitivity", "specificity")
ONLY_NAMED = ("fpr", "precision")
"""A wide ratio of these is named in the report, but decides nothing."""
NO_GROUPS = "There are no two groups to compare. Name a column in `subgroups` or `fairness`."
NO_OUTCOMES = "It awaits the outcomes. With `fairness`, flag and approval rates are compared without them."


@dataclass(frozen=True)
class Flagged:
    """A gap for the report to name. Its figures are among the findings, which have only those that may be shown."""

    column: str
    group: str
    measure: str
    is_fault: bool
    """Otherwise its estimate is beyond the margin, but the verdict does not fail on it."""
    class_name: str = ""


@dataclass(frozen=True, kw_only=True)
class GroupsVerdict(Verdict):
    """Its figure is a ratio between groups, or a difference of AUCs."""

    needs: ClassVar[SectionKey] = "fairness"

    flagged: tuple[Flagged, ...] = ()
    """The faults, clearest first, and then the other gaps beyond the margin. None is that of a small group."""
    contrasts: tuple[Estimate, ...] = ()
    """The rows of contrasts.csv: each group against the rest of its column. Those against a reference are gaps."""

    def bears_out(self, test: GroupTest) -> bool:
        """Whether a difference may be warned of beside this verdict, which does not judge the calibration slope."""
        is_faulted = any(each.is_fault and each.column == test.column for each in self.flagged)
        return is_faulted or (self.verdict != "pass" and test.highest.measure == "calibration_slope")

    @classmethod
    def judge(cls, evidence: Evidence) -> Self:
        groups = _Groups.of(evidence)
        if not groups.sizes:
            return cls(verdict="not_examined", reason=NO_GROUPS if evidence.run.judged else NO_OUTCOMES)
        within = list(groups.against_the_rest())
        deciding, only_named = groups.against_references()
        found = cls._by([*within, *deciding], only_named, groups)
        return replace(found, contrasts=tuple(map(groups.as_estimate, within)))

    @classmethod
    def _by(cls, contrasts: list[Contrast], only_named: list[Contrast], groups: "_Groups") -> Self:
        every = [*contrasts, *only_named]
        adjusted = adjusted_once([(each.group, each.measure, each.p_value) for each in contrasts])
        shown = [
            each for each, p_value in zip(contrasts, adjusted, strict=True) if p_value < groups.evidence.alarm_level
        ]
        faults = sorted((each for each in shown if not each.is_ruled_out), key=_clearest_first)
        failed = {(each.group, each.measure) for each in faults}
        wide = [each for each in every if each.is_beyond_margin and (each.group, each.measure) not in failed]
        flagged = tuple(
            Flagged(each.column, each.group, each.measure, (each.group, each.measure) in failed)
            for each in (*faults, *wide)
            if not is_small(groups.sizes.get(each.group, 0))
        )
        if faults:
            worst = groups.figure(faults[0])
            reason = joined(f"Groups of {_columns(faults)} differ in {_measures(faults)}.", _size(faults[0], worst))
            return cls(verdict="fail", reason=reason, figure=worst, flagged=flagged)
        widest = max(
            (each for each in contrasts if not isnan(each.lower)),
            key=lambda each: each.growth_to_rule_out,
            default=None,
        )
        figure = groups.figure(widest) if widest else None
        if groups.unjudged or not all(each.is_ruled_out for each in contrasts):
            more = _more_events(groups, contrasts)
            reason = joined(*_doubts(groups, contrasts), would_settle(more) if more else "")
            return cls(verdict="inconclusive", reason=reason, figure=figure, flagged=flagged, more_events=more)
        reason = f"A gap that matters is ruled out in every group of {_columns(contrasts)}, in {_measures(contrasts)}."
        return cls(verdict="pass", reason=reason, figure=figure, flagged=flagged)


@dataclass(frozen=True)
class _Groups:
    """The groups of each column that has several, on the basis of the model's counts. Periods are left to the trend."""

    evidence: Evidence
    basis: Basis
    sizes: dict[str, float]
    """Of every group with a scored row, with an outcome or without."""
    with_outcomes: dict[str, Group]
    figures: dict[str, Figures]

    @classmethod
    def of(cls, evidence: Evidence) -> Self:
        run, name = evidence.run, evidence.name
        basis = evidence.figures.basis if run.judged else Basis.EXPECTED
        columns = {each.column for each in run.groups if not each.is_time} | {gap.column for gap in run.gaps}
        expected = (row for each in run.expected for row in each.estimates)
        rows = [row for row in (*run.estimates, *expected) if row.model == name]
        sizes = dict.fromkeys((row.group for row in rows), inf) | {each.name: each.cases for each in run.groups}
        figures: dict[str, Figures] = {}
        for row in (row for row in rows if row.basis == basis and row.point in ("", "chosen")):
            figures.setdefault(row.group, {})[row.measure] = row
        for each in (Basis.EXPECTED, basis):
            sizes |= {row.group: row.estimate for row in rows if (row.basis, row.measure) == (each, "n")}
        by_column = ({group: n for group, n in sizes.items() if group.startswith(f"{each}=")} for each in columns)
        sizes = {group: n for own in by_column if len(own) > 1 for group, n in own.items()}
        known = {each.name: each for each in run.groups if each.name in sizes and each.held_out == basis.is_held_out}
        return cls(evidence, basis, sizes, {name: each for name, each in known.items() if name in figures}, figures)

    @property
    def unjudged(self) -> list[str]:
        """Those with too few outcomes for a fault to be ruled out. One that the report hides is always among them."""
        judged = {name for name, each in self.with_outcomes.items() if not each.caveat and self._may_decide(name)}
        return [name for name in self.sizes if name not in judged]

    def against_the_rest(self) -> Iterator[Contrast]:
        evidence = self.evidence
        for name in dict.fromkeys(each.column for each in self.with_outcomes.values()):
            own = [each for each in self.with_outcomes.values() if each.column == name]
            if len(own) > 1:
                column = Column(own, self.figures, evidence.margins, 1 - evidence.alpha)
                found = [*(column.observed_expected() if evidence.summary.is_probability else ()), *column.auc()]
                yield from (each for each in found if self._may_decide(each.group))

    def against_references(self) -> tuple[list[Contrast], list[Contrast]]:
        """Those that decide the verdict, and those that are only named, as is one of a group too small to judge."""
        unjudged, deciding, only_named = set(self.unjudged), list[Contrast](), list[Contrast]()
        for gap in (gap for gap in self.evidence.run.leading_gaps if gap.model == self.evidence.name):
            pair = {gap.group, gap.reference}
            decides = gap.measure in RATES or (gap.measure in AGAINST_REFERENCE and not pair & unjudged)
            if gap.measure in (*AGAINST_REFERENCE, *ONLY_NAMED) and all(map(self._may_decide, pair)):
                (deciding if decides else only_named).append(against_reference(gap, self.evidence.margins))
        return deciding, only_named

    def _may_decide(self, group: str) -> bool:
        return group in self.sizes and self.evidence.may_decide(self.sizes[group])

    def as_estimate(self, contrast: Contrast) -> Estimate:
        return Estimate(
            model=self.evidence.name,
            basis=self.basis,
            group=contrast.group,
            measure="auc_gap" if contrast.measure == "auc" else f"{contrast.measure}_ratio",
            estimate=contrast.estimate,
            lower=contrast.lower,
            upper=contrast.upper,
        )

    def figure(self, contrast: Contrast) -> Estimate:
        """It has no numbers where its column has a small group, whose own could be had from them by subtraction."""
        row = replace(self.as_estimate(contrast), group="")
        if any(is_small(n) for name, n in self.sizes.items() if name.startswith(f"{contrast.column}=")):
            return Estimate(basis=row.basis, measure=row.measure)
        return row


def _clearest_first(contrast: Contrast) -> tuple[bool, float, float]:
    """Of a rate and its complement, which have one p-value, the side on which the group gets less comes first."""
    ratio = 1 + contrast.estimate if contrast.measure == "auc" else contrast.estimate
    return not contrast.is_beyond_margin, float(f"{contrast.p_value:.3g}"), ratio


def _columns(contrasts: Iterable[Contrast]) -> str:
    return few(list(dict.fromkeys(quoted(each.column) for each in contrasts)), most=3)


def _measures(contrasts: Iterable[Contrast], conjunction: str = "and") -> str:
    names = {each.measure for each in contrasts}
    return listed((words for name, words in WORDS.items() if name in names), conjunction)


def _size(contrast: Contrast, figure: Estimate) -> str:
    if not isfinite(figure.estimate):
        return ""
    doubt = "" if contrast.is_beyond_margin else ", and a wider gap is not ruled out"
    if contrast.measure == "auc":
        return f"In one, the AUC is {fixed(-figure.estimate, 2)} under that of the other groups{doubt}."
    against = "the reference's" if contrast.measure in AGAINST_REFERENCE else "that of all rows"
    return f"In one, {WORDS[contrast.measure]} is {fixed(figure.estimate, 2)} times {against}{doubt}."


def _doubts(groups: _Groups, contrasts: list[Contrast]) -> Iterator[str]:
    unjudged = set(groups.unjudged)
    if in_doubt := [
        each for each in contrasts if not each.is_ruled_out and (each.measure in RATES or each.group not in unjudged)
    ]:
        yield f"A gap in {_measures(in_doubt, 'or')} by {_columns(in_doubt)} is neither shown nor ruled out."
        if blank := [each for each in in_doubt if isnan(each.lower)]:
            cause = "it is 0 for the reference, or has no interval"
            yield f"{capital(_measures(blank))} cannot be compared: {cause}."
    if not groups.with_outcomes:
        yield "How well it predicts in each group awaits the outcomes."
    elif unjudged:
        absent = len(unjudged - set(groups.with_outcomes))
        none = "no held-out outcomes" if groups.basis.is_held_out else "no outcomes"
        lack = none if absent == len(unjudged) else "too few events or non-events"
        yield (
            f"{counted(len(unjudged), 'group')} of {len(groups.sizes):,} {'has' if len(unjudged) == 1 else 'have'} "
            f"{lack}, so a gap there is not ruled out."
        )
        if absent < len(unjudged):
            yield "Merging small groups would help."


def _more_events(groups: _Groups, contrasts: list[Contrast]) -> float | None:
    """Those that would rule out each gap that is within the margin, and show or rule out each that is beyond it."""
    alpha, unjudged = groups.evidence.alpha, set(groups.unjudged)
    if unjudged - set(groups.with_outcomes):
        return None
    # A group with almost no events needs about as many as would put a count's interval within the margin.
    enough = (ndtri(alpha / 2) / log(groups.evidence.margins.ratio)) ** 2
    small = (groups.with_outcomes[name] for name in unjudged)
    growths = [enough / max(min(each.events, each.cases - each.events), 1) for each in small]
    for each in (each for each in contrasts if each.group not in unjudged):
        to_show = (ndtri(alpha / 2 / len(contrasts)) / ndtri(each.p_value / 2)) ** 2 if each.p_value < 1 else inf
        # Most estimates near the margin or beyond it are there by chance, and would move back.
        growths.append(max(min(each.growth_to_rule_out, to_show), each.centred.growth_to_rule_out))
    return more_events(groups.figures[""]["events"].estimate, max(growths))
