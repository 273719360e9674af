"""The thresholds at which one model's counts are known, each with its figures on the observed basis."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import inf, isnan, nan

import numpy as np
from scipy.special import ndtri

from fitreport.estimates import Estimate
from fitreport.evaluation.operating_points import OperatingPoint
from fitreport.report import privacy
from fitreport.report.view import CELLS, ModelView, View
from fitreport.stats.confusion_matrix import ConfusionMatrix
from fitreport.stats.intervals import wilson
from fitreport.stats.measures import MEASURES, Measure
from fitreport.stats.thresholds import roundest_first

COST = "expected_cost"
ENVELOPE = "envelope"
"""The `method` of bounds that come from the sweep."""
LANDMARKS_A_STEP = 4


@dataclass(frozen=True)
class Stop:
    threshold: float
    """Infinite for flagging all and flagging none, which lie beyond every score."""
    figures: dict[str, Estimate]
    """By measure."""
    points: tuple[OperatingPoint, ...] = ()
    """The rules that land here."""

    @property
    def flagged(self) -> float:
        return self.figures["tp"].estimate + self.figures["fp"].estimate


def stops_of(view: View, model: ModelView, measures: list[str], steps: int) -> list[Stop]:
    """By rising threshold, with the `steps` roundest of the sweep, and others that are chosen from the scores.

    A rule's figures, which are those of measures.csv, take the place of the sweep's.
    """
    names = [*CELLS, *measures]
    found: dict[tuple[float, float], Stop] = {}

    def add(stop: Stop) -> None:
        # Where probabilities saturate, one printed threshold can stand for two tables.
        key = stop.threshold, _sign(model) * -stop.flagged if np.isfinite(stop.threshold) else 0
        earlier = found.get(key)
        found[key] = replace(earlier, points=earlier.points + stop.points) if earlier else stop

    for point in model.points:
        threshold = end(model, point.flags) if isnan(point.threshold) else point.threshold
        add(Stop(threshold, {name: model.observed(name, point.name) for name in names}, (point,)))
    for flags in ("all", "none"):
        add(_constant_rule(view, model, flags, names))
    for stop in _along_sweep(view, model, names, steps):
        gaps = (abs(stop.flagged - other.flagged) for other in found.values())
        if not any(gap > 1e-9 and privacy.hides(view, gap) for gap in gaps):
            add(stop)
    tables = {(stop.figures["tp"].estimate, stop.figures["fp"].estimate) for stop in found.values()}
    for stop in _at_landmarks(view, model, names, LANDMARKS_A_STEP * steps):
        if (stop.figures["tp"].estimate, stop.figures["fp"].estimate) not in tables:
            add(stop)
    return [found[key] for key in sorted(found)]


def end(model: ModelView, flags: str) -> float:
    """Where flagging all, or none, lies among the thresholds."""
    return _sign(model) * (-inf if flags == "all" else inf)


def cost_of_one(view: View, model: ModelView) -> tuple[float, float]:
    """What one false positive, and one false negative, add to the cost per case at a price of 1."""
    table = _constant_table(view, model, "none")
    alarm, miss = (float(MEASURES[COST](replace(table, non_event_cost=fp, event_cost=1.0 - fp))) for fp in (1.0, 0.0))
    return alarm, miss


def _sign(model: ModelView) -> int:
    return 1 if model.summary.direction == "higher" else -1


def _along_sweep(view: View, model: ModelView, names: list[str], steps: int) -> list[Stop]:
    sweep = model.sweep(model.basis)
    if sweep is None:
        return []

    def figure(name: str, place: int) -> Estimate:
        if (series := sweep.series.get(name)) is None:
            return Estimate(measure=name)
        value, lower, upper = (float(column[place]) for column in (series.estimate, series.lower, series.upper))
        if isnan(value):
            return _bare(name, value, "")
        if not model.has_resamples:
            return _bare(name, value, "no interval: away from the rules' thresholds it needs resampling")
        if isnan(lower) or isnan(upper):
            return _bare(name, value, "no interval: too few resamples give it a value")
        # An empty cell is empty in every resample, and “1.00 to 1.00” would claim certainty.
        if upper - lower <= 1e-12 * abs(value):
            return _bare(name, value, "no interval: nearly every resample gives the same value")
        return Estimate(measure=name, estimate=value, lower=lower, upper=upper, method=ENVELOPE)

    places = roundest_first(sweep.thresholds)[:steps].tolist()
    return [Stop(float(sweep.thresholds[place]), {name: figure(name, place) for name in names}) for place in places]


def _at_landmarks(view: View, model: ModelView, names: list[str], most: int) -> list[Stop]:
    """Returns stops at thresholds chosen from the scores. Each is next to a row's score, so `bin_rows` has none."""
    found, whole = model.findings.discrimination.landmarks, _constant_table(view, model, "all")
    if view.config.bin_rows:
        return []
    table = replace(whole, tp=found.tp, fp=found.fp, fn=whole.tp - found.tp, tn=whole.fp - found.fp)
    table = replace(table, risk=found.thresholds) if model.summary.is_probability else table
    z = float(ndtri(1 - view.alpha / 2))

    def figures(measure: Measure) -> Iterator[Estimate]:
        values = np.broadcast_to(found.cost if measure.name == COST else measure(table), found.tp.shape).tolist()
        is_share = measure.share and measure.unit != "count" and found.is_independent
        for value, size in zip(values, measure.share(table)[1] if measure.share else values, strict=True):
            if is_share and not isnan(value):
                lower, upper = wilson(value, size, z)
                yield Estimate(measure=measure.name, estimate=value, lower=lower, upper=upper, method="Wilson")
            else:
                yield _bare(measure.name, value, "no interval: none is stored at this threshold")

    columns = [figures(MEASURES[name]) for name in names]
    rows = zip(found.thresholds[:most].tolist(), *columns, strict=False)
    return [Stop(threshold, dict(zip(names, row, strict=True))) for threshold, *row in rows]


def _constant_table(view: View, model: ModelView, flags: str) -> ConfusionMatrix:
    tp, fn, fp, tn = (np.array(model.value(name, model.chosen.name)) for name in CELLS)
    events, non_events, empty = tp + fn, fp + tn, np.array(0.0)
    cells = (events, non_events, empty, empty) if flags == "all" else (empty, empty, events, non_events)
    return replace(ConfusionMatrix(*cells), beta=view.config.beta, deployed_prevalence=view.stated_prevalence)


def _constant_rule(view: View, model: ModelView, flags: str, names: list[str]) -> Stop:
    table, costs = _constant_table(view, model, flags), view.findings.costs
    values = {name: float(MEASURES[name](table)) for name in names}
    # Costs by row cannot be had from the counts.
    values[COST] = next(line.expected_cost for line in costs.lines if line.kind == f"flag_{flags}") if costs else nan
    note = "no interval: none is stored for this rule"
    return Stop(end(model, flags), {name: _bare(name, value, note) for name, value in values.items()})


def _bare(name: str, value: float, note: str) -> Estimate:
    if np.isfinite(value):
        return Estimate(measure=name, estimate=value, note=note)
    return Estimate(measure=name, note=f"undefined: {MEASURES[name].undefined}")
