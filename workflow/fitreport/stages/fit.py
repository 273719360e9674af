"""Fit one model on the training rows, or take its frozen form or its column of scores, and score all the rows."""

from dataclasses import replace

import numpy as np
import pandas as pd

from fitreport.data.cohort import Rows
from fitreport.data.missing_codes import with_limits
from fitreport.errors import InputError, prefixed
from fitreport.models.classes import file as class_file
from fitreport.models.estimator_scores import from_predictions
from fitreport.models.files.predictor import from_file
from fitreport.models.filling import Filling
from fitreport.models.protocols import Predictor
from fitreport.models.scoring import Scored, predictor_of, ranks_where_possible, scored_by
from fitreport.models.writing.lines import written_out
from fitreport.settings import ModelSettings
from fitreport.stages import declarations as declared
from fitreport.stages.job import Job
from fitreport.stages.study import Study
from fitreport.stored.equations import ClassFileEquation


def run(job: Job) -> None:
    study = Study(job)
    settings = study.settings(job.part)
    source = job.read(declared.SOURCES)[settings.name]
    names = [source] if isinstance(source, str) else source.columns
    used, unused = study.frame(names), study.columns(declared.UNUSED_COLUMNS, names).to_pandas(use_threads=False)
    awaiting = None if len(used) else _awaiting(job, unused)
    frozen = job.read(declared.FROZEN)
    with prefixed(f"Model '{settings.name}': "):
        is_filled = settings.impute and names and (frozen or settings.coefficients)
        filling = _filling(job, str(settings.impute), used, unused, study.rows) if is_filled else None
        if frozen and filling:
            frozen = filling.of_frozen(frozen)
        predictor: Predictor
        if settings.estimator:
            predictor, used, unused = from_predictions(job.read(declared.GIVEN), settings, study.rows, unused)
            awaiting = awaiting and _awaiting(job, unused)
        else:
            frame, rows = awaiting or (used, study.rows)
            loaded = _from_file(job, frame, rows, settings)
            predictor = predictor_of(source, frozen, frame, rows, settings, loaded, None if frozen else filling)
        job.write(
            declared.SCORES, _no_scores(predictor, *awaiting) if awaiting else scored_by(predictor, used, study.rows)
        )
        job.write(declared.UNUSED_SCORES, ranks_where_possible(predictor, unused, settings.per_row))
    written = written_out(predictor.equation, used) if predictor.equation and len(used) else None
    job.write(declared.MODEL_SUMMARY, replace(predictor.summary, written=written))
    job.write(declared.DESIGN, predictor.design)
    equation = predictor.equation
    if frozen and not predictor.summary.is_fitted:
        # It is saved again only with fills, so that `predict` can score as it was judged.
        equation = frozen.equation if filling else None
    frame, rows = awaiting or (used, study.rows)
    job.write(declared.EQUATION, equation and with_limits(equation, frame, rows.cases))


def _filling(job: Job, method: str, used: pd.DataFrame, unused: pd.DataFrame, rows: Rows) -> Filling:
    """It learns from all but the held-out rows. Neither a missing outcome nor censoring changes a row's weight."""
    found = job.read(declared.UNUSED_ROWS)
    everyone, unused = found.everyone or rows, unused.reindex(range(len(found.weight)))
    frame = pd.concat([each for each in (used, unused) if len(each)], ignore_index=True)
    frame = frame.astype({name: "category" for name, column in frame.items() if column.dtype != np.float64})
    learns = np.r_[np.ones(len(used), bool), found.is_pending] & ~everyone.held_out
    return Filling(method, frame[learns], everyone.cases.base_weight[learns])


def _from_file(job: Job, frame: pd.DataFrame, rows: Rows, settings: ModelSettings) -> Predictor | None:
    if (equation := job.read(declared.MODEL_FILE)) is None:
        return None
    if isinstance(equation, ClassFileEquation):
        return class_file.from_file(equation, settings)
    data = job.read(declared.DATA_SUMMARY)
    return from_file(equation, frame, rows.cases, data.positive, data.negative, settings)


def _awaiting(job: Job, unused: pd.DataFrame) -> tuple[pd.DataFrame, Rows]:
    """With no outcomes, these rows show what kind a score is, and the levels of a published equation."""
    found = job.read(declared.UNUSED_ROWS)
    assert found.everyone
    cases = found.everyone.cases.take(found.is_pending)
    return unused.reindex(range(len(found.weight)))[found.is_pending], Rows(cases, np.zeros(len(cases), bool))


def _no_scores(predictor: Predictor, frame: pd.DataFrame, rows: Rows) -> Scored:
    """Scores one row to learn the scale of the scores, and keeps none."""
    if not (usable := predictor.can_score(frame)).any():
        raise InputError("it can score none of the rows. `fitreport predict` gives the reason for each.")
    scores = predictor.score(frame[usable].iloc[:1], rows.cases.row[usable][:1])
    return Scored(predictor.summary.name, scores.take(np.empty(0, int)))
