"""One shard of the resamples, for all the models."""

from time import monotonic

from fitreport.evaluation.bootstrap import resample
from fitreport.formula.records import Formula
from fitreport.models.refits import Batched, OneByOne, Repeater
from fitreport.models.scoring import recipe_of
from fitreport.resampling.bootstrap import Bootstrap
from fitreport.settings import ModelSettings
from fitreport.stages.folder import Folder, Outputs
from fitreport.stages.heap import reuse_freed_memory
from fitreport.stages.study import Study

SECONDS_BETWEEN_REPORTS = 0.2


def run(folder: Folder, part: int) -> Outputs:
    reuse_freed_memory()
    study, shards = Study(folder), folder.jobs.shards
    plan = Bootstrap(study.resampling.replicates, study.resampling.seed)
    everything = plan.batches(len(study.rows.cases))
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
            repeater = _repeater(study, model)
            outputs[name] = resample(
                study.scored(model), repeater, study.operating(model), study.rows, study.decision, plan, own, count
            )
        count(0)
    return outputs


def _repeater(study: Study, model: int) -> Repeater | None:
    sample, folder = study.samples(model)[0], study.folder
    if sample.basis != "apparent":
        return None
    if design := study.design(model):
        return Batched(design, sample.cases, sample.scores)
    import pandas as pd  # Late: only a recipe with no quicker way needs its rows again.

    settings = folder.load(f"plan/model-{model}.json", ModelSettings)
    formula = folder.load("ingest/sources.json", dict[str, Formula | str])[settings.name]
    assert isinstance(formula, Formula)
    frame = pd.read_parquet(folder.root / "ingest/columns.parquet", columns=list(formula.columns))
    frame = frame.reindex(range(len(study.rows.cases)))[~study.rows.held_out]
    return OneByOne(recipe_of(formula, settings), frame, sample.cases, sample.scores)
