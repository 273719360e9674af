"""Gather what the stages found, hold it against the checks, and write the files that programs and later runs read."""

from dataclasses import replace
from operator import add

import numpy as np

from fitreport import artifacts
from fitreport.evaluation.assembly import assemble, completed, model_findings, with_expectations, without_figures
from fitreport.evaluation.findings import Evaluation
from fitreport.evaluation.groups import Subgroups
from fitreport.monitoring.attribution import with_attributions
from fitreport.monitoring.case_mix import beside_baseline, with_spreads
from fitreport.monitoring.review import review
from fitreport.report.renderers import csv_tables
from fitreport.stages import declarations as declared
from fitreport.stages.class_tables import class_evaluation
from fitreport.stages.freezing import frozen_files
from fitreport.stages.job import Job
from fitreport.stats.overlap import sketch
from fitreport.stored.baseline import load_distributions
from fitreport.stored.equations import FileEquation
from fitreport.stored.manifest import PREDICTIONS


def run(job: Job) -> None:
    batch, inclusive = job.read(declared.BATCH), job.read(declared.DECISION).inclusive
    data, shifts = job.read(declared.REQUEST).data, job.read(declared.SHIFTS)
    expected = next((job.read(each) for each in (declared.EXPECTED, declared.CLASS_EXPECTED) if job.has(each)), [])
    evaluation = with_expectations(_evaluation(job), expected)
    kept, hashes = job.read(declared.KEPT), _model_files(job)
    findings, summary, used = review(evaluation, batch, kept, shifts, data, inclusive, _sketch(job), hashes)
    held = job.read(declared.AGAINST_CURVES) if job.has(declared.AGAINST_CURVES) else []
    findings = with_attributions(findings, held, batch)
    if before := kept.get("baseline/distributions.json"):
        findings = replace(
            findings,
            data=beside_baseline(
                findings.data, load_distributions(before.encode(), "The baseline's distributions.json")
            ),
        )
    curves = job.read(declared.CURVES) if job.has(declared.CURVES) else None
    summary = replace(summary, curves=curves or {}, attributions=findings.attributions)
    files = csv_tables.files(findings) | frozen_files(job, findings)
    files["summary.json"] = artifacts.to_json(summary).decode()
    files["distributions.json"] = artifacts.to_json(
        with_spreads(job.read(declared.DISTRIBUTIONS), findings.data)
    ).decode()
    # An estimator's predictions are of single rows. With `bin_rows` they stay in the work folder.
    published = (name for name in used if not (batch.bin_rows and name.startswith(PREDICTIONS)))
    files |= {f"inputs/{name}": used[name] for name in published}
    job.write(declared.FINDINGS, findings)
    job.write(declared.FILES, files)


def _model_files(job: Job) -> dict[str, str]:
    """The SHA-256 of each model file, by its model's name."""
    equations = (job.read(declared.EQUATION, model=model) for model in job.shape.parts("model"))
    named = zip(job.read(declared.BATCH).origins, equations, strict=True)
    return {name: equation.file.sha256 for name, equation in named if isinstance(equation, FileEquation)}


def _sketch(job: Job) -> str:
    """Of the first model's scores, with an outcome or without. Only a history has a use for it."""
    if "history.json" not in job.read(declared.KEPT):
        return ""
    used, unused = job.read(declared.SCORES, model=0), job.read(declared.UNUSED_SCORES, model=0)
    # Of several classes' probabilities, those of the last.
    return sketch(np.c_[np.concatenate([used.scores.rank, unused])][:, -1])


def _evaluation(job: Job) -> Evaluation:
    data = job.read(declared.DATA_SUMMARY)
    if not data.outcome_type.applies("discrimination"):
        return without_figures(data)
    return {"yes_no": _of_yes_or_no, "classes": class_evaluation}[data.outcome_type.family](job)


def _of_yes_or_no(job: Job) -> Evaluation:
    data = job.read(declared.DATA_SUMMARY)
    by_model = zip(
        [job.read(declared.MODEL_SUMMARY, model=model) for model in job.shape.parts("model")],
        job.read(declared.CLASSIFICATION),
        map(add, *(job.read(declared.SWEEPS, half=half) for half in job.shape.parts("half"))),
        job.read(declared.DISCRIMINATION),
        job.read(declared.CALIBRATION),
        job.read(declared.VALIDATION),
        strict=True,
    )
    models = [model_findings(*parts) for parts in by_model]
    folds = (
        job.read(declared.OUT_OF_FOLD, model=at) if job.has(declared.OUT_OF_FOLD) else None for at in range(len(models))
    )
    models = list(
        map(completed, models, job.read(declared.EFFECTS), (each.summary if each else None for each in folds))
    )
    if job.has(declared.GRADES):
        models = [replace(model, grades=each) for model, each in zip(models, job.read(declared.GRADES), strict=True)]
    if job.has(declared.LACK_OF_FIT):
        searches = zip(models, job.read(declared.LACK_OF_FIT), strict=True)
        models = [replace(model, lack_of_fit=each) for model, each in searches]
    return assemble(
        data,
        models,
        job.read(declared.COSTS) if job.has(declared.COSTS) else None,
        job.read(declared.COMPARISONS) if job.has(declared.COMPARISONS) else [],
        job.read(declared.SUBGROUPS) if job.has(declared.SUBGROUPS) else Subgroups((), ()),
        job.read(declared.FOLLOW_UP) if job.has(declared.FOLLOW_UP) else None,
    )
