"""Score one model's training rows by fits that left them out."""

import pandas as pd

from fitreport.errors import prefixed
from fitreport.evaluation.cross_validation import cross_validate
from fitreport.evaluation.samples import samples_of
from fitreport.models.out_of_fold import OutOfFold
from fitreport.models.repeaters import AsScored, Replayed, WholeFits
from fitreport.models.scoring import recipe_of
from fitreport.resampling.folds import folds_of
from fitreport.stages import declarations as declared
from fitreport.stages.job import Job
from fitreport.stages.progress import fold_counter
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
    training = samples_of(job.read(declared.SCORES), study.rows)[0]
    folds = folds_of(job.read(declared.FOLDS), study.rows)
    recipe, frame = repeater_of(study, job.part, training) or AsScored(training.scores.rank), pd.DataFrame()
    if job.read(declared.MODEL_SUMMARY).learns_ranking:
        formula, frame = training_columns(study, job.part)
        if given := job.read(declared.GIVEN):
            recipe = Replayed(given.out_of_fold, given.importance, folds)
        elif training.overfits:
            recipe = WholeFits(recipe_of(formula, job.read(declared.MODEL)), frame, folds)
    return cross_validate(training, recipe, folds, frame, study.decision, fold_counter(job, folds))
