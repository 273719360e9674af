"""Splits a formula into tokens. formulaic's tokeniser is not used, as it hands the inside of a call to Python."""

import re
from dataclasses import dataclass

from fitreport.errors import InputError
from fitreport.formula.characters import visible
from fitreport.formula.limits import MAX_LENGTH, MAX_NESTING
from fitreport.formula.names import PLAIN_NAME

_TOKEN = re.compile(
    rf"""(?P<quoted>`(?:[^`]|``)+`)
      | (?P<string>"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')
      | (?P<number>[0-9]+L\b|(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)
      | (?P<name>(?:{PLAIN_NAME}:::?)?{PLAIN_NAME}(?:[\xad\u200b-\u200f\u2060\ufeff]+[\w.]+)*)
      | (?P<unknown>%(?!in%)(?:[/*]|[a-zA-Z]+|[<>]+)%|&&|\|\|)
      | (?P<sign>%in%|%%|\*\*|[<>=!]=|[-+*/^:~.,()\[\]<>=!&|%])
      | (?P<stray>\S)""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Token:
    kind: str
    """The name of a group in `_TOKEN`."""
    text: str
    end: int

    @property
    def is_name(self) -> bool:
        return self.kind in ("name", "quoted")

    @property
    def name(self) -> str:
        return self.text[1:-1].replace("``", "`") if self.kind == "quoted" else self.text


def tokenise(text: str) -> list[Token]:
    if len(text) > MAX_LENGTH:
        raise InputError(f"it is over {MAX_LENGTH:,} characters long. Write `.` for all the other columns.")
    # A name pasted from a header may bring an invisible character with it.
    matches = (match for match in _TOKEN.finditer(text) if match.lastgroup != "stray" or visible(match.group()))
    tokens = [Token(str(match.lastgroup), match.group(), match.end()) for match in matches]
    depth = 0
    for token in tokens:
        if token.kind == "unknown":
            raise InputError(f"{token.text} is not an operator that a formula may use. It has %%, %in%, & and |.")
        if token.kind == "stray":
            if token.text in "`'\"":
                raise InputError(f"the {token.text} at character {token.end} is never closed.")
            raise InputError(
                f"'{token.text}' at character {token.end} has no meaning here. "
                "Put an unusual column name in backticks, and arithmetic inside I(...)."
            )
        depth += nesting(token)
        if depth < 0:
            raise InputError(f"the bracket at character {token.end} closes nothing. Remove it.")
        if depth > MAX_NESTING:
            raise InputError(f"its brackets are nested more than {MAX_NESTING} deep. Simplify it.")
    if depth:
        raise InputError("a bracket is never closed. Close it.")
    return tokens


def nesting(token: Token) -> int:
    return (token.text in ("(", "[")) - (token.text in (")", "]"))
