"""Count the rows that go to each class, in a batch of which no outcome is in yet."""

from fitreport.evaluation.classes.awaited import predicted_shares
from fitreport.outcomes.classes import Classes
from fitreport.stages import declarations as declared
from fitreport.stages.job import Job


def run(job: Job) -> None:
    scale, unused, found = job.read(declared.OUTCOME_TYPE), job.read(declared.UNUSED_ROWS), []
    assert isinstance(scale, Classes)
    if scale.is_pending and (rows := unused.everyone):
        decision, level = job.read(declared.DECISION), job.read(declared.RESAMPLING).level
        for model in job.shape.parts("model"):
            summary, scores = (
                job.read(declared.MODEL_SUMMARY, model=model),
                job.read(declared.UNUSED_SCORES, model=model),
            )
            found.append(predicted_shares(summary, scores, rows, unused.is_pending, scale.names, decision, level))
    job.write(declared.CLASS_EXPECTED, found)
