"""A calibration curve that points to no single row."""

from dataclasses import replace

import numpy as np

from fitreport.estimates import Band, Curve
from fitreport.evaluation.calibration import Calibration
from fitreport.sharing.rows import hidden_among
from fitreport.stats.arrays import Bools


def without_single_rows(found: Calibration, against_subtraction: bool) -> Calibration:
    """The curve stops at the outer tenths, for in small data its own ends are the lowest and the highest row.

    Tenths of a few cases go, as do the points behind the gap's quantiles, which are the scores of single rows.
    """
    found = replace(found, gap_quantiles=None)
    if not (found.deciles and found.decile_band):
        return found
    sizes = {str(place): size for place, size in enumerate(found.decile_sizes)}
    kept = np.isin(list(sizes), list(hidden_among(sizes, against_subtraction)), invert=True)
    dots, whiskers = _only(kept, found.deciles, found.decile_band)
    if found.smooth and found.smooth_band:
        inner = (found.deciles.x.min() <= found.smooth.x) & (found.smooth.x <= found.deciles.x.max())
        curve, band = _only(inner, found.smooth, found.smooth_band)
        found = replace(found, smooth=curve, smooth_band=band)
    return replace(
        found, deciles=dots, decile_band=whiskers, decile_sizes=tuple(np.array(found.decile_sizes)[kept].tolist())
    )


def _only(kept: Bools, curve: Curve, band: Band) -> tuple[Curve, Band]:
    return Curve(curve.x[kept], curve.y[kept]), Band(band.x[kept], band.lower[kept], band.upper[kept])
