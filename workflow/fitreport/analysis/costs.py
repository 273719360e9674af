"""Models, stated alternatives and the two constant rules, compared on cost across prevalence."""

from itertools import combinations
from typing import Literal

import numpy as np

from fitreport.analysis.cuts import Cuts
from fitreport.analysis.records.costs import BreakEven, CostAnalysis, CostLine
from fitreport.analysis.records.curves import Curve
from fitreport.analysis.records.estimates import Estimate
from fitreport.analysis.settings import Alternatives, Policy
from fitreport.analysis.views import View, table_of
from fitreport.stats import costs

PREVALENCES = np.union1d(np.linspace(0, 1, 101), np.geomspace(1e-5, 0.05, 30))
FLAG_ALL, FLAG_NONE = "Flag all", "Flag none"


def compare_costs(models: list[tuple[View, Cuts]], policy: Policy, alternatives: Alternatives) -> CostAnalysis:
    """Each view is of the same rows. With costs by row, an alternative's errors are priced at their class's mean."""
    assert policy.prices is not None
    prices, any_ladder = policy.prices, models[0][0].ladder
    events, non_events = any_ladder.events, any_ladder.non_events
    prevalence = prices.prevalence or events / (events + non_events)

    def line(
        name: str, kind: Literal["model", "alternative", "flag_all", "flag_none"], flagged: np.ndarray
    ) -> CostLine:
        table = table_of(flagged, events, non_events, policy)
        ends = float(table.non_event_cost / non_events), float(table.event_cost / events)
        expected = float(costs.cost_per_case(*ends, prevalence))
        return CostLine(name, kind, float(table.fpr), float(table.fnr), *ends, expected, sum(ends))

    none, everyone = any_ladder.flagged[:, 0], any_ladder.flagged[:, -1]
    lines, cheapest = [], {}
    for view, cuts in models:
        ladder = view.ladder
        lines.append(line(view.model, "model", ladder.flagged[:, ladder.step_at(cuts.at_points)[0]]))
        steps = table_of(ladder.flagged, events, non_events, policy)
        per_non_event, per_event = np.asarray(steps.non_event_cost) / non_events, np.asarray(steps.event_cost) / events
        cheapest[view.model] = Curve(PREVALENCES, costs.cheapest(per_non_event, per_event, PREVALENCES))
    for name, (fpr, fnr) in alternatives.items():
        flagged = np.array([1 - fnr, fpr, fpr, 1 - fnr])[: len(none)]
        lines.append(line(name, "alternative", none + flagged * (everyone - none)))
    lines += [line(FLAG_ALL, "flag_all", everyone), line(FLAG_NONE, "flag_none", none)]
    break_even_risk = costs.break_even_risk(*prices.regrets) if prices.regrets else np.nan
    stated = [row for each in lines if each.kind == "alternative" for row in _stated(each, *alternatives[each.name])]
    return CostAnalysis(float(prevalence), break_even_risk, tuple(lines), _break_evens(lines), cheapest, tuple(stated))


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
        Estimate(model=line.name, basis="stated", measure=name, estimate=value, note=note)
        for name, value in values.items()
    ]
