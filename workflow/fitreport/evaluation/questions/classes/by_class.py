"""The questions that are put to each class against the rest. A pass needs one in every class."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import isnan
from typing import TypeVar

from fitreport.estimates import Estimate
from fitreport.evaluation.cautions import TOO_EXACT
from fitreport.evaluation.questions.calibration import SEEMS_FITTED, CalibrationVerdict
from fitreport.evaluation.questions.classes.evidence import AUC_OF_LABELS, AllClasses, OneClass
from fitreport.evaluation.questions.groups import GroupsVerdict
from fitreport.evaluation.questions.new_rows import NewRowsVerdict, rows_judged
from fitreport.evaluation.questions.protocol import GRAVITY, Verdict
from fitreport.evaluation.questions.ranking import RankingVerdict
from fitreport.evaluation.questions.settling import rounded_up
from fitreport.numbers import counted, exact
from fitreport.words import few, joined, quoted

Kind = TypeVar("Kind", bound=Verdict)
MOST_NAMED = 4
NO_GROUPS = "There are no two groups to compare. Name a column in `subgroups`."


@dataclass(frozen=True)
class Wording:
    """`{}` stands for the names of the classes."""

    sound: str
    doubt: str


def ranking(evidence: AllClasses) -> RankingVerdict:
    """Grades are judged by their cuts: a right model may hardly tell a middle grade from those on both sides of it."""
    are_labels, needed = evidence.class_model.are_labels, exact(evidence.margins.auc)
    every, auc = ("cut between grades", "AUC") if evidence.cuts else ("class", "AUC against the rest")
    measure = "mean of sensitivity and specificity" if are_labels else auc
    words = Wording(
        sound=f"For every {every}, the {measure} is shown to be over {needed}.",
        doubt=f"For {{}}, the {measure} is not shown to be over {needed}.",
    )
    found = _in_every_class(evidence, RankingVerdict.judge, words, evidence.cuts)
    if found.verdict == "fail":
        return replace(found, reason=f"For {_names(found.failed_classes)}, the {measure} is under {needed}.")
    return found


def calibration(evidence: AllClasses) -> CalibrationVerdict:
    if evidence.class_model.are_labels:
        return CalibrationVerdict(verdict="not_examined", reason="It gives labels alone. That needs `scores`.")
    words = Wording(
        sound="In every class, the mean error of the probabilities is shown to be within the margin.",
        doubt="For {}, the data cannot rule out an error that matters.",
    )
    found = _in_every_class(evidence, CalibrationVerdict.judge, words)
    if found.verdict in ("pass", "inconclusive") and seems_fitted(evidence):
        return replace(found, verdict="inconclusive", reason=SEEMS_FITTED, standing="unsure", more_events=None)
    return found


def seems_fitted(evidence: AllClasses) -> bool:
    """Whether given probabilities add up to every class's count more exactly than chance would have them."""
    ratios = [each.figures.observed("observed_expected") for each in evidence.classes.values()]
    return all(row.basis.is_as_given and abs(row.estimate - 1) < TOO_EXACT * (row.upper - row.lower) for row in ratios)


def new_rows(evidence: AllClasses) -> NewRowsVerdict:
    rows = rows_judged(next(iter(evidence.classes.values())))
    words = Wording(sound="", doubt=f"On {rows}, it is not clear that it holds for {{}}.")
    found = _in_every_class(evidence, NewRowsVerdict.judge, words, evidence.classes | evidence.cuts)
    every = "grade and cut" if evidence.cuts else "class"
    return replace(found, reason=f"{found.reason} That is so for every {every}.") if found.verdict == "pass" else found


def groups(evidence: AllClasses) -> GroupsVerdict:
    if not any(not group.is_time for group in evidence.run.groups):
        return GroupsVerdict(verdict="not_examined", reason=NO_GROUPS)
    words = Wording(
        sound="A gap that matters is ruled out in every group, for every class.",
        doubt="For {}, a gap between groups is neither shown nor ruled out.",
    )
    found = _in_every_class(evidence, GroupsVerdict.judge, words)
    parts = {name: each for name, each in found.by_class.items() if isinstance(each, GroupsVerdict)}
    flagged = (replace(gap, class_name=name) for name, each in parts.items() for gap in each.flagged)
    if found.verdict == "inconclusive" and any(each.caveat and not each.is_time for each in evidence.run.groups):
        found = replace(found, reason=f"{found.reason} Merging small groups would help.")
    return replace(
        found,
        reason=NO_GROUPS if found.verdict == "not_examined" else found.reason,
        flagged=tuple(sorted(flagged, key=lambda gap: not gap.is_fault)),
        contrasts=tuple(replace(row, class_name=name) for name, each in parts.items() for row in each.contrasts),
        # What names a group is kept in one place, where a shared copy can leave it out.
        by_class={name: replace(each, flagged=(), contrasts=()) for name, each in parts.items()},
    )


def of_all(found: Kind, evidence: AllClasses) -> Kind:
    """A verdict on all the classes together does not pass where one is absent, as the fault may lie in that one."""
    if found.verdict == "pass" and evidence.absent:
        return replace(found, verdict="inconclusive", reason=f"{_on_absent(evidence)} More cases may settle it.")
    return found


def _on_absent(evidence: AllClasses) -> str:
    return f"The rows judged have no case of {_names(evidence.absent, 'or')}." if evidence.absent else ""


def _in_every_class(
    evidence: AllClasses, judge: Callable[[OneClass], Kind], words: Wording, asked: dict[str, OneClass] | None = None
) -> Kind:
    """The gravest verdict of the classes, or of those `asked`. Each fails only at its share of the false alarms."""
    asked, absent = asked or evidence.classes, evidence.absent
    judged = {name: _of_class(name, one, judge(one)) for name, one in asked.items()}
    ranked = dict(sorted(judged.items(), key=lambda pair: _gravest_first(pair[1])))
    name, worst = next(iter(ranked.items()))
    found = replace(worst, by_class=dict(ranked), more_events=None)
    if worst.verdict == "pass" and not absent:
        return replace(found, reason=words.sound or worst.reason)
    if worst.verdict == "fail":
        others = found.failed_classes[1:]
        reason = f"For {quoted(name)}: {worst.reason[0].lower()}{worst.reason[1:]}"
        return replace(found, reason=joined(reason, f"It fails for {_names(others)} too." if others else ""))
    present = [name for name, one in asked.items() if one.events]
    if present and all(judged[name].verdict == "not_examined" for name in present):
        return replace(found, verdict="not_examined", reason=judged[present[0]].reason)
    unsettled = [name for name, each in ranked.items() if each.verdict != "pass" and name in present]
    more = None if absent else _more_cases(evidence, [(asked[name], judged[name]) for name in unsettled])
    remedy = f"About {counted(more, 'more case')} would settle it." if more else "More cases may settle it."
    reason = joined(
        words.doubt.replace("{}", _names(unsettled)) if unsettled else "",
        _on_absent(evidence),
        remedy,
    )
    return replace(found, verdict="inconclusive", reason=reason, more_events=more)


def _of_class(name: str, evidence: OneClass, found: Kind) -> Kind:
    """Names the class in the figure. That of a class too small to be shown is left out."""
    row = found.figure
    if row and row.measure == "auc" and evidence.class_model.are_labels:
        row = replace(row, measure=AUC_OF_LABELS, point="chosen")
    if found.verdict == "pass" and not evidence.events:
        found = replace(found, verdict="inconclusive")
    return replace(
        found, figure=replace(row, class_name=name) if row and evidence.may_decide(evidence.events) else None
    )


def _gravest_first(found: Verdict) -> tuple[int, float]:
    """Among equal verdicts, the class that is furthest from a pass, or nearest to losing one."""
    row, distance = found.figure or Estimate(measure=""), 0.0
    if isinstance(found, CalibrationVerdict):
        distance = (row.estimate if found.verdict == "fail" else row.upper) / (found.limit or 1e-12)
    elif isinstance(found, RankingVerdict):
        distance = 1 - (row.estimate if found.verdict == "fail" else row.lower)
    return GRAVITY.index(found.verdict), 0.0 if isnan(distance) else -distance


def _more_cases(evidence: AllClasses, unsettled: list[tuple[OneClass, Verdict]]) -> float | None:
    """Of all classes together, so that the class which must grow most gets its own."""
    growths = [each.more_events / one.events for one, each in unsettled if each.more_events]
    if len(growths) < len(unsettled):
        return None
    return rounded_up(max(growths) * sum(evidence.class_model.calibration.cases))


def _names(names: list[str], conjunction: str = "and") -> str:
    return few(list(map(quoted, names)), conjunction, MOST_NAMED)
