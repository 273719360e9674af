"""Search each model for lack of fit, along its own columns and those that the config names."""

from fitreport.evaluation.lack_of_fit import cox
from fitreport.evaluation.lack_of_fit.subjects import Columns, lack_of_fit
from fitreport.models.cox.cases import timed
from fitreport.stages import declarations as declared
from fitreport.stages.job import Job
from fitreport.stages.shift import inputs_of
from fitreport.stages.study import Study
from fitreport.stored.equations import CoxEquation


def run(job: Job) -> None:
    study, data, found = Study(job), job.read(declared.DATA_SUMMARY), []
    further = study.frame(None, declared.FURTHER_COLUMNS)
    inputs = {name: users for name, users in inputs_of(job).items() if name in study.column_names}
    for name in data.binning.apart if data.binning else ():
        inputs.pop(name, None)
    for model, (name, source) in enumerate(job.read(declared.SOURCES).items()):
        design, equation = job.read(declared.DESIGN, model=model), job.read(declared.EQUATION, model=model)
        summary = job.read(declared.MODEL_SUMMARY, model=model)
        frozen = job.read(declared.FROZEN, model=model)
        own = study.frame([source] if isinstance(source, str) else source.columns)
        watched = [column for column, users in inputs.items() if name in users and column not in (*own, *further)]
        others = study.frame(watched).join(further) if watched else further
        is_flexible = any(each and each.is_flexible for each in (equation, frozen and frozen.equation))
        columns = Columns(own, others, data.left_side, bool(data.trials), is_flexible, summary.is_cox)
        settings, samples = job.read(declared.MODEL, model=model), study.samples(model)
        if isinstance(equation, CoxEquation) and summary.learns_ranking:
            scored = samples[0].positions(study.rows)
            cases = timed(study.rows).take(scored)
            found.append(cox.lack_of_fit(samples[0], equation, columns, scored, cases, settings.level))
            continue
        found.append(
            lack_of_fit(
                samples,
                source,
                (design, equation) if design and equation and summary.learns_ranking else None,
                columns,
                study.rows,
                settings,
                summary.influence.places if summary.influence else (),
            )
        )
    job.write(declared.LACK_OF_FIT, found)
