"""Gather what the stages found of several classes, for `tables` to judge and write."""

from dataclasses import replace

from fitreport.estimates import Estimate
from fitreport.evaluation.assembly import with_alerts
from fitreport.evaluation.classes.notes import reworded
from fitreport.evaluation.comparison import adjusted
from fitreport.evaluation.findings import Evaluation, on_topic
from fitreport.evaluation.groups import Subgroups
from fitreport.evaluation.lack_of_fit.alerts import misfit_alerts, overall_p
from fitreport.stages import declarations as declared
from fitreport.stages.job import Job


def class_evaluation(job: Job) -> Evaluation:
    data, models = job.read(declared.DATA_SUMMARY), job.read(declared.CLASS_MODELS)
    comparisons = job.read(declared.CLASS_COMPARISONS) if job.has(declared.CLASS_COMPARISONS) else []
    calibrations = zip(models, job.read(declared.CLASS_CALIBRATION), strict=True)
    models = [
        replace(model, calibration=replace(each, estimates=()), estimates=(*model.estimates, *each.estimates))
        for model, each in calibrations
    ]
    terms = zip(models, job.read(declared.CLASS_TERMS), strict=True)
    models = [replace(model, effects=each) for model, each in terms]
    if job.has(declared.CLASS_LACK_OF_FIT):
        searches = zip(models, job.read(declared.CLASS_LACK_OF_FIT), strict=True)
        models = [replace(model, lack_of_fit=each) for model, each in searches]
    subgroups = job.read(declared.CLASS_SUBGROUPS) if job.has(declared.CLASS_SUBGROUPS) else Subgroups((), ())
    estimates: list[Estimate] = []
    alerts = on_topic("data", data.alerts)
    for model in models:
        estimates += [*model.estimates, *model.summary.estimates, *overall_p(model.lack_of_fit, model.summary.name)]
        estimates += [row for row in subgroups.estimates if row.model == model.summary.name]
        alerts += [*on_topic("model", model.summary.alerts), *model.alerts]
        alerts += on_topic("fit", misfit_alerts(model.lack_of_fit, model.summary.name))
        alerts += on_topic("new_rows", model.folds.alerts if model.folds else ())
    findings = Evaluation(
        data=data,
        class_models=tuple(replace(model, estimates=(), alerts=()) for model in models),
        estimates=tuple(map(reworded, estimates)),
        groups=subgroups.groups,
        comparisons=tuple(adjusted(comparisons, job.read(declared.BATCH).level)),
    )
    return with_alerts(findings, alerts)
