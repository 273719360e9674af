"""The measures of the calls made at a threshold, with their intervals."""

from dataclasses import replace

import numpy as np

from fitreport.analysis.records.curves import Point
from fitreport.analysis.records.estimates import Estimate
from fitreport.analysis.settings import Policy, Resampling
from fitreport.analysis.uncertainty import Estimator, noted
from fitreport.analysis.views import View, applies, table_of, tables_of
from fitreport.stats.arrays import Floats
from fitreport.stats.measures import AT_THRESHOLD, Measure
from fitreport.stats.table import Table
from fitreport.stats.tally import Tally

# A cell this small is often empty in a resample, and an empty one always is: the bootstrap then understates the doubt.
SPARSE = 5
JEFFREYS_DRAWS = 4000
JEFFREYS = "Jeffreys posterior of the four cells"


def risk_at(view: View, thresholds: Floats | float) -> Floats | float:
    return thresholds if view.scores.has_net_benefit else np.nan


def point_estimates(
    view: View, point: Point, replicates: Tally | None, policy: Policy, resampling: Resampling
) -> list[Estimate]:
    """`replicates` holds this point's cut alone."""
    estimator, risk = Estimator(view, resampling.level, point.name), risk_at(view, point.threshold)
    tally = view.tally(np.array([point.cut]))
    observed = tables_of(tally, policy, risk)
    resampled = None if replicates is None else tables_of(replicates, policy, risk)
    cells = np.array([observed.tp, observed.fp, observed.fn, observed.tn]).ravel()
    is_sparse = cells.min() < SPARSE and view.cases.independent and np.isfinite(point.cut) and replicates is not None
    simulated = jeffreys_tables(cells, policy, resampling.seed, risk) if is_sparse else None
    by_chance, constant = _no_model_tables(view, tally, policy, risk)
    rows = []
    for measure in (measure for measure in AT_THRESHOLD if applies(measure, policy)):
        if simulated is not None and not (measure.needs == "costs" and len(tally.flagged) > 2):
            row = estimator.counted(measure, observed, simulated, JEFFREYS)
        else:
            row = estimator.counted(measure, observed, resampled)
        if not np.isnan(row.estimate):
            if np.isinf(point.cut) and _is_forced(measure, point, policy):
                row = estimator.row(measure.name, row.estimate, note="no interval: the rule fixes it")
            row = noted(row, measure.note(observed) if measure.note else "")
            row = replace(row, no_model=_no_model(measure, by_chance, constant))
        rows.append(row)
    return rows


def jeffreys_tables(cells: Floats, policy: Policy, seed: int, risk: Floats | float = np.nan) -> Table:
    """Plausible tables of the same size, given TP, FP, FN and TN."""
    tp, fp, fn, tn = np.random.default_rng(seed).dirichlet(cells + 0.5, JEFFREYS_DRAWS).T * cells.sum()
    no_costs = np.full(JEFFREYS_DRAWS, np.nan)
    return table_of(np.stack([tp, fp, no_costs, no_costs]), tp + fn, fp + tn, policy, risk)


def _no_model_tables(view: View, tally: Tally, policy: Policy, risk: Floats | float) -> tuple[Table, Table]:
    """Flagging as many rows at random; and flagging none and all."""
    ladder = view.ladder
    ends = ladder.flagged[:, [0, -1]]
    rate = tally.flagged[:2].sum() / tally.n.item()
    at_random = ends @ np.array([[1 - rate], [rate]])
    return (
        table_of(at_random, ladder.events, ladder.non_events, policy, risk),
        table_of(ends, ladder.events, ladder.non_events, policy, risk),
    )


def _no_model(measure: Measure, by_chance: Table, constant: Table) -> float:
    if measure.no_model is None:
        return np.nan
    values = measure(by_chance if measure.no_model == "chance" else constant)
    best = np.fmin.reduce(values) if measure.better == "lower" else np.fmax.reduce(values)
    return round(float(best), 12) + 0.0


def _is_forced(measure: Measure, point: Point, policy: Policy) -> bool:
    """Whether a rule that flags all rows, or none, gives the same value whatever the outcomes."""
    events, non_events = np.array([3.0, 8.0]), np.array([7.0, 2.0])
    flagged = np.stack([events, non_events, non_events, events]) * (point.cut < 0)
    first, second = measure(table_of(flagged, events, non_events, policy))
    return measure.needs != "costs" and bool(np.isclose(first, second))
