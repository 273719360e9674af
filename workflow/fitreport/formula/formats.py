"""What a reader of format 1 makes of a formula, which decides the format that a frozen model is written in."""

import ast
from dataclasses import replace

from fitreport.errors import InputError
from fitreport.formula.expressions import is_comparison, read, tree_of
from fitreport.formula.functions import ELEMENTWISE, arguments, called, is_position
from fitreport.formula.parsing import end_of_factor
from fitreport.formula.records import Encoding
from fitreport.formula.tokens import tokenise

# Format 1 gave R's two operators the precedence of Python's.
_OPERATORS = {"%%": "%", "%in%": "in"}
_OPTIONS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys([*ELEMENTWISE, "I", "center", "scale", "standardize"], ()),
    "C": ("ref",),
    "poly": ("degree", "raw"),
    "bs": ("df", "knots", "degree"),
    "ns": ("df", "knots"),
    "cr": ("df", "knots"),
}


def fits_format_1(encoding: Encoding) -> bool:
    """Whether its reader knows every call, and takes the formula to mean the same."""
    trees = [tree_of(factor) for factor in encoding.formula.factors]
    return (
        not any(map(is_comparison, trees))
        and all(_is_known(node) for tree in trees for node in ast.walk(tree))
        # Learnt labels: a logical column in arithmetic, a factor's positions, or a level's other spelling.
        and not any(isinstance(each, str) for learnt in encoding.state.values() for each in learnt)
        and as_format_1_meant(encoding.formula.text) == encoding.formula.text
    )


def as_format_1_meant(text: str) -> str:
    """A right side, with Python's operators in each factor where R's would now be read otherwise."""
    tokens, factors, start = tokenise(text), [], 0
    while start < len(tokens):
        factors.append(tokens[start : (start := end_of_factor(tokens, start))])
    for factor in reversed(factors):
        old = [replace(token, text=_OPERATORS.get(token.text, token.text)) for token in factor]
        try:
            if old == factor or ast.dump(read(old)) == ast.dump(read(factor)):
                continue
        except InputError:
            pass
        for token in reversed(factor):
            if token.text in _OPERATORS:
                before, after = text[: token.end - len(token.text)], text[token.end :]
                text = f"{before.rstrip()} {_OPERATORS[token.text]} {after.lstrip()}"
    return text


def _is_known(node: ast.AST) -> bool:
    match node:
        case ast.Name("Inf"):
            return False
        case ast.Call() if (name := str(called(node))) not in ("c", "Treatment", "contr.treatment"):
            operands, options = arguments(node)
            # It took arguments by position first, and operands in no other way.
            by_position = [*_OPTIONS.get(name, ())][: len(node.args) - len(operands)]
            return (
                name in _OPTIONS
                and operands == node.args[: 2 if name in ("pmin", "pmax") else 1]
                and sorted(options) == sorted([*by_position, *(str(word.arg) for word in node.keywords)])
                and options.keys() <= {*_OPTIONS[name]}
                and not is_position(node)
            )
    return True
