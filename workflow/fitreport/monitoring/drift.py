"""How far today's rows have moved from a stored distribution."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from math import nan, sqrt
from typing import Literal

import numpy as np
from scipy.special import ndtri

from fitreport.bases import Basis
from fitreport.estimates import Alert, is_small
from fitreport.evaluation.since_baseline import FAULTS, Fault, Shift
from fitreport.monitoring.alignment import aligned
from fitreport.monitoring.bins import Values, count, labels_of, positions
from fitreport.monitoring.shares import shares_of
from fitreport.monitoring.tallies import watch_of
from fitreport.stats import stability
from fitreport.stats.arrays import Floats
from fitreport.stored.summary import Distribution, RunSummary
from fitreport.words import capital, some_of

PERIOD_DRAWS = 1000
# How often a batch with no drift may be warned of it, however small it is and however many columns it has.
FALSE_WARNINGS = 0.01


def shift(
    kind: Literal["score", "predictor"],
    name: str,
    stored: Distribution,
    column: Values,
    level: float,
    key: Callable[[str], str] = str,
    group: str = "",
) -> Shift | None:
    """Levels with one `key` are one level. None if the baseline had no value to give the column its type."""
    fault: Fault = ""
    if (stored.levels is None) != (column.levels is None) and not np.isnan(column.values).all():
        if stored.is_empty:
            return None
        fault = "now_text" if stored.levels is None else "now_numbers"
        column = replace(column, values=np.full(len(column.values), nan))
    if np.isnan(column.values).all():
        # An empty column is of either kind.
        column = replace(column, levels=None if stored.levels is None else ())
    # Format 1 lists such levels apart, but has all their cases under one.
    is_coarse = key is str and stored.dropped is None and 0 in stored.counts[: len(stored.levels or ())]
    key = str.casefold if is_coarse else key
    kept, dropped = _stored_counts(stored, key)
    merged = replace(stored, counts=tuple(kept.tolist()), dropped=tuple(dropped.tolist()))
    kept_now, dropped_now = count(column, stored, key)
    counts = kept_now + dropped_now
    size = column.effective_in_all or column.effective_cases * counts.sum() / kept_now.sum()
    pair = aligned(merged, counts, dropped_now.sum(), size)
    before, now, sizes = pair.before, pair.now, pair.sizes
    every_label = labels_of(stored, before + now)
    _, firsts, members = np.unique(pair.places, return_index=True, return_counts=True)
    labels = [every_label[k] + (f" and {n - 1} more" if n > 1 else "") for k, n in zip(firsts, members, strict=True)]
    is_grown = stored.levels is not None and now[-2] > before[-2] + 1e-9
    watch = None if group else watch_of(kind, name, merged, column, size, key)
    new_levels, rare_new_levels = _unlisted(stored, column, key) if is_grown and not group else ((), 0)
    used = (before > 0) | (now > 0)
    psi = float(stability.psi(before[used], now[used], *sizes))
    draws = stability.psi_by_chance(before[used], now[used], *sizes, PERIOD_DRAWS if group else stability.DRAWS)
    lower, upper = stability.psi_interval(before[used], now[used], sizes, draws, level)
    # Where a cluster counts as one case, chance is credited with more of the PSI than it may have made.
    least_by_chance = (used.sum() - 1) * (1 / max(pair.cases_before, sizes[0]) + 1 / max(counts.sum(), sizes[1]))
    reach = ndtri((1 + level) / 2) * sqrt(1 / sizes[0] + 1 / sizes[1])
    upper = max(upper, float(sqrt(max(psi - least_by_chance, 0)) + reach) ** 2)
    return Shift(
        kind=kind,
        name=name,
        group=group,
        psi=psi,
        lower=lower,
        upper=upper,
        by_chance=float(draws.mean()),
        chance_limit=float(np.quantile(draws, level)),
        p_value=stability.tail_chance(max(psi - 1e-12, 0), draws),
        is_coarse=is_coarse,
        cases=float(counts.sum()),
        bins=tuple(label for label, keep in zip(labels, used, strict=True) if keep),
        before=tuple(before[used].tolist()),
        now=tuple(now[used].tolist()),
        new_levels=new_levels,
        rare_new_levels=rare_new_levels,
        shares=shares_of(watch.baseline, watch.tally, level) if watch else (),
        watch=watch,
        fault=fault,
    )


def graded(shifts: Sequence[Shift], margin: float) -> list[Shift]:
    """A severe shift reaches the margin, and is beyond chance after Bonferroni's correction for all those compared."""
    most = FALSE_WARNINGS / max(len(shifts), 1)
    return [
        replace(each, is_severe=each.psi >= margin and each.is_beyond_chance and each.p_value <= most)
        for each in shifts
    ]


def _stored_counts(stored: Distribution, key: Callable[[str], str]) -> list[Floats]:
    counts = np.array(stored.counts)
    if stored.dropped is None:
        # Of format 1's dropped rows, only those with a gap here can be told from the rest.
        parts = [np.append(counts[:-1], 0), np.append(0 * counts[:-1], counts[-1])]
    else:
        parts = [counts, np.array(stored.dropped)]
    merged = positions(stored.levels or (), stored.levels or (), key)
    position = [*merged, *range(len(merged), len(counts))]
    return [np.bincount(position, part, len(counts)) for part in parts]


def _unlisted(stored: Distribution, column: Values, key: Callable[[str], str]) -> tuple[tuple[str, ...], int]:
    """Today's levels that the baseline does not name: the commonest first, and how many more are too rare to name."""
    levels, present = column.levels or (), ~np.isnan(column.values)
    people = np.bincount(column.values[present].astype(int), column.people(column.weight_in_all)[present], len(levels))
    people[np.array(positions(levels, stored.levels or (), key), int) < len(stored.levels or ())] = 0
    names = tuple(levels[k] for k in np.argsort(-people, kind="stable") if not is_small(people[k]))
    return names, int(np.count_nonzero(people)) - len(names)


def drift_alerts(shifts: list[Shift], baseline: RunSummary, margin: float) -> Iterator[Alert]:
    severe = [each for each in shifts if each.is_severe and not each.fault]
    severe.sort(key=lambda each: (each.kind != "score", -each.psi))
    hidden = {(each.kind, each.name): each for each in reversed(severe) if each.group}
    severe = [each for each in severe if not each.group]
    if worst := [each for key, each in hidden.items() if key not in {(one.kind, one.name) for one in severe}]:
        names = [f"{each.full_name} (PSI {each.psi:.2f} in {each.group})" for each in reversed(worst)]
        text = "Severe drift in single periods, which all the rows together hide"
        # The PSI of a few rows tells where their values lie.
        without_rows = f"{text}." if any(is_small(each.cases) for each in worst) else ""
        yield Alert("grave", f"{text}: {some_of(names)}.", without_rows=without_rows)
    if severe:
        names = [f"{each.full_name} (PSI {each.psi:.2f})" for each in severe]
        yield Alert(
            "grave",
            f"Severe drift since the baseline in {some_of(names)}. A population stability index of {margin:g} or "
            "more marks a shift that matters, and this is beyond chance. Check the data feed, and whether the model "
            "suits these cases.",
        )
    for each in shifts:
        if each.has_new_levels and (each.is_severe or each.p_value <= FALSE_WARNINGS / len(shifts)):
            yield Alert("caution", each.on_new_levels)
        if each.fault and not each.group:
            yield Alert("grave", f"{capital(each.subject)} {FAULTS[each.fault]}. Check the data feed.")
    again = "Run the baseline again to mend that."
    had_holdout = any(Basis(each.basis).is_held_out for figures in baseline.models.values() for each in figures)
    if shifts and had_holdout and not (baseline.positive or baseline.classes):
        text = "The baseline is from an earlier release: its distributions include its training rows, which may "
        yield Alert("grave" if severe else "caution", f"{text}show as a shift. {again}")
    if coarse := [f"'{each.name}'" for each in shifts if each.is_coarse]:
        text = f"The baseline is from an earlier release: a shift between levels of {some_of(coarse)} that differ only "
        yield Alert("caution", f"{text}in letter case cannot be seen. {again}")
