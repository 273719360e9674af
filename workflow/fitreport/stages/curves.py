"""Fit each model's calibration curve, by which the run can serve as a baseline."""

from dataclasses import replace

import numpy as np

from fitreport.bases import Basis
from fitreport.errors import InputError
from fitreport.evaluation.risk_curve import curve_of
from fitreport.evaluation.sample import Sample
from fitreport.models.summary import Trouble
from fitreport.resampling.folds import folds_of
from fitreport.resampling.resample import LeftOut, Predictions, resample
from fitreport.settings import FoldSettings
from fitreport.stages import declarations as declared
from fitreport.stages.job import Job
from fitreport.stages.repeating import repeater_of
from fitreport.stages.study import Study
from fitreport.stats.arrays import Ints
from fitreport.stats.risk_curve import RARER_FOR_KNOTS


def run(job: Job) -> None:
    study, found = Study(job), {}
    periods = next((each.codes for each in study.rows.groupings if each.is_time), None)
    for model in study.models:
        if unseen := _not_learnt_from(study, model):
            sample, places = unseen
            cut = study.operating(model).points[0].cut
            if curve := curve_of(sample, cut, None if periods is None else periods[places]):
                found[sample.model] = curve
    job.write(declared.CURVES, found)


def _not_learnt_from(study: Study, model: int) -> tuple[Sample, Ints] | None:
    """Predictions of rows that were not learnt from, with the rows' positions. Folds are drawn if the run has none."""
    sample = study.samples(model)[-1].once()
    places = sample.positions(study.rows)
    if not sample.basis.is_learnt_from:
        return sample, places
    if sample.cases.rarer < min(RARER_FOR_KNOTS.values()):
        return None
    folds = study.job.read(declared.OUT_OF_FOLD, model=model) if study.job.has(declared.OUT_OF_FOLD) else None
    if folds:
        left_out, is_kept = folds.left_out, folds.left_out.split < folds.summary.folds
    elif drawn := _by_new_folds(study, model, sample):
        left_out, is_kept = drawn, np.ones(len(drawn.place), bool)
    else:
        return None
    place = left_out.place[is_kept]
    cases = replace(sample.cases.take(place), weight=left_out.weight[is_kept])
    scores = replace(sample.scores, rank=left_out.rank[is_kept])
    return Sample(sample.model, Basis.CROSS_VALIDATED, scores, cases), places[place]


def _by_new_folds(study: Study, model: int, training: Sample) -> LeftOut | None:
    """None if the model cannot be fitted in every fold."""
    if (recipe := repeater_of(study, model, training)) is None:
        return None
    plan, failures = folds_of(FoldSettings(repeats=1, seed=study.resampling.seed), study.rows), []

    def noted(fold: Predictions) -> Predictions:
        failures.append(Trouble.FAILED in Trouble(int(fold.trouble[0])))
        return fold

    try:
        left_out = LeftOut.of(map(noted, resample(recipe, plan)))
    except InputError:
        return None
    return None if any(failures) else left_out
