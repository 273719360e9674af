"""One factor as a syntax tree that holds only what `evaluation` can compute. Nothing here is compiled or run."""

import ast
import copy
from collections.abc import Iterable, Iterator, Sequence

from fitreport.errors import InputError
from fitreport.formula.bases import check_options
from fitreport.formula.categories import check_cut
from fitreport.formula.functions import BASES, OPERATORS, arguments, called, constant
from fitreport.formula.grammar import Reader
from fitreport.formula.limits import MAX_TOKENS_IN_FACTOR
from fitreport.formula.names import find_column, quoted
from fitreport.formula.tokens import Token, tokenise


def tree_of(factor: str) -> ast.expr:
    columns_in(tree := read(tokenise(factor)))
    return tree


def read(tokens: Sequence[Token]) -> ast.expr:
    if len(tokens) == 1 and tokens[0].is_name:
        return ast.Name(tokens[0].name)
    if len(tokens) > MAX_TOKENS_IN_FACTOR:
        raise InputError(f"a call holds over {MAX_TOKENS_IN_FACTOR} names, numbers and signs. Make it a data column.")
    return Reader(tokens).whole()


def is_comparison(tree: ast.expr) -> bool:
    return isinstance(tree, ast.Compare | ast.BoolOp) or isinstance(getattr(tree, "op", None), ast.Not)


def columns_in(tree: ast.expr) -> list[ast.Name]:
    """The nodes that name columns. Refuses any syntax that is not on the list."""
    return list(_columns(tree, outermost=True))


def columns_of(factors: Iterable[str], spellings: Sequence[str]) -> list[str]:
    """The distinct columns that these factors use, each as `spellings` has it."""
    names = (node.id for factor in factors for node in columns_in(tree_of(factor)))
    return list(dict.fromkeys(find_column(name, spellings) for name in names))


def _columns(node: ast.expr, outermost: bool = False) -> Iterator[ast.Name]:
    operands: list[ast.expr] = []
    match node:
        case ast.Name():
            yield node
        case ast.Constant(value=int() | float() | str()):
            pass
        case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]) if type(op) in OPERATORS:
            operands = [left, right]
        case ast.Compare(left, [ast.In() | ast.NotIn()], [right]):
            constant(right)
            operands = [left]
        case ast.UnaryOp(sign, operand) if type(sign) in OPERATORS:
            operands = [operand]
        case ast.BoolOp(values=values):
            operands = values
        case ast.Call():
            operands, options = arguments(node)
            if (name := called(node)) in BASES:
                if not outermost:
                    raise InputError(f"{name}(...) gives several columns, so it cannot stand inside another call.")
                check_options(name, options)
            elif (own := ast.unparse(node.func)) in ("offset", "strata") and not outermost:
                raise InputError(f"{own}(...) is a term of its own, so it cannot stand inside another call.")
            elif name == "cut":
                check_cut(options)
        case _:
            raise InputError(
                f"'{ast.unparse(node)}' is not allowed. Use columns, numbers, arithmetic and single comparisons."
            )
    for operand in operands:
        yield from _columns(operand)


def spelling(tree: ast.expr) -> str:
    """The standard text of a factor or a part of one, which `tree_of` reads back."""
    tree = copy.deepcopy(tree)
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            node.id = quoted(node.id)
    return f"({ast.unparse(tree)})" if is_comparison(tree) else ast.unparse(tree)
