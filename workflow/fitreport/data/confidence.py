"""Tells a model's confidence in its own predicted class from its probability of the event."""

import re
from collections.abc import Iterable, Mapping

import numpy as np

from fitreport.config.schema import Data
from fitreport.data.candidates import is_predicted, two_classes
from fitreport.data.cells import Cells
from fitreport.data.plan import Plan
from fitreport.data.readers import RawTable
from fitreport.data.sheet import Sheet, counts_of
from fitreport.errors import InputError
from fitreport.outcomes.observed import Observed
from fitreport.stats.arrays import Bools, Floats, Ints

_NAMED_SO = re.compile(r"(?i)(?<![a-z])conf(?![a-z])|confidence|certainty|max.?prob|prob.?max")
FEWEST_OUTCOMES = 20


def refuse_confidence(table: RawTable, sheet: Sheet, data: Data, plan: Plan, models: Iterable[str]) -> None:
    """`models` judge a column of scores, and do not say whether it is a probability. `sheet` is from this table."""
    scores = {model: np.asarray(sheet.columns[str(plan.sources[model])]) for model in models}
    if not (doubtful := {model: each for model, each in scores.items() if may_be_confidence(each)}):
        return
    skipped = {"", plan.outcome, *plan.roles.columns}
    positions = [position for position, name in enumerate(table.names) if name not in skipped]
    found = ((table.names[at], two_classes(cells)) for at, cells in zip(positions, table.read(positions), strict=True))
    classes = {name: codes[sheet.row - 1] for name, codes in found if codes is not None}
    counts = counts_of(sheet, data, plan)
    cases = sheet.outcome.known * (1.0 if counts is None else np.nan_to_num(counts))
    for model, score in doubtful.items():
        if column := _class_column(name := str(plan.sources[model]), score, classes, sheet.outcome.event, cases):
            raise InputError(
                f"the score '{name}' is never under 0.5, and looks like a model's confidence in the class that it "
                f"predicts in '{column}', not the probability of the event. Add a column that holds the confidence "
                "where the event is predicted and 1 minus it elsewhere, and name that as the score. If "
                f"'{name}' is the probability of the event, set `models.{model}.probability: true`."
            )


def class_column_of(name: str, score: Floats, cells: Mapping[str, Cells], outcome: Observed) -> str | None:
    """The column of predicted classes in which `score` is the confidence, if there is one."""
    if not may_be_confidence(score):
        return None
    classes = {column: codes for column in cells if (codes := two_classes(cells[column])) is not None}
    return _class_column(name, score, classes, outcome.event, outcome.known * 1.0)


def may_be_confidence(score: Floats) -> bool:
    score = score[~np.isnan(score)]
    return bool(len(score) and 0.5 <= score.min() < score.max() <= 1 + 1e-6)


def _class_column(name: str, score: Floats, classes: Mapping[str, Ints], event: Bools, cases: Floats) -> str | None:
    for column in sorted(classes, key=is_predicted, reverse=True):
        rows = (classes[column] >= 0) & ~np.isnan(score)
        is_named = is_predicted(column) or _NAMED_SO.search(name) is not None
        if is_confidence(score[rows], classes[column][rows] == 1, event[rows], cases[rows], is_named):
            return column
    return None


def is_confidence(score: Floats, side: Bools, event: Bools, cases: Floats, is_named: bool) -> bool:
    """`side` marks one of two classes. `is_named`: a column's name speaks of a predicted class or of confidence.
    `cases` is 0 where the outcome is not known.

    A class that is a cut of the score shows it to be a probability. Otherwise names decide, unless the outcomes speak
    for the score as it stands. With no such names, the class must foretell the outcome, and events must grow rarer as
    the score rises where the non-event is predicted.
    """
    if side.all() or not side.any():
        return False
    if score[side].min() >= score[~side].max() or score[~side].min() >= score[side].max():
        return False
    score, side, event, cases = (each[cases > 0] for each in (score, side, event, cases))
    if cases.sum() < FEWEST_OUTCOMES or side.all() or not side.any():
        return is_named
    low, high = sorted(rates := [np.average(event[each], weights=cases[each]) for each in (side, ~side)])
    called = side if rates[0] == high else ~side
    trend = _z(score[~called], event[~called], cases[~called])
    if is_named:
        return bool(low < 0.5 and trend < 2)
    is_accurate = low < 0.5 < high and _z(called * 1.0, event, cases) > 3
    return bool(trend < -4 or (is_accurate and trend < 0 and _z(score, called == event, cases) > 2))


def _z(values: Floats, marks: Bools, cases: Floats) -> float:
    """The Cochran-Armitage statistic for a trend in the share that is marked."""
    centred, share = values - np.average(values, weights=cases), np.average(marks, weights=cases)
    variance = share * (1 - share) * (cases @ centred**2)
    return float((cases * centred) @ marks / np.sqrt(variance)) if variance > 1e-20 else 0.0
