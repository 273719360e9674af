"""Checks an encoding that was read from a file, and so may have been edited or damaged."""

import ast
from itertools import pairwise

from fitreport.errors import InputError
from fitreport.formula.bases import state_length, width
from fitreport.formula.categories import as_list
from fitreport.formula.expressions import columns_in, spelling, tree_of
from fitreport.formula.functions import BASES, arguments, called
from fitreport.formula.limits import MAX_COLUMNS
from fitreport.formula.records import Encoding


def check_encoding(encoding: Encoding) -> None:
    """Each factor passes the same syntax check as one that a user typed, and every reference leads somewhere."""
    formula = encoding.formula
    if not 0 < len(encoding.names) == len(encoding.terms) == len(encoding.products) <= MAX_COLUMNS:
        raise InputError("its lists of design columns differ in length, or are empty or too long.")
    if len(formula.factors) > MAX_COLUMNS or not encoding.levels.keys() <= set(formula.factors):
        raise InputError("its levels do not match its terms.")
    widths = {factor: _width(factor, encoding) for factor in formula.factors}
    for name, parts in zip(encoding.names, encoding.products, strict=True):
        if not all(0 <= part.index < widths.get(part.factor, 0) for part in parts):
            raise InputError(f"the design column {name} refers to a term or level that it lacks.")


def _width(factor: str, encoding: Encoding) -> int:
    tree = tree_of(factor)
    if not {column.id for column in columns_in(tree)} <= set(encoding.formula.columns):
        raise InputError(f"the term {factor} uses a column that it does not list.")
    for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
        _check_state(call, encoding.state.get(spelling(call)))
    if factor in encoding.levels:
        if len(set(encoding.levels[factor])) < len(encoding.levels[factor]):
            raise InputError(f"a level of {factor} is listed twice.")
        return len(encoding.levels[factor])
    if called(tree) == "rcs":
        return len(encoding.state[spelling(tree)]) - 1
    return width(name, arguments(tree)[1]) if isinstance(tree, ast.Call) and (name := called(tree)) in BASES else 1


def _check_state(call: ast.Call, state: tuple[float | str, ...] | None) -> None:
    """Learnt levels need no check: a row whose level is not among them is refused."""
    name, numbers = called(call), [each for each in state or () if not isinstance(each, str)]
    if name == "rcs":
        length, rises = max(len(numbers), 3), True
    elif name in BASES:
        length, rises = state_length(name, arguments(call)[1]), name != "poly"
    elif name == "cut" and len(breaks := as_list(arguments(call)[1]["breaks"])) == 1:
        length, rises = breaks[0] + 1, True
    elif name in ("center", "scale", "standardize", "mean"):
        length, rises = 1 if name == "mean" else 2, False
    else:
        return
    is_sound = state is not None and len(state) == len(numbers) == length
    is_sound &= not rises or all(low < high for low, high in pairwise(numbers))
    if not is_sound or (name in ("center", "scale", "standardize") and numbers[1] <= 0):
        raise InputError(f"what {spelling(call)} learnt is missing or damaged.")
