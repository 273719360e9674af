"""Cost against prevalence, for the models, the stated alternatives and the two constant rules."""

from fitreport.evaluation.costs import compare_costs
from fitreport.settings import Alternatives
from fitreport.stages.folder import Folder, Outputs
from fitreport.stages.study import Study


def run(folder: Folder, part: int) -> Outputs:
    study = Study(folder)
    models = [(study.samples(model)[-1], study.operating(model)) for model in study.models]
    return {
        "costs/costs.msgpack": compare_costs(
            models, study.decision, folder.load("plan/alternatives.json", Alternatives)
        )
    }
