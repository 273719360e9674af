"""Each model against each earlier one."""

from fitreport.analysis.comparison import compare
from fitreport.analysis.contender import contender
from fitreport.stages.folder import Folder, Outputs
from fitreport.stages.study import Study


def run(folder: Folder, part: int) -> Outputs:
    study = Study(folder)
    models = [
        contender(
            study.views(model),
            study.cuts(model),
            study.design(model),
            study.scored(model).events_per_parameter,
            study.replicates(model),
            study.policy,
        )
        for model in study.models
    ]
    found = [
        compare(model, against, study.resampling.level, study.resampling.seed)
        for position, model in enumerate(models)
        for against in models[:position]
    ]
    return {"comparison/comparisons.msgpack": found}
