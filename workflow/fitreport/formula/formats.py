"""What the formula of a frozen model in format 1 means today."""

import ast
from dataclasses import replace

from fitreport.errors import InputError
from fitreport.formula.expressions import read
from fitreport.formula.parsing import end_of_factor
from fitreport.formula.tokens import tokenise

# Format 1 gave R's two operators the precedence of Python's.
_OPERATORS = {"%%": "%", "%in%": "in"}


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
