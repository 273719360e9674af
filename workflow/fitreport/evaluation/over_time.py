"""How a model fares at horizons short of its own: the rows of over_time.csv."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from fitreport.bases import Basis
from fitreport.estimates import Estimate
from fitreport.evaluation.overall import auc_estimates
from fitreport.evaluation.sample import Sample
from fitreport.evaluation.uncertainty import Estimator
from fitreport.outcomes.timing import as_of_earlier
from fitreport.stats import intervals
from fitreport.stats.arrays import Floats, Ints
from fitreport.stats.cases import Cases
from fitreport.stats.measures import MEASURES

STEPS = 60
ROWS_AT_ONCE = 50_000

RiskOverTime = Callable[[Ints], Floats]
"""From rows' positions among those in use to their risks, by each of STEPS + 1 even times from 0 to the horizon."""


@dataclass(frozen=True)
class AtTime:
    model: str
    basis: Basis
    time: float
    measure: str
    estimate: float
    lower: float
    upper: float
    events: float
    """How many individuals had had the event by then."""


def even_times(horizon: float) -> Floats:
    """Those that are whole numbers come out exactly, so that an event at such a time counts by then."""
    return np.append(horizon * np.arange(STEPS) / STEPS, horizon)


def individuals(cases: Cases) -> Floats:
    """How many each row stands for. A sampling weight adds none."""
    return cases.weight if cases.weighting == "frequency" else np.ones(len(cases))


def in_pieces(count: int) -> list[slice]:
    """The risks of all the rows at every time would be many times the size of the data."""
    return [slice(start, start + ROWS_AT_ONCE) for start in range(0, count, ROWS_AT_ONCE)]


def over_time(
    sample: Sample, positions: Ints, risks: RiskOverTime | None, spans: int, level: float
) -> Iterator[AtTime]:
    """At the end of each of so many equal spans: the AUC of the same scores and, with `risks`, the Brier score.

    The folds' fits are not kept, so they have a Brier score at the horizon alone.
    """
    once = sample.once()
    assert sample.times
    assert once.times
    grid, steps = even_times(sample.times.horizon), np.arange(1, spans + 1) * (STEPS // spans)
    predicted: dict[int, Floats] = {STEPS: sample.scores.values} if risks else {}
    if risks and not sample.basis.is_by_folds:
        earlier = np.hstack([risks(positions[piece])[steps[:-1]] for piece in in_pieces(len(positions))])
        predicted |= dict(zip(steps[:-1].tolist(), earlier, strict=True))
    for step in steps.tolist():
        time, cut = float(grid[step]), sample
        if step < STEPS:
            cases, times = as_of_earlier(sample.cases, sample.times, time)
            cut = replace(sample, scores=replace(sample.scores, rank=sample.even_rank), cases=cases, times=times)
        estimator = Estimator(cut, level)
        rows = auc_estimates(estimator)[:1] + ([_brier(estimator, predicted[step])] if step in predicted else [])
        events = float(individuals(once.cases) @ (once.cases.outcome & (once.times.time <= time)))
        for row in rows:
            yield AtTime(row.model, row.basis, time, row.measure, row.estimate, row.lower, row.upper, events)


def _brier(estimator: Estimator, risk: Floats) -> Estimate:
    cases = estimator.sample.cases
    loss = (cases.outcome - risk) ** 2
    value = float(cases.weight @ loss / cases.n)
    if not (cases.has_both_classes and (error := cases.standard_error(loss - value) / cases.n) > 1e-12):
        return estimator.row("brier", value)
    bounds = intervals.on_logit_scale(value, error, estimator.z)
    return estimator.bounded(MEASURES["brier"], value, bounds, "Wald, logit scale")
