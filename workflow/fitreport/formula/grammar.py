"""Reads one factor's tokens into a syntax tree, with R's precedence of operators.

`%` and `in` are Python's, and bind as they do there. A tree is spelt with those two and with all the brackets that
they need, so a stored factor means the same in every format.
"""

import ast
import sys
import warnings
from collections.abc import Sequence
from typing import Any

from fitreport.errors import InputError
from fitreport.formula.limits import MAX_RANGE
from fitreport.formula.names import RESERVED
from fitreport.formula.tokens import Token

OR, AND, NOT, COMPARISON, SUM, PRODUCT, SPECIAL, RANGE, SIGN, POWER = range(1, 11)
INFIX: dict[str, tuple[int, Any]] = {
    **dict.fromkeys(("|", "or"), (OR, ast.Or)),
    **dict.fromkeys(("&", "and"), (AND, ast.And)),
    "<": (COMPARISON, ast.Lt),
    "<=": (COMPARISON, ast.LtE),
    ">": (COMPARISON, ast.Gt),
    ">=": (COMPARISON, ast.GtE),
    "==": (COMPARISON, ast.Eq),
    "!=": (COMPARISON, ast.NotEq),
    "in": (COMPARISON, ast.In),
    "not": (COMPARISON, ast.NotIn),
    "+": (SUM, ast.Add),
    "-": (SUM, ast.Sub),
    "*": (PRODUCT, ast.Mult),
    "/": (PRODUCT, ast.Div),
    "%": (PRODUCT, ast.Mod),
    "%%": (SPECIAL, ast.Mod),
    "%in%": (SPECIAL, ast.In),
    ":": (RANGE, None),
    **dict.fromkeys(("^", "**"), (POWER, ast.Pow)),
}
_PREFIX: dict[str, tuple[int, Any]] = {
    **dict.fromkeys(("!", "not"), (NOT, ast.Not)),
    "-": (SIGN, ast.USub),
    "+": (SIGN, ast.UAdd),
}
_WITH_PACKAGE = ("splines::ns", "splines::bs", "rms::rcs", "stats::offset")
_END = Token("end", "", 0)


class Reader:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self._tokens, self._ahead = tokens, [_END, _END, *reversed(tokens)]

    def whole(self) -> ast.expr:
        tree = self._expression()
        self._expect("")
        return tree

    def _expression(self, above: int = 0) -> ast.expr:
        """As far as the next operator that binds no tighter than `above`."""
        left, previous = self._operand(), 0
        while (level := INFIX.get(self._ahead[-1].text, (0,))[0]) > above:
            kind = INFIX[self._ahead.pop().text][1]
            if kind is ast.NotIn:
                self._expect("in")
            right = self._expression(RANGE if level == POWER else level)
            if level == RANGE:
                left = _range(left, right)
            elif level == previous == COMPARISON:
                raise InputError("comparisons cannot be chained. Join them with &, as in x > 1 & x < 5.")
            elif level == previous and isinstance(left, ast.BoolOp):
                left.values.append(right)
            elif level in (OR, AND):
                left = ast.BoolOp(kind(), [left, right])
            elif issubclass(kind, ast.cmpop):
                left = ast.Compare(left, [kind()], [right])
            else:
                left = ast.BinOp(left, kind(), right)
            previous = level
        return left

    def _operand(self) -> ast.expr:
        token = self._ahead.pop()
        if token.text in _PREFIX:
            level, kind = _PREFIX[token.text]
            return ast.UnaryOp(kind(), self._expression(level))
        if token.text in ("TRUE", "True", "FALSE", "False"):
            return ast.Constant(token.text[0] == "T")
        if token.kind == "number":
            return ast.Constant(_number(token.text.removesuffix("L")))
        if token.kind == "string":
            return ast.Constant(_text(token.text))
        if token.text == "[":
            return ast.List(self._items("]"))
        if token.text == "(":
            first = self._expression()
            if self._takes(","):
                return ast.Tuple([first, *self._items(")")])
            self._expect(")")
            return first
        if not token.is_name or token.text in RESERVED:
            raise self._unreadable()
        if not self._takes("("):
            return ast.Name(token.name)
        keywords: list[ast.keyword] = []
        name = token.name.partition("::")[2] if token.name in _WITH_PACKAGE else token.name
        items = self._items(")", keywords)
        if name == "c":
            items = [each for item in items for each in (item.elts if isinstance(item, ast.List) else [item])]
        return ast.Call(ast.Name(name), items, keywords)

    def _items(self, closer: str, keywords: list[ast.keyword] | None = None) -> list[ast.expr]:
        items = []
        while not self._takes(closer):
            if keywords is not None and self._ahead[-1].is_name and self._ahead[-2].text == "=":
                name, _ = self._ahead.pop().name, self._ahead.pop()
                keywords.append(ast.keyword(name, self._expression()))
            else:
                items.append(self._expression())
            if self._ahead[-1].text != closer:
                self._expect(",")
        return items

    def _takes(self, text: str) -> bool:
        return self._ahead[-1].text == text and bool(self._ahead.pop())

    def _expect(self, text: str) -> None:
        if not self._takes(text):
            raise self._unreadable()

    def _unreadable(self) -> InputError:
        written = " ".join(token.text for token in self._tokens)
        return InputError(f"'{written}' cannot be read. Look for a missing operator or comma.")


def _number(text: str) -> int | float:
    if float(text) > sys.float_info.max:
        raise InputError("a number in it is too large to compute with.")
    return int(text.lstrip("0") or 0) if text.isdecimal() else float(text)


def _text(quoted: str) -> str:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(quoted)
    except (SyntaxError, ValueError):
        raise InputError(f"the text {quoted} cannot be read. Double any backslash in it.") from None


def _range(*ends: ast.expr) -> ast.List:
    """R's 1:3, as the list that it stands for."""
    texts = [ast.unparse(end) for end in ends]
    if all(text.removeprefix("-").isdecimal() for text in texts):
        first, last = map(int, texts)
        if abs(last - first) < MAX_RANGE:
            step = 1 if first <= last else -1
            return ast.List([ast.Constant(number) for number in range(first, last + step, step)])
    raise InputError(f"inside a call, {':'.join(texts)} must be a range of up to {MAX_RANGE} whole numbers, as 1:3 is.")
