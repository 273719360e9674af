"""The loops of the bootstrap, compiled. Each does for a batch of resamples what another module does once.

Numba's cache notices changes to this file alone, so nothing here calls code from another.
"""

from typing import Any

import numpy as np
from numba import njit

from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.caching import cached_njit

LINEAR, CORNER, F1, MCC, SENSITIVITY, SPECIFICITY, PRECISION, FLAG_RATE = range(8)
TIE = 1e-12
# A matrix product may give identical rows different last bits.
REFIT_TIE = 1e-11
BLOCK = 64

_OPTIONS: dict[str, Any] = {"error_model": "numpy", "nogil": True, "no_cfunc_wrapper": True}
compiled = cached_njit(**_OPTIONS)
# For what only compiled code calls: with no way in from Python, it compiles sooner.
inner = njit(**_OPTIONS, no_cpython_wrapper=True)  # type: ignore[call-overload]
# Lets sums be reordered, and so vectorised. The order is still the same on every run.
compiled_sums = cached_njit(fastmath={"reassoc", "contract"}, **_OPTIONS)


@inner
def _scramble(state: np.uint64) -> np.uint64:
    """The output function of the SplitMix64 generator."""
    state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state ^ (state >> np.uint64(31))


@compiled
def draw(key: np.uint64, first: int, times: Ints) -> None:
    """Count as many draws with replacement as there are units. Each replicate has its own stream."""
    units = times.shape[1]
    scale, stride = units / 2.0**52, np.uint64(0x9E3779B97F4A7C15)
    for b in range(times.shape[0]):
        counts, state = times[b], _scramble(key + np.uint64(first + b) * stride)
        for _ in range(units):
            state += stride
            counts[np.uint64(np.int64(np.int64(_scramble(state) >> np.uint64(12)) * scale))] += 1


@compiled
def unpack(keys: Floats, packed: Ints, bits: int, order: Ints, steps: Ints, hits: Bools, levels: Floats) -> None:
    """Read sorted keys: negated ranks whose last `bits` hold the row and its outcome. `packed` is the same memory."""
    mask, blur = (1 << bits) - 1, 2.0 / (1 << (52 - bits))
    for b in range(keys.shape[0]):
        step, last = 0, np.inf
        for i in range(keys.shape[1]):
            rank, tag = -keys[b, i], packed[b, i] & mask
            step += last - rank > REFIT_TIE + blur * abs(rank)
            last = rank
            order[b, i], steps[b, i], hits[b, i], levels[b, np.uint64(step - 1)] = tag >> 1, step, tag & 1, rank
        for k in range(step, levels.shape[1]):
            levels[b, k] = -np.inf


@compiled
def accumulate(order: Ints, steps: Ints, hits: Bools, weight: Floats, tp: Floats, fp: Floats) -> None:
    """Running weights of events and non-events at each step. One ordering, or one weighting, may serve all."""
    for b in range(tp.shape[0]):
        o = min(b, order.shape[0] - 1)
        rows, step, hit, weights = order[o], steps[o], hits[o], weight[min(b, weight.shape[0] - 1)]
        events, non_events = tp[b], fp[b]
        # Sums start in the weights' own kind of number: whole ones add up several times as fast.
        events[0] = non_events[0] = so_far_tp = so_far_fp = weights[0] * 0
        for i in range(len(rows)):
            w = weights[np.uint64(rows[i])]
            of_event = w * hit[i]
            so_far_tp += of_event
            so_far_fp += w - of_event
            events[np.uint64(step[i])], non_events[np.uint64(step[i])] = so_far_tp, so_far_fp
        for k in range(step[-1] + 1, len(events)):
            events[k], non_events[k] = so_far_tp, so_far_fp


@compiled
def count_to(order: Ints, hits: Bools, weight: Floats, ends: Ints, tp: Floats, fp: Floats) -> None:
    """As climb along one ordering, but kept only after the numbers of rows in `ends`, which rise."""
    for b in range(ends.shape[0]):
        weights, start = weight[b], 0
        so_far_tp = so_far_fp = weights[0] * 0
        for j in range(ends.shape[1]):
            for i in range(np.uint64(start), np.uint64(ends[b, j])):
                w = weights[np.uint64(order[i])]
                of_event = w * hits[i]
                so_far_tp += of_event
                so_far_fp += w - of_event
            tp[b, j], fp[b, j], start = so_far_tp, so_far_fp, ends[b, j]


@compiled_sums
def rank_measures(tp: Floats, fp: Floats, out: Floats) -> None:
    """AUC, KS and average precision."""
    for b in range(tp.shape[0]):
        t, f = tp[b], fp[b]
        events, non_events = t[-1], f[-1]
        area = precision = widest = 0.0
        for k in range(len(t) - 1):
            area += (f[k + 1] - f[k]) * (t[k + 1] + t[k])
            precision += (t[k + 1] - t[k]) * t[k + 1] / (t[k + 1] + f[k + 1] + 1e-300)
        for k in range(0, len(t), BLOCK):
            widest = max(widest, abs(t[k] * non_events - f[k] * events))
        for start in range(0, len(t), BLOCK):
            end = min(start + BLOCK, len(t)) - 1
            if max(t[end] * non_events - f[start] * events, f[end] * events - t[start] * non_events) > widest:
                for k in range(start, end + 1):
                    widest = max(widest, abs(t[k] * non_events - f[k] * events))
        out[0, b] = area / (2 * events * non_events)
        out[1, b] = widest / (events * non_events)
        out[2, b] = precision / events if non_events > 0 else np.nan


@inner
def _first_above(values: Floats, sign: float, limit: float) -> int:
    """The first position at which sign × values, which rises, passes the limit."""
    low, high = 0, len(values)
    while low < high:
        middle = (low + high) >> 1
        if sign * values[middle] > limit:
            high = middle
        else:
            low = middle + 1
    return low


@compiled
def steps_at(levels: Floats, cuts: Floats, out: Ints) -> None:
    """How many levels lie above each cut."""
    for b in range(out.shape[0]):
        for j in range(out.shape[1]):
            below = np.nextafter(-cuts[min(b, cuts.shape[0] - 1), j], -np.inf)
            out[b, j] = _first_above(levels[min(b, levels.shape[0] - 1)], -1.0, below)


@compiled
def curves(tp: Floats, fp: Floats, grid: Floats, sensitivity: Floats, precision: Floats) -> None:
    """The sensitivity at each false positive rate of the grid, and the precision at each sensitivity of it."""
    for b in range(tp.shape[0]):
        t, f = tp[b], fp[b]
        last = len(t) - 1
        for j in range(len(grid)):
            k = _first_above(f, 1.0, grid[j] * f[last])
            along = (
                t[last]
                if k > last
                else t[k - 1] + (t[k] - t[k - 1]) * (grid[j] * f[last] - f[k - 1]) / (f[k] - f[k - 1])
            )
            sensitivity[j, b] = along / t[last]
            k = min(_first_above(t, 1.0, grid[j] * t[last] * (1 - TIE)), last)
            precision[j, b] = t[k] / (t[k] + f[k])


@inner
def _gain(rule: int, value: float, tp: float, fp: float, events: float, non_events: float) -> float:
    """Of order 1 and, FLAG_RATE aside, never lowered by more TP or fewer FP. LINEAR's `value` weighs the TP rate."""
    n = events + non_events
    if rule == LINEAR:
        return value * tp / max(events, 1e-300) - (1 - value) * fp / max(non_events, 1e-300)
    if rule == CORNER:
        return -((1 - tp / events) * (1 - tp / events)) - (fp / non_events) * (fp / non_events)
    if rule == F1:
        return 2 * tp / (tp + fp + events)
    if rule == MCC:
        return (tp * non_events - fp * events) / np.sqrt((tp + fp) * (n - tp - fp) * events * non_events)
    if rule == SENSITIVITY:
        return -fp / non_events if tp >= value * events - TIE * n else -np.inf
    if rule == FLAG_RATE:
        return (tp + fp) / n if tp + fp <= (value + TIE) * n else -np.inf
    if rule == SPECIFICITY:
        return tp / events if fp <= (1 - value) * non_events + TIE * n else -np.inf
    return tp / events if tp > 0 and tp >= value * (tp + fp) - TIE * n else tp / (tp + fp) - 2


@compiled
def best_steps(rule: int, values: Floats, tp: Floats, fp: Floats, out: Ints) -> None:
    """The last step with the highest gain. A block of steps is searched only if its best corner could win."""
    for b in range(tp.shape[0]):
        t, f, value = tp[b], fp[b], values[b]
        best, chosen = -np.inf, len(t) - 1
        for k in range(0, len(t), BLOCK):
            gain = _gain(rule, value, t[k], f[k], t[-1], f[-1])
            if gain > best:
                best = gain
        for start in range(0, len(t), BLOCK):
            end = min(start + BLOCK, len(t)) - 1
            if rule != FLAG_RATE and _gain(rule, value, t[end], f[start], t[-1], f[-1]) < best - TIE:
                continue
            for k in range(start, end + 1):
                gain = _gain(rule, value, t[k], f[k], t[-1], f[-1])
                if gain >= best - TIE and gain > -np.inf:
                    best, chosen = max(best, gain), k
        if rule == SPECIFICITY or (rule == PRECISION and best >= 0):
            chosen = _first_above(t, 1.0, np.nextafter(t[chosen], -np.inf))
        out[b] = chosen


@compiled
def cuts_between(levels: Floats, tp: Floats, fp: Floats, steps: Ints, out: Floats) -> None:
    """Midway between the lowest flagged row and the highest unflagged one, of those in the resample."""
    for b in range(tp.shape[0]):
        t, f, level = tp[b], fp[b], levels[min(b, levels.shape[0] - 1)]
        first = last = steps[b]
        while first > 0 and t[first - 1] == t[first] and f[first - 1] == f[first]:
            first -= 1
        while last < len(t) - 1 and t[last + 1] == t[last] and f[last + 1] == f[last]:
            last += 1
        if first == 0:
            out[b] = np.inf
        elif last == len(t) - 1:
            out[b] = -np.inf
        else:
            middle = level[first - 1] / 2 + level[last] / 2
            out[b] = middle if middle < level[first - 1] else level[last]


@compiled
def gains(tp: Floats, fp: Floats, shares: Floats, out: Floats) -> None:
    """The sensitivity at each flag rate. Tied rows at the edge count in proportion."""
    for b in range(tp.shape[0]):
        t, f = tp[b], fp[b]
        for j in range(len(shares)):
            wanted, low, high = shares[j] * (t[-1] + f[-1]), 0, len(t) - 1
            while high - low > 1:
                middle = (low + high) >> 1
                low, high = (low, middle) if t[middle] + f[middle] > wanted else (middle, high)
            along = (wanted - t[low] - f[low]) / (t[high] + f[high] - t[low] - f[low])
            out[j, b] = (t[low] + along * (t[high] - t[low])) / t[-1]
