"""A formula's text with numbers in place of its names. The text is rewritten, and never evaluated."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from math import floor, log10

from fitreport.numbers import MINUS, NO_BREAK, fixed

FUNCTIONS = ("ln", "exp", "max", "min", "z", "Φ")
SPARE_DIGITS = 2
FEWEST_DIGITS = 5
MOST_DIGITS = 13
MOST_DECIMALS = 16
SHORT_BRACKET = re.compile(r"\([^()]{,22}\)")
# With # for each name or constant: any other sign, or a product with no ×, is beyond plain substitution.
NOT_ARITHMETIC = re.compile(r"[^#+−×/√²(),]|[#)²][#(√]")


@dataclass(frozen=True)
class Quantity:
    key: str
    """The measure's name, where it is one."""
    value: float
    text: str = ""
    """What to print in place of the rounded value."""


@lru_cache
def _any_of(names: tuple[str, ...]) -> re.Pattern[str]:
    """Matches any of the names. The longest wins, so that “null accuracy” is not read as “accuracy”."""
    choices = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.compile(rf"(?<![A-Za-z\d])({choices})(?![A-Za-z\d])")


@dataclass(frozen=True)
class Formula:
    pieces: tuple[str, ...]
    """Other text and names by turns, beginning and ending with other text."""

    @classmethod
    def read(cls, text: str, names: Iterable[str]) -> "Formula":
        return cls(tuple(_any_of(tuple(names)).split(text)))

    @property
    def names(self) -> tuple[str, ...]:
        return self.pieces[1::2]

    @property
    def is_arithmetic(self) -> bool:
        """Whether a calculator can do all that is left once the names are numbers."""
        outline = re.sub(rf"\b({'|'.join(FUNCTIONS)})\(", "(", "#".join(self.pieces[::2]))
        return not NOT_ARITHMETIC.search(re.sub(r"\d+(\.\d+)?", "#", outline).replace(" ", ""))

    def filled(self, quantities: Mapping[str, Quantity], digits: int) -> str:
        pieces = list(self.pieces)
        pieces[1::2] = (_operand(quantities[name], digits) for name in self.names)
        return "".join(pieces)


def digits_to_carry(result: str) -> int:
    """How many significant digits the numbers of a line need if they are to give this printed result."""
    if re.search(r"\de", result):
        return MOST_DIGITS
    printed = len(re.sub(r"\D", "", result).removeprefix("0"))
    return min(max(printed + SPARE_DIGITS, FEWEST_DIGITS), MOST_DIGITS)


def carried(value: float, digits: int) -> str:
    """Writes a number to so many digits. Close to 1 they are counted in 1 − x, on which later steps depend."""
    size = abs(value)
    scale = 1 - size if 0.9 < size < 1 else size
    decimals = digits - 1 - floor(log10(scale)) if scale else 1
    return fixed(value, min(max(decimals, 1), MOST_DECIMALS)).rstrip("0").rstrip(".")


def set_for_print(arithmetic: str) -> str:
    """Forbids line breaks inside a short bracket and after a sign, except a slash, which may not begin a line."""
    joined = SHORT_BRACKET.sub(lambda bracket: bracket[0].replace(" ", NO_BREAK), arithmetic)
    return re.sub(r"([=+−×]) ", rf"\1{NO_BREAK}", joined)


def _operand(quantity: Quantity, digits: int) -> str:
    text = quantity.text or carried(quantity.value, digits)
    return f"({text})" if text.startswith(MINUS) else text
