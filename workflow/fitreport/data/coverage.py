"""Whether the rows that are judged stand for the file: those with no score, and those with no outcome."""

from collections.abc import Iterator
from dataclasses import replace
from math import inf, sqrt

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from fitreport.data.cohort import Coverage
from fitreport.data.columns import Column
from fitreport.data.exclusions import LARGE_LOSS, LARGE_SHIFT, shift_in_rate, z_of
from fitreport.data.levels import codes_of
from fitreport.data.plan import Plan
from fitreport.data.sheet import Sheet
from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.cases import Cases, Weighting, effective_size

BINS, LEVEL = 10, 0.01
FEWEST_EXPECTED = 5
"""Levels that should hold fewer rows of either kind are pooled, or the chi-square test would not hold."""
SMALLEST_DISTANCE = 0.0025
"""The chi-square distance between two distributions whose means are a twentieth of a standard deviation apart."""


def coverage_of(sheet: Sheet, scored: Bools, plan: Plan, weighting: Weighting) -> Coverage:
    """`scored` marks the rows that lack nothing, unless it be their outcome."""
    # A row whose weight is missing stands for one case.
    weight = np.ones(len(scored)) if plan.roles.weight is None else sheet.amounts[plan.roles.weight]
    usual = float(np.nanmean(weight)) if weighting == "sampling" else np.maximum(sheet.in_file, 1)
    weight = np.where(np.isnan(weight), usual, weight)
    wanted = weight > 0
    if (wanted & ~sheet.unripe).any():
        wanted &= ~sheet.unripe
    known, events = wanted & sheet.outcome.known, sheet.outcome.contrasts.values()
    # Sampling weights may hide a loss of rows, or show one that the rows do not.
    counts = [weight, np.ones(len(weight))] if weighting == "sampling" else [weight]
    unscored = max(
        float(each @ (rows & ~scored) / (each @ rows)) for each in counts for rows in (wanted, known) if rows.any()
    )
    if not known.any():
        return Coverage(unscored)
    shift = max(
        _shift(each[known], event[known], scored[known], weighting, len(events)) for each in counts for event in events
    )
    found, rows = Coverage(unscored, shift > LARGE_SHIFT), wanted & scored
    if known[rows].all():
        return found
    cluster = (
        None
        if plan.roles.cluster is None
        else np.unique(sheet.labels[plan.roles.cluster].codes[rows], return_inverse=True)[1]
    )
    has_outcome = Cases(known[rows], weight[rows], sheet.row[rows], weighting, cluster if np.any(cluster) else None)
    return _with_outcomes_examined(found, sheet.take(rows), has_outcome, plan)


def _shift(weight: Floats, event: Bools, scored: Bools, weighting: Weighting, classes: int) -> float:
    if weighting == "sampling":
        weight = weight * effective_size(weight) / weight.sum()
    if scored.all():
        return 0.0
    return shift_in_rate(
        float(weight.sum()), float(weight @ event), float(weight @ scored), float(weight @ (scored & event)), classes
    )


def _with_outcomes_examined(found: Coverage, sheet: Sheet, has_outcome: Cases, plan: Plan) -> Coverage:
    """The `outcome` of these cases is whether the row has one."""
    lacking = max(1 - has_outcome.events / has_outcome.n, 0)
    events = [event for event in sheet.outcome.contrasts.values() if event.any()]
    biases = [_bias(sheet, event, has_outcome) for event in events] or [(0.0, inf)]
    z = z_of(LEVEL, len(biases))
    # That of a class which is surely off, or else of the one that may be furthest off.
    is_selective, _, bias, error = max(
        (abs(bias) > max(LARGE_SHIFT, z * error), abs(bias) + z * error, bias, error) for bias, error in biases
    )
    if lacking > LARGE_LOSS and not is_selective:
        p_values = [_p_of_difference(codes_of(column, BINS), has_outcome) for column in _traits(sheet, plan)]
        is_selective = min(p_values) * len(p_values) < LEVEL
    return replace(found, no_outcome=lacking, is_selective=bool(is_selective), bias=bias, bias_error=error)


def _bias(sheet: Sheet, event: Bools, has_outcome: Cases) -> tuple[float, float]:
    """How far the rarer class's share is off among the rows with an outcome, relative to itself, with its error.

    If one class is reported sooner, those rows lean its way in whatever tells the classes apart. Their lean, over the
    distance between the classes, is the excess of events.
    """
    known, weight = has_outcome.outcome, has_outcome.weight
    events, others = weight * (known & event), weight * (known & ~event)
    rate, risk = events.sum() / has_outcome.events, np.zeros(len(known))
    for column in sheet.columns.values():
        if (values := _standardised(column, events, others)) is not None:
            risk += values * (np.average(values, weights=events) - np.average(values, weights=others))
    if (distance := np.average(risk, weights=events) - np.average(risk, weights=others)) < 1e-12:
        return 0.0, inf
    share = has_outcome.events / has_outcome.n
    terms = (known / share - 1) * (risk - np.average(risk, weights=weight)) / has_outcome.n
    lean = float(weight @ terms)
    # By chance alone, which holds however few rows lack an outcome.
    spread = np.cov(risk, aweights=weight, ddof=0)
    error = sqrt(spread * (1 - share) / share / has_outcome.effective_cases)
    if not has_outcome.independent:
        error = max(error, has_outcome.standard_error(terms - lean / has_outcome.n))
    scale, most = distance * min(rate, 1 - rate), 1 - share
    return float(np.clip(lean / distance, -most, most) * distance / scale), float(error / scale)


def _standardised(column: Column, events: Floats, others: Floats) -> Floats | None:
    """A number by its bins, and a category by its levels' event rates. None if it does not vary."""
    codes = codes_of(column, BINS)
    if isinstance(column, pd.Categorical):
        # Ten rows at the overall rate keep a rare level from standing out.
        prior = 10 * np.median((events + others)[events + others > 0])
        rate = events.sum() / (events + others).sum()
        values = ((np.bincount(codes, events) + prior * rate) / (np.bincount(codes, events + others) + prior))[codes]
    else:
        values = np.where(codes > 0, codes, codes.mean())
    return values / values.std() if values.std() > 1e-12 else None


def _traits(sheet: Sheet, plan: Plan) -> Iterator[Column]:
    yield from sheet.columns.values()
    yield from (labels for name, labels in sheet.labels.items() if name != plan.roles.cluster)
    if sheet.dates:
        yield np.where(np.isnat(sheet.dates.days), np.nan, sheet.dates.days.astype(float))
    if sheet.from_second_file.any():
        yield sheet.from_second_file.astype(float)


def _p_of_difference(codes: Ints, has_outcome: Cases) -> float:
    """Pearson's test that every level has as large a share of outcomes. It is 1 where they differ by a trifle."""
    weight, share = has_outcome.weight / has_outcome.n, has_outcome.events / has_outcome.n
    size = has_outcome.effective_cases
    if has_outcome.cluster is not None:
        error = has_outcome.standard_error((has_outcome.outcome - share) / has_outcome.n)
        size = min(size, share * (1 - share) / max(error**2, 1e-300))
    is_rare = np.bincount(codes, weight) * size * min(share, 1 - share) < FEWEST_EXPECTED
    if is_rare.all():
        return 1.0
    codes = np.where(is_rare[codes], len(is_rare), codes)
    everyone, known = np.bincount(codes, weight), np.bincount(codes, weight * has_outcome.outcome) / share
    distance = np.sum((known - everyone)[everyone > 0] ** 2 / everyone[everyone > 0])
    if distance < SMALLEST_DISTANCE:
        return 1.0
    return float(chdtrc(np.count_nonzero(everyone) - 1, size * distance * share / (1 - share)))
