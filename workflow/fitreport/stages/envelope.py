"""Every threshold measure along the grid, with the envelope and band that the resamples give."""

from fitreport.evaluation.sweep import sweeps
from fitreport.stages.folder import Folder, Outputs
from fitreport.stages.study import Study

# Of each model's sweeps, one job takes the first and the other takes the rest.
SHARES = (slice(1), slice(1, None))


def run(folder: Folder, part: int) -> Outputs:
    study = Study(folder)
    decision, level = study.decision, study.resampling.level
    found = [
        sweeps(study.samples(model), study.operating(model), study.replicates(model), decision, level, SHARES[part])
        for model in study.models
    ]
    return {f"envelope/{part}.msgpack": found}
