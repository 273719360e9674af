"""Which of a model file's two classes is the event."""

from collections.abc import Sequence

import numpy as np

from fitreport.data.cells import key_of, natural
from fitreport.errors import InputError
from fitreport.formula.names import DIGITS
from fitreport.stats.arrays import Floats
from fitreport.stats.cases import Cases
from fitreport.words import quoted

CLEARLY = 2.0
"""In standard errors."""


def event_of(
    classes: Sequence[str], stated: str, positive: Sequence[str], negative: Sequence[str], rank: Floats, cases: Cases
) -> int:
    """`stated` is the config's `event_class`, and `rank` is the second class's score for each of the `cases`.

    The rows never choose the class. Where the labels leave a doubt, the run stops unless the rows bear the labels out.
    """
    own, events, others = _keys(classes), _keys(positive), _keys(negative)
    if not (events or others):
        events, others = ["1"], ["0"]
    both = " and ".join(map(quoted, classes))
    if stated:
        if (key := _keys([stated])[0]) not in own:
            raise InputError(f"`event_class` is {quoted(stated)}, and the file's classes are {both}.")
        return own.index(key)
    are_codes = own == ["0", "1"]
    remedy = "Set `event_class` to the class that stood for the event in training."
    sides = [1 if key in events else 0 if key in others else None for key in own]
    # A batch may hold one class alone, and so know only that one's labels.
    if not (events and others) and sides.count(None) == 1:
        sides = [int(1 not in sides) if side is None else side for side in sides]
        sides = [None, None] if are_codes and {*events, *others} - {*own} else sides
    if sides == [0, 1]:
        return 1
    if sides == [1, 0]:
        if are_codes and _lead(rank, cases) > CLEARLY:
            raise InputError(
                f"the event is {quoted(positive[0])}, which is the file's class 0, yet the events score higher in its "
                f"class 1, as if it had been trained on a recoded outcome. {remedy}"
            )
        return 0
    if not are_codes:
        raise InputError(f"the file's classes are {both}, which are not the outcome's event and non-event. {remedy}")
    # Its trainer either marked the event as 1, or numbered the labels in their sorted order.
    is_last = len(positive) == len(negative) == 1 and positive[0] > negative[0]
    if (is_last and natural(positive[0]) > natural(negative[0])) or _lead(rank, cases) > CLEARLY:
        return 1
    raise InputError(
        f"the file's classes are 0 and 1, and neither it nor these rows show that 1 is the event, "
        f"{' or '.join(map(quoted, positive))}. {remedy}"
    )


def _keys(labels: Sequence[str]) -> list[str]:
    return [DIGITS.get(key, key) for key in map(key_of, labels)]


def _lead(rank: Floats, cases: Cases) -> float:
    """How far the events outrank the others, as the z of the Mann-Whitney test. Only counts weigh."""
    weight = cases.weight if cases.weighting == "frequency" else (cases.weight > 0) * 1.0
    events, others = weight @ cases.outcome, weight @ ~cases.outcome
    if not (events and others):
        return 0.0
    place = np.unique(rank, return_inverse=True)[1]
    sizes = np.bincount(place, weight)
    centred = (np.cumsum(sizes) - sizes / 2)[place] - weight.sum() / 2
    variance = events * others * (weight @ centred**2) / (weight.sum() * (weight.sum() - 1))
    return float((weight * cases.outcome) @ centred / np.sqrt(variance)) if variance > 0 else 0.0
