"""The frozen files of a run's models."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from msgspec import UNSET

from fitreport import artifacts
from fitreport.data.cohort import DataSummary
from fitreport.evaluation.findings import Evaluation, ModelFindings
from fitreport.formula.names import plain
from fitreport.models.summary import ModelSummary
from fitreport.stages import declarations as declared
from fitreport.stages.job import Job
from fitreport.stored.equations import Equation
from fitreport.stored.frozen import FrozenClasses, FrozenModel, Reading, file_name

BEYOND_EVERY_SCORE = 1e300


def frozen_files(job: Job, findings: Evaluation) -> dict[str, str]:
    """The text of each file, by its name in the results folder. One that came frozen and is unchanged has none."""
    kept = job.read(declared.KEPT)
    files = frozen_class_files(job, findings.data, [model.summary for model in findings.class_models])
    for position, model in sorted(enumerate(findings.models), key=lambda each: bool(each[1].summary.parent)):
        if (equation := job.read(declared.EQUATION, model=position)) is None:
            continue
        summary, came_frozen = model.summary, job.read(declared.FROZEN, model=position)
        assert not isinstance(came_frozen, FrozenClasses)
        parent = summary.parent and (kept.get(f"frozen-{position + 1}.json") or files[file_name(summary.parent)])
        sized = came_frozen or (summary if summary.is_fitted else findings.data)
        record = FrozenModel(
            **_shared_fields(job, position, summary.name, findings.data, equation),
            positive=findings.data.positive,
            negative=findings.data.negative,
            threshold=_threshold(model),
            positive_when="at_or_above" if job.read(declared.DECISION).inclusive else "above",
            cases=sized.cases,
            events=sized.events,
            parent_sha256=artifacts.digest(parent.encode()) if parent else UNSET,
            horizon=findings.data.outcome_type.period or UNSET,
        )
        files[file_name(summary.name)] = artifacts.to_json(record).decode()
    return files


def frozen_class_files(job: Job, data: DataSummary, summaries: Sequence[ModelSummary]) -> dict[str, str]:
    """Those of the models of several classes, which are all of a run's models or none."""
    files = {}
    for position, summary in enumerate(summaries):
        if (equation := job.read(declared.EQUATION, model=position)) is not None:
            record = FrozenClasses(
                **_shared_fields(job, position, summary.name, data, equation),
                costs=job.read(declared.DECISION).matrix,
                cases=(summary if summary.is_fitted else data).cases,
            )
            if isinstance(came_frozen := job.read(declared.FROZEN, model=position), FrozenClasses):
                # Its costs are in the order of its own classes, which need not be this run's.
                record = replace(record, costs=came_frozen.costs, cases=came_frozen.cases)
            files[file_name(summary.name)] = artifacts.to_json(record).decode()
    return files


def _shared_fields(job: Job, position: int, name: str, data: DataSummary, equation: Equation) -> dict[str, Any]:
    """Those that a frozen model has whatever its outcome."""
    request, came_frozen = job.read(declared.REQUEST), job.read(declared.FROZEN, model=position)
    keys, columns = request.data, equation.formula.columns
    reading = Reading(None if keys.missing is None else tuple(keys.missing), bool(keys.match_case), keys.value_labels)
    vouched_for = set(map(plain, keys.known_before or ()))
    return {
        "name": name,
        "outcome": data.outcome,
        "equation": equation.with_changes(durations=tuple(each for each in data.durations if each in columns) or UNSET),
        "known_before": tuple(each for each in columns if plain(each) in vouched_for) or UNSET,
        "columns": request.models[name].watched or UNSET,
        "reading": reading if reading != Reading() else came_frozen.reading if came_frozen else UNSET,
    }


def _threshold(model: ModelFindings) -> float:
    chosen = model.classification.points[0]
    if not chosen.is_tuned or chosen.flags == "some":
        return chosen.threshold
    if model.summary.is_probability:
        return float(chosen.flags == "none")
    return BEYOND_EVERY_SCORE * (1 if (chosen.flags == "none") == (model.summary.direction == "higher") else -1)
