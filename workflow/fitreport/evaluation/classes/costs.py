"""Do the predicted classes beat giving every case the same one, in accuracy and in cost?"""

from collections.abc import Iterator
from dataclasses import replace
from math import hypot, isnan, nan

import numpy as np

from fitreport.bases import Basis
from fitreport.estimates import IGNORES_FIT, Estimate
from fitreport.evaluation.bases import CHOSEN
from fitreport.evaluation.classes.records import WithoutModel
from fitreport.evaluation.classes.sample import ClassSample
from fitreport.evaluation.savings import DOUBT
from fitreport.stats import intervals
from fitreport.stats.arrays import Floats
from fitreport.stats.class_decisions import costs_or_errors, predicted_class
from fitreport.stats.savings import paired_saving


def without_model(sample: ClassSample) -> WithoutModel:
    shares = sample.cases.totals / sample.cases.n
    best = int(predicted_class(shares, sample.costs))
    return WithoutModel(sample.names[best], float(shares @ costs_or_errors(sample.costs, len(shares))[:, best]))


def cost_of_most_probable(sample: ClassSample) -> float:
    if sample.costs is None or sample.are_labels:
        return nan
    paid = sample.costs[sample.cases.label, predicted_class(sample.probabilities)]
    return float(np.average(paid, weights=sample.cases.weight))


def gains(samples: list[ClassSample], estimates: list[Estimate], level: float) -> Iterator[Estimate]:
    """`accuracy_gain` and, with costs, `saving`: on each sample, and on each basis that corrects the first.

    The model must beat every single class, so each end of the interval is the lowest of those classes' ends.
    """
    own = {(row.basis, row.measure): row.estimate for row in estimates if not row.class_name}
    errors = costs_or_errors(None, len(samples[0].names))
    questions = [("accuracy_gain", errors, "accuracy", 1), ("saving", samples[0].costs, "expected_cost", -1)]
    for name, costs, measure, sign in questions:
        if costs is None:
            continue
        for sample in samples:
            blank = Estimate(model=sample.model, basis=sample.basis, point=CHOSEN, measure=name, no_model=0.0)
            pairs = _against_each_class(sample, costs, level)
            yield _row(replace(blank, note=IGNORES_FIT if sample.basis.is_learnt_from else ""), pairs, 0.0, 0.0)
            if not sample.basis.is_learnt_from:
                continue
            # A single class learns nothing, so the optimism of the difference is that of the model's own figure.
            # A model that predicts one class throughout is that policy, and differs from it by exactly nothing.
            scale = sign if np.ptp(sample.predicted) else 0
            optimism = {
                basis: scale * (own[sample.basis, measure] - own.get((basis, measure), nan))
                for basis in (Basis.CORRECTED, Basis.OUT_OF_BAG)
            }
            for basis, amount in optimism.items():
                if not isnan(amount):
                    # Out of bag undersells a model that has seen every row, so the upper end is the corrected one's.
                    yield _row(replace(blank, basis=basis), pairs, amount, min(amount, optimism[Basis.CORRECTED]))


def _against_each_class(sample: ClassSample, costs: Floats, level: float) -> list[tuple[float, float, float]]:
    """The saving per case against each class, and the margins of its interval below and above."""
    cases, predicted, z = sample.cases, sample.predicted, intervals.critical_value(level, sample.cases)
    label, found = cases.label, []
    for single in range(len(costs)):
        differs = predicted != single
        # Where the two agree, the stake is what the row would save if the model chose the right class, or a wrong one.
        others = np.where(np.arange(len(costs)) == single, np.delete(costs[single], single).mean(), costs.diagonal())
        stake = costs[label, single] - np.where(differs, costs[label, predicted], others[label])
        saving, *margins = paired_saving(stake, differs, cases, None, z)
        below, above = (sample.whole.widening * margin for margin in margins)
        found.append((saving, below, above))
    return found


def _row(blank: Estimate, pairs: list[tuple[float, float, float]], optimism: float, least: float) -> Estimate:
    row = replace(blank, estimate=round(min(saving for saving, _, _ in pairs) - optimism, 14) + 0.0)
    if np.isnan(pairs).any():
        return replace(row, note="no interval: the rows or clusters are too few")
    return replace(
        row,
        lower=min(saving - hypot(below, DOUBT * optimism) for saving, below, _ in pairs) - optimism,
        upper=min(saving + hypot(above, DOUBT * least) for saving, _, above in pairs) - least,
        method="paired, MOVER",
    )
