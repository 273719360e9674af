"""Harrell's and Uno's C: among pairs of rows, how often the one that has the event first also has the higher rank.

A pair is an event by the horizon, with a rival that was then still followed and free of it. Simultaneous events are no
pair, and a tie in rank counts half. Harrell counts each pair once, and Uno weighs it by the inverse of its chance of
being seen. These are `survival::concordance` with `ymax`, and `timewt` "n" or "n/G2". A row that met a competing event
stays a rival of every later event, as in Wolbers and colleagues' C for competing risks.

The rows are taken from the highest rank down, while a Fenwick tree over the times of the events sums those passed so
far. That takes O(n log n), and the order is the one that the ROC curve needs anyway.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.caching import cached_njit
from fitreport.stats.resampled_counts import Ordering

NEVER = -1


@cached_njit(inline="always")
def _sum_before(tree: Floats, end: int) -> tuple[float, float]:
    harrell = uno = 0.0
    while end > 0:
        harrell += tree[np.uint64(end), 0]
        uno += tree[np.uint64(end), 1]
        end &= end - 1
    return harrell, uno


@cached_njit(nogil=True)
def _sum_partners(
    order: Ints, steps: Ints, slot: Ints, end: Ints, slots: int, base: Floats, weight: Floats, out: Floats
) -> None:
    """A row's partners are the rows whose `slot` lies before its `end`. Rows with no `base` weight are passed over.

    `out` gets, by row: the `base` and the `weight` of its partners that rank above it, then those of all its partners.
    """
    tree, totals, first = np.zeros((slots + 1, 2)), np.zeros((slots + 1, 2)), 0
    while first < len(order):
        last = first + 1
        while last < len(order) and steps[last] == steps[first]:
            last += 1
        for i in range(first, last):
            row = np.uint64(order[i])
            out[row, 0], out[row, 1] = _sum_before(tree, end[row] if base[row] else 0)
        for i in range(first, last):
            row = np.uint64(order[i])
            if slot[row] != NEVER and base[row]:
                node = slot[row] + 1
                totals[node, 0] += base[row]
                totals[node, 1] += weight[row]
                while node <= slots:
                    tree[np.uint64(node), 0] += base[row]
                    tree[np.uint64(node), 1] += weight[row]
                    node += node & -node
        if last > first + 1:
            # The mean of the sums before and after the tied rows entered counts those by half.
            for i in range(first, last):
                row = np.uint64(order[i])
                harrell, uno = _sum_before(tree, end[row] if base[row] else 0)
                out[row, 0], out[row, 1] = (out[row, 0] + harrell) / 2, (out[row, 1] + uno) / 2
        first = last
    for node in range(slots):
        totals[node + 1, 0] += totals[node, 0]
        totals[node + 1, 1] += totals[node, 1]
    for each in range(len(order)):
        out[each, 2], out[each, 3] = totals[end[each], 0], totals[end[each], 1]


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
        base, weight = np.ascontiguousarray(base, float), np.ascontiguousarray(weight, float)
        found, by_row = np.zeros((max(len(base), len(ordering.order)), 4)), np.empty((len(self.slot), 4))
        for kind in self._kinds(base, weight):
            for replicate, sums in enumerate(found):
                o, w = replicate % len(ordering.order), replicate % len(base)
                ranked = ordering.order[o], ordering.steps[o]
                _sum_partners(*ranked, kind.slot, kind.end, self.slots, base[w], kind.of_event[w], by_row)
                sums[::2] += (base[w] @ by_row)[::2]
                sums[1::2] += (kind.of_rival[w] @ by_row)[1::2]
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
