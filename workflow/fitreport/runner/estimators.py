"""Gets the predictions of a caller's scikit-learn classifiers, in the caller's own process."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from fitreport import artifacts
from fitreport.data.cohort import Rows, Unused
from fitreport.errors import InputError, prefixed
from fitreport.models.classes import estimator as classes
from fitreport.models.cloning import is_fitted, seeded
from fitreport.models.estimator import EACH_CLASS, Cloning, as_fitted
from fitreport.models.out_of_fold import EstimatorRanks, Importance
from fitreport.models.protocols import Predictor, weighted
from fitreport.models.repeaters import WholeFits
from fitreport.resampling.folds import folds_of
from fitreport.resampling.holdout import Holdout
from fitreport.resampling.resample import LeftOut, resample
from fitreport.runner.analysis import Analysis, predictions_name
from fitreport.runner.own_columns import OwnColumns
from fitreport.runner.plan import plan_tables
from fitreport.stages import declarations as declared
from fitreport.stages.graph import STAGES
from fitreport.stages.job import Job, run_stages
from fitreport.stages.store import Memory
from fitreport.stages.study import Study
from fitreport.stats.arrays import Floats

LONGEST_NAME = 400


def keys_of(model: Mapping[str, Any]) -> dict[str, Any]:
    """What the config records of a model with an estimator: its name, whether it is refitted, and its columns."""
    estimator = model["estimator"]
    # As it prints itself, less any address in memory, which would differ from run to run.
    keys: dict[str, Any] = {"estimator": re.sub(r" at 0x\w+", "", " ".join(repr(estimator).split()))[:LONGEST_NAME]}
    if model.get("refit") is None:
        keys["refit"] = not is_fitted(estimator)
    if model.get("columns") is None and hasattr(estimator, "feature_names_in_"):
        keys["columns"] = [str(name) for name in estimator.feature_names_in_]
    return keys


def with_predictions(analysis: Analysis, estimators: Mapping[str, Any], data: Any) -> Analysis:
    """`estimators` are by the model's name, and `data` is as the caller gave it."""
    store, kept, columns = Memory(plan_tables(analysis, shards=1)), {}, OwnColumns(analysis, data)
    run_stages(store, ["ingest"])
    for position, name in enumerate(analysis.config.models):
        if name in estimators:
            with prefixed(f"Model '{name}': "), seeded(analysis.config.bootstrap.seed):
                found = _predictions(estimators[name], position, store, columns)
            kept[predictions_name(position)] = artifacts.to_json(found)
    return replace(analysis, kept=analysis.kept | kept)


def _predictions(estimator: Any, position: int, store: Memory, columns: OwnColumns) -> EstimatorRanks:
    study = Study(job := Job(STAGES["fit"], store, store.read(declared.SHAPE), position))
    settings, rows, unused = job.read(declared.MODEL), study.rows, job.read(declared.UNUSED_ROWS)
    formula, config = job.read(declared.SOURCES)[settings.name], columns.analysis.config
    assert not isinstance(formula, str)
    read, everyone = study.frame(formula.columns), unused.everyone or rows
    if len(everyone.cases) > len(rows.cases):
        rest = study.columns(declared.UNUSED_COLUMNS, formula.columns).to_pandas()
        read = _stacked(read, rest) if len(read) else rest
    both = columns.of(read, everyone.cases.row, everyone.held_out)
    frame, event_class = both.iloc[: len(rows.cases)], ""
    importance: tuple[Importance, ...]
    fitted: Predictor
    if (is_given := config.models[settings.name].is_given) and settings.classes:
        fitted, out_of_fold, importance, event_class = (
            classes.as_fitted(estimator, settings),
            np.empty(0),
            (),
            EACH_CLASS,
        )
    elif is_given:
        summary = store.read(declared.DATA_SUMMARY)
        positive, negative = summary.positive or config.data.positive, summary.negative or config.data.negative
        fitted = as_fitted(estimator, settings, positive or (), negative or ())
        out_of_fold, importance, event_class = np.empty(0), (), fitted.event_class
    else:
        recipe = (classes.CloningForClasses if settings.classes else Cloning)(estimator, settings)
        folds = folds_of(store.read(declared.FOLDS), rows)
        [split] = Holdout(rows).splits()
        fitted = recipe.fit(*weighted(frame, rows.cases, split.training))
        fits = WholeFits(recipe, frame[~rows.held_out], folds, settings.per_row)
        out_of_fold, importance = LeftOut.of(resample(fits, folds)).rank, fits.importance()
    rank = fitted.score(frame, rows.cases.row).rank if len(frame) else np.empty(0)
    others = _of_unused(fitted, both.iloc[len(frame) :], everyone, unused, settings.per_row)
    places = np.unique(np.nonzero(~np.isnan(others))[0])
    return EstimatorRanks(rank, out_of_fold, importance, places.tolist(), others[places].tolist(), event_class)


def _stacked(used: pd.DataFrame, rest: pd.DataFrame) -> pd.DataFrame:
    both = pd.concat([used, rest], ignore_index=True)
    return both.astype({name: "category" for name in both if both[name].dtype != np.float64})


def _of_unused(
    fitted: Predictor, frame: pd.DataFrame, everyone: Rows, unused: Unused, per_row: tuple[int, ...]
) -> Floats:
    """A row that was dropped may be one that the estimator cannot take, and is then left with NaN.

    So may one that awaits its outcome, but only for a missing value.
    """
    ranks, rows = np.full((len(frame), *per_row), np.nan), everyone.cases.row[len(everyone.cases) - len(frame) :]
    has_missing, is_pending = frame.isna().any(axis=1).to_numpy(), unused.is_pending[: len(frame)]
    if (needed := is_pending & ~has_missing).any():
        ranks[needed] = fitted.score(frame[needed], rows[needed]).rank
    for among in (~is_pending & ~has_missing, has_missing):
        if among.any():
            with suppress(InputError):
                ranks[among] = fitted.score(frame[among], rows[among]).rank
    return ranks
