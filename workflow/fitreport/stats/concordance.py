"""Harrell's and Uno's C: among pairs of rows, how often the one that has the event first also has the higher rank.

A pair is an event by the horizon, with a rival that was then still followed and free of it. Simultaneous events are no
pair, and a tie in rank counts half. Harrell counts each pair once, and Uno weighs it by the inverse of its chance of
being seen. These are `survival::concordance` with `ymax`, and `timewt` "n" or "n/G2". A row that met a competing event
stays a rival of every later event, as in Wolbers and colleagues' C for competing risks.

The rows are taken from the highest rank down, while a tree over the times of the events sums the rows passed so far.
That takes O(n log n), and the order is the one that the ROC curve needs anyway. Unlike in a Fenwick tree, every path
has the same length, and every row takes one, so the processor has nothing to guess. The tree holds the rivals, whom
both statistics weigh alike as long as there is one curve of censoring, so one walk then serves the two.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, product
from typing import Any, NamedTuple, Self

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.caching import cached_njit
from fitreport.stats.resampled_counts import Ordering

BITS = 3
WIDTH = 1 << BITS
LATER = np.triu(np.ones((WIDTH, WIDTH)), 1).ravel()
FEWEST_LEVELS = 4
Levels = tuple[int, ...]
"""Where each level of the tree starts, and where the last ends. The loops are compiled anew for each length."""


@intrinsic
def _add_scaled(typing: Any, target: Any, at: Any, source: Any, start: Any, factor: Any) -> Any:
    """target[at : at + WIDTH] += factor * source[start : start + WIDTH]. Numba would not vectorise so short a loop."""

    def write(context: Any, builder: Any, signature: Any, values: Any) -> None:
        vector = ir.VectorType(ir.DoubleType(), WIDTH)

        def address(place: int) -> Any:
            data = context.make_array(signature.args[place])(context, builder, values[place]).data
            return builder.bitcast(builder.gep(data, [values[place + 1]]), vector.as_pointer())

        factors = vector(ir.Undefined)
        for lane in range(WIDTH):
            factors = builder.insert_element(factors, values[4], ir.IntType(32)(lane))
        added = builder.fmul(factors, builder.load(address(2), align=8), flags=["contract"])
        builder.store(builder.fadd(builder.load(address(0), align=8), added, flags=["contract"]), address(0), align=8)

    return types.void(target, types.int64, source, types.int64, types.float64), write


@cached_njit(inline="always")
def _sum_before(tree: Floats, starts: Levels, end: int) -> float:
    total = tree[np.uint64(end)]
    for level in range(1, len(starts) - 1):
        total += tree[np.uint64(starts[level] + (end >> BITS * level))]
    return total


@cached_njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, fastmath={"contract"})
def _sum_partners(
    order: Ints, slot: Ints, end: Ints, asking: Ints, starts: Levels, base: Floats, weight: Floats, out: Floats
) -> tuple[float, float, float, float]:
    """A row's partners are the rows whose `slot` lies before its `end`. Rows with no `base` are passed over.

    For the rows that are `asking`, `out` gets the `base` of their partners that come later in the order, and then of
    all their partners. Returns the sums of the first by `base` and by `weight`² / `base`, then those of the second.
    Each node of the tree holds the sum over its earlier siblings.
    """
    rows, used = np.empty(len(order), np.uint32), np.uint64(0)
    for row in order:
        rows[used] = row
        used += np.uint64(base[np.uint64(row)] != 0)
    tree, earlier = np.zeros(starts[-1] + WIDTH), np.zeros(len(slot))
    # Siblings then share one line of the processor's cache.
    tree = tree[-np.int64(tree.ctypes.data // tree.itemsize) % WIDTH :]
    for i in range(used):
        row = rows[i]
        earlier[row], place, added = _sum_before(tree, starts, end[row]), slot[row], base[row]
        for level in range(len(starts) - 1):
            siblings, own = starts[level] + (place & -WIDTH), place & (WIDTH - 1)
            _add_scaled(tree, siblings, LATER, WIDTH * own, added)  # type: ignore[call-arg]
            place >>= BITS
    harrell = uno = all_harrell = all_uno = 0.0
    for i in range(len(asking)):
        row = np.uint64(asking[i])
        partners, squared = _sum_before(tree, starts, end[row]), weight[row] ** 2 / max(base[row], 1e-300)
        later = partners - earlier[row]
        out[0, i], out[1, i] = later, partners
        harrell, all_harrell = harrell + base[row] * later, all_harrell + base[row] * partners
        uno, all_uno = uno + squared * later, all_uno + squared * partners
    return harrell, uno, all_harrell, all_uno


@cached_njit(nogil=True, no_cfunc_wrapper=True)
def _with_ties_reversed(order: Ints, steps: Ints) -> Ints:
    turned, first = np.empty_like(order), 0
    for last in range(len(order)):
        if last + 1 == len(order) or steps[last + 1] != steps[last]:
            for i in range(first, last + 1):
                turned[i] = order[first + last - i]
            first = last + 1
    return turned


def _orders(ordering: Ordering, replicate: int) -> list[Ints]:
    """Rows that tie in rank are taken both ways round, so that the mean over the orders counts their pairs by half."""
    order, steps = ordering.order[replicate], ordering.steps[replicate]
    return [order] if steps[-1] == len(steps) else [order, _with_ties_reversed(order, steps)]


class _Kind(NamedTuple):
    """Pairs of an event i and a rival j with slot[j] < end[i]. Neither exceeds the number of times of events."""

    slot: Ints
    end: Ints
    shares_curve: bool
    """Whether Uno gives the rival the event's 1 / G. If not, each of the two has its own weight."""


@dataclass(frozen=True)
class Pairs:
    """The pairs of some rows whose order in time is known."""

    kinds: tuple[_Kind, ...]
    events: Ints
    slots: int
    """How many distinct times the events have."""

    @classmethod
    def of(cls, time: Floats, event: Bools, competing: Bools, has_one_curve: bool = True) -> Self:
        """`event` and `competing` are those at or before the horizon.

        With one curve G of censoring, a rival that is still followed at T has the weight 1 / G(T-), as the event has.
        With a curve for each row that would differ from pair to pair. Censored rivals then give way to the rows that
        stand for them.
        """
        slots = len(times := np.unique(time[event]))
        outlived = (np.searchsorted(times, time, "right") - event).astype(np.int32)
        kinds = [_Kind(slots - outlived, (slots - outlived) * event, has_one_curve)]
        if competing.any():
            # The events that came after a competing one: the same count, with time run the other way.
            kinds.append(_Kind(np.where(competing, outlived, slots), (outlived + 1) * event, False))
        return cls(tuple(kinds), np.flatnonzero(event), slots)

    @cached_property
    def _starts(self) -> Levels:
        levels = max(-(-self.slots.bit_length() // BITS), FEWEST_LEVELS)
        sizes = (WIDTH * (1 + (self.slots >> BITS * (level + 1))) for level in range(levels))
        return tuple(accumulate(sizes, initial=0))

    def counts(self, ordering: Ordering, base: Floats, weight: Floats) -> Floats:
        """Shape (4, replicate): Harrell's and Uno's concordant pairs, then all the pairs of each.

        `weight` is `base` / G just before a row's own time, and nothing for a censored row. The weights have a row for
        each replicate, or one for all, and so has the ordering.
        """
        found, out = [], np.empty((2, len(self.events)))
        for replicate in range(max(len(base), len(ordering.order))):
            if replicate < len(base):
                drawn, weighed = (np.ascontiguousarray(each[replicate], float) for each in (base, weight))
            if replicate < len(ordering.order):
                orders = _orders(ordering, replicate)
            walks = []
            for order, (slot, end, shares_curve) in product(orders, self.kinds):
                walk = order, slot, end, self.events, self._starts
                harrell, uno, all_harrell, all_uno = _sum_partners(*walk, drawn, weighed, out)
                if not shares_curve:
                    uno, _, all_uno, _ = _sum_partners(*walk, weighed, weighed, out)
                walks.append((harrell, uno, all_harrell, all_uno))
            found.append(walks[0] if len(walks) == 1 else np.sum(walks, axis=0) / len(orders))
        return np.transpose(found)

    def by_row(self, ordering: Ordering, base: Floats, weight: Floats) -> Floats:
        """Shape (4, row): as `counts`, of the pairs that each row is in, on either side. Every weight is positive."""
        orders, rows, found = _orders(ordering, 0), np.arange(len(base)), np.zeros((4, len(base)))

        def pairs(order: Ints, slot: Ints, end: Ints, own: Floats, theirs: Floats) -> Floats:
            _sum_partners(order, slot, end, rows, self._starts, theirs, theirs, out := np.empty((2, len(base))))
            return own * out

        for order, (slot, end, shares_curve) in product(orders, self.kinds):
            uno = (weight * weight / base, base) if shares_curve else (weight, weight)
            for sums, (of_event, of_rival) in zip((found[::2], found[1::2]), ((base, base), uno), strict=True):
                sums += pairs(order, slot, end, of_event, of_rival)
                # From the rival's side, ranks and times both run the other way.
                sums += pairs(order[::-1].copy(), self.slots - end, self.slots - slot, of_rival, of_event)
        return found / len(orders)


def concordance(counts: Floats) -> Floats:
    """Harrell's and Uno's C from `Pairs.counts`. NaN where there is no pair."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return (counts[:2] / counts[2:]).round(14).clip(0, 1)


def influence(by_row: Floats) -> Floats:
    """Shape (2, row): what each row, with its weight, adds to the two. G is taken as known, as `survival` takes it."""
    counts = by_row.sum(axis=1, keepdims=True) / 2
    with np.errstate(divide="ignore", invalid="ignore"):
        return (by_row[:2] - concordance(counts) * by_row[2:]) / counts[2:]
