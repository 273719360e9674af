"""Each column of a formula's factor as a sum of simple expressions: powers, truncated powers and conditions."""

import ast
from dataclasses import dataclass
from itertools import pairwise
from math import prod

import numpy as np

from fitreport.formula.bases import basis
from fitreport.formula.categories import as_list, interval_labels, new_labels, text_of
from fitreport.formula.expressions import columns_in, is_comparison, spelling, tree_of
from fitreport.formula.functions import BASES, arguments, called
from fitreport.formula.records import Encoding
from fitreport.models.written import Level
from fitreport.numbers import MINUS, decimals_for, exact
from fitreport.stats.arrays import Floats
from fitreport.words import quoted

KNOT_DIGITS = 8
"""Of the span of the knots. Rounding one by so little changes the curve by less than rounding its coefficient."""
NEGLIGIBLE = 1e-11


@dataclass(frozen=True)
class Piece:
    """The number 1 has no text."""

    text: str = ""
    size: float = 1.0
    """The most that it reaches, in either direction."""
    levels: tuple[Level, ...] = ()


ONE = Piece()
Sum = dict[Piece, float]


def operand_of(factor: str) -> str:
    """What a basis is a function of, and otherwise the factor itself."""
    tree = tree_of(factor)
    return spelling(arguments(tree)[0][0]) if isinstance(tree, ast.Call) and called(tree) in BASES else factor


def of_number(factor: str, encoding: Encoding, ends: tuple[float, float]) -> list[Sum]:
    """`ends` are the least and greatest values of the factor's operand."""
    tree = tree_of(factor)
    if not (isinstance(tree, ast.Call) and called(tree) in BASES):
        return [{Piece(_text(tree, encoding), max(map(abs, ends))): 1.0}]
    name, ((operand,), options), state = str(called(tree)), arguments(tree), encoding.state[spelling(tree)]
    x, learnt = _text(operand, encoding), tuple(map(float, state))
    if name == "poly":
        degree, grid = options.get("degree", 1), np.linspace(ends[0], ends[1] if ends[0] < ends[1] else ends[0] + 1, 50)
        if options.get("raw"):
            return [{_power(x, 0, power, False, ends): 1.0} for power in range(1, degree + 1)]
        centre = round(learnt[0], decimals_for(np.ptp(grid), 2))
        shapes = [(centre, power, False) for power in range(degree + 1)]
    else:
        knots, degree = np.array(learnt), options.get("degree", 3)
        span = knots[-1] - knots[0]
        # Only bs curves beyond its outer knots. The others are straight there.
        shapes = [(0.0, 0, False), (0.0, 1, False), *((knot, 3, True) for knot in learnt)]
        if name == "bs":
            centre = round(float(knots.mean()), decimals_for(span, 2))
            shapes = [(centre, power, False) for power in range(degree + 1)]
            shapes += [(knot, degree, True) for knot in learnt[1:-1]]
        stops = [knots[0] - span / 4, *knots, knots[-1] + span / 4]
        grid = np.concatenate([np.linspace(low, high, degree + 3) for low, high in pairwise(stops)])
    weights = _in_terms_of(shapes, grid, basis(name, options, learnt, grid))
    decimals = decimals_for(np.ptp(grid), KNOT_DIGITS)
    pieces = [_power(x, round(origin, decimals), power, is_cut, ends) for origin, power, is_cut in shapes]
    return [dict(zip(pieces, column.tolist(), strict=True)) for column in weights.T]


def _in_terms_of(shapes: list[tuple[float, int, bool]], grid: Floats, values: Floats) -> Floats:
    """Shape by basis function. The shapes span the basis, so least squares finds an identity."""
    # A straight line is fitted about the grid's middle, which keeps it exact far from 0, and then moved.
    middle = float(grid.mean()) if shapes[1][0] == 0 and not shapes[1][2] and shapes[-1][2] else 0.0
    shifted = (
        (grid - origin - middle * (power == 1 and not is_cut), power, is_cut) for origin, power, is_cut in shapes
    )
    columns = np.column_stack([(x.clip(0) if is_cut else x) ** power for x, power, is_cut in shifted])
    scale = np.abs(columns).max(axis=0)
    weights = np.linalg.lstsq(columns / scale, values, rcond=None)[0]
    weights[np.abs(weights) < NEGLIGIBLE * np.abs(values).max(axis=0)] = 0
    weights /= scale[:, None]
    weights[0] -= middle * weights[1]
    return weights


def _power(x: str, origin: float, power: int, is_truncated: bool, ends: tuple[float, float]) -> Piece:
    if not power:
        return ONE
    shifted = f"{x} {MINUS if origin > 0 else '+'} {exact(abs(origin))}" if origin else x
    base = f"max({shifted}, 0)" if is_truncated else f"({shifted})" if origin else x
    return Piece(base if power == 1 else f"{base}^{power}", prod([max(abs(end - origin) for end in ends)] * power))


def of_category(factor: str, encoding: Encoding) -> list[Sum]:
    return [{condition(factor, level, encoding): 1.0} for level in encoding.levels[factor]]


def condition(factor: str, level: str, encoding: Encoding) -> Piece:
    """The expression that is 1 where the factor has this level."""
    text, levels = _condition(tree_of(factor), level, encoding)
    return Piece(f"[{text}]", 1.0, levels)


def _condition(tree: ast.expr, level: str, encoding: Encoding) -> tuple[str, tuple[Level, ...]]:
    if is_comparison(tree):
        text = _text(tree, encoding)
        return (text[1:-1] if level in ("TRUE", "1") else f"not {text}"), ()
    if isinstance(tree, ast.Call) and called(tree) in ("C", "I", "strata"):
        (inner, *_), options = arguments(tree)
        if "labels" not in options:
            return _condition(inner, level, encoding)
        own = list(map(text_of, options.get("levels") or encoding.state[spelling(tree)]))
        pairs = zip(own, new_labels(options["labels"], len(own)), strict=True)
        found = [_condition(inner, each, encoding) for each, label in pairs if label == level]
        return " or ".join(text for text, _ in found), tuple(each for _, levels in found for each in levels)
    if isinstance(tree, ast.Call) and called(tree) == "cut":
        return _interval(tree, level, encoding), ()
    named = ((tree.id, level),) if isinstance(tree, ast.Name) else ()
    return f"{_text(tree, encoding)} = {quoted(level)}", named


def _interval(tree: ast.Call, level: str, encoding: Encoding) -> str:
    (operand,), options = arguments(tree)
    x, given = _text(operand, encoding), sorted(as_list(options["breaks"]))
    breaks = given if len(given) > 1 else list(map(float, encoding.state[spelling(tree)]))
    is_numbered, right = options.get("labels") is False, options.get("right", True)
    labels = [str(k) for k in range(1, len(breaks))] if is_numbered else interval_labels(breaks, options)
    found = []
    for k in (k for k, label in enumerate(labels) if label == level):
        # Beyond the outer breaks a value joins the nearest interval, or cannot be scored at all.
        low = f"{exact(breaks[k])} {'<' if right else '≤'} " if k else ""
        high = f" {'≤' if right else '<'} {exact(breaks[k + 1])}" if k < len(labels) - 1 else ""
        found.append(low + x + high)
    return " or ".join(found)


def _text(tree: ast.expr, encoding: Encoding) -> str:
    """With what each call learnt in the call's place, and in brackets unless it is a name or a call."""
    tree = _Plain(encoding).visit(tree_of(spelling(tree)))
    text = spelling(tree)
    text = text if isinstance(tree, ast.Name | ast.Call) or is_comparison(tree) else f"({text})"
    return (
        text
        if any(sign in text for sign in "'\"`")
        else text.replace(" ** ", "^").replace(" * ", " × ").replace("-", MINUS)
    )


class _Plain(ast.NodeTransformer):
    def __init__(self, encoding: Encoding) -> None:
        self._state = encoding.state

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name, learnt = called(node), self._state.get(spelling(node), ())
        if name == "c":
            return node
        (first, *_), options = arguments(node)
        if name == "mean":
            return _number(float(learnt[0]))
        if name in ("I", "offset"):
            return self.visit(first)
        if name in ("center", "scale", "standardize"):
            centred = ast.BinOp(self.visit(first), ast.Sub(), _number(float(learnt[0])))
            return centred if name == "center" else ast.BinOp(centred, ast.Div(), _number(float(learnt[1])))
        if name == "as.numeric" and learnt:
            levels = ast.Call(ast.Name("c"), [ast.Constant(each) for each in learnt], [])
            return ast.Call(ast.Name("match"), [self.visit(first), levels], [])
        if name == "cut" and learnt:
            inner = [ast.Name("Inf") if each is None else _number(float(each)) for each in (None, *learnt[1:-1], None)]
            breaks = ast.Call(ast.Name("c"), [ast.UnaryOp(ast.USub(), inner[0]), *inner[1:]], [])
            others = [
                ast.keyword(key, ast.Constant(options[key])) for key in ("right", "labels") if options.get(key) is False
            ]
            return ast.Call(node.func, [self.visit(first), breaks], others)
        return self.generic_visit(node)


def _number(value: float) -> ast.expr:
    size = ast.Constant(float(f"{abs(value):.12g}"))
    return ast.UnaryOp(ast.USub(), size) if value < 0 else size


def has_knots_at_extremes(factor: str) -> list[str]:
    """The columns of a factor whose outer knots are the least and greatest values of the rows that were fitted."""
    tree = tree_of(factor)
    is_so = isinstance(tree, ast.Call) and called(tree) in ("ns", "cr") and "Boundary.knots" not in arguments(tree)[1]
    return [node.id for node in columns_in(tree)] if is_so else []
