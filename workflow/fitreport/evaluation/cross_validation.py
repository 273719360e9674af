"""Repeats a recipe, and the picking of its thresholds, without each fold in turn."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import ndtr, stdtr

from fitreport.errors import InputError, prefixed
from fitreport.estimates import Alert
from fitreport.evaluation.operating_points import tuned_cuts, with_rule_settled
from fitreport.evaluation.sample import Sample, cross_validated
from fitreport.models.out_of_fold import FoldSummary, Importance, OutOfFold
from fitreport.models.protocols import Recipe, weighted
from fitreport.models.refits import Repeater
from fitreport.models.summary import Test, Trouble
from fitreport.resampling.folds import Folds
from fitreport.settings import DecisionRule
from fitreport.stats.arrays import Floats
from fitreport.stats.cases import Cases
from fitreport.stats.chance import SHARED_ROWS
from fitreport.words import some_of

# Each column is shuffled often enough to change about so many rows, and in no more rows than that.
ROWS_SHUFFLED, MOST_SHUFFLES = 5000, 5
# For each standard error by which the apparent AUC lies above the cross-validated. Chosen by simulation.
WIDER, MOST_WIDER = 0.15, 0.3
Tick = Callable[[], None]


def refitted(
    training: Sample, repeater: Repeater | None, folds: Folds, decision: DecisionRule, tick: Tick
) -> OutOfFold:
    """Each fold's thresholds are picked on the rows that it learnt from. With no `repeater`, they alone are learnt."""
    ranks, cuts, troubles = [], [], []
    decision = with_rule_settled(training, decision)
    for fold in folds:
        scores = training.scores
        if repeater:
            refit = repeater.refit(fold.weight[None])
            scores = replace(scores, rank=refit.rank[0].round(10))
            troubles.append(Trouble(int(refit.trouble[0])))
        ranks.append(scores.rank[fold.left_out > 0])
        if folds.settings.is_basis:
            used = fold.weight > 0
            cases = replace(training.cases, weight=fold.weight).take(used)
            cuts.append(tuned_cuts(replace(training, scores=scores.take(used), cases=cases), decision))
        tick()
    if any(Trouble.FAILED in each for each in troubles):
        raise InputError("the fit failed in a fold of the cross-validation. Use fewer terms, or more folds.")
    found = _with_calls(_stacked(folds, np.concatenate(ranks)), cuts)
    lost = sum(Trouble.LOST_LEVEL in each for each in troubles)
    text = (
        f"In {lost} of {len(ranks)} folds a term could not be estimated, as when a level is absent, and was left out."
    )
    return replace(found, summary=replace(found.summary, alerts=(Alert("note", text, training.model),) * bool(lost)))


def relearnt(recipe: Recipe, frame: pd.DataFrame, folds: Folds, tick: Tick) -> tuple[Floats, tuple[Importance, ...]]:
    """The ranks of the rows left out, by whole new fits; and from the first repeat, each column's importance."""
    cases, ranks, rises, places, weights = folds.cases, [], [], [], []
    random = np.random.default_rng(folds.settings.seed)
    is_counted = cases.weighting == "frequency"
    size = round(cases.n) if is_counted else len(cases)
    shuffles, stride = int(np.clip(ROWS_SHUFFLED // size, 1, MOST_SHUFFLES)), size // ROWS_SHUFFLED + 1
    for fold in folds:
        with prefixed("in a fold of the cross-validation, "):
            predictor, rows = recipe.fit(*weighted(frame, cases, fold.weight)), np.flatnonzero(fold.left_out)
            scores = predictor.score(frame.iloc[rows], cases.row[rows]) if len(rows) else None
        ranks.append(scores.rank if scores else np.empty(0))
        if scores and not fold.repeat:
            # Each of the cases that a row counts is shuffled on its own.
            passed = np.cumsum(fold.left_out[rows] if is_counted else np.ones(len(rows)))
            taken = np.searchsorted(passed, np.arange(0, passed[-1], stride), "right")
            before, rows = scores.log_likelihood(cases.outcome[rows])[taken], rows[taken]
            again, rise = np.tile(rows, shuffles), []
            for name, column in frame.items():
                donors = random.choice(len(cases), len(again), p=fold.weight / fold.weight.sum())
                shuffled = frame.iloc[again].copy()
                shuffled[name] = column.array[donors]
                after = predictor.score(shuffled, cases.row[again]).log_likelihood(cases.outcome[again])
                rise.append(before - after.reshape(shuffles, -1).mean(axis=0))
            rises.append(rise)
            places.append(rows)
            weights.append(np.ones(len(rows)) if is_counted else fold.left_out[rows])
        tick()
    judged = replace(cases.take(np.concatenate(places)), weight=np.concatenate(weights))
    importance = (_mean(str(name), rise, judged) for name, rise in zip(frame.columns, np.hstack(rises), strict=True))
    return np.concatenate(ranks), tuple(sorted(importance, key=lambda each: -each.rise))


def of_memoriser(
    training: Sample, rank: Floats, importance: tuple[Importance, ...], folds: Folds, decision: DecisionRule
) -> OutOfFold:
    """Its scores of its own rows would mislead, so a fold's thresholds are picked on the other folds' held-out ones.

    Forward in time, only the earlier folds are used where there are any.
    """
    found, cuts = _stacked(folds, rank), []
    whole = cross_validated(training, found)
    decision = with_rule_settled(whole, decision)
    for fold in range(folds.count * folds.repeats):
        others = (found.fold // folds.count == fold // folds.count) & (found.fold != fold)
        earlier = others & (found.fold < fold) & (folds.settings.kind == "forward")
        choices = (earlier, others, np.ones(len(rank), bool))
        rows = next((each for each in choices if whole.cases.take(each).has_both_classes), choices[-1])
        cases = whole.cases.take(rows)
        if folds.blocks is not None and (own := cases.with_own_censoring()).reaches_horizon:
            cases = own
        cuts.append(tuned_cuts(Sample(whole.model, whole.basis, whole.scores.take(rows), cases), decision))
    return replace(_with_calls(found, cuts), summary=replace(found.summary, importance=importance))


def judged(found: OutOfFold, training: Sample, frame: pd.DataFrame, folds: Folds) -> OutOfFold:
    """With the test against chance, and the warnings about the folds."""
    sample = cross_validated(training, found)
    if not sample.cases.has_both_classes:
        raise InputError("the rows that the cross-validation judges have a single class. Change `cross_validation`.")
    alerts = (*found.summary.alerts, *_alerts(training.model, frame, folds))
    test, widening = _against_chance(sample, training), _widening(sample, training)
    return replace(found, summary=replace(found.summary, widening=widening, against_chance=test, alerts=alerts))


def _widening(sample: Sample, training: Sample) -> float:
    """The more a fit flatters itself, the more it owes to its own rows, and the less the folds' fits speak for it."""
    gap = training.statistics().auc.item() - sample.statistics().auc.item()
    error = sample.cases.standard_error(sample.auc_influence())
    if not training.basis.is_learnt_from:
        return 1.0
    return 1 + float(np.clip(WIDER * gap / error, 0, MOST_WIDER) if error > 0 else MOST_WIDER)


def _against_chance(sample: Sample, training: Sample) -> Test | None:
    """One-sided. A model that gives every row the same score beats nothing, whatever its folds did."""
    cases, gain = sample.cases, sample.statistics().auc.item() - 0.5
    if np.isnan(gain):
        return None
    error = SHARED_ROWS * cases.standard_error(sample.auc_influence())
    z = gain / max(error, 1e-9) if np.ptp(training.scores.rank) and gain else -np.inf
    return Test(
        "test of the cross-validated AUC", z, 1, float(stdtr(cases.units - 1, -z) if cases.clusters else ndtr(-z))
    )


def _alerts(model: str, frame: pd.DataFrame, folds: Folds) -> Iterator[Alert]:
    present = {str(name): column.notna().to_numpy() for name, column in frame.items() if column.hasnans}
    empty = [[name for name in present if not (fold.weight @ present[name])] for fold in folds] if present else []
    if count := sum(map(bool, empty)):
        names = some_of(name for each in empty for name in each)
        yield Alert(
            "caution", f"In {count} of {len(empty)} folds, {names} had no value to learn from, and was left out.", model
        )


def _stacked(folds: Folds, rank: Floats) -> OutOfFold:
    places, weights = zip(
        *((rows := np.flatnonzero(each.left_out), each.left_out[rows]) for each in folds), strict=True
    )
    settings, fold = folds.settings, np.repeat(np.arange(len(places)), [len(each) for each in places])
    if len(rank) != len(fold):
        raise InputError("its predictions are of other folds. Run it from Python again.")
    summary = FoldSummary(settings.kind, settings.column, folds.count, folds.repeats, settings.is_basis)
    return OutOfFold(summary, np.concatenate(places), np.concatenate(weights), fold, rank, {})


def _with_calls(found: OutOfFold, cuts: list[dict[str, float]]) -> OutOfFold:
    calls = {
        point: found.rank > np.array([each[point] for each in cuts])[found.fold] for point in (cuts[0] if cuts else ())
    }
    return replace(found, calls=calls)


def _mean(column: str, rise: Floats, cases: Cases) -> Importance:
    mean = float(cases.weight @ rise / cases.n)
    return Importance(column, mean, cases.standard_error(rise - mean) / cases.n)
