"""Each model against each earlier one."""

from fitreport.evaluation.comparison import compare
from fitreport.evaluation.paired import paired_model
from fitreport.stages.folder import Folder, Outputs
from fitreport.stages.study import Study


def run(folder: Folder, part: int) -> Outputs:
    study = Study(folder)
    models = [
        paired_model(
            study.samples(model),
            study.operating(model),
            study.design(model),
            study.scored(model).events_per_parameter,
            study.replicates(model),
            study.decision,
        )
        for model in study.models
    ]
    found = [
        compare(model, against, study.resampling.level, study.resampling.seed)
        for position, model in enumerate(models)
        for against in models[:position]
    ]
    return {"comparison/comparisons.msgpack": found}
