"""What each model expects of a batch: before its outcomes are all in, and of the rows that have them."""

from dataclasses import replace

import numpy as np

from fitreport import artifacts
from fitreport.evaluation.attribution import AgainstCurve, against_curve
from fitreport.evaluation.expected import expect
from fitreport.monitoring.attribution import departures, usable
from fitreport.stages import declarations as declared
from fitreport.stages.job import Job
from fitreport.stages.study import Study
from fitreport.stats.scores import Scores
from fitreport.stored.curves import Departure, HandedOn
from fitreport.stored.summary import RunSummary


def run(job: Job) -> None:
    study, unused, expectations = Study(job), job.read(declared.UNUSED_ROWS), []
    held: list[AgainstCurve] = []
    is_pending = np.r_[np.zeros(len(study.rows.cases), bool), unused.is_pending]
    # There are no operating points if the question of thresholds did not apply.
    operating = job.read(declared.POINTS)
    for model in study.models:
        summary, scores = job.read(declared.MODEL_SUMMARY, model=model), job.read(declared.SCORES, model=model).scores
        handed, history = _from_earlier_runs(job, summary.name, scores)
        point = operating[model].points[0] if operating else None
        if point and handed.curve:
            found = against_curve(scores, study.rows.cases, point.cut, handed.curve, history)
            held.append(replace(found, model=summary.name))
        elif point and handed.why_none:
            held.append(AgainstCurve({}, model=summary.name, why_no_curve=handed.why_none))
        if (rows := unused.everyone) and is_pending.any():
            scores = replace(scores, rank=np.r_[scores.rank, job.read(declared.UNUSED_SCORES, model=model)])
            expectations.append(
                expect(summary, scores, rows, is_pending, point, study.decision, study.resampling, handed, history)
            )
    job.write(declared.EXPECTED, expectations)
    job.write(declared.AGAINST_CURVES, held)


def _from_earlier_runs(job: Job, name: str, scores: Scores) -> tuple[HandedOn, list[Departure]]:
    handed = job.read(declared.BASELINE_CURVES).get(name, HandedOn())
    if handed.curve is None:
        return handed, []
    kept, data = job.read(declared.KEPT), job.read(declared.DATA_SUMMARY)
    records = artifacts.from_json(kept.get("history.json", "[]"), list[RunSummary])
    history = departures(handed.curve, job.read(declared.BATCH), data, records)
    return usable(handed, scores, data, artifacts.from_json(kept["baseline/summary.json"], RunSummary)), history
