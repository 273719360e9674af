"""The stages that resample and measure the models of several classes. The answers come from evaluation/classes/."""

from dataclasses import replace

import pandas as pd

from fitreport.errors import prefixed
from fitreport.evaluation.classes.bootstrap import class_replicates
from fitreport.evaluation.classes.comparison import compare_class_models, paired_class_model
from fitreport.evaluation.classes.cross_validation import cross_validate_classes
from fitreport.evaluation.classes.model import measure_model
from fitreport.resampling.bootstrap import Bootstrap
from fitreport.resampling.folds import folds_of
from fitreport.stages import declarations as declared
from fitreport.stages.class_study import ClassStudy
from fitreport.stages.job import Job
from fitreport.stages.progress import fold_counter, replicate_counter
from fitreport.stages.repeating import class_repeater, fold_repeater, training_columns


def folds(job: Job) -> None:
    study, summary = ClassStudy(job), job.read(declared.MODEL_SUMMARY)
    with prefixed(f"Model '{summary.name}': "):
        plan = folds_of(job.read(declared.FOLDS), study.rows)
        frame = training_columns(study, job.part)[1] if summary.learns_ranking else pd.DataFrame()
        recipe = fold_repeater(study, job.part, plan)
        found = cross_validate_classes(study.training(job.part), recipe, plan, frame, fold_counter(job, plan))
    job.store.announce(f"folds {job.part} 1")
    job.write(declared.CLASS_FOLDS, found)


def bootstrap(job: Job) -> None:
    """One shard of the resamples, for all the models."""
    study, shards, count = ClassStudy(job), job.read(declared.SHARDS), replicate_counter(job)
    plan = Bootstrap(study.resampling.replicates, study.resampling.seed, study.resampling.is_slow)
    everything = plan.batches(len(study.rows.cases))
    own = everything[job.part * len(everything) // shards : (job.part + 1) * len(everything) // shards]
    for model in study.models:
        found, sums = None, None
        if own:
            found, sums = class_replicates(study.class_samples(model), class_repeater(study, model), plan, own, count)
        job.write(declared.CLASS_REPLICATES, found, model=model)
        job.write(declared.CLASS_OUT_OF_BAG, sums, model=model)
    count(0)


def measures(job: Job) -> None:
    study, found = ClassStudy(job), []
    for model in study.models:
        summary, replicates = job.read(declared.MODEL_SUMMARY, model=model), study.class_replicates(model)
        left_out = job.read(declared.CLASS_FOLDS, model=model) if job.has(declared.CLASS_FOLDS) else None
        if left_out and summary.is_chosen:
            test = left_out.summary.against_chance
            summary = replace(summary, against_chance=test, why_no_test="no fold holds two classes")
        own = measure_model(study.class_samples(model), summary, replicates, study.resampling.level)
        found.append(replace(own, folds=left_out.summary if left_out else None))
    job.write(declared.CLASS_MODELS, found)


def comparison(job: Job) -> None:
    """Each model against each earlier one."""
    study = ClassStudy(job)
    models = [
        paired_class_model(
            study.class_samples(model), job.read(declared.MODEL_SUMMARY, model=model), study.class_replicates(model)
        )
        for model in study.models
    ]
    found = [
        compare_class_models(model, against, study.resampling.level, study.resampling.seed)
        for position, model in enumerate(models)
        for against in models[:position]
    ]
    job.write(declared.CLASS_COMPARISONS, found)
