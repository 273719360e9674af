"""Compiled loops over logistic likelihoods, for the bootstrap.

Numba's cache notices changes to this file alone, so nothing here calls code from another.
"""

from typing import Any

import numpy as np
from numba import njit

from fitreport.stats.arrays import Floats
from fitreport.stats.caching import cached_njit

_OPTIONS: dict[str, Any] = {
    "error_model": "numpy",
    "nogil": True,
    "fastmath": {"reassoc", "contract"},
    "no_cfunc_wrapper": True,
}
compiled_sums = cached_njit(**_OPTIONS)
inner = njit(**_OPTIONS, no_cpython_wrapper=True)  # type: ignore[call-overload]

# Newton's error is about the square of its last step, so this leaves about 0.0001.
LAST_STEP = 0.01
# So many rows of a few dozen columns stay in the nearest caches.
ROWS_AT_ONCE = 512


@inner
def _odds(z: float) -> float:
    """exp(-|z|), to within 1e-14. The processor vectorises this series, unlike a call to exp."""
    size = abs(z)
    x = -(size if size < 40.0 else 40.0) / 64
    q = x * x
    e = (1 + x) + q * (1 / 2 + x * (1 / 6)) + q * q * ((1 / 24 + x * (1 / 120)) + q * (1 / 720 + x * (1 / 5040)))
    e *= e
    e *= e
    e *= e
    e *= e
    e *= e
    return e * e


@compiled_sums
def derivatives(eta: Floats, y: Floats, value: Floats, slope: Floats, curvature: Floats) -> None:
    """As Link.derivatives for the logit. The logarithm is the series of 2 artanh(s), with s at most 1/3."""
    for r in range(eta.shape[0]):
        z, values, slopes, curvatures = eta[r], value[r], slope[r], curvature[r]
        for i in range(len(y)):
            e = _odds(z[i])
            both = 1 / ((1 + e) * (2 + e))
            larger, s = both * (2 + e), both * (1 + e) * e
            q = s * s
            series = 1 / 15 + q * (1 / 17 + q * (1 / 19 + q * (1 / 21 + q * (1 / 23 + q * (1 / 25)))))
            series = 1 + q * (
                1 / 3 + q * (1 / 5 + q * (1 / 7 + q * (1 / 9 + q * (1 / 11 + q * (1 / 13 + q * series)))))
            )
            sign = 2 * y[i] - 1
            margin = sign * z[i]
            values[i] = (margin if margin < 0 else 0.0) - 2 * s * series
            slopes[i] = sign * larger * (e if margin > 0 else 1.0)
            curvatures[i] = e * larger * larger


@inner
def _predict(columns: Floats, rows: slice, b: Floats, eta: Floats) -> None:
    """X b for some rows. Four columns at a time, since storing the sums takes longer than adding them."""
    rest = len(columns) % 4
    for i in range(len(eta)):
        eta[i] = 0.0
    for j in range(rest):
        x, coefficient = columns[j, rows], b[j]
        for i in range(len(eta)):
            eta[i] += coefficient * x[i]
    for j in range(rest, len(columns), 4):
        x0, x1, x2, x3 = columns[j, rows], columns[j + 1, rows], columns[j + 2, rows], columns[j + 3, rows]
        b0, b1, b2, b3 = b[j], b[j + 1], b[j + 2], b[j + 3]
        for i in range(len(eta)):
            eta[i] += b0 * x0[i] + b1 * x1[i] + b2 * x2[i] + b3 * x3[i]


@inner
def _add_products(columns: Floats, rows: slice, residual: Floats, out: Floats) -> None:
    """X' residual for some rows, again four columns at a time."""
    rest = len(columns) % 4
    for j in range(rest):
        x, total = columns[j, rows], 0.0
        for i in range(len(residual)):
            total += residual[i] * x[i]
        out[j] += total
    for j in range(rest, len(columns), 4):
        x0, x1, x2, x3 = columns[j, rows], columns[j + 1, rows], columns[j + 2, rows], columns[j + 3, rows]
        t0 = t1 = t2 = t3 = 0.0
        for i in range(len(residual)):
            each = residual[i]
            t0, t1, t2, t3 = t0 + each * x0[i], t1 + each * x1[i], t2 + each * x2[i], t3 + each * x3[i]
        out[j], out[j + 1], out[j + 2], out[j + 3] = out[j] + t0, out[j + 1] + t1, out[j + 2] + t2, out[j + 3] + t3


@compiled_sums
def gradients(columns: Floats, coefficients: Floats, y: Floats, weight: Floats, room: Floats, out: Floats) -> None:
    """Add X' (weight × (y - p)) to `out`, reading X once. `columns` is X', and `room` holds some rows."""
    for start in range(0, len(y), len(room)):
        rows = slice(start, start + len(room))
        outcomes = y[rows]
        block = room[: len(outcomes)]
        for r in range(len(coefficients)):
            w = weight[r, rows]
            _predict(columns, rows, coefficients[r], block)
            for i in range(len(w)):
                e = _odds(block[i])
                block[i] = w[i] * (outcomes[i] - (1.0 if block[i] >= 0 else e) / (1 + e))
            _add_products(columns, rows, block, out[r])


@compiled_sums
def sum_losses(log_likelihood: Floats, residual: Floats, y: Floats, weight: Floats, out: Floats) -> None:
    """The four summed losses, from each row's log-likelihood and y - p. One set of rows or weights may serve all."""
    for r in range(out.shape[1]):
        o = min(r, residual.shape[0] - 1)
        terms, residuals, w = log_likelihood[o], residual[o], weight[min(r, weight.shape[0] - 1)]
        squared = log_loss = of_events = of_non_events = 0.0
        for i in range(len(y)):
            weighted = w[i] * residuals[i]
            squared += weighted * residuals[i]
            log_loss -= w[i] * terms[i]
            of_events += y[i] * (w[i] - weighted)
            of_non_events -= (1 - y[i]) * weighted
        out[0, r], out[1, r], out[2, r], out[3, r] = squared, log_loss, of_events, of_non_events


@compiled_sums
def sum_risks(residual: Floats, y: Floats, weight: Floats, out: Floats) -> None:
    """The weighted sum of p, from each row's y - p. One set of weights may serve all."""
    for r in range(len(out)):
        residuals, w, total = residual[r], weight[min(r, weight.shape[0] - 1)], 0.0
        for i in range(len(y)):
            total += w[i] * (y[i] - residuals[i])
        out[r] = total


@inner
def _moments(x: Floats, y: Floats, w: Floats, a: float, b: float) -> tuple[float, float, float, float, float]:
    """The gradient and the information of logit P(y) = a + b × x."""
    g0 = g1 = h00 = h01 = h11 = 0.0
    for i in range(len(x)):
        z = a + b * x[i]
        e = _odds(z)
        p = (1.0 if z >= 0 else e) / (1 + e)
        residual, curvature = w[i] * (y[i] - p), w[i] * p * (1 - p)
        g0 += residual
        g1 += residual * x[i]
        h00 += curvature
        h01 += curvature * x[i]
        h11 += curvature * x[i] * x[i]
    return g0, g1, h00, h01, h11


@inner
def _moments_as_scored(x: Floats, residual: Floats, w: Floats) -> tuple[float, float, float, float, float]:
    """The same at a = 0 and b = 1, where y - p is known already."""
    g0 = g1 = h00 = h01 = h11 = 0.0
    for i in range(len(x)):
        size = abs(residual[i])
        weighted, curvature = w[i] * residual[i], w[i] * size * (1 - size)
        g0 += weighted
        g1 += weighted * x[i]
        h00 += curvature
        h01 += curvature * x[i]
        h11 += curvature * x[i] * x[i]
    return g0, g1, h00, h01, h11


@compiled_sums
def recalibrate(log_odds: Floats, residual: Floats, y: Floats, weight: Floats, out: Floats) -> None:
    """The calibration intercept and slope of each replicate: NaN where there is none."""
    for r in range(log_odds.shape[0]):
        x, w = log_odds[r], weight[min(r, weight.shape[0] - 1)]
        out[0, r] = out[1, r] = np.nan
        a, b, shift = 0.0, 1.0, 0.0
        g0, g1, h00, h01, h11 = _moments_as_scored(x, residual[r], w)
        step = g0 / h00
        for _ in range(25):
            shift += min(max(step, -1.0), 1.0)
            if abs(step) < LAST_STEP:
                out[0, r] = shift
                break
            shifted = _moments(x, y, w, shift, 1.0)
            step = shifted[0] / shifted[2]
        for attempt in range(25):
            determinant = h00 * h11 - h01 * h01
            if not determinant > 1e-12 * h00 * h11:
                break
            da, db = (h11 * g0 - h01 * g1) / determinant, (h00 * g1 - h01 * g0) / determinant
            a, b = a + da, b + db
            if abs(da) + abs(db) < LAST_STEP:
                out[1, r] = b
                break
            if attempt == 0 and (db < -0.4 or abs(da) > 1.5):
                # From probabilities that are far too bold Newton overshoots. From flat ones it climbs steadily.
                a = b = 0.0
            g0, g1, h00, h01, h11 = _moments(x, y, w, a, b)
