"""The questions that are put to every model, one module for each, and the choice of the leading model."""

from dataclasses import dataclass
from typing import Any, get_type_hints

from fitreport.evaluation.findings import Evaluation, by_auc, indexed
from fitreport.evaluation.questions.calibration import CalibrationVerdict
from fitreport.evaluation.questions.classes import judge_classes
from fitreport.evaluation.questions.data import DataVerdict
from fitreport.evaluation.questions.drift import DriftVerdict
from fitreport.evaluation.questions.fit import FitVerdict
from fitreport.evaluation.questions.groups import GroupsVerdict
from fitreport.evaluation.questions.new_rows import NewRowsVerdict
from fitreport.evaluation.questions.protocol import Evidence, Question, Verdict
from fitreport.evaluation.questions.ranking import RankingVerdict
from fitreport.evaluation.questions.unfair_sample import held_back
from fitreport.evaluation.questions.value import ValueVerdict


@dataclass(frozen=True)
class Verdicts:
    """The verdicts on one model. This is the list of the questions: a field's name is that in verdicts.csv."""

    data: DataVerdict
    ranking: RankingVerdict
    calibration: CalibrationVerdict
    fit: FitVerdict
    value: ValueVerdict
    new_rows: NewRowsVerdict
    groups: GroupsVerdict
    drift: DriftVerdict

    @property
    def by_question(self) -> dict[str, Verdict]:
        return vars(self)


def judge_model(evidence: Evidence) -> Verdicts:
    if evidence.run.class_models:
        return Verdicts(**judge_classes(evidence))
    found = {name: _answer(question, evidence) for name, question in get_type_hints(Verdicts).items()}
    return Verdicts(**{name: held_back(name, each, found["data"], evidence) for name, each in found.items()})


def _answer(question: type[Question], evidence: Evidence) -> Any:
    outcome = evidence.run.data.outcome_type
    if outcome.applies(question.needs):
        return question.judge(evidence)
    return question(verdict="not_examined", reason=f"{outcome.words.unanswered}.")


def lead_model(run: Evaluation, names: list[str]) -> str:
    """The model with the highest AUC, but never one as it was before recalibration. With no AUC, the first."""
    recalibrated = {model.summary.parent for model in run.judged}
    ranked = [model.name for model in by_auc(indexed(run.judged, run.estimates))]
    return next(name for name in (*ranked, *names) if name not in recalibrated)
