"""Fits and cross-validates a caller's scikit-learn classifiers in the caller's own process."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from fitreport import artifacts
from fitreport.errors import prefixed
from fitreport.evaluation.cross_validation import relearnt
from fitreport.models.estimator import Cloning
from fitreport.models.out_of_fold import Predictions
from fitreport.models.protocols import weighted
from fitreport.resampling.folds import folds_of
from fitreport.runner.analysis import Analysis, predictions_name
from fitreport.runner.plan import plan_tables
from fitreport.stages import declarations as declared
from fitreport.stages.job import Job, run_stages
from fitreport.stages.store import Memory
from fitreport.stages.study import Study

LONGEST_NAME = 400


def name_of(estimator: Any) -> str:
    """As it prints itself, less any address in memory, which would differ from run to run."""
    return re.sub(r" at 0x\w+", "", " ".join(repr(estimator).split()))[:LONGEST_NAME]


def with_predictions(analysis: Analysis, estimators: Mapping[str, Any]) -> Analysis:
    """`estimators` are by the model's name."""
    store, kept = Memory(plan_tables(analysis, shards=1)), {}
    run_stages(store, ["ingest"])
    for position, name in enumerate(analysis.config.models):
        if name not in estimators:
            continue
        study = Study(job := Job(declared.STAGES["cross_validation"], store, store.read(declared.SHAPE), position))
        formula, rows = job.read(declared.SOURCES)[name], study.rows
        assert not isinstance(formula, str)
        recipe, frame = Cloning(estimators[name], job.read(declared.MODEL)), study.frame(formula.columns)
        with prefixed(f"Model '{name}': "):
            fitted = recipe.fit(*weighted(frame, rows.cases, rows.cases.weight * ~rows.held_out))
            learnt = relearnt(recipe, frame[~rows.held_out], folds_of(job.read(declared.FOLDS), rows), lambda: None)
            kept[predictions_name(position)] = artifacts.to_json(
                Predictions(fitted.score(frame, rows.cases.row).rank, *learnt)
            )
    return replace(analysis, kept=analysis.kept | kept)
