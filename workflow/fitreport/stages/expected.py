"""What each model expects of a batch whose outcomes are not all in."""

from dataclasses import replace

import numpy as np

from fitreport.evaluation.expected import expect
from fitreport.stages import declarations as declared
from fitreport.stages.job import Job
from fitreport.stages.study import Study


def run(job: Job) -> None:
    study, unused = Study(job), job.read(declared.UNUSED_ROWS)
    if not (unused.everyone and unused.is_pending.any()):
        job.write(declared.EXPECTED, [])
        return
    is_pending = np.r_[np.zeros(len(study.rows.cases), bool), unused.is_pending]
    # There are no operating points if the question of thresholds did not apply.
    operating, found = job.read(declared.POINTS), []
    for model in study.models:
        summary, scores = job.read(declared.MODEL_SUMMARY, model=model), job.read(declared.SCORES, model=model).scores
        scores = replace(scores, rank=np.r_[scores.rank, job.read(declared.UNUSED_SCORES, model=model)])
        point = operating[model].points[0] if operating else None
        found.append(expect(summary, scores, unused.everyone, is_pending, point, study.decision, study.resampling))
    job.write(declared.EXPECTED, found)
