"""Every measure in each subgroup and period."""

from fitreport.evaluation.groups import Subgroups, compare_groups, describe_groups, group_estimates
from fitreport.stages.folder import Folder, Outputs
from fitreport.stages.study import Study


def run(folder: Folder, part: int) -> Outputs:
    study = Study(folder)
    estimates = [
        row
        for model in study.models
        for row in group_estimates(
            study.samples(model),
            study.rows,
            study.operating(model),
            study.replicates(model),
            study.decision,
            study.resampling,
        )
    ]
    groups = describe_groups(study.rows)
    tests = compare_groups(groups, estimates, study.resampling.level)
    return {"subgroups/subgroups.msgpack": Subgroups(tuple(groups), tuple(estimates), tuple(tests))}
