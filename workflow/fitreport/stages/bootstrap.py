"""One shard of the resamples, for all the models."""

from time import monotonic

from fitreport.evaluation.bootstrap import Subject, resample
from fitreport.resampling.bootstrap import batches
from fitreport.stages.folder import Folder, Outputs
from fitreport.stages.heap import reuse_freed_memory
from fitreport.stages.study import Study

SECONDS_BETWEEN_REPORTS = 0.2


def run(folder: Folder, part: int) -> Outputs:
    reuse_freed_memory()
    study, shards = Study(folder), folder.jobs.shards
    everything = batches(len(study.rows.cases), study.resampling.replicates)
    own = everything[part * len(everything) // shards : (part + 1) * len(everything) // shards]
    outputs: Outputs = {f"bootstrap/{part}/{model}.msgpack": None for model in study.models}
    unreported, reported_at = 0, monotonic()

    def count(replicates: int) -> None:
        nonlocal unreported, reported_at
        unreported += replicates
        if not replicates or monotonic() - reported_at > SECONDS_BETWEEN_REPORTS:
            folder.announce(f"replicates {unreported}")
            unreported, reported_at = 0, monotonic()

    if own:
        for model, name in enumerate(outputs):
            subject = Subject(study.scored(model), study.operating(model), study.design(model))
            outputs[name] = resample(subject, study.rows, study.decision, study.resampling.seed, own, count)
        count(0)
    return outputs
