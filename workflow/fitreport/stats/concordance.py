"""Harrell's and Uno's C: among pairs of rows, how often the one that has the event first also has the higher rank.

A pair is an event by the horizon, with a rival that was then still followed and free of it. Simultaneous events are no
pair, and a tie in rank counts half. Harrell counts each pair once, and Uno weighs it by the inverse of its chance of
being seen. These are `survival::concordance` with `ymax`, and `timewt` "n" or "n/G2". A row that met a competing event
stays a rival of every later event, as in Wolbers and colleagues' C for competing risks.

The rows are taken from the highest rank down, while a tree over the times of the events sums those passed so far.
That takes O(n log n), and the order is the one that the ROC curve needs anyway. Unlike in a Fenwick tree, every path
has the same length, so the processor need not guess where a loop ends.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.caching import cached_njit
from fitreport.stats.resampled_counts import Ordering

NEVER = -1
BITS = 3
WIDTH = 1 << BITS
LATER = np.triu(np.ones((WIDTH, WIDTH)), 1)


@cached_njit(inline="always")
def _sum_before(tree: Floats, starts: Ints, end: int) -> tuple[float, float]:
    harrell = uno = 0.0
    for level in range(len(starts)):
        node = np.uint64(starts[level] + 2 * (end >> BITS * level))
        harrell += tree[node]
        uno += tree[node + np.uint64(1)]
    return harrell, uno


@cached_njit(nogil=True, fastmath={"contract"})
def _sum_partners(
    order: Ints, steps: Ints, slot: Ints, end: Ints, slots: int, base: Floats, weight: Floats, out: Floats
) -> None:
    """A row's partners are the rows whose `slot` lies before its `end`. Rows with no `base` weight get nothing.

    `out` gets, by row: the `base` and the `weight` of its partners that rank above it, then those of all its partners.
    Each node of the tree holds both sums over its earlier siblings, side by side.
    """
    levels, size = 1, 0
    while slots >> BITS * levels:
        levels += 1
    starts = np.empty(levels, np.int64)
    for level in range(levels):
        starts[level], size = size, size + 2 * WIDTH * (1 + (slots >> BITS * (level + 1)))
    rows, step, used = np.empty(len(order), np.uint32), np.empty(len(order), np.int32), 0
    for i in range(len(order)):
        rows[used], step[used] = order[i], steps[i]
        used += base[np.uint64(order[i])] != 0
    tree, first = np.zeros(size), 0
    out[:] = 0
    while first < used:
        last = first + 1
        while last < used and step[last] == step[first]:
            last += 1
        for i in range(first, last):
            out[rows[i], 0], out[rows[i], 1] = _sum_before(tree, starts, end[rows[i]])
        for i in range(first, last):
            place, harrell, uno = slot[rows[i]], base[rows[i]], weight[rows[i]]
            if place != NEVER:
                for level in range(levels):
                    node = np.uint64(starts[level] + 2 * WIDTH * (place >> BITS))
                    own = np.uint64(place & (WIDTH - 1))
                    for k in range(np.uint64(WIDTH)):
                        at = node + k + k
                        tree[at] += harrell * LATER[own, k]
                        tree[at + np.uint64(1)] += uno * LATER[own, k]
                    place >>= BITS
        if last > first + 1:
            # The mean of the sums before and after the tied rows entered counts those by half.
            for i in range(first, last):
                harrell, uno = _sum_before(tree, starts, end[rows[i]])
                out[rows[i], 0], out[rows[i], 1] = (out[rows[i], 0] + harrell) / 2, (out[rows[i], 1] + uno) / 2
        first = last
    for i in range(used):
        out[rows[i], 2], out[rows[i], 3] = _sum_before(tree, starts, end[rows[i]])


class _Kind(NamedTuple):
    """Pairs of an event i and a rival j with slot[i] < end[j]. Uno weighs each by `of_event[i] * of_rival[j]`."""

    slot: Ints
    end: Ints
    of_event: Floats
    of_rival: Floats


@dataclass(frozen=True)
class Pairs:
    """The pairs of some rows whose order in time is known."""

    slot: Ints
    """An event's place among the distinct times of events, and NEVER for any other row."""
    outlived: Ints
    """How many of those times a row is known to have outlived."""
    competing: Bools
    slots: int
    has_one_curve: bool
    """Whether all the rows share one curve G of censoring."""

    @classmethod
    def of(cls, time: Floats, event: Bools, competing: Bools, has_one_curve: bool = True) -> Self:
        """`event` and `competing` are those at or before the horizon."""
        times = np.unique(time[event])
        outlived = (np.searchsorted(times, time, "right") - event).astype(np.int32)
        return cls(np.where(event, outlived, NEVER).astype(np.int32), outlived, competing, len(times), has_one_curve)

    def _kinds(self, base: Floats, weight: Floats) -> Iterator[_Kind]:
        """`weight` is `base` / G just before a row's own time, and nothing for a censored row.

        With one curve, a rival that is still followed at T has the weight 1 / G(T-), as the event has. With a curve for
        each row that would differ from pair to pair. Censored rivals then give way to the rows that stand for them.
        """
        if self.has_one_curve:
            yield _Kind(self.slot, self.outlived, weight * weight / np.maximum(base, 1e-300), base)
        else:
            yield _Kind(self.slot, self.outlived, weight, weight)
        if self.competing.any():
            # The events that came after a competing one: the same count, with time run backwards.
            backwards = np.where(self.slot == NEVER, NEVER, self.slots - 1 - self.slot)
            yield _Kind(backwards, np.where(self.competing, self.slots - self.outlived, 0), weight, weight)

    def counts(self, ordering: Ordering, base: Floats, weight: Floats) -> Floats:
        """Shape (4, replicate): Harrell's and Uno's concordant pairs, then all the pairs of each.

        The weights have a row for each replicate, or one for all, and so has the ordering.
        """
        found, by_row = np.zeros((max(len(base), len(ordering.order)), 4)), np.empty((len(self.slot), 4))
        for replicate, sums in enumerate(found):
            if replicate < len(base):
                drawn = np.ascontiguousarray(base[replicate], float)
                kinds = list(self._kinds(drawn, np.ascontiguousarray(weight[replicate], float)))
            ranked = ordering.order[replicate % len(ordering.order)], ordering.steps[replicate % len(ordering.order)]
            for kind in kinds:
                _sum_partners(*ranked, kind.slot, kind.end, self.slots, drawn, kind.of_event, by_row)
                by_base = drawn @ by_row
                sums[::2] += by_base[::2]
                sums[1::2] += (by_base if kind.of_rival is drawn else kind.of_rival @ by_row)[1::2]
        return found.T

    def by_row(self, ordering: Ordering, base: Floats, weight: Floats) -> Floats:
        """Shape (4, row): as `counts`, of the pairs that each row is in, on either side."""
        order, steps, found = ordering.order[0], ordering.steps[0], np.zeros((4, len(base)))
        upwards, out = (order[::-1].copy(), steps[::-1].copy()), np.empty((len(base), 4))
        for kind in self._kinds(base, weight):
            _sum_partners(order, steps, kind.slot, kind.end, self.slots, base, kind.of_event, out)
            found += out.T * [base, kind.of_rival, base, kind.of_rival]
            # From the event's side, ranks and times both run the other way.
            slot, end = self.slots - kind.end, np.where(kind.slot == NEVER, 0, self.slots - kind.slot)
            _sum_partners(*upwards, slot, end, self.slots + 1, base, kind.of_rival, out)
            found += out.T * [base, kind.of_event, base, kind.of_event]
        return found


def concordance(counts: Floats) -> Floats:
    """Harrell's and Uno's C from `Pairs.counts`. NaN where there is no pair."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return (counts[:2] / counts[2:]).round(14).clip(0, 1)


def influence(by_row: Floats) -> Floats:
    """Shape (2, row): what each row, with its weight, adds to the two. G is taken as known, as `survival` takes it."""
    counts = by_row.sum(axis=1, keepdims=True) / 2
    with np.errstate(divide="ignore", invalid="ignore"):
        return (by_row[:2] - concordance(counts) * by_row[2:]) / counts[2:]
