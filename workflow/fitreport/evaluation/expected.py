"""What is to be expected of a batch before its outcomes are in, if the model is still calibrated.

Each row counts as p of an event and 1 - p of a non-event. A range is that in which the realised figure would then fall.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from fitreport.bases import Basis
from fitreport.data.cohort import Rows
from fitreport.estimates import Alert, Estimate
from fitreport.evaluation.fairness import Gap, gaps_between
from fitreport.evaluation.flag_rates import RATES, rates_of
from fitreport.evaluation.operating_points import OperatingPoint, point_without_outcomes
from fitreport.evaluation.sample import Sample, matrix_of, threshold_measures
from fitreport.models.summary import ModelSummary
from fitreport.settings import DecisionRule, Resampling
from fitreport.stats import intervals
from fitreport.stats.arrays import Bools, Floats
from fitreport.stats.cases import Cases
from fitreport.stats.scores import Scores

DRAWS = 4000
IF_CALIBRATED = "it holds only while the model stays calibrated"
RANGE = "range of the realised figure, for independent outcomes"
NEEDS_NO_OUTCOME = ("n", *RATES)
SMALL_SHARE = 0.05
"""A batch counts as whole if no more than this share of it is pending, or differs from the one that was foreseen."""


@dataclass(frozen=True)
class Expectation:
    """What to expect of all the rows that the model could score, with an outcome or without."""

    summary: ModelSummary
    cases: float
    pending: float
    """Those among them that have no outcome yet."""
    estimates: tuple[Estimate, ...]
    gaps: tuple[Gap, ...]
    alerts: tuple[Alert, ...]

    def find(self, measure: str, group: str = "") -> Estimate | None:
        return next((row for row in self.estimates if (row.measure, row.group) == (measure, group)), None)

    @property
    def has_many_pending(self) -> bool:
        return self.pending > SMALL_SHARE * self.cases


def is_same_batch(cases: float, foreseen: float) -> bool:
    """Whether the expected ranges apply. They are for the whole batch: part of it, or other rows, would vary more."""
    return abs(cases / foreseen - 1) <= SMALL_SHARE


def against_range(expected: Estimate, realised: Estimate) -> str:
    """Whether the realised figure came `below`, `within` or `above` its expected range."""
    if realised.estimate < expected.lower:
        return "below"
    return "above" if realised.estimate > expected.upper else "within"


def expect(
    summary: ModelSummary,
    scores: Scores,
    rows: Rows,
    is_pending: Bools,
    point: OperatingPoint | None,
    decision: DecisionRule,
    resampling: Resampling,
) -> Expectation:
    """A rank of NaN is that of a row which cannot be scored. `point` is the one in use, if some outcomes are in."""
    name, scored, alerts = summary.name, ~np.isnan(scores.rank), []
    if decision.prices and decision.prices.false_positive is None:
        decision = replace(decision, prices=None)
    point = point or point_without_outcomes(
        Sample(name, Basis.EXPECTED, scores.take(scored), rows.cases.take(scored)), decision
    )
    if point is None:
        text = "Its threshold would have to be tuned on outcomes, so nothing is flagged. Give a number for `threshold`."
        alerts.append(Alert("caution", text, name))
    if lost := np.count_nonzero(is_pending & ~scored):
        text = (
            f"It cannot score {lost:,} rows that await their outcomes. `fitreport predict` gives the reason for each."
        )
        alerts.append(Alert("caution", text, name))
    estimates: list[Estimate] = []
    for group, members in {"": np.arange(len(scored)), **rows.groups(held_out=False)}.items():
        if len(members := members[scored[members]]):
            found = _figures(scores.take(members), rows.cases.take(members), point, decision, resampling, not group)
            estimates += [replace(row, model=name, basis=Basis.EXPECTED, group=group) for row in found]
    rates = [row for row in estimates if row.measure in RATES]
    return Expectation(
        summary,
        float(rows.cases.weight @ scored),
        float(rows.cases.weight @ (scored & is_pending)),
        tuple(estimates),
        tuple(gaps_between(rates, rows.groupings, resampling.level)),
        (*summary.alerts, *alerts),
    )


def _figures(
    scores: Scores, cases: Cases, point: OperatingPoint | None, decision: DecisionRule, plan: Resampling, is_whole: bool
) -> Iterator[Estimate]:
    flags = scores.rank > (point.cut if point else np.inf)
    yield Estimate(measure="n", estimate=cases.n, note="no interval: it describes the sample")
    if point:
        yield Estimate(point="chosen", measure="threshold", estimate=point.threshold, note="no interval: it is given")
        yield from rates_of(flags, cases, plan.level)
    if not scores.is_probability:
        return
    risk, random = scores.values, np.random.default_rng(plan.seed)
    # Each count is a sum of weights that come or do not, so a sampling weight enters its variance twice.
    variance = risk * (1 - risk) * cases.weight ** (1 + (cases.weighting == "sampling"))
    tp, fn = (_events(risk[each], cases.weight[each], variance[each].sum(), random) for each in (flags, ~flags))
    yield _drawn("events", tp + fn, plan.level)
    yield _drawn("prevalence", (tp + fn) / cases.n, plan.level)
    if point:
        flagged = np.stack([tp, cases.weight @ flags - tp])
        tables = matrix_of(flagged, tp + fn, cases.n - tp - fn, decision, point.threshold)
        for measure in (each for each in threshold_measures(decision) if each.name not in RATES):
            yield replace(_drawn(measure.name, measure(tables), plan.level), point="chosen")
    if is_whole:
        yield from _overall(scores, cases, variance, intervals.critical_value(plan.level))


def _events(risk: Floats, weight: Floats, variance: float, random: np.random.Generator) -> Floats:
    """The expected count, and then draws from the binomial that has the same mean and variance."""
    mean, total = float(weight @ risk), float(weight.sum())
    if not (variance > 0 and 0 < mean < total):
        return np.full(DRAWS + 1, mean)
    trials = int(np.clip(round(mean * (total - mean) / variance), 1, 2**53))
    return np.r_[mean, random.binomial(trials, mean / total, DRAWS) * (total / trials)]


def _drawn(measure: str, values: Floats, level: float) -> Estimate:
    if not np.isfinite(value := float(values[0])):
        return Estimate(measure=measure, note="undefined: a cell that it needs is expected to be empty")
    lower, upper = map(float, intervals.percentiles(values[1:], level))
    return _ranged(measure, value, min(lower, value), max(upper, value))


def _ranged(measure: str, value: float, lower: float, upper: float) -> Estimate:
    return Estimate(measure=measure, estimate=value, lower=lower, upper=upper, method=RANGE, note=IF_CALIBRATED)


def _overall(scores: Scores, cases: Cases, variance: Floats, z: float) -> Iterator[Estimate]:
    risk, twice = scores.values, np.repeat(np.arange(len(cases)), 2)
    brier, error = cases.weight @ (risk * (1 - risk)) / cases.n, np.sqrt(variance @ (1 - 2 * risk) ** 2) / cases.n
    yield _ranged("brier", brier, max(brier - z * error, 0), brier + z * error)
    shares = np.c_[risk, 1 - risk].ravel() * cases.weight[twice]
    both = Sample("", Basis.EXPECTED, scores.take(twice), Cases(np.resize([True, False], len(twice)), shares, twice))
    if 0 < (auc := both.statistics().auc.item()) < 1:
        influence = both.auc_influence()
        yield _ranged("auc", auc, *intervals.on_logit_scale(auc, np.sqrt(variance @ np.diff(influence)[::2] ** 2), z))
