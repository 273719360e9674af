"""Distributions as counts by bin, and how far today's rows have moved from a stored one."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from math import nan
from typing import Literal

import numpy as np

from fitreport.data.cohort import MISSING
from fitreport.estimates import FEWEST_SHOWN, Alert
from fitreport.stats import stability
from fitreport.stats.arrays import Floats
from fitreport.stored.summary import Distribution, RunSummary
from fitreport.words import some_of

BINS = 10
PERIOD_DRAWS = 1000
MOST_LEVELS = 30
# The usual mark of a major shift in credit scoring.
SEVERE_PSI = 0.25
# How often a batch with no drift may be warned of it, however small it is and however many columns it has.
FALSE_WARNINGS = 0.01
KINDS = {"score": "the scores of", "predictor": "the predictor"}


@dataclass(frozen=True, kw_only=True)
class Shift:
    """How far a distribution has moved from the baseline's. Rows with no outcome yet count too."""

    kind: Literal["score", "predictor"]
    name: str
    """Of the model, or of the column."""
    models: tuple[str, ...] = ()
    """Those that it bears on."""
    group: str = ""
    """A period, as `column=value`; empty for all the rows."""
    psi: float
    lower: float = nan
    """The interval is of the PSI between the two populations."""
    upper: float = nan
    by_chance: float
    """The mean PSI of two samples of these sizes from one population."""
    chance_limit: float
    """Chance alone keeps the PSI below this, as often as the config's level."""
    p_value: float
    """How often chance alone gives a PSI as large."""
    is_severe: bool = False
    is_coarse: bool = False
    """The baseline is of format 1, and counted levels that differ in letter case as one."""
    cases: float
    median_before: float = nan
    bins: tuple[str, ...]
    before: tuple[float, ...]
    """Shares by bin, as `now`."""
    now: tuple[float, ...]

    def missing(self, shares: tuple[float, ...]) -> float:
        """The share of gaps, in `before` or `now`."""
        return shares[-1] if self.bins[-1] == MISSING else 0.0

    @property
    def is_beyond_chance(self) -> bool:
        return self.psi > self.chance_limit


@dataclass(frozen=True)
class Values:
    """Numbers or, given `levels`, positions among them. NaN is missing."""

    values: Floats
    weight: Floats
    effective_cases: float
    levels: tuple[str, ...] | None = None
    dropped: Floats | None = None
    """Weights as `weight`, which is then 0, for the rows that no figure is of."""
    effective_in_all: float | None = None
    """With the dropped rows. By default they count as the others do."""


def describe(column: Values) -> Distribution:
    present = ~np.isnan(column.values) & (column.weight > 0)
    values, weight = column.values[present], column.weight[present]
    bins = Distribution(counts=(), effective_cases=column.effective_cases)
    if column.levels is None:
        bins = replace(bins, edges=_edges(values, weight) if len(values) else ())
    else:
        counts = np.bincount(values.astype(int), weight, len(column.levels))
        common = sorted(np.argsort(-counts, kind="stable")[:MOST_LEVELS])
        # A rare level is pooled with the others: its PSI would be noise, and its name could point to a person.
        bins = replace(bins, levels=tuple(column.levels[k] for k in common if counts[k] >= FEWEST_SHOWN))
    judged, dropped = (tuple(each.tolist()) for each in _count(column, bins, str))
    return replace(bins, counts=judged, dropped=dropped)


def _edges(values: Floats, weight: Floats) -> tuple[float, ...]:
    weights = None if weight.min(initial=1) == weight.max(initial=1) else weight
    deciles = np.quantile(values, np.arange(1, BINS) / BINS, method="inverted_cdf", weights=weights)
    edges = np.unique(deciles[deciles < values.max()])
    if not len(edges) and len(below := values[values < values.max()]):
        edges = below.max(keepdims=True)
    return tuple(edges.tolist())


def shift(
    kind: Literal["score", "predictor"],
    name: str,
    stored: Distribution,
    column: Values,
    level: float,
    key: Callable[[str], str] = str,
    group: str = "",
) -> Shift | None:
    """Levels with one `key` are one level. None if the column has turned from numbers to categories, or back."""
    if (stored.levels is None) != (column.levels is None):
        return None
    # Format 1 lists such levels apart, but has all their cases under one.
    is_coarse = key is str and stored.dropped is None and 0 in stored.counts[: len(stored.levels or ())]
    key = str.casefold if is_coarse else key
    (judged, dropped), (judged_now, dropped_now) = _stored_counts(stored, key), _count(column, stored, key)
    # Today's dropped rows show a shift before their outcomes are known. So that like meets like, the baseline's
    # dropped rows stand against them, but never as a larger share.
    if dropped.any():
        share = dropped_now.sum() / judged_now.sum() * judged.sum() / dropped.sum() if judged_now.any() else 1
        judged = judged + dropped * min(share, 1)
    counts = judged_now + dropped_now
    before, now = judged / judged.sum(), counts / counts.sum()
    used = (before > 0) | (now > 0)
    sizes = stored.effective_cases, column.effective_in_all or column.effective_cases * counts.sum() / judged_now.sum()
    psi = float(stability.psi(before[used], now[used], *sizes))
    draws = stability.psi_by_chance(before[used], now[used], *sizes, PERIOD_DRAWS if group else stability.DRAWS)
    lower, upper = stability.psi_interval(before[used], now[used], sizes, draws, level)
    return Shift(
        kind=kind,
        name=name,
        group=group,
        psi=psi,
        lower=lower,
        upper=upper,
        by_chance=float(draws.mean()),
        chance_limit=float(np.quantile(draws, level)),
        p_value=stability.tail_chance(psi, draws) if group else float(np.mean(draws >= psi - 1e-12)),
        is_coarse=is_coarse,
        cases=float(counts.sum()),
        median_before=_median(stored),
        bins=tuple(label for label, keep in zip(_labels(stored), used, strict=True) if keep),
        before=tuple(before[used].tolist()),
        now=tuple(now[used].tolist()),
    )


def _median(stored: Distribution) -> float:
    """It is one of the deciles that part the bins, unless it is the greatest value."""
    below = np.cumsum(stored.counts[:-1])
    return (*(stored.edges or ()), nan)[np.searchsorted(below, below[-1] / 2)] if stored.edges else nan


def graded(shifts: list[Shift]) -> list[Shift]:
    """A severe shift is large, and beyond chance even after Bonferroni's correction for all that were compared."""
    most = FALSE_WARNINGS / max(len(shifts), 1)
    return [
        replace(each, is_severe=each.psi >= SEVERE_PSI and each.is_beyond_chance and each.p_value <= most)
        for each in shifts
    ]


def _stored_counts(stored: Distribution, key: Callable[[str], str]) -> list[Floats]:
    counts = np.array(stored.counts)
    if stored.dropped is None:
        # Of format 1's dropped rows, only those with a gap here can be told from the rest.
        parts = [np.append(counts[:-1], 0), np.append(0 * counts[:-1], counts[-1])]
    else:
        parts = [counts, np.array(stored.dropped)]
    merged = _positions(stored.levels or (), stored.levels or (), key)
    position = [*merged, *range(len(merged), len(counts))]
    return [np.bincount(position, part, len(counts)) for part in parts]


def _count(column: Values, bins: Distribution, key: Callable[[str], str]) -> list[Floats]:
    """By bin: the cases that the figures are of, and those dropped."""
    missing = np.isnan(column.values)
    if bins.levels is None:
        size, position = len(bins.edges or ()) + 1, np.searchsorted(bins.edges or (), column.values)
    else:
        size, recoded = len(bins.levels) + 1, np.array(_positions((*(column.levels or ()), ""), bins.levels, key))
        position = recoded[np.where(missing, -1, column.values).astype(int)]
    weights = column.weight, 0 * column.weight if column.dropped is None else column.dropped
    return [np.bincount(np.where(missing, size, position), weight, size + 1) for weight in weights]


def _positions(labels: tuple[str, ...], levels: tuple[str, ...], key: Callable[[str], str]) -> list[int]:
    known = {key(level): k for k, level in enumerate(levels)}
    return [known.get(key(label), len(levels)) for label in labels]


def _labels(bins: Distribution) -> list[str]:
    if bins.levels is not None:
        return [*bins.levels, "(other)", "(missing)"]
    edges = [f"{float(f'{edge:.4g}'):,.12g}" for edge in bins.edges or ()]
    if not edges:
        return ["all", "(missing)"]
    return [f"≤ {edges[0]}", *(f"> {low} to {high}" for low, high in pairwise(edges)), f"> {edges[-1]}", "(missing)"]


def drift_alerts(shifts: list[Shift], baseline: RunSummary) -> Iterator[Alert]:
    severe = sorted((each for each in shifts if each.is_severe), key=lambda each: (each.kind != "score", -each.psi))
    hidden = {(each.kind, each.name): each for each in reversed(severe) if each.group}
    severe = [each for each in severe if not each.group]
    if worst := [each for key, each in hidden.items() if key not in {(one.kind, one.name) for one in severe}]:
        names = [f"{KINDS[each.kind]} '{each.name}' (PSI {each.psi:.2f} in {each.group})" for each in reversed(worst)]
        yield Alert("grave", f"Severe drift in single periods, which all the rows together hide: {some_of(names)}.")
    if severe:
        names = [f"{KINDS[each.kind]} '{each.name}' (PSI {each.psi:.2f})" for each in severe]
        yield Alert(
            "grave",
            f"Severe drift since the baseline in {some_of(names)}. A population stability index of {SEVERE_PSI} or "
            "more marks a major shift, and this is beyond chance. Check the data feed, and whether the model suits "
            "these cases.",
        )
    again = "Run the baseline again to mend that."
    had_holdout = any(each.basis == "holdout" for figures in baseline.models.values() for each in figures)
    if shifts and had_holdout and not baseline.positive:
        text = "The baseline is from an earlier release: its distributions include its training rows, which may "
        yield Alert("grave" if severe else "caution", f"{text}show as a shift. {again}")
    if coarse := [f"'{each.name}'" for each in shifts if each.is_coarse]:
        text = f"The baseline is from an earlier release: a shift between levels of {some_of(coarse)} that differ only "
        yield Alert("caution", f"{text}in letter case cannot be seen. {again}")
