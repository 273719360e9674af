"""Fit one model on the training rows, or take its frozen form or its column of scores, and score all the rows."""

from fitreport.errors import InputError, prefixed
from fitreport.models.estimator import Given, summary_of
from fitreport.models.protocols import Predictor
from fitreport.models.scoring import predictor_of, scored_by, values_where_possible
from fitreport.settings import ModelSettings
from fitreport.stages import declarations as declared
from fitreport.stages.job import Job
from fitreport.stages.study import Study


def run(job: Job) -> None:
    study, settings = Study(job), job.read(declared.MODEL)
    source = job.read(declared.SOURCES)[settings.name]
    names = [source] if isinstance(source, str) else source.columns
    used, unused = study.frame(names), study.columns(declared.UNUSED_COLUMNS, names).to_pandas(use_threads=False)
    with prefixed(f"Model '{settings.name}': "):
        if settings.estimator:
            predictor = _given(study, settings, ", ".join(names))
        else:
            predictor = predictor_of(source, job.read(declared.FROZEN), used, study.rows, settings)
        job.write(declared.SCORES, scored_by(predictor, used, study.rows))
        job.write(declared.UNUSED_SCORES, values_where_possible(predictor, unused))
    job.write(declared.MODEL_SUMMARY, predictor.summary)
    job.write(declared.DESIGN, predictor.design)
    job.write(declared.EQUATION, predictor.equation if predictor.summary.is_fitted else None)


def _given(study: Study, settings: ModelSettings, columns: str) -> Predictor:
    if (given := study.job.read(declared.GIVEN)) is None:
        raise InputError("an `estimator` is a Python object, so only fitreport.run and fitreport.tables can take one.")
    return Given(summary_of(settings, columns, study.rows.cases.take(~study.rows.held_out)), given.rank)
