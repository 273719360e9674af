"""How does each group fare against its column's reference group?"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from math import isfinite, nan

import numpy as np
from scipy.special import ndtr

from fitreport.bases import Basis
from fitreport.data.cohort import Grouping, Rows
from fitreport.estimates import Band, Curve, Estimate
from fitreport.evaluation.calibration import calibration_of
from fitreport.evaluation.flag_rates import counts_every_row
from fitreport.evaluation.replicates import Fixed
from fitreport.evaluation.sample import Sample, matrices_of
from fitreport.settings import DISPARITY_MEASURES, DecisionRule, Resampling
from fitreport.stats import mover
from fitreport.stats.grades import holm
from fitreport.stats.homogeneity import sparse_rates_p
from fitreport.stats.intervals import FEWEST_REPLICATES, critical_value
from fitreport.stats.measures import MEASURES

FEWEST_FOR_A_CURVE, MOST_CURVES = 20, 6
COMPLEMENTS = {"approval_rate": "flag_rate", "specificity": "fpr"}
Correlation = Callable[[Estimate, Estimate], float]


@dataclass(frozen=True, kw_only=True)
class Gap:
    """One row of gaps.csv: the group's figure less the reference's, and over it."""

    model: str
    basis: Basis
    column: str
    group: str
    reference: str
    point: str
    measure: str
    difference: float = nan
    lower: float = nan
    upper: float = nan
    ratio: float = nan
    ratio_lower: float = nan
    ratio_upper: float = nan
    p_value: float = nan
    adjusted_p: float = nan
    """By Holm's method, over the column's groups and measures. A rate and its complement count once."""
    is_clear: bool = False
    """Beyond chance, between two groups that are large enough to judge."""
    note: str = ""


@dataclass(frozen=True)
class GroupCalibration:
    model: str
    column: str
    label: str
    curve: Curve
    band: Band


def gaps_between(
    estimates: Iterable[Estimate],
    groupings: Sequence[Grouping],
    level: float,
    caveats: Callable[[Estimate], str] = lambda row: "",
    correlation: Correlation = lambda row, reference: 0,
) -> Iterator[Gap]:
    """`estimates` are those of one model on one basis."""
    rows = {(row.group, row.measure): row for row in estimates if row.measure in DISPARITY_MEASURES}
    for grouping in (each for each in groupings if each.reference is not None):
        reference, found, judged = f"{grouping.column}={grouping.reference}", [], []
        for group in (f"{grouping.column}={label}" for label in grouping.labels if label != grouping.reference):
            for row in (rows[group, measure] for measure in DISPARITY_MEASURES if (group, measure) in rows):
                other = rows.get((reference, row.measure)) or Estimate(measure=row.measure, note="it has no rows here")
                gap = _gap(row, replace(other, group=reference), grouping.column, level, correlation)
                caveat = caveats(row) or caveats(other).replace("the group", "the reference")
                # A lack of events or of outcomes is no bar to comparing flag rates.
                caveat = "" if counts_every_row(row) else caveat
                found.append(replace(gap, note=gap.note or caveat))
                judged.append(not caveat)
        p_values = adjusted_once([(gap.group, gap.measure, gap.p_value) for gap in found])
        for gap, adjusted, is_judged in zip(found, p_values, judged, strict=True):
            yield replace(gap, adjusted_p=adjusted, is_clear=is_judged and adjusted < 1 - level)


def adjusted_once(tests: Sequence[tuple[str, str, float]]) -> list[float]:
    """Holm's adjustment of each (group, measure, p-value). A rate and its complement are one test, and NaN is none."""
    keys = [(group, COMPLEMENTS.get(measure, measure)) for group, measure, _ in tests]
    distinct = {key: p_value for key, (_, _, p_value) in zip(keys, tests, strict=True) if isfinite(p_value)}
    adjusted = dict(zip(distinct, holm(np.array(list(distinct.values()))).tolist(), strict=True))
    return [adjusted.get(key, nan) for key in keys]


def _gap(row: Estimate, other: Estimate, column: str, level: float, correlation: Correlation) -> Gap:
    names = {"model": row.model, "group": row.group, "reference": other.group, "point": row.point}
    gap = Gap(basis=row.basis, column=column, measure=row.measure, **names)  # type: ignore[arg-type]
    first, second = ((each.estimate, each.lower, each.upper) for each in (row, other))
    if not (isfinite(row.estimate) and isfinite(other.estimate)):
        cause = f"for the reference, {other.note}" if isfinite(row.estimate) else row.note
        return replace(gap, note=cause)
    gap = replace(gap, difference=row.estimate - other.estimate, ratio=row.estimate / (other.estimate or nan))
    if not all(map(isfinite, (*first, *second))):
        return replace(gap, note="no interval: one of the two figures has none")
    # The resamples hold only the rows that have an outcome.
    shared = 0 if counts_every_row(row) else correlation(row, other)
    (difference, lower, upper), (_, low, high) = (
        rule(first, second, shared) for rule in (mover.difference, mover.ratio)
    )
    margin = difference - lower if difference > 0 else upper - difference
    p_value = 2 * float(ndtr(-abs(difference) / margin * critical_value(level))) if margin else nan
    if MEASURES[row.measure].share:
        p_value = max(p_value, sparse_rates_p(first, second, critical_value(level)))
    note = "" if other.estimate else "no ratio: the reference's figure is 0"
    return replace(gap, lower=lower, upper=upper, ratio_lower=low, ratio_upper=high, p_value=p_value, note=note)


def over_resamples(fixed: Fixed, decision: DecisionRule) -> Correlation:
    """Groups that share clusters do not vary independently."""

    def correlation(*rows: Estimate) -> float:
        counts = (fixed.groups[row.group] for row in rows)
        values = np.array(
            [
                MEASURES[rows[0].measure](matrices_of(each, decision) if rows[0].point else each).ravel()
                for each in counts
            ]
        )
        values = values[:, np.isfinite(values).all(axis=0)]
        return (
            float(np.corrcoef(values)[0, 1])
            if values.shape[1] >= FEWEST_REPLICATES and np.ptp(values, axis=1).all()
            else 0.0
        )

    return correlation


def calibration_by_group(sample: Sample, rows: Rows, resampling: Resampling) -> Iterator[GroupCalibration]:
    """Fits a calibration curve to each reference group and the largest others, across the group's inner deciles."""
    groups = sample.groups(rows)
    for grouping in (each for each in rows.groupings if each.reference is not None):
        parts = {label: groups[name] for label in grouping.labels if (name := f"{grouping.column}={label}") in groups}
        for label in sorted(parts, key=lambda each: (each != grouping.reference, -len(parts[each])))[:MOST_CURVES]:
            own = sample.within(label, parts[label])
            found = calibration_of(own, resampling) if own.cases.rarer >= FEWEST_FOR_A_CURVE else None
            if found and (curve := found.smooth) and (band := found.smooth_band) and found.deciles:
                inner = (found.deciles.x.min() <= curve.x) & (curve.x <= found.deciles.x.max())
                shown = Curve(curve.x[inner], curve.y[inner]), Band(band.x[inner], band.lower[inner], band.upper[inner])
                yield GroupCalibration(sample.model, grouping.column, label, *shown)
