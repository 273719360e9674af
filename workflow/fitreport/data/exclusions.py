"""Which rows are dropped, why, and whether the loss could change the findings."""

from dataclasses import dataclass
from math import sqrt

import numpy as np
from scipy.special import ndtri

from fitreport.data.cohort import LARGE_LOSS
from fitreport.errors import InputError
from fitreport.estimates import Alert
from fitreport.outcomes.observed import Observed
from fitreport.stats.arrays import Bools, Floats

GRAVE_LOSS = 0.5
LARGE_SHIFT = 0.05
"""Of the rarer class's share. A smaller change in the event rate matters to nobody, however sure it is."""
GRAVE_SHIFT = 0.1
SHIFT_LEVEL = 0.05
"""For all the classes together."""
UNRIPE = "too recent for an outcome"


@dataclass(frozen=True)
class Exclusions:
    keep: Bools
    dropped: dict[str, int]
    """A row counts under the first reason that applies: no weight, the outcome, the columns with the most gaps."""
    alerts: tuple[Alert, ...]


def exclusions_of(
    name: str,
    outcome: Observed,
    missing: dict[str, Bools],
    weight: Floats | None,
    counted: bool,
    in_file: Bools | Floats | bool = True,
    unripe: Bools | None = None,
    may_wait: bool = False,
) -> Exclusions:
    """`missing` marks the gaps of each column, and `counted` says that the weights are frequencies.

    `in_file` is how many rows of the file each place counts for. Refuses where what is left cannot be judged.
    """

    def rows_among(marked: Bools) -> int:
        return int((marked * in_file).sum())

    # A row of weight 0 stands for no case, so nothing is lost with it.
    wanted = np.ones(len(outcome.known), bool) if weight is None else weight != 0
    keep, dropped = wanted.copy(), {}
    if weightless := rows_among(~wanted):
        dropped["weight of 0"] = weightless
    if unripe is not None and (young := rows_among(keep & unripe)):
        # By the config's own rule, so that is no loss to warn of.
        dropped[UNRIPE], wanted, keep = young, wanted & ~unripe, keep & ~unripe
    reasons = {name: ~outcome.known} | dict(sorted(missing.items(), key=lambda item: -rows_among(item[1])))
    for column, rows in reasons.items():
        if count := rows_among(keep & rows):
            dropped["missing outcome" if column == name else f"missing value in {column}"] = count
            keep &= ~rows
    blame = _blame({column: rows_among(rows & wanted) for column, rows in reasons.items()})

    def size(rows: Bools) -> int:
        if weight is None or not counted:
            return int(np.count_nonzero(rows))
        # A row whose count is missing stands for one case at least.
        return int(np.where(np.isnan(weight), np.maximum(in_file, 1), weight)[rows].sum())

    used = size(keep)
    if may_wait and not outcome.known.any():
        return Exclusions(keep, dropped, ())
    if not used or not np.ptp(outcome.strata[keep]):
        left = "no rows are" if not used else f"only one class of '{name}' is"
        if not blame:
            raise InputError(f"{left} left once rows with a weight of 0 go. Check `data.weights`.")
        raise InputError(f"{left} left once rows with missing values go: {blame}. Fill in or leave out such columns.")

    total = size(wanted)
    lost = total - used
    known = size(outcome.known & wanted)
    counts = {each: (size(rows & wanted), size(rows & keep)) for each, rows in outcome.contrasts.items()}
    shifts = {each: shift_in_rate(known, before, used, after, len(counts)) for each, (before, after) in counts.items()}
    moved = max(shifts, key=shifts.__getitem__)
    shift, (known_events, events) = shifts[moved], counts[moved]
    shifted = shift > LARGE_SHIFT
    if not shifted and lost <= LARGE_LOSS * total:
        return Exclusions(keep, dropped, ())
    unit = "rows" if total == rows_among(wanted) else "cases"
    text = f"{lost:,} of {total:,} {unit} ({lost / total:.1%}) were dropped for missing values: {blame}."
    if shifted:
        rate = f"share of “{moved}”" if moved else "event rate"
        text += (
            f" That moved the {rate} from {100 * known_events / known:.3g}% to {100 * events / used:.3g}%, "
            "so the rows used may not be typical of the file."
        )
    if may_wait and total - known > LARGE_LOSS * total:
        text += " Outcomes that come in early may not be typical: `data.outcome_window` leaves out the unripe rows."
    grave = shift > GRAVE_SHIFT or lost > GRAVE_LOSS * total
    return Exclusions(keep, dropped, (Alert("grave" if grave else "caution", text),))


def shift_in_rate(known: float, known_events: float, used: float, events: float, classes: int = 1) -> float:
    """How far the rarer class's share moved, relative to itself; 0 if dropping rows at random could do as much.

    `classes` is how many are each tested so, against the rest.
    """
    before = known_events / known
    change = abs(events / used - before)
    by_chance = sqrt(before * (1 - before) / used * (known - used) / max(known - 1, 1))
    # Events are lost whole, so half of one is allowed for.
    return change / min(before, 1 - before) if change - 0.5 / used > z_of(SHIFT_LEVEL, classes) * by_chance else 0.0


def z_of(level: float, tests: int) -> float:
    """The two-sided critical value of each of so many tests, by Bonferroni's rule."""
    return float(ndtri(1 - level / 2 / tests))


def _blame(counts: dict[str, int], most: int = 5) -> str:
    worst = sorted((column for column in counts if counts[column]), key=lambda column: -counts[column])
    text = ", ".join(f"{column} is missing in {counts[column]:,}" for column in worst[:1])
    text += "".join(f", {column} in {counts[column]:,}" for column in worst[1:most])
    return text + (f", and {len(worst) - most} more with fewer gaps" if len(worst) > most else "")
