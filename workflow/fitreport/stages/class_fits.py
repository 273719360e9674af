"""Search each model of several classes for lack of fit, and test the terms of each formula that was fitted here."""

from typing import cast

from fitreport.evaluation.classes.lack_of_fit import subjects
from fitreport.evaluation.classes.terms import term_tests
from fitreport.evaluation.effects.records import Effects
from fitreport.evaluation.lack_of_fit.subjects import Columns
from fitreport.models.classes.design import ClassDesign
from fitreport.outcomes.classes.cases import ClassCases
from fitreport.stages import declarations as declared
from fitreport.stages.class_study import ClassStudy
from fitreport.stages.job import Job
from fitreport.stages.shift import inputs_of
from fitreport.stored.equations import Equation


def lack_of_fit(job: Job) -> None:
    study, left_side, found = ClassStudy(job), job.read(declared.DATA_SUMMARY).left_side, []
    further = study.frame(None, declared.FURTHER_COLUMNS)
    inputs = {name: users for name, users in inputs_of(job).items() if name in study.column_names}
    for model, name in enumerate(job.read(declared.SOURCES)):
        fit, used = _fit(job, model), [column for column, users in inputs.items() if name in users]
        own = study.frame(fit[1].formula.columns if fit else used)
        watched = [column for column in used if column not in (*own, *further)]
        columns = Columns(own, study.frame(watched).join(further) if watched else further, left_side)
        found.append(subjects.lack_of_fit(study.class_samples(model), fit, columns, study.rows, study.resampling.level))
    job.write(declared.CLASS_LACK_OF_FIT, found)


def terms(job: Job) -> None:
    rows, found = job.read(declared.ROWS), []
    cases = cast(ClassCases, rows.cases.take(~rows.held_out))
    for model in range(job.shape.models):
        is_pooled = job.read(declared.MODEL_SUMMARY, model=model).imputations > 1
        fit = _fit(job, model)
        found.append(Effects(terms=tuple(term_tests(fit[0], fit[1].encoding, cases, is_pooled)) if fit else ()))
    job.write(declared.CLASS_TERMS, found)


def _fit(job: Job, model: int) -> tuple[ClassDesign, Equation] | None:
    design: object = job.read(declared.DESIGN, model=model)
    equation = job.read(declared.EQUATION, model=model)
    return (design, equation) if isinstance(design, ClassDesign) and equation else None
