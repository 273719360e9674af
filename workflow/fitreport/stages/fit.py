"""Fit one model on the training rows, or take its frozen form or its column of scores, and score all the rows."""

from fitreport.errors import prefixed
from fitreport.models.scoring import predictor_of, scored_by, values_where_possible
from fitreport.stages import declarations as declared
from fitreport.stages.job import Job
from fitreport.stages.study import Study


def run(job: Job) -> None:
    study, settings = Study(job), job.read(declared.MODEL)
    source = job.read(declared.SOURCES)[settings.name]
    names = [source] if isinstance(source, str) else source.columns
    used, unused = study.frame(names), study.columns(declared.UNUSED_COLUMNS, names).to_pandas(use_threads=False)
    with prefixed(f"Model '{settings.name}': "):
        predictor = predictor_of(source, job.read(declared.FROZEN), used, study.rows, settings)
        job.write(declared.SCORES, scored_by(predictor, used, study.rows))
        job.write(declared.UNUSED_SCORES, values_where_possible(predictor, unused))
    job.write(declared.MODEL_SUMMARY, predictor.summary)
    job.write(declared.DESIGN, predictor.design)
    job.write(declared.EQUATION, predictor.equation if predictor.summary.is_fitted else None)
