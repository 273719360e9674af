"""Rules that pick a threshold, searched over every distinct score."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from math import ceil, floor, isfinite, log10

import numpy as np

from fitreport.stats import roc
from fitreport.stats.arrays import Floats, Ints
from fitreport.stats.choices import Rule
from fitreport.stats.confusion_matrix import ConfusionMatrix
from fitreport.stats.measures import MEASURES
from fitreport.stats.scores import Scores
from fitreport.stats.threshold_counts import ThresholdCounts

# Gains are of order 1, so two that are this close differ by rounding alone.
TIE = 1e-12
STEPS_AT_ONCE = 1 << 18

GAINS: dict[str, Callable[[ConfusionMatrix], Floats]] = {
    "max_accuracy": MEASURES["accuracy"],
    "youden": MEASURES["youden_j"],
    "closest_corner": lambda t: -(t.fnr**2) - t.fpr**2,
    "max_f1": MEASURES["f1"],
    "max_mcc": MEASURES["mcc"],
    "min_cost": lambda t: -MEASURES["expected_cost"](t),
}
# Below this prevalence, hundredths are too coarse a grid.
RARE = 0.02
# Enough for every fifth point of a score from 300 to 850.
MOST_ROUND = 120


@dataclass(frozen=True)
class Pick:
    step: int
    ties: int = 0
    met: bool = True
    """False if no threshold does what the rule asks; the step is then the nearest thing."""


def pick(rule: Rule, counts: ThresholdCounts, table_of: Callable[[Floats], ConfusionMatrix]) -> Pick:
    """The step that a tuned rule picks. `table_of` turns columns of the threshold counts into tables."""
    if rule.value is not None:
        return _meet(rule.name, rule.value, counts)
    blocks = np.array_split(counts.flagged, ceil(len(counts.tp) / STEPS_AT_ONCE), axis=1)
    gain = np.concatenate([GAINS[rule.name](table_of(block)) for block in blocks])
    if np.isnan(gain).all():
        return Pick(len(gain) - 1, met=False)
    scale = np.abs(gain).max() if rule.name == "min_cost" else 1
    best = np.flatnonzero(gain >= np.nanmax(gain) - TIE * scale)
    return Pick(int(best[-1]), ties=len(best) - 1)


def _meet(measure: str, target: float, counts: ThresholdCounts) -> Pick:
    """Of the steps that meet the target, the one with the fewest errors of the other kind, and then of this kind."""
    tp, fp = counts.tp, counts.fp
    slack = TIE * (counts.events + counts.non_events)
    if measure == "sensitivity":
        fewest = fp[np.argmax(tp >= target * counts.events - slack)]
        return Pick(int(np.flatnonzero(fp == fewest)[-1]))
    if measure == "flag_rate":
        return Pick(int(np.flatnonzero(tp + fp <= target * (counts.events + counts.non_events) + slack)[-1]))
    if measure == "specificity":
        meets = fp <= (1 - target) * counts.non_events + slack
    else:
        meets = (tp > 0) & (tp >= target * (tp + fp) - slack)
    if not meets.any():
        precision = roc.precision(counts)
        return Pick(int(np.flatnonzero(precision >= precision.max() - TIE)[-1]) + 1, met=False)
    return Pick(int(np.argmax(meets & (tp == tp[meets].max()))))


def shortest_threshold(scores: Scores, low: float, high: float, inclusive: bool) -> float | None:
    """The shortest decimal whose cut lies in [low, high), nearest the middle. None if no float does."""
    first, last = sorted((float(scores.value(low)), float(scores.value(high))))
    middle = first / 2 + last / 2
    size = max(abs(first), abs(last))
    if not isfinite(size) or size == 0:
        return None
    coarsest = -floor(log10(size)) - 1
    for digits in range(coarsest, coarsest + 19):
        unit = 10.0 ** min(-digits, 308)
        nearby = sorted(
            {round(round(middle, digits) + k * unit, digits) for k in (-1, 0, 1)}, key=lambda t: (abs(t - middle), t)
        )
        for threshold in nearby:
            inside = not scores.is_probability or 0 <= threshold <= 1
            if inside and low <= scores.cut(threshold, inclusive) < high:
                return threshold + 0.0
    return None


def grid(scores: Scores, counts: ThresholdCounts, between: bool = False) -> Floats:
    """The sweep's thresholds: hundredths for probabilities, else some of the scores and round numbers among them.

    `between` is for scores that may be the means of bins, inside which no threshold can be counted.
    """
    events, non_events = counts.events, counts.non_events
    if scores.has_net_benefit:
        return np.concatenate([*_below_a_hundredth(events / (events + non_events)), np.arange(1, 101) / 100])
    found = _of_scores(scores, counts, between)
    may_be_means = between and (counts.levels != counts.levels.round()).any()
    return found if may_be_means else np.union1d(found, round_among(found))


def round_among(values: Floats) -> Floats:
    """Evenly spaced round numbers strictly between the least and the greatest value; whole, if the values are."""
    low, high = float(values.min()), float(values.max())
    least = (high - low) / MOST_ROUND
    # Beyond these bounds the multiples would not be exact.
    if not 1e-12 * max(abs(low), abs(high), 1) < least < 1e12:
        return np.empty(0)
    least = max(least, 1) if (values == values.round()).all() else least
    power = floor(log10(least))
    unit = next(k * 10.0**power for k in (1, 5, 10) if k * 10.0**power >= least)
    found = (np.arange(floor(low / unit), ceil(high / unit) + 1) * unit).round(max(-power, 0)) + 0.0
    return found[(low < found) & (found < high)]


def roundest_first(values: Floats) -> Ints:
    """Orders the values' positions so that 600 comes before 650, then 620, 610, 625 and 621."""

    def unit(value: float) -> float:
        _, digits, power = Decimal(repr(value)).normalize().as_tuple()
        if not value or not isinstance(power, int):
            return np.inf
        return power + log10(next(k for k in (5, 2, 1) if digits[-1] % k == 0))

    return np.argsort([-unit(value) for value in values.tolist()], kind="stable")


def _of_scores(scores: Scores, counts: ThresholdCounts, between: bool) -> Floats:
    """The distinct scores, or 100 quantiles of them. `between` puts each quantile at the shortest decimal beside it."""
    events, non_events = counts.events, counts.non_events
    if len(counts.levels) <= 100:
        return np.sort(scores.value(counts.levels))
    # Both classes count alike, or the scores of a rare one would fall between two quantiles.
    flagged = counts.tp / (events or 1) + counts.fp / (non_events or 1)
    steps = np.unique(np.searchsorted(flagged, np.arange(100) / 100 * flagged[-1]).clip(0, len(counts.levels) - 1))
    found = scores.value(counts.levels[steps])
    if between:
        short = (shortest_threshold(scores, *counts.cuts_of(max(step, 1)), inclusive=False) for step in steps)
        return np.unique([score if each is None else each for each, score in zip(short, found, strict=True)])
    return np.sort(found)


def covering(grid: Floats, low: float, high: float, fewest: int = 11) -> Floats:
    """The grid with both ends of a range and, if few of its thresholds lie between them, with more."""
    is_sparse = np.count_nonzero((low <= grid) & (grid <= high)) < fewest
    return np.union1d(grid, [low, high, *(np.linspace(low, high, fewest)[1:-1].round(12) if is_sparse else ())])


def _below_a_hundredth(prevalence: float) -> list[Floats]:
    """The useful thresholds lie about the prevalence, so for a rare event the grid goes on to a decade below it."""
    decades = int(np.ceil(-np.log10(prevalence))) + 1 if 0 < prevalence < RARE else 0
    return [np.arange(1, 10) / 10**decade for decade in range(decades, 2, -1)]
