"""The stages that each put one question to the models' scores. The answers are worked out in evaluation/."""

from dataclasses import replace

from fitreport.evaluation.calibration import calibrate
from fitreport.evaluation.classification import classify
from fitreport.evaluation.comparison import Region, compare
from fitreport.evaluation.costs import compare_costs
from fitreport.evaluation.discrimination import discriminate
from fitreport.evaluation.fairness import Gap, GroupCalibration, calibration_by_group
from fitreport.evaluation.flag_rates import ScoredRows
from fitreport.evaluation.grades import judge_grades
from fitreport.evaluation.groups import Subgroups, compare_groups, describe_groups, group_estimates, group_gaps
from fitreport.evaluation.merged_counts import can_merge
from fitreport.evaluation.operating_points import find_operating_points
from fitreport.evaluation.paired import PairedModel, paired_model
from fitreport.evaluation.pooled import Pooled, pooled
from fitreport.evaluation.sample import Sample, for_tuning
from fitreport.evaluation.sweep import sweeps
from fitreport.evaluation.validation import validate
from fitreport.stages import declarations as declared
from fitreport.stages.job import Job
from fitreport.stages.study import Study


def thresholds(job: Job) -> None:
    study, found = Study(job), []
    for model in study.models:
        samples = study.samples(model)
        operating = find_operating_points(samples[for_tuning(samples)], study.decision)
        if operating.points[0].rule == "flag_rate" and len(samples) == 1:
            operating = _scored_rows(study, model, samples).meeting_target(operating, study.decision)
        found.append(operating)
    job.write(declared.POINTS, found)


def sweep(job: Job) -> None:
    """Of each model's sweeps, one job takes the first and the other takes the rest."""
    study, share = Study(job), slice(1, None) if job.part else slice(1)
    found = [sweeps(*study.resampled(model), study.decision, study.resampling.level, share) for model in study.models]
    job.write(declared.SWEEPS, found)


def classification(job: Job) -> None:
    study, found = Study(job), []
    for model in study.models:
        samples, operating, replicates = study.resampled(model)
        own = classify(samples, operating, replicates, study.decision, study.resampling)
        estimates = _scored_rows(study, model, samples).recounted(own.estimates, own.points, study.resampling.level)
        resamples = replace(own.resamples, are_merged=can_merge(samples, len(study.models)))
        found.append(replace(own, estimates=tuple(estimates), resamples=resamples))
    job.write(declared.CLASSIFICATION, found)


def _scored_rows(study: Study, model: int, samples: list[Sample]) -> ScoredRows:
    holdout = study.job.read(declared.REQUEST).data.holdout
    unused, ranks = study.job.read(declared.UNUSED_ROWS), study.job.read(declared.UNUSED_SCORES, model=model)
    return ScoredRows(samples, study.rows, unused, ranks, bool(holdout and holdout.fraction))


def discrimination(job: Job) -> None:
    study = Study(job)
    found = [discriminate(*study.resampled(model), study.resampling.level, study.decision) for model in study.models]
    job.write(declared.DISCRIMINATION, found)


def calibration(job: Job) -> None:
    study, found = Study(job), []
    for model in study.models:
        parameters = job.read(declared.MODEL_SUMMARY, model=model).parameters
        found.append(calibrate(study.samples(model), study.resampling, study.decision, parameters))
    job.write(declared.CALIBRATION, found)


def grades(job: Job) -> None:
    study, edges = Study(job), job.read(declared.GRADE_EDGES)
    level = study.resampling.level
    found = [judge_grades(study.samples(model)[-1].once(), study.rows, edges, level) for model in study.models]
    job.write(declared.GRADES, found)


def validation(job: Job) -> None:
    study, found = Study(job), []
    for model in study.models:
        samples, operating, replicates = study.resampled(model)
        design = job.read(declared.DESIGN, model=model)
        found.append(validate(samples[0], operating, design, replicates, study.decision, study.resampling.level))
    job.write(declared.VALIDATION, found)


def comparison(job: Job) -> None:
    """Each model against each earlier one."""
    study, models = Study(job), []
    for model in study.models:
        design, scored = job.read(declared.DESIGN, model=model), job.read(declared.SCORES, model=model)
        models.append(paired_model(*study.resampled(model), design, scored.events_per_parameter, study.decision))
    found = [
        replace(
            compare(model, against, study.resampling.level, study.resampling.seed), where=_where(study, model, against)
        )
        for position, model in enumerate(models)
        for against in models[:position]
    ]
    job.write(declared.COMPARISONS, found)


def _where(study: Study, *pair: PairedModel) -> Region | None:
    plain, flexible = sorted(pair, key=lambda each: each.parts[0].sample.overfits)
    own = plain.parts[0].sample
    if own.overfits or not own.basis.is_learnt_from or not flexible.parts[0].sample.overfits:
        return None
    from fitreport.evaluation.flexibility import region_of_gain  # Late: it loads pandas.

    ours, theirs = (each.parts[-1].sample.once() for each in (flexible, plain))
    source = study.job.read(declared.SOURCES)[flexible.name]
    assert not isinstance(source, str)
    return region_of_gain(ours, theirs, study.frame(source.columns).iloc[ours.positions(study.rows)], study.resampling)


def subgroups(job: Job) -> None:
    study, estimates = Study(job), []
    gaps: list[Gap] = []
    curves: list[GroupCalibration] = []
    pools: list[Pooled] = []
    rows, level = study.rows, study.resampling.level
    for model in study.models:
        samples, operating, replicates = study.resampled(model)
        scored = _scored_rows(study, model, samples)
        own = group_estimates(samples, rows, operating, replicates, study.decision, study.resampling)
        estimates += (own := scored.recounted(own, operating.points[:1], level, by_group=True))
        if any(grouping.reference is not None for grouping in rows.groupings):
            with_all_labels = replace(rows, groupings=scored.groupings)
            gaps += group_gaps(samples, with_all_labels, own, replicates, study.decision, level)
            curves += calibration_by_group(samples[-1], rows, study.resampling)
        if any(grouping.is_pooled for grouping in rows.groupings):
            pools += (row for sample in samples for row in pooled(sample, rows, level))
    groups = describe_groups(rows)
    tests = tuple(compare_groups(groups, estimates, level))
    job.write(
        declared.SUBGROUPS, Subgroups(tuple(groups), tuple(estimates), tests, tuple(gaps), tuple(curves), tuple(pools))
    )


def costs(job: Job) -> None:
    study = Study(job)
    models = [(study.samples(model)[-1], study.operating(model)) for model in study.models]
    job.write(declared.COSTS, compare_costs(models, study.decision, job.read(declared.ALTERNATIVES)))
