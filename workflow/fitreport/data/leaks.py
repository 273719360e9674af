"""Predictors that give the outcome away, by their values or by their gaps."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import bdtrc

from fitreport.data.cohort import LEAKING_AUC, Leak
from fitreport.data.columns import Column
from fitreport.data.levels import codes_of
from fitreport.stats.arrays import Bools, Floats
from fitreport.stats.cases import Cases
from fitreport.stats.intervals import on_logit_scale

Z = 1.96
MOST_OF_A_CLASS = 10_000
"""Further rows would barely narrow the interval."""
FEWEST_OF_A_CLASS, FEWEST_IN_A_LEVEL, MOST_BINS = 10, 3, 20
FEWEST_TO_ASK = 5
# Gaps, or filled cells, tell if they are this common in one class, and so many times rarer in the other, beyond chance.
TELLING_SHARE, TELLING_RATIO, TELLING_LEVEL = 0.1, 20, 0.001
TELLING_DIFFERENCE = 0.8


def leaks_in(columns: dict[str, Column], users: dict[str, tuple[str, ...]], cases: Cases) -> tuple[Leak, ...]:
    """`users` has the models that use each of the predictors to be examined."""
    if not (users and cases.has_both_classes):
        return ()
    rows = _some_rows(cases)
    # The weights that allow for censoring are taken as given.
    cases = Cases(cases.outcome, cases.weight, cases.row, cases.weighting, cases.cluster).take(rows)
    found = []
    for name, models in users.items():
        column = columns[name][rows]
        missing = np.asarray(pd.isna(column))
        if _gaps_tell(missing, cases):
            found.append(Leak(name, models, "gaps", *_auc(missing.astype(float), cases)))
            continue
        aucs = [_auc(*reading) for reading in _readings(column, missing, cases)]
        if close := [each for each in aucs if each[2] >= LEAKING_AUC]:
            found.append(Leak(name, models, "values" if max(close)[0] >= LEAKING_AUC else "perhaps", *max(close)))
    return tuple(sorted(found, key=_doubt))


def leaks_by_class(
    columns: dict[str, Column], users: dict[str, tuple[str, ...]], questions: dict[str, Cases]
) -> tuple[Leak, ...]:
    """Each column's surest leak, among yes/no questions by name.

    The best-filled question is always asked. Another with few cases would flag any column, and needs firmer evidence.
    """
    fullest, found = max(questions, key=lambda name: questions[name].rarer), []
    for name, cases in questions.items():
        if name == fullest or cases.rarer >= FEWEST_TO_ASK:
            may_doubt = name == fullest or cases.rarer >= FEWEST_OF_A_CLASS
            leaks = (leak for leak in leaks_in(columns, users, cases) if may_doubt or leak.kind != "perhaps")
            found += [replace(leak, class_name=name) for leak in leaks]
    surest: dict[str, Leak] = {}
    for leak in sorted(found, key=_doubt):
        surest.setdefault(leak.column, leak)
    return tuple(surest.values())


def _doubt(leak: Leak) -> tuple[bool, float]:
    return leak.kind == "perhaps", -leak.auc


def _some_rows(cases: Cases) -> Bools:
    rows, random = cases.is_known & (cases.weight > 0), np.random.default_rng(0)
    for members in (rows & cases.outcome, rows & ~cases.outcome):
        if (size := np.count_nonzero(members)) > MOST_OF_A_CLASS:
            rows[members] = random.random(size) < MOST_OF_A_CLASS / size
    return rows


def _gaps_tell(missing: Bools, cases: Cases) -> bool:
    count = cases.weight if cases.weighting == "frequency" else np.ones(len(cases))
    for side in (missing, ~missing) if missing.any() else ():
        for one in (cases.outcome, ~cases.outcome):
            more, fewer = (np.average(side[rows], weights=cases.weight[rows]) for rows in (one, ~one))
            if more - fewer > TELLING_DIFFERENCE or more >= max(TELLING_SHARE, TELLING_RATIO * fewer):
                hits, tries = int(count @ (side & one)), int(count @ side)
                if bdtrc(hits - 1, tries, np.average(one, weights=count)) < TELLING_LEVEL:
                    return True
    return False


def _readings(column: Column, missing: Bools, cases: Cases) -> Iterator[tuple[Floats, Cases]]:
    """The ways to rank by a column: by the event rate of its levels or bins, and by its numbers as they are."""
    rates = _level_rates(column, cases)
    yield rates, cases
    filled = cases.take(~missing)
    if not missing.any() or (filled.has_both_classes and filled.rarer >= FEWEST_OF_A_CLASS):
        yield (rates if isinstance(column, pd.Categorical) else column)[~missing], filled


def _level_rates(column: Column, cases: Cases) -> Floats:
    """Levels too small to hold one case of the rarer class are pooled: their rates would fit any outcome."""
    count = cases.weight if cases.weighting == "frequency" else np.ones(len(cases))
    rarer = min(count @ cases.outcome, count @ ~cases.outcome)
    codes = codes_of(column, int(np.clip(rarer / FEWEST_OF_A_CLASS, 1, MOST_BINS)))
    is_small = np.bincount(codes, count) < max(FEWEST_IN_A_LEVEL, count.sum() / rarer)
    codes = np.where(is_small[codes], len(is_small), codes)
    return np.bincount(codes, cases.weight * cases.outcome)[codes] / np.bincount(codes, cases.weight)[codes]


def _auc(values: Floats, cases: Cases) -> tuple[float, float, float]:
    """In whichever direction is better, with DeLong's interval."""
    place, event = np.unique(values, return_inverse=True)[1], cases.outcome
    events, others = (np.bincount(place, cases.weight * rows) for rows in (event, ~event))
    beats, is_beaten = ((each.cumsum() - each / 2) / each.sum() for each in (others, events))
    auc = float(events @ beats / events.sum())
    influence = np.where(event, (beats[place] - auc) / events.sum(), (1 - is_beaten[place] - auc) / others.sum())
    error = (cases if cases.clusters > 1 else replace(cases, cluster=None)).standard_error(influence)
    if (auc := max(auc, 1 - auc)) > 1 - 1e-9:
        return 1.0, np.nan, 1.0
    return auc, *on_logit_scale(auc, error, Z)
