"""Polynomial and spline bases. `learn_basis` fixes one from the rows; `basis` evaluates it anywhere."""

from typing import Any

import numpy as np

from fitreport.errors import InputError
from fitreport.formula.categories import as_list
from fitreport.formula.limits import MAX_DEGREE, MAX_DF
from fitreport.stats.arrays import Floats
from fitreport.stats.splines import harrell_knots, spline_columns

Options = dict[str, Any]
RCS_KNOTS = 5


def check_options(name: str, options: Options) -> None:
    if name == "rcs":
        _check_rcs(options.get("parms", RCS_KNOTS))
        return
    degree, df, knots = _degree(name, options), options.get("df"), _given_knots(options)
    if type(degree) is not int or not 1 <= degree <= MAX_DEGREE:
        raise InputError(f"the degree of {name} must be a whole number from 1 to {MAX_DEGREE}.")
    if name == "poly":
        return
    if (df is not None and knots) or (df is None and not knots and name != "bs"):
        raise InputError(f"give {name} either `df` or `knots`, as in {name}(x, df=4).")
    least = _columns_with_no_inner_knot(name, options)
    if df is not None and (type(df) is not int or not least <= df <= MAX_DF):
        raise InputError(f"the df of {name} must be a whole number from {least} to {MAX_DF}.")
    if len(knots) > MAX_DF or not all(type(knot) in (int, float) for knot in knots):
        raise InputError(f"the knots of {name} must be a list of at most {MAX_DF} numbers.")
    ends = as_list(options.get("Boundary.knots", [0, 1]))
    if len(ends) != 2 or not all(type(end) in (int, float) for end in ends) or ends[0] == ends[1]:
        raise InputError(f"the `Boundary.knots` of {name} must be two different numbers.")


def _check_rcs(given: Any) -> None:
    if isinstance(given, list):
        is_sound = all(type(knot) in (int, float) and np.isfinite(knot) for knot in given)
        if not (is_sound and 3 <= len(set(given)) == len(given) <= MAX_DF):
            raise InputError(f"the knots of rcs must be from 3 to {MAX_DF} different numbers.")
    elif type(given) is not int or not 3 <= given <= MAX_DF:
        raise InputError(f"give rcs a number of knots from 3 to {MAX_DF}, or a list of them: rcs(x, 4).")


def width(name: str, options: Options) -> int:
    """How many columns the basis has. That of rcs follows from the knots that it finds."""
    if name == "poly":
        return _degree(name, options)
    return options.get("df") or _columns_with_no_inner_knot(name, options) + len(_given_knots(options))


def state_length(name: str, options: Options) -> int:
    """How many numbers `learn_basis` gives."""
    if name == "poly":
        return 0 if options.get("raw") else 2 * _degree(name, options) + 1
    return width(name, options) - _columns_with_no_inner_knot(name, options) + 2


def learn_basis(name: str, options: Options, x: Floats) -> tuple[float, ...]:
    if name == "rcs":
        given = options.get("parms", RCS_KNOTS)
        knots = np.sort(given) * 1.0 if isinstance(given, list) else harrell_knots(x, given)
        if len(knots) < 3:
            raise InputError("its values are too few or too tied for 3 knots. List the knots, or use factor(...).")
        return tuple(knots.tolist())
    distinct = np.unique(x)
    needed = width(name, options) + (name != "cr")
    if len(distinct) < needed:
        raise InputError(f"it needs {needed} distinct values and has {len(distinct)}. Lower its degree or df.")
    if name == "poly":
        return () if options.get("raw") else _recurrence(x, _degree(name, options))
    if ends := options.get("Boundary.knots"):
        x = x[(min(ends) <= x) & (x <= max(ends))]
        if not len(x):
            raise InputError("no row lies between its `Boundary.knots`. Widen them.")
        distinct = np.unique([*x, *ends])
    if given := _given_knots(options):
        knots = np.array([distinct[0], *sorted(given), distinct[-1]])
        if (np.diff(knots) <= 0).any():
            raise InputError(f"its knots must differ and lie strictly between {knots[0]:g} and {knots[-1]:g}.")
        return tuple(knots.tolist())
    shares = np.linspace(0, 1, state_length(name, options))
    knots = np.r_[distinct[0], np.quantile(x, shares[1:-1]), distinct[-1]]
    # mgcv's cr always spreads its knots over the distinct values. For the others that is the way out of tied knots.
    if name == "cr" or (np.diff(knots) <= 0).any():
        knots = np.quantile(distinct, shares)
    return tuple(knots.tolist())


def basis(name: str, options: Options, state: tuple[float, ...], x: Floats) -> Floats:
    """Rows by basis functions."""
    degree = _degree(name, options)
    if name == "rcs":
        # Scaled as in rms, so that the coefficients are the same.
        columns = spline_columns(x, np.array(state))[:, 1:]
        columns[:, 1:] /= np.square(state[-1] - state[0])
        return columns
    if name == "poly":
        from formulaic.transforms import poly

        learnt = {"alpha": dict(enumerate(state[:degree])), "norms2": dict(enumerate(state[degree:]))}
        return np.asarray(poly(x, degree, raw=bool(options.get("raw")), _state=learnt))

    from scipy.interpolate import BSpline, CubicSpline

    knots = np.array(state)
    if name == "bs":
        # Beyond the outer knots the end polynomials carry on, as in R.
        return BSpline(np.pad(knots, degree, mode="edge"), np.eye(len(knots) + degree - 1)[:, 1:], degree)(x)
    # Each natural spline is 1 at its own knot and 0 at the others, and a straight line beyond the outer ones.
    natural = CubicSpline(knots, np.eye(len(knots))[:, (1 if name == "ns" else 0) :], bc_type="natural")
    inside = np.clip(x, knots[0], knots[-1])
    values, outside = natural(inside), x != inside
    values[outside] += natural(inside[outside], 1) * (x - inside)[outside, None]
    return values


def _recurrence(x: Floats, degree: int) -> tuple[float, ...]:
    from formulaic.transforms import poly

    learnt: dict[str, dict[int, float]] = {}
    poly(x, degree, _state=learnt)
    return tuple(float(value) for part in ("alpha", "norms2") for _, value in sorted(learnt[part].items()))


def _degree(name: str, options: Options) -> int:
    return options.get("degree", 1 if name == "poly" else 3)


def _given_knots(options: Options) -> list[float]:
    return as_list(options.get("knots", []))


def _columns_with_no_inner_knot(name: str, options: Options) -> int:
    return {"bs": _degree(name, options), "ns": 1, "cr": 2}[name]
