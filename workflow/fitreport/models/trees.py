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
        return booster_of(self.equation.trees)

    def score(self, frame: pd.DataFrame, rows: Ints) -> Scores:
        is_forest = self.equation.trees.kind == "forest"
        found = np.asarray(self._booster.predict(self._filled(frame), raw_score=not is_forest, num_threads=1))
        return Scores((logit(found.clip(EDGE, 1 - EDGE)) if is_forest else found).round(12) + 0.0, "logit")

    def contributions(self, frame: pd.DataFrame, rows: Ints) -> dict[str, Floats]:
        """Each column's Shapley value in each row."""
        found = np.asarray(self._booster.predict(self._filled(frame), pred_contrib=True, num_threads=1))
        return {find_column(name, list(frame)): found[:, k] for k, name in enumerate(self.equation.encoding.names)}

    def _filled(self, frame: pd.DataFrame) -> Floats:
        return filled_features(self.equation.encoding, self.equation.trees, frame)

    def can_score(self, frame: pd.DataFrame) -> Bools:
        return has_known_levels(self.equation.encoding, frame)


def booster_of(trees: Trees) -> lightgbm.Booster:
    # What follows the trees is a record of their settings, which scoring does not need.
    return lightgbm.Booster(model_str=trees.model.partition(END_OF_TREES)[0] + END_OF_TREES)


def filled_features(encoding: Encoding, trees: Trees, frame: pd.DataFrame) -> Floats:
    values = features_of(encoding, frame)
    for column, name in zip(values.T, encoding.names, strict=True):
        column[np.isnan(column)] = trees.fills.get(name, np.nan)
    return values


def has_known_levels(encoding: Encoding, frame: pd.DataFrame) -> Bools:
    return (np.isnan(features_of(encoding, frame)).sum(axis=1) == frame.isna().sum(axis=1)).to_numpy()


class Training:
    """The rows as LightGBM takes them, and the settings that suit them. The recipe gives the target."""

    def __init__(self, formula: Formula, settings: ModelSettings, frame: pd.DataFrame, cases: Cases) -> None:
        assert settings.learner is not None
        self.formula, self.name, self.learner, self.cases = formula, settings.name, settings.learner, cases
        self.is_tuned = self.learner.trees is None and self.learner.kind == "boosting"
        # LightGBM sizes its leaves, bins and bags by rows, so it is given a row for each case.
        places, self.written, self.fold = _rows(cases, self.is_tuned, np.random.default_rng(settings.seed))
        self.encoding = encoding = _encoding(formula, frame.iloc[places])
        self.features = features_of(encoding, frame)[places]
        self.parameters = _parameters(self.learner, self.written, len(encoding.names)) | {"seed": settings.seed % 2**31}
        self.text_columns = {
            column: encoding.levels[quoted(column)] for column in frame if quoted(column) in encoding.levels
        }
        whole = [column for column in encoding.names if column not in self.text_columns and not frame[column].hasnans]
        medians = simple("simple", frame[whole], cases.weight, None).fills
        self.fills = {key: float(each) for key, each in medians.items()}
        self.rounds = 0
        """How many were asked of the last booster that was grown."""

    def grow(self, target: Bools | Ints, **overrides: Any) -> lightgbm.Booster:
        """`target` has a value for each of the `written` cases."""
        parameters, encoding, weight = self.parameters | overrides, self.encoding, self.written.weight
        categories = [k for k, column in enumerate(encoding.formula.factors) if column in encoding.levels]
        rows = lightgbm.Dataset(self.features, target, weight=weight, categorical_feature=categories, params=parameters)
        self.rounds = _tuned(parameters, rows, self.fold) if self.is_tuned else self.learner.trees or FOREST_TREES
        booster = lightgbm.train(parameters, rows, self.rounds)
        if self.learner.kind == "forest":
            _mend_unsplit(booster, float(np.average(target, weights=weight)))
        return booster

    def stored(self, booster: lightgbm.Booster) -> Trees:
        return Trees.of(self.learner.kind, booster.model_to_string(), self.fills)

    def summary(self, boosters: list[lightgbm.Booster], unit: str = "") -> ModelSummary:
        """`unit` follows the number of trees."""
        kind, trees, columns = NAMES[self.learner.kind], counted(self.rounds, "tree") + unit, self.formula.in_full
        account = (
            f"There {'is' if self.rounds == 1 else 'are'} {trees}"
            f"{'' if self.fold is None else ', a number tuned by an inner cross-validation,'} "
            f"of up to {self.parameters['num_leaves']} leaves."
        )
        description = Description(
            phrase=f"{kind} grown here",
            label=kind.removeprefix("a "),
            detail=trees,
            family=kind.capitalize(),
            account=account,
            method=f"was {kind} on {columns}, grown by LightGBM. {account} It {ON_MISSING}.",
            about_kind="Trees can learn their rows by heart, so they are judged only on rows left out.",
            held_elsewhere="where the trees can be had: they are in the results' “models” folder",
            fills=ON_MISSING,
        )
        has_split = any(booster.feature_importance().any() for booster in boosters)
        text = "No tree could split, so every row gets the same probability. Lower `settings.rows_per_leaf`."
        return ModelSummary(
            name=self.name,
            description=description,
            overfits=True,
            is_chosen=True,
            source=columns,
            cases=self.cases.n,
            events=self.cases.events,
            alerts=() if has_split else (Alert("grave", text, self.name),),
        )


@dataclass(frozen=True)
class Growing(Recipe):
    formula: Formula
    settings: ModelSettings

    def fit(self, frame: pd.DataFrame, cases: Cases) -> TreesPredictor:
        training = Training(self.formula, self.settings, frame, cases)
        booster = training.grow(training.written.outcome)
        equation = TreesEquation(
            training.stored(booster), text_columns=training.text_columns, encoding=training.encoding
        )
        return TreesPredictor(training.summary([booster]), equation)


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
    second_commonest = np.sort(np.bincount(cases.strata, counts, 2))[-2]
    if not is_tuned or min(second_commonest, cases.clusters or np.inf) < INNER_FOLDS:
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
