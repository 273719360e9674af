"""Trace the follow-up, and how each model fares along it."""

from fitreport.evaluation.follow_up import describe_follow_up
from fitreport.evaluation.over_time import RiskOverTime
from fitreport.models.cox_equation import risks_over_time
from fitreport.stages import declarations as declared
from fitreport.stages.job import Job
from fitreport.stages.study import Study
from fitreport.stats.arrays import Floats, Ints
from fitreport.stored.equations import CoxEquation


def run(job: Job) -> None:
    study = Study(job)
    models = ((study.samples(model), _risks(study, model)) for model in study.models)
    job.write(declared.FOLLOW_UP, describe_follow_up(models, study.rows, study.resampling.level))


def _risks(study: Study, model: int) -> RiskOverTime | None:
    """None for a model that gives a risk by the horizon alone."""
    equation = study.job.read(declared.EQUATION, model=model)
    if not isinstance(equation, CoxEquation):
        return None
    source = list(study.job.read(declared.SOURCES).values())[model]
    assert not isinstance(source, str)
    frame, numbers = study.frame(source.columns), study.rows.cases.row
    if risks_over_time(equation, frame.iloc[:1], numbers[:1]) is None:
        return None

    def risks(positions: Ints) -> Floats:
        found = risks_over_time(equation, frame.iloc[positions], numbers[positions])
        assert found is not None
        return found

    return risks
