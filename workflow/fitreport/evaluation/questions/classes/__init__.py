"""The same questions, put to a model of several classes."""

from dataclasses import fields, replace
from typing import Any

from fitreport.evaluation.questions.classes import by_class
from fitreport.evaluation.questions.classes.evidence import AllClasses
from fitreport.evaluation.questions.classes.value import value
from fitreport.evaluation.questions.data import DataVerdict
from fitreport.evaluation.questions.drift import DriftVerdict
from fitreport.evaluation.questions.fit import FitVerdict
from fitreport.evaluation.questions.protocol import Evidence, Verdict
from fitreport.evaluation.questions.unfair_sample import held_back


def judge_classes(given: Evidence) -> dict[str, Any]:
    """The verdicts by question."""
    evidence = AllClasses(**{each.name: getattr(given, each.name) for each in fields(given)})
    data = DataVerdict.judge(evidence)
    found: dict[str, Verdict] = {
        "data": data,
        "ranking": by_class.ranking(evidence),
        "calibration": by_class.calibration(evidence),
        "fit": by_class.of_all(_fit(evidence), evidence),
        "value": by_class.of_all(value(evidence), evidence),
        "new_rows": by_class.new_rows(evidence),
        "groups": by_class.groups(evidence),
        "drift": DriftVerdict.judge(evidence),
    }
    return {question: _held_back(question, each, data, evidence) for question, each in found.items()}


def _fit(evidence: AllClasses) -> FitVerdict:
    if search := evidence.class_model.lack_of_fit:
        return FitVerdict.of(search, evidence.margins.calibration)
    if evidence.class_model.are_labels:
        return FitVerdict(verdict="not_examined", reason="It gives labels alone. That needs `scores`.")
    return FitVerdict(verdict="not_examined", reason="The search is off. `lack_of_fit` turns it on.")


def _held_back(question: str, found: Verdict, data: DataVerdict, evidence: AllClasses) -> Verdict:
    """On an unfair sample a fault stands only if that of the gravest class does."""
    views = evidence.classes | evidence.cuts
    parts = {name: held_back(question, each, data, views[name]) for name, each in found.by_class.items()}
    return held_back(question, replace(found, by_class=parts), data, views[next(iter(parts or views))])
