"""How does it do across centres, and what is to be expected at a new one?"""

from collections.abc import Callable, Iterator
from dataclasses import astuple, dataclass
from math import nan

import numpy as np
from scipy.special import chdtrc, expit, logit

from fitreport.bases import Basis
from fitreport.data.cohort import MISSING, Rows
from fitreport.evaluation.sample import Sample
from fitreport.models.out_of_fold import FoldSummary
from fitreport.stats import calibration
from fitreport.stats.arrays import Floats
from fitreport.stats.pooling import cochran_q, most_tau, pool
from fitreport.words import some_of

SCALES: dict[str, Callable[[Floats], Floats]] = {
    "auc": expit,
    "observed_expected": np.exp,
    "calibration_slope": np.asarray,
}
"""Maps each measure from the scale on which it is pooled back to its own."""
TO_SCALE: dict[str, Callable[[float], float]] = {"auc": logit, "observed_expected": np.log, "calibration_slope": float}


@dataclass(frozen=True, kw_only=True)
class Pooled:
    """One row of pooled.csv."""

    model: str
    basis: Basis
    column: str
    measure: str
    groups: int
    estimate: float = nan
    lower: float = nan
    upper: float = nan
    prediction_lower: float = nan
    prediction_upper: float = nan
    tau: float = nan
    note: str = ""
    homogeneity_p: float = nan
    """Of Cochran's test that the groups differ only by chance."""
    tau_upper: float = nan
    """A one-sided bound, by the Q-profile method."""


def around(row: Pooled, reach: float) -> tuple[float, float]:
    """The figures that lie `reach` from the pooled one, on the scale on which it is pooled."""
    low, high = SCALES[row.measure](TO_SCALE[row.measure](row.estimate) + np.array([-reach, reach]))
    return float(low), float(high)


def is_left_out_in_turn(column: str, basis: Basis, folds: FoldSummary | None) -> bool:
    """Whether each group of the column was judged by a fit to the others."""
    return bool(folds and basis.is_by_folds and folds.are_groups and folds.column.casefold() == column.casefold())


def pooled(sample: Sample, rows: Rows, level: float) -> Iterator[Pooled]:
    groups = sample.groups(rows)
    for grouping in (each for each in rows.groupings if each.is_pooled):
        names = {label: f"{grouping.column}={label}" for label in grouping.labels if label != MISSING}
        parts = {label: sample.within(name, groups[name]) for label, name in names.items() if name in groups}
        figures = {label: _figures(part) for label, part in parts.items()}
        for measure in list(SCALES)[: 3 if sample.scores.is_probability else 1]:
            usable = {
                label: own[measure] for label, own in figures.items() if _is_usable(*own.get(measure, (nan, nan)))
            }
            notes = (
                [f"left out, with no estimate or no error: {some_of(lost)}"]
                if (lost := [each for each in parts if each not in usable])
                else []
            )
            if measure == "auc" and (perfect := [each for each in usable if _is_perfect(parts[each])]):
                notes.append(
                    f"an AUC of 0 or 1 is moved by half a pair, with Hanley and McNeil's error: {some_of(perfect)}"
                )
            found = {}
            if len(usable) > 1:
                y, error = np.array(list(usable.values())).T
                *ends, tau = astuple(result := pool(y, error**2, level))
                found = dict(zip(vars(result), [*SCALES[measure](np.array(ends)).tolist(), tau], strict=True))
                found["homogeneity_p"] = float(chdtrc(len(y) - 1, cochran_q(y, error**2)))
                found["tau_upper"] = most_tau(y, error**2, level)
            if len(usable) < 3:
                notes.append(
                    "no range for a new group: that needs three" if found else "undefined: it needs two groups"
                )
            yield Pooled(
                model=sample.model, basis=sample.basis, column=grouping.column, measure=measure, groups=len(usable),
                note="; ".join(notes), **found,
            )  # fmt: skip


def _is_usable(value: float, error: float) -> bool:
    return bool(np.isfinite(value) and 1e-9 < error < np.inf)


def _is_perfect(sample: Sample) -> bool:
    return abs(sample.statistics().auc.item() - 0.5) > 0.5 - 1e-12


def _figures(sample: Sample) -> dict[str, tuple[float, float]]:
    """Gives one group's measures, each with its standard error, on the scale on which it is pooled."""
    cases = sample.cases
    if cases.obstacle or not cases.has_both_classes:
        return {}
    auc, error = sample.statistics().auc.item(), cases.standard_error(sample.auc_influence())
    if _is_perfect(sample):
        m, n = cases.events, cases.n - cases.events
        area = 1 - 0.5 / max(m * n, 1)
        shared = (m - 1) * (area / (2 - area) - area**2) + (n - 1) * (2 * area**2 / (1 + area) - area**2)
        auc, error = area if auc > 0.5 else 1 - area, np.sqrt((area * (1 - area) + shared) / (m * n))
    found = {"auc": (float(logit(auc)), error / (auc * (1 - auc)))}
    if sample.scores.is_probability:
        ratio, error = calibration.observed_over_expected(sample.scores.values, cases)
        found["observed_expected"] = float(np.log(ratio)), error
        if slope := calibration.slope(sample.scores.log_odds(), cases):
            found["calibration_slope"] = slope.estimate, slope.error
    return found
