"""The left side of a formula: the outcome's column, and which of its values are events if it says so."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import isfinite

from fitreport.errors import InputError
from fitreport.formula.categories import as_list, text_of
from fitreport.formula.cutoffs import Cutoff
from fitreport.formula.expressions import read
from fitreport.formula.functions import arguments, called, constant
from fitreport.formula.survival import is_surv, time_and_status
from fitreport.formula.tokens import Token

_SIGNS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}


@dataclass(frozen=True)
class LeftSide:
    """Where only one of the two lists has values, every other value belongs to the other."""

    column: str
    positive: tuple[str, ...] = ()
    negative: tuple[str, ...] = ()
    others: str = ""
    """Of cbind(events, others): the second column. Of cbind(events, n - events), `trials` is n."""
    trials: str = ""
    cutoff: Cutoff | None = None
    """Of bwt < 2500. The two lists then hold its label and that of its opposite."""
    time: str = ""
    """Of Surv(time, status), whose status is `column`."""


def read_left(tokens: Sequence[Token]) -> LeftSide:
    if is_surv(tokens):
        time, status = time_and_status(tokens)
        try:
            return replace(_left(status), time=time)
        except InputError:
            raise InputError(
                "the status in Surv must be one column, or a choice of its values such as status == 2 or status != 0."
            ) from None
    try:
        match tree := read(tokens):
            case ast.Call(ast.Name("cbind"), [ast.Name(events), ast.Name(others)], []) if events != others:
                return LeftSide(events, others=others)
            case ast.Call(
                ast.Name("cbind"), [ast.Name(events), ast.BinOp(ast.Name(trials), ast.Sub(), ast.Name(again))], []
            ) if events == again != trials:
                return LeftSide(events, trials=trials)
        return _left(tree)
    except InputError:
        raise InputError(
            f"the left side cannot be {' '.join(token.text for token in tokens)}. It must be one column, in backticks "
            "if its name has spaces or signs, or factor(y), or a choice of events such as y == 'a', y != 'a', "
            "y %in% c('a', 'b') or I(y < 2500), or counts as cbind(events, others) or cbind(events, n - events)."
        ) from None


def _left(node: ast.expr) -> LeftSide:
    match node:
        case ast.Name(column):
            return LeftSide(column)
        case ast.Compare(ast.Name(column), [ast.Eq() | ast.In() | ast.NotEq() | ast.NotIn() as test], [values]) | (
            ast.Compare(ast.Constant() as values, [ast.Eq() | ast.NotEq() as test], [ast.Name(column)])
        ):
            labels = tuple(map(text_of, as_list(constant(values))))
            if len(labels) == 1 or (labels and isinstance(test, ast.In | ast.NotIn)):
                return LeftSide(column, labels) if isinstance(test, ast.Eq | ast.In) else LeftSide(column, (), labels)
        case ast.Compare(ast.Name(column), [order], [limit]) if type(order) in _SIGNS:
            return _cut(column, Cutoff(_SIGNS[type(order)], _number(limit)))
        case ast.Compare(limit, [order], [ast.Name(column)]) if type(order) in _SIGNS:
            return _cut(column, Cutoff(_SIGNS[type(order)].translate(str.maketrans("<>", "><")), _number(limit)))
        case ast.Call(ast.Name("ifelse"), [ast.Compare() as choice, ast.Constant(1), ast.Constant(0)], []):
            return _left(choice)
        case ast.UnaryOp(ast.Not(), operand):
            inner = _left(operand)
            if inner.cutoff:
                return _cut(inner.column, inner.cutoff.opposite)
            if inner.positive or inner.negative:
                return LeftSide(inner.column, inner.negative, inner.positive)
            return LeftSide(inner.column, ("FALSE",))
        case ast.Call() if called(node) in ("I", "C", "as.numeric"):
            [operand], options = arguments(node)
            inner = _left(operand)
            if not options.keys() - {"ordered"}:
                return inner
            # R takes a factor's first level for the non-event.
            if inner == LeftSide(inner.column) and options.keys() <= {"levels", "labels"} and "levels" in options:
                first, *others = map(text_of, as_list(options["levels"]))
                if len(set(as_list(options.get("labels", [])))) in (0, len(others) + 1):
                    return LeftSide(inner.column, tuple(others), (first,))
            if inner == LeftSide(inner.column) and options.keys() == {"ref"} and isinstance(options["ref"], str):
                return LeftSide(inner.column, (), (options["ref"],))
    raise InputError("it is not an outcome.")


def _cut(column: str, cutoff: Cutoff) -> LeftSide:
    return LeftSide(column, (cutoff.label,), (cutoff.opposite.label,), cutoff=cutoff)


def _number(node: ast.expr) -> float:
    if isinstance(value := constant(node), int | float) and isfinite(limit := float(str(value + 0))):
        return limit
    raise InputError("it is not a number.")
