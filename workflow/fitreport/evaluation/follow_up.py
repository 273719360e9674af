"""Who was censored and when, how risk builds up over time, and what ignoring the censoring would have done."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from fitreport.data.cohort import Rows
from fitreport.evaluation.sample import Sample
from fitreport.stats.arrays import Floats, Ints
from fitreport.stats.grades import design_interval
from fitreport.stats.measures import MEASURES

STEPS, RISK_GROUPS = 60, 3
COMPARED = ("prevalence", "auc", "brier", "observed_expected")


@dataclass(frozen=True)
class RiskGroup:
    cases: float
    incidence: Floats
    """Aalen and Johansen's, at STEPS + 1 even times from 0 to the horizon. NaN after the group's last follow-up."""
    lower: float
    """At the horizon."""
    upper: float
    predicted: float
    at_risk: Floats
    """At the start of each span, and at the horizon."""


@dataclass(frozen=True)
class ModelFollowUp:
    model: str
    groups: tuple[RiskGroup, ...]
    """By score, from the lowest risk up."""
    ways: dict[str, Floats]
    """The measures of COMPARED, with the censored rows `weighted`, `dropped` or taken as `non-events`."""


@dataclass(frozen=True)
class FollowUp:
    horizon: float
    spans: Floats
    """For each of some equal spans: the cases at risk at its start, its events, competing events and censored."""
    reached: float
    models: tuple[ModelFollowUp, ...]


def describe_follow_up(samples: Iterable[Sample], rows: Rows, level: float) -> FollowUp:
    """`samples` holds one sample for each model: the one that it is judged on."""
    cases, times = rows.cases, rows.times
    assert times
    spans = _spans(times.horizon)
    span = np.ceil(times.time / times.horizon * spans).clip(1, spans).astype(int) - 1
    endings = (cases.outcome, times.competing, ~cases.is_known)
    ends = np.array([np.bincount(span, cases.base_weight * each, spans) for each in endings])
    left = cases.base_weight.sum() - np.r_[0, ends.sum(axis=0).cumsum()]
    models = tuple(_of_model(sample, times.time[sample.positions(rows)], times.horizon, level) for sample in samples)
    return FollowUp(times.horizon, np.vstack([left[:-1], ends]).T, float(left[-1]), models)


def _spans(horizon: float) -> int:
    """Picks a number of spans that divides STEPS and, where it can, makes each a whole number of units."""
    return next((count for count in (4, 5, 3, 6) if horizon % count == 0), 4)


def _of_model(sample: Sample, time: Floats, horizon: float, level: float) -> ModelFollowUp:
    cases, rank = sample.cases, sample.scores.rank
    edges = np.quantile(rank, np.arange(1, RISK_GROUPS) / RISK_GROUPS, method="inverted_cdf")
    group = np.searchsorted(edges, rank)
    members = (np.flatnonzero(group == each) for each in np.unique(group))
    groups = tuple(_risk_group(sample, time[each], each, horizon, level) for each in members)
    plain = replace(sample, cases=cases.as_sampled())
    ways = {"weighted": sample, "dropped": plain.within("", np.flatnonzero(cases.is_known)), "non-events": plain}
    figures = {
        way: np.array([MEASURES[name](each.statistics()).item() for name in COMPARED]) for way, each in ways.items()
    }
    return ModelFollowUp(sample.model, groups, figures)


def _risk_group(sample: Sample, time: Floats, members: Ints, horizon: float, level: float) -> RiskGroup:
    own, grid = sample.within("", members), np.linspace(0, horizon, STEPS + 1)
    cases, size = own.cases, float(own.cases.base_weight.sum())
    steps = np.searchsorted(grid, time[cases.outcome]).clip(max=STEPS)
    incidence = np.bincount(steps, cases.weight[cases.outcome], STEPS + 1).cumsum() / size
    lower, upper = (np.nan, np.nan) if cases.obstacle else design_interval(cases, level)
    return RiskGroup(
        size,
        np.where(grid <= time.max(), incidence, np.nan) if cases.obstacle else incidence,
        lower,
        upper,
        float(cases.base_weight @ own.scores.values / size) if own.scores.is_probability else np.nan,
        np.array([cases.base_weight @ (time >= each) for each in grid[:: STEPS // _spans(horizon)]]),
    )
