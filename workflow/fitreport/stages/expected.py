"""What each model expects of a batch whose outcomes are not all in."""

from dataclasses import replace

import numpy as np

from fitreport.evaluation.expected import expect
from fitreport.stages import declarations as declared
from fitreport.stages.job import Job
from fitreport.stages.study import Study


def run(job: Job) -> None:
    study, unused, found = Study(job), job.read(declared.UNUSED_ROWS), []
    used = len(study.rows.cases)
    for model in study.models if unused.everyone and unused.is_pending.any() else ():
        assert unused.everyone
        scores = job.read(declared.SCORES, model=model).scores
        found.append(
            expect(
                job.read(declared.MODEL_SUMMARY, model=model),
                replace(scores, rank=np.r_[scores.rank, job.read(declared.UNUSED_SCORES, model=model)]),
                unused.everyone,
                np.r_[np.zeros(used, bool), unused.is_pending],
                study.operating(model).points[0] if used else None,
                study.decision,
                study.resampling,
            )
        )
    job.write(declared.EXPECTED, found)
