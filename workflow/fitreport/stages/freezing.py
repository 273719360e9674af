"""The frozen files of a run's models."""

from msgspec import UNSET

from fitreport import artifacts
from fitreport.evaluation.findings import Evaluation, ModelFindings
from fitreport.formula.names import plain
from fitreport.stages import declarations as declared
from fitreport.stages.job import Job
from fitreport.stored.frozen import FrozenModel, Reading, file_name

BEYOND_EVERY_SCORE = 1e300


def frozen_files(job: Job, findings: Evaluation) -> dict[str, str]:
    """The text of each file, by its name in the results folder. A model that came frozen is not written again."""
    request, kept = job.read(declared.REQUEST), job.read(declared.KEPT)
    data = request.data
    reading = Reading(None if data.missing is None else tuple(data.missing), bool(data.match_case), data.value_labels)
    vouched_for = set(map(plain, data.known_before or ()))
    files: dict[str, str] = {}
    for position, model in sorted(enumerate(findings.models), key=lambda each: bool(each[1].summary.parent)):
        if (equation := job.read(declared.EQUATION, model=position)) is None:
            continue
        summary, came_frozen = model.summary, job.read(declared.FROZEN, model=position)
        parent = summary.parent and (kept.get(f"frozen-{position + 1}.json") or files[file_name(summary.parent)])
        sized = came_frozen or (summary if summary.is_fitted else findings.data)
        durations = tuple(name for name in findings.data.durations if name in equation.formula.columns)
        known_before = tuple(name for name in equation.formula.columns if plain(name) in vouched_for)
        record = FrozenModel(
            name=summary.name,
            outcome=findings.data.outcome,
            positive=findings.data.positive,
            negative=findings.data.negative,
            threshold=_threshold(model),
            positive_when="at_or_above" if job.read(declared.DECISION).inclusive else "above",
            cases=sized.cases,
            events=sized.events,
            equation=equation.with_changes(durations=durations or UNSET),
            parent_sha256=artifacts.digest(parent.encode()) if parent else UNSET,
            horizon=findings.data.outcome_type.period or UNSET,
            known_before=known_before or UNSET,
            columns=request.models[summary.name].watched or UNSET,
            reading=reading if reading != Reading() else came_frozen.reading if came_frozen else UNSET,
        )
        files[file_name(summary.name)] = artifacts.to_json(record).decode()
    return files


def _threshold(model: ModelFindings) -> float:
    chosen = model.classification.points[0]
    if not chosen.is_tuned or chosen.flags == "some":
        return chosen.threshold
    if model.summary.is_probability:
        return float(chosen.flags == "none")
    return BEYOND_EVERY_SCORE * (1 if (chosen.flags == "none") == (model.summary.direction == "higher") else -1)
