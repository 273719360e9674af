"""Boosted trees and forests, by LightGBM."""

import ast
import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import lightgbm
import numpy as np
import pandas as pd
from scipy.special import logit

from fitreport.errors import InputError
from fitreport.estimates import Alert
from fitreport.formula import Encoding, Formula
from fitreport.formula.categories import Category
from fitreport.formula.expressions import columns_in, tree_of
from fitreport.formula.learning import levels_of
from fitreport.formula.names import find_column, quoted
from fitreport.formula.records import Part
from fitreport.models.counts import written_out
from fitreport.models.equation import fitted_earlier, frozen_description
from fitreport.models.features import features_of
from fitreport.models.imputation import simple
from fitreport.models.protocols import Predictor, Recipe
from fitreport.models.summary import Description, ModelSummary
from fitreport.numbers import counted
from fitreport.resampling.folds import dealt
from fitreport.settings import Learner, ModelSettings
from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.cases import Cases
from fitreport.stats.scores import Scores
from fitreport.stored.equations import Trees, TreesEquation
from fitreport.stored.frozen import FrozenModel
from fitreport.stored.tree_text import END_OF_TREES

MOST_BOOSTED, FOREST_TREES, INNER_FOLDS, PATIENCE = 500, 200, 3, 20
MOST_WRITTEN_OUT = 200_000
# A forest's share of events can be exactly 0 or 1, which no sample could support.
EDGE = 1e-3
NAMES = {"boosting": "boosted trees", "forest": "a random forest"}
ON_MISSING = "sends a gap down whichever branch suited the training rows or, if they had none, takes the median"
# One thread and a fixed order of work give the same trees on any machine's cores.
REPEATABLE = {"num_threads": 1, "deterministic": True, "force_col_wise": True, "verbosity": -1}


@dataclass(frozen=True)
class TreesPredictor(Predictor):
    """A fit and its frozen form both score from the stored text, so their probabilities agree to the last bit."""

    summary: ModelSummary
    equation: TreesEquation

    @cached_property
    def _booster(self) -> lightgbm.Booster:
        # What follows the trees is a record of their settings, which scoring does not need.
        return lightgbm.Booster(model_str=self.equation.trees.model.partition(END_OF_TREES)[0] + END_OF_TREES)

    def score(self, frame: pd.DataFrame, rows: Ints) -> Scores:
        is_forest = self.equation.trees.kind == "forest"
        found = np.asarray(self._booster.predict(self._filled(frame), raw_score=not is_forest, num_threads=1))
        return Scores((logit(found.clip(EDGE, 1 - EDGE)) if is_forest else found).round(12) + 0.0, "logit")

    def contributions(self, frame: pd.DataFrame, rows: Ints) -> dict[str, Floats]:
        """Each column's Shapley value in each row."""
        found = np.asarray(self._booster.predict(self._filled(frame), pred_contrib=True, num_threads=1))
        return {find_column(name, list(frame)): found[:, k] for k, name in enumerate(self.equation.encoding.names)}

    def _filled(self, frame: pd.DataFrame) -> Floats:
        values = features_of(self.equation.encoding, frame)
        for column, name in zip(values.T, self.equation.encoding.names, strict=True):
            column[np.isnan(column)] = self.equation.trees.fills.get(name, np.nan)
        return values

    def can_score(self, frame: pd.DataFrame) -> Bools:
        return (np.isnan(features_of(self.equation.encoding, frame)).sum(axis=1) == frame.isna().sum(axis=1)).to_numpy()


@dataclass(frozen=True)
class Growing(Recipe):
    formula: Formula
    settings: ModelSettings

    def fit(self, frame: pd.DataFrame, cases: Cases) -> TreesPredictor:
        learner, name = self.settings.learner, self.settings.name
        assert learner is not None
        is_tuned = learner.trees is None and learner.kind == "boosting"
        # LightGBM sizes its leaves, bins and bags by rows, so it is given a row for each case.
        places, written, fold = _rows(cases, is_tuned, np.random.default_rng(self.settings.seed))
        encoding = _encoding(self.formula, frame.iloc[places])
        parameters = _parameters(learner, written, len(encoding.names)) | {"seed": self.settings.seed % 2**31}
        rows = lightgbm.Dataset(
            features_of(encoding, frame)[places],
            written.outcome,
            weight=written.weight,
            categorical_feature=[k for k, column in enumerate(encoding.formula.factors) if column in encoding.levels],
            params=parameters,
        )
        trees = _tuned(parameters, rows, fold) if is_tuned else learner.trees or FOREST_TREES
        booster = lightgbm.train(parameters, rows, trees)
        if learner.kind == "forest":
            _mend_unsplit(booster, cases.events / cases.n)
        text_columns = {
            column: encoding.levels[quoted(column)] for column in frame if quoted(column) in encoding.levels
        }
        whole = [column for column in encoding.names if column not in text_columns and not frame[column].hasnans]
        fills = {key: float(each) for key, each in simple("simple", frame[whole], cases.weight, None).fills.items()}
        grown = Trees.of(learner.kind, booster.model_to_string(), fills)
        equation = TreesEquation(grown, text_columns=text_columns, encoding=encoding)
        account = (
            f"There {'is' if trees == 1 else 'are'} {counted(trees, 'tree')}"
            f"{'' if fold is None else ', a number tuned by an inner cross-validation,'} "
            f"of up to {parameters['num_leaves']} leaves."
        )
        description = Description(
            phrase=f"{NAMES[learner.kind]} grown here",
            label=NAMES[learner.kind].removeprefix("a "),
            detail=counted(trees, "tree"),
            family=NAMES[learner.kind].capitalize(),
            account=account,
            method=f"was {NAMES[learner.kind]} on {self.formula.in_full}, grown by LightGBM. "
            f"{account} It {ON_MISSING}.",
            about_kind="Trees can learn their rows by heart, so they are judged only on rows left out.",
            held_elsewhere="where the trees can be had: they are in the results' “models” folder",
            fills=ON_MISSING,
        )
        text = "No tree could split, so every row gets the same probability. Lower `settings.rows_per_leaf`."
        summary = ModelSummary(
            name=name,
            description=description,
            overfits=True,
            is_chosen=True,
            source=self.formula.in_full,
            cases=cases.n,
            events=cases.events,
            alerts=() if booster.feature_importance().any() else (Alert("grave", text, name),),
        )
        return TreesPredictor(summary, equation)


def from_frozen(model: FrozenModel, equation: TreesEquation, settings: ModelSettings) -> TreesPredictor:
    name, origin, columns = NAMES[equation.trees.kind], fitted_earlier(model), equation.formula.in_full
    description = frozen_description(
        model,
        settings,
        origin,
        "trees",
        phrase=f"{name}, {origin} and not refitted here",
        label=f"frozen {name.removeprefix('a ')}",
        family=f"{name.capitalize()}, frozen",
        method=f"was {name} on {columns}, {origin} and then frozen. Nothing was refitted.",
        held_elsewhere="where the frozen trees can be had",
        fills=ON_MISSING,
    )
    summary = ModelSummary(name=settings.name, source=columns, description=description, is_fitted=False)
    return TreesPredictor(summary, equation)


def _parameters(learner: Learner, cases: Cases, columns: int) -> dict[str, Any]:
    is_forest = learner.kind == "forest"
    per_leaf = learner.rows_per_leaf or int(np.clip(cases.n // 20, 3, 10 if is_forest else 20))
    # Where there were too many cases to write out, each row stands for several.
    per_leaf = max(round(per_leaf * len(cases) / cases.n), 1)
    shared = REPEATABLE | {"min_data_in_leaf": per_leaf, "min_data_per_group": per_leaf, "min_data_in_bin": 1}
    shared |= {"feature_pre_filter": False, "max_bin": int(np.clip(len(cases) // 10, 32, 255))}
    if is_forest:
        # With squared error and no penalty each leaf is a share of events, and the forest their mean.
        shares = {"bagging_fraction": 0.632, "bagging_freq": 1, "feature_fraction_bynode": max(columns**-0.5, 1 / 3)}
        kind = {"boosting": "rf", "objective": "regression", "cat_l2": 0}
        return shared | shares | kind | {"num_leaves": learner.leaves or 256}
    leaves = learner.leaves or (4 if cases.n < 1000 else 8 if cases.n < 4000 else 16)
    return shared | {
        "objective": "binary",
        "num_leaves": leaves,
        "learning_rate": learner.learning_rate,
        "lambda_l2": 1,
    }


def _rows(cases: Cases, is_tuned: bool, random: np.random.Generator) -> tuple[Ints, Cases, Ints | None]:
    """The cases written out: each one's place among the rows, and its inner fold if there are enough to tune on."""
    counts = cases.weight if cases.weighting == "frequency" else np.ones(len(cases))
    if not is_tuned or min(counts @ cases.outcome, counts @ ~cases.outcome, cases.clusters or np.inf) < INNER_FOLDS:
        return *written_out(cases, MOST_WRITTEN_OUT), None
    shares = np.column_stack([*dealt(cases, INNER_FOLDS, random)])
    row, fold = np.nonzero(shares)
    places, written = written_out(replace(cases.take(row), weight=shares[row, fold]), MOST_WRITTEN_OUT)
    return row[places], written, fold[places]


def _tuned(parameters: dict[str, Any], rows: lightgbm.Dataset, fold: Ints | None) -> int:
    """The number of trees with the least log loss on the inner folds."""
    if fold is None:
        return MOST_BOOSTED // 10
    folds = [(np.flatnonzero(fold != each), np.flatnonzero(fold == each)) for each in range(INNER_FOLDS)]
    stop = lightgbm.early_stopping(PATIENCE, verbose=False)
    return len(next(iter(lightgbm.cv(parameters, rows, MOST_BOOSTED, folds, callbacks=[stop]).values())))  # type: ignore[arg-type]


def _mend_unsplit(forest: lightgbm.Booster, event_rate: float) -> None:
    """LightGBM leaves a tree that found no split at about 0, and averages it in. It should give the event rate."""
    for tree in re.findall(r"^Tree=(\d+)\nnum_leaves=1$", forest.model_to_string(), re.MULTILINE):
        forest.set_leaf_output(int(tree), 0, event_rate)


def _encoding(formula: Formula, frame: pd.DataFrame) -> Encoding:
    """One design column for each of the data's."""
    for term in formula.terms:
        tree = tree_of(term[0])
        is_column = isinstance(tree, ast.Name) or columns_in(tree)[0].id in formula.categorical
        if len(term) > 1 or not is_column:
            raise InputError(
                f"trees find curves and interactions themselves. In place of {':'.join(term)}, name its columns."
            )
    if not formula.columns:
        raise InputError("trees need a predictor. Name one.")
    levels = {}
    for name in (name for name in formula.columns if frame[name].dtype != np.float64):
        column = frame[name].dropna().cat
        levels[quoted(name)] = levels_of(name, Category(column.codes.to_numpy(), tuple(column.categories)), fewest=0)
    factors = tuple(map(quoted, formula.columns))
    formula = replace(formula, terms=tuple((factor,) for factor in factors))
    return Encoding(formula, formula.columns, formula.columns, tuple((Part(each, 0),) for each in factors), levels, {})


RECIPE = Growing
