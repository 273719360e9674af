"""One shard of the resamples, for all the models."""

from fitreport.evaluation.bootstrap import merged_replicates_of, replicates_of
from fitreport.evaluation.merged_counts import CELLS, can_merge
from fitreport.resampling.bootstrap import Bootstrap
from fitreport.stages import declarations as declared
from fitreport.stages.job import Job
from fitreport.stages.progress import replicate_counter
from fitreport.stages.repeating import repeater_of
from fitreport.stages.study import Study


def run(job: Job) -> None:
    study, shards = Study(job), job.read(declared.SHARDS)
    bootstrap = Bootstrap(study.resampling.replicates, study.resampling.seed, study.resampling.is_slow)
    merges = can_merge(study.samples(0), len(study.models))
    everything = bootstrap.batches(CELLS if merges else len(study.rows.cases))
    own = everything[job.part * len(everything) // shards : (job.part + 1) * len(everything) // shards]
    count = replicate_counter(job)
    for model in study.models:
        found = None
        if own and merges:
            given = study.samples(model), study.operating(model), study.rows, study.decision
            found = merged_replicates_of(*given, bootstrap, own, count)
        elif own:
            samples, operating = study.samples(model), study.operating(model)
            recipe = repeater_of(study, model, samples[0])
            is_compared = len(study.models) > 1
            found = replicates_of(
                samples, recipe, operating, study.rows, study.decision, bootstrap, own, count, is_compared
            )
        job.write(declared.REPLICATES, found, model=model)
    count(0)
