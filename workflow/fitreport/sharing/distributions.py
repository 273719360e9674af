"""A distributions.json without the counts of rare levels, and without an edge that is a row's value."""

from collections.abc import Collection
from dataclasses import replace
from math import inf

from fitreport import artifacts
from fitreport.estimates import FEWEST_SHOWN, is_small
from fitreport.sharing.rows import RowValues, hidden_among, neighbour, rows_at, short_of
from fitreport.stats.arrays import Floats
from fitreport.stored.summary import Distribution, Distributions


def with_pooled_levels(text: str, hidden: dict[str, set[str]]) -> Distributions:
    stored = artifacts.from_json(text, Distributions)
    pooled = {name: _pooled(each, hidden.get(name, ())) for name, each in stored.predictors.items() if each.levels}
    return replace(stored, predictors=stored.predictors | pooled)


def of_baseline(text: str, rows: RowValues) -> Distributions:
    """Also moves the edges, as in a baseline of an earlier release each is the value of one of its rows."""
    stored = with_pooled_levels(text, {})
    return replace(
        stored,
        scores={name: _with_moved_edges(each, rows.scores(name)) for name, each in stored.scores.items()},
        predictors={name: _with_moved_edges(each, rows.numbers(name)) for name, each in stored.predictors.items()},
    )


def _with_moved_edges(bins: Distribution, values: Floats) -> Distribution:
    """Unless many rows share an edge, it moves up, but past no row of this run."""
    if not bins.edges:
        return bins
    edges = (
        short_of(edge, min(neighbour(values, edge, upward=True), following))
        if is_small(rows_at(values, edge))
        else edge
        for edge, following in zip(bins.edges, (*bins.edges[1:], inf), strict=True)
    )
    return replace(bins, edges=tuple(edges))


def _pooled(bins: Distribution, hidden: Collection[str]) -> Distribution:
    """Moves the hidden levels into the bin of all others, which is then empty or large."""
    levels = bins.levels or ()
    sizes = dict(zip((*levels, ""), bins.counts, strict=False))
    pooled = hidden_among(sizes | dict.fromkeys(sizes.keys() & hidden, FEWEST_SHOWN), True).union(hidden)
    kept = [place for place, level in enumerate(levels) if level not in pooled]

    def joined(counts: tuple[float, ...]) -> tuple[float, ...]:
        rest = sum(count for place, count in enumerate(counts[:-1]) if place not in kept)
        return *(counts[place] for place in kept), rest, counts[-1]

    shown = tuple(levels[place] for place in kept)
    return replace(bins, levels=shown, counts=joined(bins.counts), dropped=bins.dropped and joined(bins.dropped))
