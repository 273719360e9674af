"""The points of the calibration and decision curves, for drawing them elsewhere."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from fitreport.estimates import Band, Curve
from fitreport.evaluation.calibration import Calibration, corrected_band, corrected_curve
from fitreport.evaluation.findings import Evaluation, indexed

CALIBRATION = ("model", "basis", "curve", "predicted", "observed", "lower", "upper", "class")
DECISION_CURVE = (
    "model", "basis", "threshold", "prevalence", "net_benefit", "lower", "upper", "flag_all", "gain", "gain_lower",
    "gain_upper",
)  # fmt: skip
Rows = Iterator[tuple[Any, ...]]


def calibration_rows(findings: Evaluation) -> Rows:
    for model, figures in zip(findings.models, indexed(findings.models, findings.estimates), strict=True):
        found, name = model.calibration, model.summary.name
        yield from ((name, model.observed_basis, *point, "") for point in _both_curves(found))
        if curve := corrected_curve(found, figures):
            basis = figures.leading("calibration_slope").basis
            yield from ((name, basis, *point, "") for point in _points("smooth", curve, corrected_band(found, curve)))
    for each in findings.class_models:
        for label, found in zip(each.names, each.calibration.by_class, strict=False):
            yield from ((each.summary.name, each.calibration.basis, *point, label) for point in _both_curves(found))


def _both_curves(found: Calibration) -> Rows:
    yield from _points("smooth", found.smooth, found.smooth_band)
    yield from _points("tenths", found.deciles, found.decile_band)


def _points(kind: str, curve: Curve | None, band: Band | None) -> Rows:
    if curve and band:
        yield from ((kind, *point) for point in np.c_[curve.x, curve.y, band.lower, band.upper].tolist())


def decision_rows(findings: Evaluation) -> Rows:
    for model in findings.models:
        for curve in model.classification.decision_curves:
            blank = np.full(len(curve.thresholds), np.nan)
            gains = curve.benefit - curve.flag_all.clip(0), blank, blank
            if curve.gains:
                gains = curve.gains.estimate, curve.gains.lower, curve.gains.upper
            columns = np.column_stack([curve.benefit, curve.lower, curve.upper, curve.flag_all, *gains]) + 0.0
            for threshold, figures in zip(curve.thresholds.tolist(), columns.tolist(), strict=True):
                yield model.summary.name, curve.basis, threshold, curve.prevalence, *figures
