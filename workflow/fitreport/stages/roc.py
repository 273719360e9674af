"""The ROC and precision-recall curves, and the measures that need no threshold."""

from fitreport.evaluation.discrimination import discriminate
from fitreport.stages.folder import Folder, Outputs
from fitreport.stages.study import Study


def run(folder: Folder, part: int) -> Outputs:
    study = Study(folder)
    found = [
        discriminate(study.samples(model), study.operating(model), study.replicates(model), study.resampling.level)
        for model in study.models
    ]
    return {"roc/discrimination.msgpack": found}
