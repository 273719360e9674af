"""Reasons not to propose a column as a predictor, and what leaving it out gives up."""

import re

import numpy as np
import pandas as pd

from fitreport.data.cells import Cells, Text
from fitreport.data.identifiers import named_like_identifiers, names_a_subject, words_of
from fitreport.data.leaks import FEWEST_OF_A_CLASS
from fitreport.formula.learning import is_identifier
from fitreport.outcomes.observed import Observed
from fitreport.stats.arrays import Bools

MAX_PROPOSED_LEVELS = 20
LEAST_FILLED = 0.2
GIVEAWAY = 0.02
"""A column that alone gets all but this share of each class right is too good to be true."""
_SCORE = re.compile(
    r"pred(?!n|ose|iab|isp)|prob(?!np|le|e|io|and|at[ie])|score|risk|fitted|^(p|pd|phat|yhat)([\W_]*(\d|hat))?$", re.I
)
_SCORE_OR_MARKER = re.compile(r"(?i)^(p|pd|phat|yhat)[\W_\d]")
"""Such as p_default, but also p_tau and p53."""
_PREDICTION = re.compile(r"((model|old|new|champion|challenger) )?(score|prediction|pred|logit)( ?v?\d+)?")
_OF_THE_BATCH = re.compile(
    r"(.* )?(batch|date|datetime|timestamp|vintage|snapshot|as of)( .*)?|(.* )?(at|dt)|"
    r"((report(ing)?|application|origination|scoring|calendar) )?(year|quarter|month|week|day|period)|split|fold|set"
)
_DATE = r"\d{4}[-/.]\d{1,2}\b|\d{1,2}[-/. ](\d{1,2}|[A-Za-z]{3,9})[-/. ]\d{2,4}|\d{4}[- ]?[QW]\d|[A-Za-z]{3}[- ]\d{4}$"


def is_score(name: str, column: pd.Series, outcome: Observed | None = None) -> bool:
    """Probabilities, in every row that has an outcome, under a name such as preddef1 or p_hat.

    Where the name could be a biomarker's, their mean must be within a factor of two of either class's share.
    """
    if isinstance(column.dtype, pd.CategoricalDtype) or column.nunique() < 5 or not column.dropna().between(0, 1).all():
        return False
    if (column if outcome is None else column[outcome.known]).hasnans:
        return False
    if _SCORE.search(name):
        return True
    if not _SCORE_OR_MARKER.match(name):
        return False
    if outcome is None:
        return True
    mean, rate = column[outcome.known].mean(), outcome.event[outcome.known].mean()
    return any(0.5 < mean / share < 2 and 0.5 < (1 - mean) / (1 - share) < 2 for share in (rate, 1 - rate))


def objection(name: str, column: pd.Series, outcome: Observed, alone: bool) -> str | None:
    """`alone`: it is the only column. A class with only a few rows may stand apart by chance, and is passed over."""
    commonest, *others = sorted(outcome.contrasts.values(), key=np.count_nonzero, reverse=True)
    events = [commonest, *(event for event in others if np.count_nonzero(event) >= FEWEST_OF_A_CLASS)]
    return next(filter(None, (_objection(name, column, event, outcome.known, alone) for event in events)), None)


def _objection(name: str, column: pd.Series, is_event: Bools, known: Bools, alone: bool) -> str | None:
    usable = known & column.notna().to_numpy()
    values, event = column[usable], is_event[usable]
    if _absence_tells(usable[known], is_event[known]):
        return "whether it is missing gives the outcome away."
    if len(values) < LEAST_FILLED * (rows := known.sum()):
        return f"it is missing in {1 - len(values) / rows:.0%} of the rows."
    distinct = values.nunique()
    if distinct < 2:
        return "it has one value throughout."
    if event.all() or not event.any():
        return "it is missing for a whole class, which gives the outcome away."
    if isinstance(column.dtype, pd.CategoricalDtype):
        if is_identifier(distinct, len(values)):
            return "it looks like an identifier."
        if distinct > MAX_PROPOSED_LEVELS:
            return f"it has {distinct:,} levels."
        gives_away = _splits(_rate_of_level(values, event), event)
    else:
        if _is_numeric_identifier(name, values, distinct, alone):
            return "it looks like an identifier."
        gives_away = _splits(values, event) or _splits(-values, event)
    return "it gives the outcome away." if gives_away else None


def may_be_watched(name: str, column: pd.Series, cells: Cells, outcome: Observed) -> bool:
    """Whether it could be a score's input. Unlike a predictor it may have many gaps or levels, as nothing is fitted."""
    values = column.dropna()
    if (distinct := values.nunique()) < 2 or _OF_THE_BATCH.fullmatch(words_of(name)) or named_like_identifiers([name]):
        return False
    # Gaps apart, scores are as `is_score` finds them, or are points under a name that says so.
    if is_score(name, values) or _PREDICTION.fullmatch(words_of(name)):
        return False
    if isinstance(cells, Text) and cells.dates:
        return False
    if isinstance(column.dtype, pd.CategoricalDtype):
        if is_identifier(distinct, len(values)) or column.cat.categories.str.match(_DATE).mean() > 0.5:
            return False
    elif _is_numeric_identifier(name, values, distinct, alone=False) or _are_dates(values):
        return False
    # What is known only with the outcome is empty in a batch that awaits it.
    return "outcome away" not in (objection(name, column, outcome, alone=False) or "")


def _are_dates(values: pd.Series) -> bool:
    """Whether they are written as 202607 or 20260728."""
    return (values % 1 == 0).all() and any(
        (values // unit // 100).between(1900, 2100).all() and (values // unit % 100).between(1, 12).all()
        for unit in (1, 100)
    )


def strength(column: pd.Series, event: Bools) -> float:
    """Its AUC alone, in whichever direction is better. Gaps may tell too: they rank first, last or in the middle."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return auc(_rate_of_level(column, event), event)
    fills = (-np.inf, column.median(), np.inf) if column.hasnans else (0,)
    return 0.5 + max(abs(auc(column.fillna(fill), event) - 0.5) for fill in fills)


def auc(values: pd.Series, event: Bools) -> float:
    """Computes the AUC from the events' mean rank, as in the Mann-Whitney test."""
    return float((values.rank().to_numpy()[event].mean() - (event.sum() + 1) / 2) / (~event).sum())


def _rate_of_level(column: pd.Series, event: Bools) -> pd.Series:
    return pd.Series(event).groupby(column.cat.codes.to_numpy()).transform("mean")


def _splits(values: pd.Series, event: Bools) -> bool:
    lowest_event = values[event].quantile(GIVEAWAY, interpolation="lower")
    return bool(lowest_event > values[~event].quantile(1 - GIVEAWAY, interpolation="higher"))


def _absence_tells(present: Bools, event: Bools) -> bool:
    """Filled in for one class only, as a lifeboat's number is for survivors."""
    fewer, more = sorted((present[event].mean(), present[~event].mean()))
    return bool(present.sum() >= 20 and (fewer < more / 20 or more - fewer > 0.8))


def _is_numeric_identifier(name: str, values: pd.Series, distinct: int, alone: bool) -> bool:
    """Whole numbers with a name such as patient_id or PassengerId, or a count of the rows unless there is no other."""
    if (values % 1 != 0).any():
        return False
    if re.search(r"(^|[\W_])(?i:id|key|index|rownames?)$|[a-z]I[dD]$", name):
        return True
    if names_a_subject(name) and distinct > MAX_PROPOSED_LEVELS:
        return True
    named_so = re.search(r"(?i)(id|number|no|nr|num)\.?$", name) is not None
    return distinct == len(values) and (named_so or (not alone and bool((np.diff(values) == 1).all())))
