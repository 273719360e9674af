"""Numbers as people write them: 1.5, 1,5, 1,234.50, $12 and 12.5%."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fitreport.data.cells import as_seen
from fitreport.stats.arrays import Bools, Floats

_PLAIN = r"^[+-]?(([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?|(?i:inf|infinity))$"
_GAP = r"[ \x{a0}\x{202f}]"
_CURRENCY = r"(?:[A-Z]{0,2}\$|\p{Sc}|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|BRL|kr\.?|zł|Kč|元|円)"


@dataclass(frozen=True)
class Numerals:
    numbers: Floats
    """NaN for a value that is not a number."""
    percent: Bools

    @property
    def readable(self) -> Bools:
        return ~np.isnan(self.numbers)


def read_numerals(values: pa.Array, decimal: str) -> Numerals:
    """Each value as the double nearest to it, given the decimal mark. The other mark may group thousands."""
    numbers, percent = np.full(len(values), np.nan), np.zeros(len(values), bool)
    plain = matches(values, _PLAIN)
    if decimal == ",":
        plain &= ~matches(values, r"\.")
    numbers[plain] = _doubles(values.filter(plain))

    rest = np.flatnonzero(~plain)
    point, group = (r"\.", ",") if decimal == "." else (",", r"\.")
    grouping = f"({group}|'|’|{_GAP})"
    text = pc.replace_substring(as_seen(values.take(rest)), "−", "-")
    # Accountants write a negative amount in brackets, and some ledgers put the sign last.
    text = pc.replace_substring_regex(text, f"^({_CURRENCY}?){_GAP}*\\((.+)\\)$|^([0-9.,]+)-$", r"-\1\2\3")
    text = pc.replace_substring_regex(
        text, f"^([+-]?){_CURRENCY}{_GAP}*|{_GAP}?{_CURRENCY}$", r"\1", max_replacements=1
    )
    lakhs = f"[1-9][0-9]?({group}[0-9]{{2}})+{group}[0-9]{{3}}"
    whole = f"([0-9]+|[1-9][0-9]{{0,2}}({grouping}[0-9]{{3}})+|{lakhs})"
    fits = matches(text, f"^[+-]?({whole}({point}[0-9]*)?|{point}[0-9]+)([eE][+-]?[0-9]+|{_GAP}?%)?$")
    text, rest = text.filter(fits), rest[fits]
    percent[rest] = matches(text, "%")
    text = pc.replace_substring(pc.replace_substring_regex(text, grouping, ""), ",", ".")
    # An exponent gives the double nearest to the decimal; a division by 100 may miss it by a bit.
    numbers[rest] = _doubles(pc.replace_substring(text, "%", "e-2"))
    return Numerals(numbers, percent)


def plain_numbers(values: pa.Array) -> Floats | None:
    """A shortcut for the usual column, of bare numbers and empty cells. None for any other."""
    try:
        values[:100].filter(pc.not_equal(values[:100], "")).cast(pa.float64())
        return pc.if_else(pc.equal(values, ""), None, values).cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None


def currencies(values: pa.Array) -> list[str]:
    found = pc.extract_regex(values, f"(?P<sign>{_CURRENCY})").drop_null()
    return sorted(found.field("sign").unique().to_pylist())


def matches(values: pa.Array, pattern: str) -> Bools:
    return pc.match_substring_regex(values, pattern).to_numpy(zero_copy_only=False)


def _doubles(values: pa.Array) -> Floats:
    return values.cast(pa.float64()).to_numpy()
