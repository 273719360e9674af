"""Whether each rating grade's probability is too low."""

from fitreport.evaluation.grades import judge_grades
from fitreport.stages.folder import Folder, Outputs
from fitreport.stages.study import Study


def run(folder: Folder, part: int) -> Outputs:
    study, edges = Study(folder), folder.load("plan/grades.json", list[float] | None)
    found = [
        judge_grades(study.samples(model)[-1], study.rows, edges, study.resampling.level) for model in study.models
    ]
    return {"grades/grades.msgpack": found}
