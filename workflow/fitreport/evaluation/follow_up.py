"""Who was censored and when, how risk builds up over time, and what ignoring the censoring would have done."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from fitreport.data.cohort import Rows
from fitreport.evaluation.over_time import STEPS, AtTime, RiskOverTime, even_times, in_pieces, individuals, over_time
from fitreport.evaluation.sample import Sample
from fitreport.stats.arrays import Floats, Ints
from fitreport.stats.grades import design_interval
from fitreport.stats.measures import MEASURES

RISK_GROUPS = 3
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
    """At the start of each of the equal spans, and at the horizon."""
    predicted_over_time: Floats
    """At the times of `incidence`. NaN unless the model gives a risk for each."""
    events_so_far: Floats
    """Beside `incidence`: how many individuals have had the event, with no weights for sampling or censoring."""
    left_so_far: Floats
    """Beside `at_risk`: how many are no longer at risk."""
    individuals: float


@dataclass(frozen=True)
class ModelFollowUp:
    model: str
    groups: tuple[RiskGroup, ...]
    """By score, from the lowest risk up."""
    ways: dict[str, Floats]
    """The measures of COMPARED, with the censored rows `weighted`, `dropped` or taken as `non-events`."""
    over_time: tuple[AtTime, ...]
    is_coarse: bool = False
    """Whether the curves keep only the times at which they show no single row. They are NaN at the others."""


@dataclass(frozen=True)
class FollowUp:
    horizon: float
    spans: Floats
    """For each of some spans: the cases at risk at its start, its events, competing events and censored."""
    edges: Floats
    """Of the spans. They are equal, unless some were joined to hide single rows."""
    individuals: Floats
    """By span, with no sampling weights: its events, competing events and censored."""
    reached: float
    models: tuple[ModelFollowUp, ...]


def describe_follow_up(
    models: Iterable[tuple[list[Sample], RiskOverTime | None]], rows: Rows, level: float
) -> FollowUp:
    """Each model comes with its samples, of which the last leads, and with any risks that it gives by time."""
    cases, times = rows.cases, rows.times
    assert times
    spans = _spans(times.horizon)
    edges = even_times(times.horizon)[:: STEPS // spans]
    span = np.searchsorted(edges[1:-1], times.time)
    endings = (cases.outcome, times.competing, ~cases.is_known)
    ends = np.array([np.bincount(span, cases.base_weight * each, spans) for each in endings])
    left = cases.base_weight.sum() - np.r_[0, ends.sum(axis=0).cumsum()]
    counted = np.array([np.bincount(span, individuals(cases) * each, spans) for each in endings])
    found = tuple(_of_model(samples, risks, rows, spans, level) for samples, risks in models)
    return FollowUp(times.horizon, np.vstack([left[:-1], ends]).T, edges, counted.T, float(left[-1]), found)


def _spans(horizon: float) -> int:
    """Picks a number of spans that divides STEPS and, where it can, makes each a whole number of units."""
    return next((count for count in (4, 5, 3, 6) if horizon % count == 0), 4)


def _of_model(samples: list[Sample], risks: RiskOverTime | None, rows: Rows, spans: int, level: float) -> ModelFollowUp:
    by_time = tuple(row for each in samples for row in over_time(each, each.positions(rows), risks, spans, level))
    sample = samples[-1].once()
    cases, rank, positions = sample.cases, sample.scores.rank, sample.positions(rows)
    edges = np.quantile(rank, np.arange(1, RISK_GROUPS) / RISK_GROUPS, method="inverted_cdf")
    group = np.searchsorted(edges, rank)
    members = (np.flatnonzero(group == each) for each in np.unique(group))
    groups = tuple(_risk_group(sample.within("", each), positions[each], risks, level) for each in members)
    plain = replace(sample, cases=cases.as_sampled())
    ways = {"weighted": sample, "dropped": plain.within("", np.flatnonzero(cases.is_known)), "non-events": plain}
    figures = {
        way: np.array([MEASURES[name](each.statistics()).item() for name in COMPARED]) for way, each in ways.items()
    }
    return ModelFollowUp(sample.model, groups, figures, by_time)


def _risk_group(own: Sample, positions: Ints, risks: RiskOverTime | None, level: float) -> RiskGroup:
    assert own.times
    time, grid = own.times.time, even_times(own.times.horizon)
    ticks = grid[:: STEPS // _spans(own.times.horizon), None]
    cases, size = own.cases, float(own.cases.base_weight.sum())
    steps, counts = np.searchsorted(grid, time[cases.outcome]).clip(max=STEPS), individuals(cases)
    incidence = np.bincount(steps, cases.weight[cases.outcome], STEPS + 1).cumsum() / size
    lower, upper = (np.nan, np.nan) if cases.obstacle else design_interval(cases, level)
    return RiskGroup(
        size,
        np.where(grid <= time.max(), incidence, np.nan) if cases.obstacle else incidence,
        lower,
        upper,
        float(cases.base_weight @ own.scores.values / size) if own.scores.is_probability else np.nan,
        (time >= ticks) @ cases.base_weight,
        _predicted(own, positions, risks) if risks else np.full(STEPS + 1, np.nan),
        np.bincount(steps, counts[cases.outcome], STEPS + 1).cumsum(),
        (time < ticks) @ counts,
        float(counts.sum()),
    )


def _predicted(own: Sample, positions: Ints, risks: RiskOverTime) -> Floats:
    """Each row's curve ends at the risk that is judged. A fold's fit takes its shape from the reported one."""
    weighted, total = own.cases.base_weight * own.scores.values, np.zeros(STEPS + 1)
    for piece in in_pieces(len(positions)):
        curves = risks(positions[piece])
        total += curves / curves[-1].clip(1e-300) @ weighted[piece]
    return total / own.cases.base_weight.sum()
