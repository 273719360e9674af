"""Score one model's training rows by fits that left them out."""

import pandas as pd

from fitreport.errors import prefixed
from fitreport.evaluation import cross_validation
from fitreport.evaluation.sample import samples_of
from fitreport.models.out_of_fold import OutOfFold
from fitreport.models.scoring import recipe_of
from fitreport.resampling.folds import folds_of
from fitreport.stages import declarations as declared
from fitreport.stages.job import Job
from fitreport.stages.repeating import repeater_of, training_columns
from fitreport.stages.study import Study


def run(job: Job) -> None:
    summary, found = job.read(declared.MODEL_SUMMARY), None
    if summary.is_chosen or job.read(declared.FOLDS).is_basis:
        with prefixed(f"Model '{summary.name}': "):
            found = _out_of_fold(Study(job))
    job.store.announce(f"folds {job.part} 1")
    job.write(declared.OUT_OF_FOLD, found)


def _out_of_fold(study: Study) -> OutOfFold:
    job = study.job
    training, folds = (
        samples_of(job.read(declared.SCORES), study.rows)[0],
        folds_of(job.read(declared.FOLDS), study.rows),
    )
    done = iter(range(1, (total := folds.count * folds.repeats) + 1))

    def tick() -> None:
        job.store.announce(f"folds {job.part} {next(done) / total}")

    if not job.read(declared.MODEL_SUMMARY).learns_ranking:
        found = cross_validation.refitted(training, repeater_of(study, job.part, training), folds, study.decision, tick)
        return cross_validation.judged(found, training, pd.DataFrame(), folds)
    formula, frame = training_columns(study, job.part)
    if not training.is_memorised:
        found = cross_validation.refitted(training, repeater_of(study, job.part, training), folds, study.decision, tick)
    elif given := job.read(declared.GIVEN):
        found = cross_validation.of_memoriser(training, given.out_of_fold, given.importance, folds, study.decision)
    else:
        learnt = cross_validation.relearnt(recipe_of(formula, job.read(declared.MODEL)), frame, folds, tick)
        found = cross_validation.of_memoriser(training, *learnt, folds, study.decision)
    return cross_validation.judged(found, training, frame, folds)
