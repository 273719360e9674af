"""What is to be expected of a batch before its outcomes are in, if scores relate to outcomes as they did.

Each row counts as q of an event and 1 - q of a non-event, where q is its chance by the baseline's calibration curve, or
else its raw probability. A range is that in which the realised figure would then fall.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, logit

from fitreport.bases import Basis
from fitreport.data.cohort import Rows
from fitreport.estimates import Alert, Estimate
from fitreport.evaluation.fairness import Gap, gaps_between
from fitreport.evaluation.flag_rates import RATES, rates_of
from fitreport.evaluation.operating_points import OperatingPoint, point_without_outcomes
from fitreport.evaluation.risk_curve import Chances, measures_of
from fitreport.evaluation.sample import Sample, matrix_of, threshold_measures
from fitreport.models.summary import ModelSummary
from fitreport.settings import DecisionRule, Resampling
from fitreport.stats import intervals
from fitreport.stats.arrays import Bools, Floats
from fitreport.stats.cases import Cases
from fitreport.stats.scores import Scores
from fitreport.stored.curves import Departure, HandedOn

DRAWS = 4000
IF_CALIBRATED = "it holds only while the model stays calibrated"
RANGE = "range of the realised figure, for independent outcomes"
IF_AS_BEFORE = "it holds only while scores relate to outcomes as they did in the baseline"
RANGE_BY_CURVE = "range of the realised figure, by the baseline's calibration curve"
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
    by_curve: bool = False
    """Whether the chances come from the baseline's curve, and not from the raw scores."""
    why_no_curve: str = ""
    """A clause. Empty too if there is no baseline."""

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
    handed: HandedOn,
    history: Sequence[Departure] = (),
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
    own, place = scores.take(scored), scored.cumsum() - 1
    chances = Chances.as_scored(own) if scores.is_probability else None
    if handed.curve:
        chances = Chances.by_curve(handed.curve, own, rows.cases.weight[scored], history)
    for group, members in {"": np.arange(len(scored)), **rows.groups(held_out=False)}.items():
        if len(members := members[scored[members]]):
            part, cases = scores.take(members), rows.cases.take(members)
            found = list(_counted(part, cases, point, resampling.level))
            if chances:
                found += figures(part, chances.take(place[members]), cases, point, decision, resampling, not group)
            estimates += [replace(row, model=name, basis=Basis.EXPECTED, group=group) for row in found]
    rates = [row for row in estimates if row.measure in RATES]
    return Expectation(
        summary,
        float(rows.cases.weight @ scored),
        float(rows.cases.weight @ (scored & is_pending)),
        tuple(estimates),
        tuple(gaps_between(rates, rows.groupings, resampling.level)),
        (*summary.alerts, *alerts),
        bool(handed.curve),
        handed.why_none,
    )


def _counted(scores: Scores, cases: Cases, point: OperatingPoint | None, level: float) -> Iterator[Estimate]:
    yield Estimate(measure="n", estimate=cases.n, note="no interval: it describes the sample")
    if point:
        yield Estimate(point="chosen", measure="threshold", estimate=point.threshold, note="no interval: it is given")
        yield from rates_of(scores.rank > point.cut, cases, level)


def figures(
    scores: Scores,
    chances: Chances,
    cases: Cases,
    point: OperatingPoint | None,
    decision: DecisionRule,
    plan: Resampling,
    is_whole: bool = True,
) -> list[Estimate]:
    """The figures that need outcomes. A group gets no AUC or Brier score."""
    flags = scores.rank > (point.cut if point else np.inf)
    tp, fn = _events(chances, cases, flags, np.random.default_rng(plan.seed))
    found = [_drawn("events", tp + fn, plan.level), _drawn("prevalence", (tp + fn) / cases.n, plan.level)]
    if point:
        flagged, risk = np.stack([tp, cases.weight @ flags - tp]), point.threshold if scores.is_probability else np.nan
        tables = matrix_of(flagged, tp + fn, cases.n - tp - fn, decision, risk)
        measures = (each for each in threshold_measures(decision) if each.name not in RATES)
        found += (replace(_drawn(each.name, each(tables), plan.level), point="chosen") for each in measures)
    if is_whole:
        found += _overall(scores, chances, cases, intervals.critical_value(plan.level))
    if not chances.covariance.size:
        return found
    return [replace(row, method=RANGE_BY_CURVE, note=IF_AS_BEFORE) if row.method else row for row in found]


def _events(chances: Chances, cases: Cases, flags: Bools, random: np.random.Generator) -> Iterator[Floats]:
    """Among the flagged, and among the others: the expected count of events, and then draws of it.

    A draw moves the log-odds of the two event rates by the errors that rows share. The count then comes from the
    binomial that has the variance of the rest.
    """
    sides, shared = np.array([flags, ~flags], float), np.zeros((2, DRAWS))
    if (covariance := chances.of_curve(sides, cases) + chances.in_clusters(sides, cases)).any():
        shared = random.multivariate_normal(np.zeros(2), covariance, DRAWS, check_valid="ignore").T
    for side, error in zip((flags, ~flags), shared, strict=True):
        weight, variance = cases.weight[side], chances.noise(cases)[side].sum()
        mean, total = float(weight @ chances.chance[side]), float(weight.sum())
        if not 0 < mean < total:
            yield np.full(DRAWS + 1, mean)
            continue
        most = mean * (total - mean)
        trials = int(np.clip(round(most / variance), 1, 2**53)) if variance > 0 else 2**53
        rate = expit(logit(mean / total) + error * total / most)
        yield np.r_[mean, random.binomial(trials, rate) * (total / trials)]


def _drawn(measure: str, values: Floats, level: float) -> Estimate:
    if not np.isfinite(value := float(values[0])):
        return Estimate(measure=measure, note="undefined: a cell that it needs is expected to be empty")
    lower, upper = map(float, intervals.percentiles(values[1:], level))
    return _ranged(measure, value, min(lower, value), max(upper, value))


def _ranged(measure: str, value: float, lower: float, upper: float) -> Estimate:
    return Estimate(measure=measure, estimate=value, lower=lower, upper=upper, method=RANGE, note=IF_CALIBRATED)


def _overall(scores: Scores, chances: Chances, cases: Cases, z: float) -> Iterator[Estimate]:
    found = measures_of(scores, chances.chance, cases, None)

    def error(name: str) -> float:
        moves = found[name].by_outcome
        return float(np.sqrt(chances.of_outcomes(moves, cases) + chances.of_curve(moves, cases)))

    if "brier" in found:
        brier, half = found["brier"].value, z * error("brier")
        yield _ranged("brier", brier, max(brier - half, 0), brier + half)
    if "auc" in found and 0 < (auc := found["auc"].value) < 1:
        yield _ranged("auc", auc, *intervals.on_logit_scale(auc, error("auc"), z))
