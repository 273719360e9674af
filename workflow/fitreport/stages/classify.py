"""Every measure at each point, with its interval."""

from fitreport.evaluation.classification import classify
from fitreport.stages.folder import Folder, Outputs
from fitreport.stages.study import Study


def run(folder: Folder, part: int) -> Outputs:
    study = Study(folder)
    found = [
        classify(
            study.samples(model), study.operating(model), study.replicates(model), study.decision, study.resampling
        )
        for model in study.models
    ]
    return {"classify/classification.msgpack": found}
