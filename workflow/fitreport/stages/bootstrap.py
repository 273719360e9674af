"""One shard of the resamples, for all the models."""

from time import monotonic

from fitreport.evaluation.bootstrap import resample
from fitreport.models.refits import Batched, OneByOne, Repeater
from fitreport.models.scoring import recipe_of
from fitreport.resampling.bootstrap import Bootstrap
from fitreport.stages import declarations as declared
from fitreport.stages.job import Job
from fitreport.stages.study import Study

SECONDS_BETWEEN_REPORTS = 0.2


def run(job: Job) -> None:
    study, shards = Study(job), job.read(declared.SHARDS)
    plan = Bootstrap(study.resampling.replicates, study.resampling.seed)
    everything = plan.batches(len(study.rows.cases))
    own = everything[job.part * len(everything) // shards : (job.part + 1) * len(everything) // shards]
    unreported, reported_at = 0, monotonic()

    def count(replicates: int) -> None:
        nonlocal unreported, reported_at
        unreported += replicates
        if not replicates or monotonic() - reported_at > SECONDS_BETWEEN_REPORTS:
            job.store.announce(f"replicates {unreported}")
            unreported, reported_at = 0, monotonic()

    for model in study.models:
        found = None
        if own:
            scored, repeater = job.read(declared.SCORES, model=model), _repeater(study, model)
            found = resample(scored, repeater, study.operating(model), study.rows, study.decision, plan, own, count)
        job.write(declared.REPLICATES, found, model=model)
    count(0)


def _repeater(study: Study, model: int) -> Repeater | None:
    sample, job = study.samples(model)[0], study.job
    if sample.basis != "apparent":
        return None
    if design := job.read(declared.DESIGN, model=model):
        return Batched(design, sample.cases, sample.scores)
    settings = job.read(declared.MODEL, model=model)
    formula = job.read(declared.SOURCES)[settings.name]
    assert not isinstance(formula, str)
    frame = study.frame(formula.columns)[~study.rows.held_out]
    return OneByOne(recipe_of(formula, settings), frame, sample.cases, sample.scores)
