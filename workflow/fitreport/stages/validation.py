"""Figures corrected for optimism and measured out of bag, and the instability of the predictions."""

from fitreport.evaluation.validation import validate
from fitreport.stages.folder import Folder, Outputs
from fitreport.stages.study import Study


def run(folder: Folder, part: int) -> Outputs:
    study = Study(folder)
    found = [
        validate(
            study.samples(model)[0],
            study.operating(model),
            study.design(model),
            study.replicates(model),
            study.decision,
            study.resampling.level,
        )
        for model in study.models
    ]
    return {"validation/validation.msgpack": found}
