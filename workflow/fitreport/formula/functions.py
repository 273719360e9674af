"""Every function and operator that a formula may use, and the arguments of each."""

import ast
from collections.abc import Callable
from typing import Any

import numpy as np

from fitreport.errors import InputError, nearest
from fitreport.stats.arrays import Floats

ELEMENTWISE: dict[str, Callable[..., Any]] = {
    "log": lambda x, base=None: np.log(x) if base is None else _log(x, base),
    "log2": np.log2,
    "log10": np.log10,
    "log1p": np.log1p,
    "exp": np.exp,
    "sqrt": np.sqrt,
    "abs": np.abs,
    "sin": np.sin,
    "cos": np.cos,
    "floor": np.floor,
    "logit": lambda x: np.log(x) - np.log1p(-x),
    "pmin": np.minimum,
    "pmax": np.maximum,
}
OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
    ast.Mod: np.mod,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
    ast.Not: np.logical_not,
    ast.And: np.logical_and,
    ast.Or: np.logical_or,
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
    ast.Eq: np.equal,
    ast.NotEq: np.not_equal,
}
BASES = ("poly", "bs", "ns", "cr", "rcs")
"""These give several columns, so nothing further can be computed from them."""

_SPLINE = ("intercept", "Boundary.knots")
_PARAMETERS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys([*ELEMENTWISE, "I", "offset", "center", "scale", "standardize", "as.numeric", "strata"], ("x",)),
    **dict.fromkeys(["pmin", "pmax"], ("x", "y")),
    "log": ("x", "base"),
    "mean": ("x", "trim", "na.rm"),
    "ifelse": ("test", "yes", "no"),
    "cut": ("x", "breaks", "labels", "include.lowest", "right", "dig.lab", "ordered_result"),
    "C": ("x", "ref", "levels"),
    "factor": ("x", "levels", "labels", "ordered", "ref"),
    "relevel": ("x", "ref"),
    "poly": ("x", "degree", "raw"),
    "bs": ("x", "df", "knots", "degree", *_SPLINE),
    "ns": ("x", "df", "knots", *_SPLINE),
    "cr": ("x", "df", "knots"),
    "rcs": ("x", "parms"),
}
"""In the order in which they may be given without their names."""
_OPERANDS = ("x", "y", "base", "test", "yes", "no")
_SWITCHES = ("raw", "right", "include.lowest", "na.rm")
_NOT_OFFERED = ("ordered", "ordered_result", "intercept")
"""These may only be FALSE."""
NAMED_CONSTANTS = {"T": True, "F": False, "Inf": float("inf")}
_SYNONYMS = {
    "factor": "C",
    "as.factor": "C",
    "relevel": "C",
    "strata": "C",
    "qlogis": "logit",
    "minimum": "pmin",
    "maximum": "pmax",
}
STRATA = ("strata", "strat", "survival::strata", "rms::strat")
_REFUSED = {
    "tt": "an effect that changes with time is not fitted. Put the column in strata(), or shorten the horizon",
    "cluster": "name that column under `data.cluster`, which gives the same robust errors, and remove the term",
    "frailty": "random effects are not fitted. Name that column under `data.cluster`, or put it in strata()",
    "pspline": "write rcs(x, 4) or ns(x, 3) for a curve",
    "ridge": "a penalty is no part of a formula. Write its columns as plain terms",
    "Surv": "it belongs on the left, as in Surv(time, status) ~ x",
}
"""The special terms of R's survival package, each with what to do."""
_TREATMENT = ("Treatment", "contr.treatment")


def called(node: ast.expr) -> str | None:
    """The standard name of the function that `node` calls, if it is a call."""
    if not (isinstance(node, ast.Call) and isinstance(node.func, ast.Name)):
        return None
    name = node.func.id.removeprefix("np.").removeprefix("numpy.")
    return _SYNONYMS.get(name, name)


def arguments(call: ast.Call) -> tuple[list[ast.expr], dict[str, Any]]:
    """A call's operands, which vary by row, and its options, which are constants. They are matched as in R."""
    written = ast.unparse(call.func)
    name = written if written in _PARAMETERS else str(called(call))
    if remedy := _REFUSED.get(special := name.rpartition(":")[2].partition(".")[0]):
        raise InputError(f"{special}() is not offered as a term: {remedy}.")
    if name not in _PARAMETERS:
        hint = nearest(name.rpartition(":")[2], _PARAMETERS) or f" Those are {', '.join(_PARAMETERS)}."
        raise InputError(f"'{name}' is not a function that a formula may use.{hint}")
    known, given = _PARAMETERS[name], {str(word.arg): word.value for word in call.keywords}
    form = f"Its form is {name}({', '.join(known)})."
    if unknown := [word for word in given if word not in known]:
        raise InputError(f"{name} does not take the argument `{unknown[0]}`. {form}")
    free = [word for word in known if word not in given]
    if name == "factor" and len(call.args) == 2 and not isinstance(constant(call.args[1]), list):
        free = [word for word in ("x", "ref") if word in free]  # One value cannot be the levels.
    is_repeated = len(given) < len(call.keywords)
    given |= zip(free, call.args, strict=False)
    if is_repeated or len(call.args) > len(free) or {*known} & {*_OPERANDS} - {"base", *given}:
        raise InputError(f"{name} does not take those arguments. {form}")
    options = {word: constant(value) for word, value in given.items() if word not in _OPERANDS}
    for word, value in options.items():
        _check_option(name, word, value)
    return [given[word] for word in _OPERANDS if word in given], options


def is_position(call: ast.Call) -> bool:
    """Whether `ref` counts the levels, as a number does in R's relevel. In C it is the level itself."""
    return ast.unparse(call.func) == "relevel" and type(arguments(call)[1].get("ref")) in (int, float)


def _check_option(name: str, option: str, value: Any) -> None:
    if option in _SWITCHES and value not in (True, False):
        raise InputError(f"the `{option}` of {name} must be TRUE or FALSE.")
    if option in _NOT_OFFERED and value is not False:
        raise InputError(f"{name} is not offered with `{option}`. Remove that argument.")
    if option == "trim" and (isinstance(value, str | list) or not 0 <= value < 0.5):
        raise InputError("the `trim` of mean must be at least 0 and below 0.5.")
    if option == "ref" and isinstance(value, list):
        raise InputError(f"the `ref` of {name} must be one level. To order them all, write factor(x, levels=c(...)).")
    if option == "levels" and not (isinstance(value, list) and 1 < len(set(value)) == len(value)):
        raise InputError(f"the `levels` of {name} must list two or more different values, as in c('low', 'high').")


def _log(x: Floats, base: Floats) -> Floats:
    """As in R, the powers of 2 and of 10 are exact in their own base."""
    return np.select([base == 2, base == 10], [np.log2(x), np.log10(x)], np.log(x) / np.log(base))


def constant(node: ast.expr) -> Any:
    """A number, a string, a truth value, or a list of them as `[1, 2]` or R's `c(1, 2)`."""
    match node:
        case ast.Constant(value=int() | float() | str() as value):
            return value
        case ast.Name(name) if name in NAMED_CONSTANTS:
            return NAMED_CONSTANTS[name]
        case ast.UnaryOp(ast.USub(), ast.Constant(int() | float()) | ast.Name("Inf") as number):
            return -constant(number)
        case ast.UnaryOp(ast.UAdd(), ast.Name("Inf") as number):
            return constant(number)
        case ast.List(elts=items) | ast.Tuple(elts=items) | ast.Call(func=ast.Name(id="c"), args=items, keywords=[]):
            values = [constant(item) for item in items]
            if not any(isinstance(value, list) for value in values):
                return values
        case ast.Call(args=[level], keywords=[]) if called(node) in _TREATMENT:
            return constant(level)
        case ast.Call(args=[], keywords=[ast.keyword("reference" | "base", level)]) if called(node) in _TREATMENT:
            return constant(level)
    raise InputError(f"{ast.unparse(node)} stands where a number or quoted text is needed.")
