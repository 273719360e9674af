"""The measures of a bare 2x2 table."""

import numpy as np

from fitreport.bases import Basis
from fitreport.estimates import Estimate
from fitreport.evaluation.at_threshold import JEFFREYS, jeffreys_tables
from fitreport.evaluation.sample import Sample, matrices_of
from fitreport.evaluation.uncertainty import Estimator, noted
from fitreport.settings import DecisionRule
from fitreport.stats.cases import Cases
from fitreport.stats.measures import AT_THRESHOLD, SAMPLE
from fitreport.stats.scores import Scores


def count_estimates(tp: int, fp: int, fn: int, tn: int, beta: float, level: float) -> list[Estimate]:
    """The table stands as four weighted rows, with a score of 1 where they were flagged."""
    cells, decision = np.array([tp, fp, fn, tn], float), DecisionRule(beta=beta)
    cases = Cases(np.array([True, False, True, False]), cells, np.arange(4), "frequency")
    sample = Sample(
        "", Basis.EXTERNAL, Scores(np.array([1.0, 1.0, 0.0, 0.0]), not_probability="a table has no scores"), cases
    )
    estimator, statistics = Estimator(sample, level), sample.statistics(np.array([0.5]))
    observed, simulated = matrices_of(statistics, decision), jeffreys_tables(cells, decision, seed=1)
    rows = [
        estimator.counted(measure, statistics, None)
        if measure.share
        else estimator.row(measure.name, measure(statistics).item())
        for measure in SAMPLE
    ]
    for measure in (measure for measure in AT_THRESHOLD if measure.needs is None):
        row = estimator.counted(measure, observed, simulated, JEFFREYS)
        rows.append(noted(row, measure.note(observed) if measure.note and not np.isnan(row.estimate) else ""))
    return rows
