"""Whether the probabilities come true as often as they say."""

from fitreport.evaluation.calibration import calibrate
from fitreport.stages.folder import Folder, Outputs
from fitreport.stages.study import Study


def run(folder: Folder, part: int) -> Outputs:
    study = Study(folder)
    return {
        "calibration/calibration.msgpack": [
            calibrate(study.samples(model), study.resampling, study.decision) for model in study.models
        ]
    }
