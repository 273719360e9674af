"""What is known of a batch of several classes before any outcome is in: the share that goes to each class."""

from dataclasses import replace

import numpy as np

from fitreport.bases import Basis
from fitreport.data.cohort import Rows
from fitreport.estimates import Alert, Estimate
from fitreport.evaluation.expected import Expectation
from fitreport.evaluation.flag_rates import rates_of
from fitreport.models.summary import ModelSummary
from fitreport.settings import DecisionRule
from fitreport.stats.arrays import Bools, Floats
from fitreport.stats.class_decisions import predicted_class


def predicted_shares(
    summary: ModelSummary,
    probabilities: Floats,
    rows: Rows,
    is_pending: Bools,
    names: tuple[str, ...],
    decision: DecisionRule,
    level: float,
) -> Expectation:
    """`probabilities` has shape (row, class), and NaN for a row that cannot be scored."""
    scored, estimates, alerts = ~np.isnan(probabilities).any(axis=1), [], list(summary.alerts)
    # A label is a decision already, which no cost changes.
    predicted = predicted_class(np.nan_to_num(probabilities), decision.matrix if summary.is_probability else None)
    for group, members in {"": np.arange(len(scored)), **rows.groups(held_out=False)}.items():
        if len(members := members[scored[members]]):
            cases = rows.cases.take(members)
            found = [Estimate(measure="n", estimate=cases.n, note="no interval: it describes the sample")]
            for k, name in enumerate(names):
                found.append(replace(rates_of(predicted[members] == k, cases, level)[0], class_name=name))
            estimates += [replace(row, model=summary.name, basis=Basis.EXPECTED, group=group) for row in found]
    if lost := np.count_nonzero(is_pending & ~scored):
        text = f"It cannot score {lost:,} rows that await their outcomes. `fitreport predict` gives each one's reason."
        alerts.append(Alert("caution", text, summary.name))
    weight = rows.cases.weight
    return Expectation(
        summary, float(weight @ scored), float(weight @ (scored & is_pending)), tuple(estimates), (), tuple(alerts)
    )
