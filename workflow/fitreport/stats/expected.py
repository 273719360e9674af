"""Measures as they are expected to come out, where each row counts as q of an event and 1 - q of a non-event."""

from dataclasses import dataclass

import numpy as np

from fitreport.stats.arrays import Bools, Floats


@dataclass(frozen=True)
class Expected:
    """A measure, with how far it moves for each unit of weight that a row adds as an event, or as a non-event."""

    value: float
    as_event: Floats
    as_non_event: Floats

    @property
    def by_outcome(self) -> Floats:
        """How far it moves as a case turns from a non-event into an event."""
        return self.as_event - self.as_non_event

    def by_row(self, chance: Floats) -> Floats:
        """Each row's influence on it, whatever its outcome."""
        return self.as_non_event + chance * self.by_outcome


def auc(rank: Floats, chance: Floats, weight: Floats) -> Expected:
    level = np.unique(rank, return_inverse=True)[1]
    events, others = np.bincount(level, weight * chance), np.bincount(level, weight * (1 - chance))
    others_below = (others.cumsum() - others / 2) / others.sum()
    events_above = 1 - (events.cumsum() - events / 2) / events.sum()
    area = events @ others_below / events.sum()
    return Expected(
        float(area), (others_below[level] - area) / events.sum(), (events_above[level] - area) / others.sum()
    )


def measures(
    rank: Floats, chance: Floats, weight: Floats, risk: Floats | None, flags: Bools | None
) -> dict[str, Expected]:
    """Those that are defined. `risk` is the score, if that is a probability, and `flags` are at the threshold."""
    ones, zeros = np.ones(len(rank)), np.zeros(len(rank))

    def ratio(top: tuple[Floats, Floats], bottom: tuple[Floats, Floats] = (ones, ones)) -> Expected:
        """A ratio of two sums. Each is given by what a row adds to it as an event, and as a non-event."""
        above, below = (weight @ (chance * event + (1 - chance) * other) for event, other in (top, bottom))
        value = above / below
        return Expected(float(value), (top[0] - value * bottom[0]) / below, (top[1] - value * bottom[1]) / below)

    with np.errstate(divide="ignore", invalid="ignore"):
        found = {"auc": auc(rank, chance, weight), "prevalence": ratio((ones, zeros))}
        if risk is not None:
            found["observed_expected"] = ratio((ones, zeros), (risk, risk))
            found["brier"] = ratio(((1 - risk) ** 2, risk**2))
        if flags is not None:
            flagged = flags.astype(float)
            found["accuracy"] = ratio((flagged, 1 - flagged))
            found["sensitivity"] = ratio((flagged, zeros), (ones, zeros))
            found["specificity"] = ratio((zeros, 1 - flagged), (zeros, ones))
            found["precision"] = ratio((flagged, zeros), (flagged, flagged))
    return {name: each for name, each in found.items() if np.isfinite(each.value)}
