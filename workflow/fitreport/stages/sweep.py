"""Try every threshold: the optimum by each rule, the chosen one, and the grid."""

from fitreport.evaluation.operating_points import find_operating_points
from fitreport.stages.folder import Folder, Outputs
from fitreport.stages.study import Study


def run(folder: Folder, part: int) -> Outputs:
    study = Study(folder)
    return {
        "sweep/cuts.msgpack": [find_operating_points(study.samples(model)[0], study.decision) for model in study.models]
    }
