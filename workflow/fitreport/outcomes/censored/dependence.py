"""Models the censoring where it depends on the scores or predictors, and refuses a horizon that some cannot reach."""

from collections.abc import Iterator
from dataclasses import replace
from math import floor, log10

import numpy as np
import pandas as pd

from fitreport.errors import InputError
from fitreport.estimates import Alert
from fitreport.numbers import p_statement
from fitreport.outcomes.censored.cases import MOST_UNFOLLOWED, CensoredCases
from fitreport.outcomes.observed import Columns, Times
from fitreport.stats.arrays import Bools, Floats
from fitreport.stats.censoring_model import LEAST_CHANCE, CensoringModel
from fitreport.stats.censoring_terms import Candidate, dependence, modelled
from fitreport.words import quoted, some_of

FALSE_ALARMS = 0.01
AMPLE_CHANCE, FEWEST_LOST = 0.05, 20


def with_model(
    cases: CensoredCases, times: Times, held_out: Bools, columns: Columns
) -> tuple[CensoredCases, list[Alert]]:
    """`cases` with the terms and strata of a model of censoring, if they need one. Its fit is left to the caller.

    The held-out rows have no say in the training rows' model. They get one if those do, being too few to rule it out.
    """
    parts = [(rows, name) for rows, name in ((~held_out, "training"), (held_out, "held-out")) if rows.any()]
    models, alerts = [], list[Alert]()
    for rows, name in parts:
        part, among = cases.take(rows), f" among the {name} rows" if len(parts) > 1 else ""
        codes, base = cases.exit[rows], part.base_weight
        candidates = [_candidate(key, column[rows]) for key, column in columns.items()]
        p = dependence(codes, base, part.cluster, candidates) * len(parts)
        if not (codes % 2).any() or not (alerts or (p < FALSE_ALARMS).any()):
            continue
        clearest = [candidates[place] for place in np.argsort(p, kind="stable")]
        model, stratified = modelled(codes, base, part.cluster, clearest)
        _check_reach(model, times.take(rows), clearest, among)
        models.append((rows, model))
        found = [quoted(each.name) for each in clearest[: np.count_nonzero(p < FALSE_ALARMS)]]
        if found:
            text = (
                f"Censoring{among} depends on {some_of(found)} ({p_statement(p.min())}), so each row has its own "
                "chance of being followed, from a Cox model of censoring on the scores and predictors"
                f"{f', stratified by {some_of(map(quoted, stratified))}' if stratified else ''}."
            )
            alerts.append(Alert("note", text))
    if not models:
        return cases, []
    terms, strata = np.zeros((len(cases), max(each.terms.shape[1] for _, each in models))), np.zeros(len(cases), int)
    for rows, model in models:
        terms[rows, : model.terms.shape[1]], strata[rows] = model.terms, model.strata
    return replace(cases, censoring_terms=terms, censoring_strata=strata), alerts


def _candidate(name: str, column: Floats | pd.Categorical) -> Candidate:
    if isinstance(column, pd.Categorical):
        return Candidate.of_category(name, column.codes)
    return Candidate.of_number(name, column)


def _check_reach(model: CensoringModel, times: Times, candidates: list[Candidate], among: str) -> None:
    """A censored row needs rows like it that were followed to the horizon: no weight can make up for their absence."""
    censored, share = model.codes % 2 == 1, model.base / model.base.sum()
    stranded = censored & np.isfinite(model.falls_below(LEAST_CHANCE))
    unreached = list(_unreached(censored, times, candidates))
    if share @ stranded <= MOST_UNFOLLOWED and not unreached:
        return
    for _, rows in unreached:
        stranded |= rows & censored
    time_at = np.full(model.codes.max() + 2, times.horizon, float)
    time_at[model.codes[censored]] = times.time[censored]
    ends = time_at[np.nan_to_num(model.falls_below(AMPLE_CHANCE), posinf=-1).astype(int)]
    limits = [np.quantile(ends, MOST_UNFOLLOWED / 2, weights=share, method="inverted_cdf")]
    limits += [np.quantile(times.time[rows], 0.9, method="inverted_cdf") for _, rows in unreached]
    shorter = f" to about {_rounded_down(min(limits)):,g} or less" if 0 < min(limits) < times.horizon else ""
    names = some_of(quoted(name) for name, _ in unreached) if unreached else quoted(candidates[0].name)
    raise InputError(
        f"the length of follow-up{among} depends on {names}, and rows like {stranded.sum():,} of those censored had "
        "next to no chance of being followed to the horizon, so their risk by then is unknown. "
        f"Shorten `data.follow_up.horizon`{shorter}, or leave those rows out. To assume that they fare as the others "
        "do, set `data.follow_up.censoring: independent`."
    )


def _unreached(censored: Bools, times: Times, candidates: list[Candidate]) -> Iterator[tuple[str, Bools]]:
    """The levels, however small their share, that lose too many rows for chance to explain why none is left."""
    reached = times.time >= times.horizon
    lost_share = censored.sum() / (censored.sum() + reached.sum())
    for each in candidates:
        lost, left = (np.bincount(each.levels, rows) for rows in (censored, reached))
        is_beyond_chance = lost_share**lost * len(lost) * len(candidates) < FALSE_ALARMS
        for level in np.flatnonzero((left == 0) & (lost >= FEWEST_LOST) & is_beyond_chance):
            rows = each.levels == level
            if _still_free(times.time[rows], censored[rows]) > AMPLE_CHANCE:
                yield each.name, rows


def _still_free(time: Floats, censored: Bools) -> float:
    """Kaplan and Meier's share with no event by the end of follow-up. Where it is next to none, the risk is known."""
    ended = ~censored[np.lexsort((censored, time))]
    return float(np.prod(1 - ended / np.arange(len(ended), 0, -1)))


def _rounded_down(time: float) -> float:
    """Rounds down to two digits, and to a whole number from 3 up."""
    unit = max(10.0 ** (floor(log10(time)) - 1), float(time >= 3))
    return floor(time / unit + 1e-9) * unit
