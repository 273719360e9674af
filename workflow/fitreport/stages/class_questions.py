"""The stages that put the yes/no questions of calibration and subgroups to each of several classes."""

from fitreport.evaluation.classes.calibration import calibrate_classes
from fitreport.evaluation.classes.groups import class_subgroups
from fitreport.stages import declarations as declared
from fitreport.stages.class_study import ClassStudy
from fitreport.stages.job import Job


def calibration(job: Job) -> None:
    study = ClassStudy(job)
    found = [calibrate_classes(study.class_samples(at), study.resampling, study.out_of_bag(at)) for at in study.models]
    job.write(declared.CLASS_CALIBRATION, found)


def subgroups(job: Job) -> None:
    study = ClassStudy(job)
    found = class_subgroups(map(study.class_samples, study.models), study.rows, study.resampling.level)
    job.write(declared.CLASS_SUBGROUPS, found)
