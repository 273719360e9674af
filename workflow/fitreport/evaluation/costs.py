"""Costs beside the alternatives and the two constant rules, and net benefit."""

from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np

from fitreport.bases import Basis
from fitreport.estimates import Curve, Estimate
from fitreport.evaluation.bases import CHOSEN, Estimates
from fitreport.evaluation.operating_points import OperatingPoints
from fitreport.evaluation.sample import Sample, matrix_of
from fitreport.settings import Alternatives, DecisionRule
from fitreport.stats import costs

PREVALENCES = np.union1d(np.linspace(0, 1, 101), np.geomspace(1e-5, 0.05, 30))
Kind = Literal["model", "alternative", "flag_all", "flag_none"]
FLAG_ALL, FLAG_NONE = "Flag all", "Flag none"


@dataclass(frozen=True)
class CostLine:
    """A rule's cost per case, which is a straight line in the prevalence."""

    name: str
    kind: Kind
    """A model stands at its chosen threshold."""
    fpr: float
    fnr: float
    per_non_event: float
    """The cost per case at prevalence 0."""
    per_event: float
    """The cost per case at prevalence 1."""
    expected_cost: float
    rate_cost: float

    def at(self, prevalence: float) -> float:
        return float(costs.cost_per_case(self.per_non_event, self.per_event, prevalence))


@dataclass(frozen=True)
class BreakEven:
    """Two rules cost the same at this prevalence."""

    cheaper_below: str
    cheaper_above: str
    prevalence: float


@dataclass(frozen=True)
class CostAnalysis:
    """On the held-out rows where there are any, else on all."""

    prevalence: float
    """The one in use: the config's, else the sample's."""
    is_stated: bool
    """Whether that is the config's."""
    break_even_risk: float
    """A calibrated probability is cheapest cut here. NaN with costs by row."""
    lines: tuple[CostLine, ...]
    break_evens: tuple[BreakEven, ...]
    """For each pair of lines that cross between prevalence 0 and 1."""
    cheapest: dict[str, Curve]
    """By model: prevalence, and the cost per case at the threshold that is cheapest for it."""
    estimates: tuple[Estimate, ...]
    """The alternatives' rows of measures.csv."""

    @property
    def without_model(self) -> CostLine:
        """The cheaper of flagging all and flagging none."""
        return min((line for line in self.lines if line.kind.startswith("flag_")), key=lambda line: line.expected_cost)


def net_benefit(figures: Estimates) -> tuple[Estimate, float]:
    """The model's net benefit at the prevalence in use, and that of the better of flagging all and flagging none."""
    measure = "deployed_net_benefit" if figures.find("deployed_net_benefit", CHOSEN) else "net_benefit"
    return figures.leading(measure, CHOSEN), figures.observed(measure, CHOSEN).no_model


def compare_costs(
    models: list[tuple[Sample, OperatingPoints]], decision: DecisionRule, alternatives: Alternatives
) -> CostAnalysis:
    """Each sample is of the same rows. With costs by row, an alternative's errors are priced at their class's mean."""
    assert decision.prices is not None
    prices, any_counts = decision.prices, models[0][0].counts
    events, non_events = any_counts.events, any_counts.non_events
    prevalence = prices.prevalence or events / (events + non_events)

    def line(name: str, kind: Kind, flagged: np.ndarray) -> CostLine:
        table = matrix_of(flagged, events, non_events, decision)
        ends = float(table.non_event_cost / non_events), float(table.event_cost / events)
        expected = float(costs.cost_per_case(*ends, prevalence))
        return CostLine(name, kind, float(table.fpr), float(table.fnr), *ends, expected, sum(ends))

    none, everyone = any_counts.flagged[:, 0], any_counts.flagged[:, -1]
    lines, cheapest = [], {}
    for sample, cuts in models:
        counts = sample.counts
        lines.append(line(sample.model, "model", sample.at_point(CHOSEN, cuts.points[0].cut).flagged[:, 0, 0]))
        steps = matrix_of(counts.flagged, events, non_events, decision)
        per_non_event, per_event = np.asarray(steps.non_event_cost) / non_events, np.asarray(steps.event_cost) / events
        cheapest[sample.model] = Curve(PREVALENCES, costs.cheapest(per_non_event, per_event, PREVALENCES))
    for name, (fpr, fnr) in alternatives.items():
        flagged = np.array([1 - fnr, fpr, fpr, 1 - fnr])[: len(none)]
        lines.append(line(name, "alternative", none + flagged * (everyone - none)))
    lines += [line(FLAG_ALL, "flag_all", everyone), line(FLAG_NONE, "flag_none", none)]
    break_even_risk = costs.break_even_risk(*prices.regrets) if prices.regrets else np.nan
    stated = [row for each in lines if each.kind == "alternative" for row in _stated(each, *alternatives[each.name])]
    is_stated, crossings = prices.prevalence is not None, _break_evens(lines)
    return CostAnalysis(float(prevalence), is_stated, break_even_risk, tuple(lines), crossings, cheapest, tuple(stated))


def _break_evens(lines: list[CostLine]) -> tuple[BreakEven, ...]:
    found = []
    for pair in combinations(lines, 2):
        below, above = sorted(pair, key=lambda line: line.per_non_event)
        ends = (below.per_non_event, below.per_event), (above.per_non_event, above.per_event)
        if (prevalence := costs.break_even_prevalence(*ends)) is not None:
            found.append(BreakEven(below.name, above.name, prevalence))
    return tuple(found)


def _stated(line: CostLine, fpr: float, fnr: float) -> list[Estimate]:
    values = {"fpr": fpr, "fnr": fnr, "expected_cost": line.expected_cost, "rate_cost": line.rate_cost}
    note = "no interval: the rates are stated, not measured"
    return [
        Estimate(model=line.name, basis=Basis.STATED, measure=name, estimate=value, note=note)
        for name, value in values.items()
    ]
