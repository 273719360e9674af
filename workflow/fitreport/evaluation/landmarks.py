"""Thresholds chosen from the scores themselves, so that a reader can try any costs or any target."""

from dataclasses import dataclass

import numpy as np

from fitreport.evaluation.sample import Sample, matrix_of
from fitreport.settings import DecisionRule
from fitreport.stats import thresholds
from fitreport.stats.arrays import Floats, Ints
from fitreport.stats.measures import MEASURES
from fitreport.stats.threshold_counts import ThresholdCounts

FLAG_RATES = np.r_[0.1, 0.2, 0.5, 1:21, 25:51:5, 60:101:10, 150:951:50] / 1000
RATES = np.r_[5:96:5, 97.5, 99] / 100
MOST_CORNERS = 100


@dataclass(frozen=True)
class Landmarks:
    thresholds: Floats
    tp: Floats
    fp: Floats
    cost: Floats
    """Per case, at the stated costs."""
    is_independent: bool


def landmarks_of(sample: Sample, decision: DecisionRule) -> Landmarks:
    """The corners of the ROC curve's convex hull come first, since any two costs are least at one of them."""
    counts, found = sample.counts, {}
    for step in dict.fromkeys([*_hull(counts).tolist(), *_at_targets(counts, decision).tolist()]):
        if 0 < step < len(counts.levels):
            found[step] = thresholds.shortest_threshold(sample.scores, *counts.cuts_of(step), decision.inclusive)
    steps = [step for step, threshold in found.items() if threshold is not None]
    table = matrix_of(counts.flagged[:, steps], counts.events, counts.non_events, decision)
    named = np.array([found[step] for step in steps], float)
    return Landmarks(named, table.tp, table.fp, MEASURES["expected_cost"](table), sample.cases.independent)


def _at_targets(counts: ThresholdCounts, decision: DecisionRule) -> Ints:
    table, slack = matrix_of(counts.flagged, counts.events, counts.non_events, decision), 1 + 1e-12
    steps = [
        np.searchsorted(counts.tp, RATES * counts.events / slack),
        np.searchsorted(counts.fp, (1 - RATES) * counts.non_events * slack, "right") - 1,
    ]
    for where in ("",) if table.deployed_prevalence is None else ("", "deployed_"):
        best_further_on = np.fmax.accumulate(MEASURES[f"{where}precision"](table)[::-1])[::-1]
        steps.insert(0, np.searchsorted(MEASURES[f"{where}flag_rate"](table), FLAG_RATES * slack, "right") - 1)
        steps.append(np.searchsorted(-best_further_on, -RATES / slack, "right") - 1)
    return np.concatenate(steps)


def _hull(counts: ThresholdCounts) -> Ints:
    """Each round adds, between every two corners, the step that lies farthest above their chord."""
    steps = np.flatnonzero(np.r_[True, (np.diff(counts.tp)[:-1] > 0) & (np.diff(counts.fp)[1:] > 0), True])
    tp, fp, corners, open_spans = counts.tp[steps], counts.fp[steps], list[int](), [(0, len(steps) - 1)]
    while open_spans and len(corners) < MOST_CORNERS:
        low, high = open_spans.pop(0)
        above = (tp[low:high] - tp[low]) * (fp[high] - fp[low]) - (fp[low:high] - fp[low]) * (tp[high] - tp[low])
        if len(above) and above.max() > 0:
            corners.append(corner := low + int(above.argmax()))
            open_spans += [(low, corner), (corner, high)]
    return steps[corners]
