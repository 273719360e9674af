"""The counts at every distinct cut, from which the ROC curve and all optima follow."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.cases import Cases


@dataclass(frozen=True)
class ThresholdCounts:
    """Step k flags the rows with the k highest distinct ranks: step 0 flags none and the last flags all."""

    levels: Floats
    """The distinct ranks, highest first."""
    flagged: Floats
    """Shape (quantity, step): TP and FP and, with costs by row, what the non-events and the events cost."""

    @classmethod
    def of(cls, rank: Floats, cases: Cases) -> Self:
        if cases.cost_if_wrong is None and (cases.weight == 1).all():
            return cls._by_counting(rank, cases.outcome)
        negated, position = np.unique(-rank, return_inverse=True)
        step = position + 1

        def running_total(values: Floats) -> Floats:
            return np.bincount(step, values, len(negated) + 1).cumsum()

        hits, false_alarms = cases.weight * cases.outcome, cases.weight * ~cases.outcome
        flagged = [running_total(hits), running_total(false_alarms)]
        if costs := cases.costs_of_flagging():
            added, unflagged = costs[0], cases.weight @ costs[1]
            # Rounding must not leave the last saving a hair above all that there was to save.
            flagged += list(
                (unflagged[:, None] + [running_total(each * added) for each in (false_alarms, hits)]).clip(0)
            )
        return cls(-negated, np.stack(flagged))

    @classmethod
    def _by_counting(cls, rank: Floats, outcome: Bools) -> Self:
        """Unweighted rows need only be sorted, which is many times as fast as finding their order."""
        negated = np.sort(-rank)
        last_rows = np.flatnonzero(np.append(negated[1:] != negated[:-1], True)[: len(rank)])
        negated = negated[last_rows]
        flagged = np.zeros((2, len(negated) + 1))
        flagged[0, 1:] = np.searchsorted(np.sort(-rank[outcome]), negated, side="right")
        flagged[1, 1:] = last_rows + 1 - flagged[0, 1:]
        return cls(-negated, flagged)

    @property
    def tp(self) -> Floats:
        return self.flagged[0]

    @property
    def fp(self) -> Floats:
        return self.flagged[1]

    @property
    def events(self) -> float:
        return self.tp[-1]

    @property
    def non_events(self) -> float:
        return self.fp[-1]

    def step_at(self, cuts: Floats) -> Ints:
        """The step that flags the ranks above each cut."""
        return len(self.levels) - np.searchsorted(self.levels[::-1], cuts, side="right")

    def cuts_of(self, step: int) -> tuple[float, float]:
        """The cuts that give this step: from the first up to, but not including, the second."""
        low = self.levels[step] if step < len(self.levels) else -np.inf
        return float(low), float(self.levels[step - 1] if step else np.inf)
