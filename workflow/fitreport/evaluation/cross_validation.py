"""Repeats a recipe, and the picking of its thresholds, without each fold in turn."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Protocol

import numpy as np
import pandas as pd
from scipy.special import ndtr, stdtr

from fitreport.bases import Basis
from fitreport.errors import InputError
from fitreport.estimates import Alert
from fitreport.evaluation import unsteady
from fitreport.evaluation.folded_sample import FoldedSample
from fitreport.evaluation.operating_points import tuned_cuts, with_rule_settled
from fitreport.evaluation.sample import Sample
from fitreport.models.out_of_fold import FoldSummary, OutOfFold
from fitreport.models.protocols import Repeater
from fitreport.models.summary import Test, Trouble
from fitreport.resampling.folds import Folds
from fitreport.resampling.resample import LeftOut, Predictions, Progress, resample
from fitreport.settings import DecisionRule
from fitreport.stats.arrays import Floats
from fitreport.stats.cases import Cases
from fitreport.stats.chance import SHARED_ROWS
from fitreport.stats.scores import Scores
from fitreport.words import some_of

# For each standard error by which the apparent AUC lies above the cross-validated. Chosen by simulation.
WIDER, MOST_WIDER = 0.15, 0.3
Cuts = dict[str, float]
"""One fold's cut at each tuned point."""


class Ranked(Protocol):
    """A sample of any type of outcome, as far as its AUC goes."""

    @property
    def basis(self) -> Basis: ...
    @property
    def cases(self) -> Cases: ...
    @property
    def scores(self) -> Scores: ...
    @property
    def is_unsteady(self) -> bool: ...
    @property
    def auc(self) -> float: ...
    def auc_influence(self) -> Floats: ...


def cross_validate(
    training: Sample,
    recipe: Repeater,
    folds: Folds,
    frame: pd.DataFrame,
    decision: DecisionRule,
    on_progress: Progress = lambda done: None,
) -> OutOfFold:
    """Predicts and flags each fold's rows by what was learnt without them. `frame` holds the recipe's columns."""
    settled = with_rule_settled(training, decision)
    cuts: list[Cuts] = []

    def pick_on_own_rows(fold: Predictions) -> None:
        if folds.settings.is_basis and recipe.ranks_all_rows:
            cuts.append(_cuts_on_own_rows(training, fold, settled))

    found = predict_folds(training.model, recipe, folds, frame, pick_on_own_rows, on_progress)
    sample, left_out = folded(training, found), found.left_out
    if not recipe.ranks_all_rows:
        cuts.extend(_cuts_on_other_folds(sample, folds, decision))
    points = cuts[0] if cuts else ()
    calls = {point: left_out.rank > np.array([each[point] for each in cuts])[left_out.split] for point in points}
    return OutOfFold(with_ranking(found.summary, sample, training, folds), left_out, calls)


def predict_folds(
    model: str,
    recipe: Repeater,
    folds: Folds,
    frame: pd.DataFrame,
    on_fold: Callable[[Predictions], None],
    on_progress: Progress,
) -> OutOfFold:
    """The predictions of the rows left out, with no flags yet. `on_fold` sees each fold's predictions of all rows."""
    settings = folds.settings
    troubles: list[Trouble] = []

    def examined(fold: Predictions) -> Predictions:
        troubles.append(Trouble(int(fold.trouble[0])))
        if Trouble.FAILED in troubles[-1]:
            raise InputError("the fit failed in a fold of the cross-validation. Use fewer terms, or more folds.")
        on_fold(fold)
        return fold

    left_out = LeftOut.of(map(examined, resample(recipe, folds, on_progress)))
    summary = FoldSummary(
        settings.column, folds.count, folds.repeats, settings.is_basis, folds.describe(), folds.are_groups, folds.leans
    )
    alerts = tuple(_alerts(model, troubles, frame, folds))
    return OutOfFold(replace(summary, importance=recipe.importance(), alerts=alerts), left_out, {})


def folded(training: Sample, found: OutOfFold) -> FoldedSample:
    sample = FoldedSample.of(training, found)
    if not sample.cases.has_both_classes:
        raise InputError("the rows that the cross-validation judges have a single class. Change `cross_validation`.")
    return sample


def with_ranking(summary: FoldSummary, sample: Ranked, training: Ranked, folds: Folds) -> FoldSummary:
    """Adds what follows from the AUC in the folds, and from how far the apparent one lies above it."""
    return replace(
        summary,
        widening=_widening(sample, training),
        weakness=_weakness(sample, training, folds),
        against_chance=_against_chance(sample, training),
    )


def _cuts_on_own_rows(training: Sample, fold: Predictions, decision: DecisionRule) -> Cuts:
    """Picks a fold's thresholds on the rows that it learnt from."""
    weight, scores = fold.splits.weight[0], replace(training.scores, rank=fold.rank_in(0))
    cases = replace(training.cases, weight=weight).take(weight > 0)
    return tuned_cuts(replace(training, scores=scores.take(weight > 0), cases=cases), decision)


def _cuts_on_other_folds(sample: FoldedSample, folds: Folds, decision: DecisionRule) -> Iterator[Cuts]:
    """Picks each fold's thresholds on other folds' held-out rows, for a model that overfits its own."""
    decision = with_rule_settled(sample, decision)
    for fold in range(folds.count * folds.repeats):
        usable = (rows for rows in folds.peers(fold, sample.fold) if sample.cases.take(rows).has_both_classes)
        rows = next(usable, np.ones(len(sample.cases), bool))
        yield tuned_cuts(sample.take(rows, folds.weighed(sample.cases.take(rows))), decision)


def _widening(sample: Ranked, training: Ranked) -> float:
    """The more a fit flatters itself, the more it owes to its own rows, and the less the folds' fits speak for it."""
    optimism = training.auc - sample.auc
    error = sample.cases.standard_error(sample.auc_influence())
    if not training.basis.is_learnt_from:
        return 1.0
    return 1 + float(np.clip(WIDER * optimism / error, 0, MOST_WIDER) if error > 0 else MOST_WIDER)


def _weakness(sample: Ranked, training: Ranked, folds: Folds) -> float:
    auc = sample.auc
    if training.is_unsteady:
        return unsteady.weakness(auc, sample.cases.standard_error(sample.auc_influence()))
    # Within groups the AUC lacks what tells them apart, and that loss is no overfitting.
    is_comparable = training.basis.is_learnt_from and not folds.are_groups
    return unsteady.overfitting(training.auc, auc) if is_comparable else 0.0


def _against_chance(sample: Ranked, training: Ranked) -> Test | None:
    """Tests, one-sided, that the AUC is above 0.5. A model that gives every row the same score never passes."""
    cases, gain = sample.cases, sample.auc - 0.5
    if np.isnan(gain):
        return None
    error = SHARED_ROWS * cases.standard_error(sample.auc_influence())
    z = gain / max(error, 1e-9) if np.ptp(training.scores.rank) and gain else -np.inf
    return Test(
        "test of the cross-validated AUC", z, 1, float(stdtr(cases.units - 1, -z) if cases.clusters else ndtr(-z))
    )


def _alerts(model: str, troubles: list[Trouble], frame: pd.DataFrame, folds: Folds) -> Iterator[Alert]:
    if lost := sum(Trouble.LOST_LEVEL in each for each in troubles):
        fault = "a term could not be estimated, as when a level is absent, and was left out"
        yield Alert("note", f"In {lost} of {len(troubles)} folds {fault}.", model)
    present = {str(name): column.notna().to_numpy() for name, column in frame.items() if column.hasnans}
    splits = folds.splits() if present else ()
    empty = [[name for name in present if not (fold.training @ present[name])] for fold in splits]
    if count := sum(map(bool, empty)):
        names = some_of(name for each in empty for name in each)
        yield Alert(
            "caution", f"In {count} of {len(empty)} folds, {names} had no value to learn from, and was left out.", model
        )
