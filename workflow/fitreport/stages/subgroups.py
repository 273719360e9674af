"""Every measure in each subgroup and period."""

from fitreport.analysis.group_tests import compare_groups
from fitreport.analysis.records.subgroups import Subgroups
from fitreport.analysis.subgroups import describe_groups, group_estimates
from fitreport.stages.folder import Folder, Outputs
from fitreport.stages.study import Study


def run(folder: Folder, part: int) -> Outputs:
    study = Study(folder)
    estimates = [
        row
        for model in study.models
        for row in group_estimates(
            study.views(model), study.rows, study.cuts(model), study.replicates(model), study.policy, study.resampling
        )
    ]
    groups = describe_groups(study.rows)
    tests = compare_groups(groups, estimates, study.resampling.level)
    return {"subgroups/subgroups.msgpack": Subgroups(tuple(groups), tuple(estimates), tuple(tests))}
