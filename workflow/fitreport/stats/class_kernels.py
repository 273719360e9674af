"""The loops that count the predictions of several classes under each resample's weights, compiled.

`weight` has a row for each replicate. Every other table has one too, or a single row that serves them all.
"""

from fitreport.stats.arrays import Floats, Ints
from fitreport.stats.caching import cached_njit

TIE = 1e-12

compiled = cached_njit(error_model="numpy", nogil=True, no_cfunc_wrapper=True)


@compiled
def tally(cell: Ints, losses: Floats, weight: Floats, table: Floats, sums: Floats) -> None:
    """Adds each row to its cell of the table, and its losses (loss, replicate, row) to their sums."""
    for replicate in range(len(weight)):
        own = replicate % len(cell)
        for row in range(weight.shape[1]):
            table[replicate, cell[own, row]] += weight[replicate, row]
        for loss in range(len(losses)):
            total = 0.0
            for row in range(weight.shape[1]):
                # A row that was not drawn adds nothing, even where its loss is infinite.
                total += weight[replicate, row] * losses[loss, own, row] if weight[replicate, row] > 0 else 0.0
            sums[loss, replicate] = total


@compiled
def outranked(order: Ints, ends: Ints, label: Ints, event: int, weight: Floats, wins: Floats) -> None:
    """By class: the pairs in which a case of `event` ranks above a case of that class. A tie counts half.

    `order` lists the rows from the highest score down, and `ends` marks the last of each run of equal scores.
    """
    for replicate in range(len(weight)):
        own, start, above, tied = replicate % len(order), 0, 0.0, 0.0
        for place in range(order.shape[1]):
            row = order[own, place]
            tied += weight[replicate, row] * (label[row] == event)
            if ends[own, place]:
                for each in range(start, place + 1):
                    row = order[own, each]
                    wins[replicate, label[row]] += weight[replicate, row] * (above + tied / 2)
                start, above, tied = place + 1, above + tied, 0.0


@compiled
def youden(order: Ints, ends: Ints, label: Ints, weight: Floats, flagged: Ints) -> None:
    """How many of the ordered rows to flag for the greatest sensitivity + specificity: the most, among equals.

    `label` is 1 for an event and 0 for any other.
    """
    for replicate in range(len(weight)):
        own, events, others = replicate % len(order), 0.0, 0.0
        for row in range(len(label)):
            events += weight[replicate, row] * label[row]
            others += weight[replicate, row] * (1 - label[row])
        gain, best, is_drawn = 0.0, 0.0, False
        for place in range(order.shape[1]):
            row = order[own, place]
            gain += weight[replicate, row] * (1 / events if label[row] else -1 / others)
            is_drawn = is_drawn or weight[replicate, row] > 0
            if ends[own, place]:
                if is_drawn and gain >= best - TIE:
                    best, flagged[replicate] = max(best, gain), place + 1
                is_drawn = False
