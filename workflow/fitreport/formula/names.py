"""How columns and levels are spelt and found."""

import re
from collections.abc import Sequence

from fitreport.errors import InputError, nearest
from fitreport.formula.characters import visible
from fitreport.words import first

PLAIN_NAME = r"[^\W\d][\w.]*"
RESERVED = {"and", "or", "not", "in", "True", "False", "TRUE", "FALSE"}
PAIRS = (("1", "0"), ("true", "false"), ("yes", "no"))
"""The codings that speak for themselves: the event, then the non-event."""
DIGITS = {word: digit for pair in PAIRS for word, digit in zip(pair, "10", strict=True)}


def quoted(column: str) -> str:
    """A column's name as a formula must spell it."""
    if re.fullmatch(PLAIN_NAME, column) and column not in RESERVED:
        return column
    return "`" + column.replace("`", "``") + "`"


def plain(name: str) -> str:
    """What is left of a name or label without its letter case, its spacing and what `visible` takes out."""
    return " ".join(visible(name).casefold().split())


def find_column(name: str, columns: Sequence[str]) -> str:
    """The column so named, or else the only one that differs just in letter case, spacing or unseen characters."""
    if name in columns:
        return name
    matching = {column for column in columns if plain(column) == plain(name)}
    if len(matching) == 1:
        return matching.pop()
    if matching:
        raise InputError(f"'{name}' may be any of the columns {listed(sorted(matching))}. Spell it exactly.")
    hint = nearest(name, columns) or f" The columns are {listed(columns, 20)}."
    raise InputError(f"there is no column '{name}'.{hint}")


def as_exported(name: str) -> str:
    """A name in a model file: LightGBM writes a space as an underscore, and skl2onnx any sign."""
    return re.sub(r"[\W_]+", "_", plain(name)).strip("_")


def are_placeholders(names: Sequence[str]) -> bool:
    """Names such as f0, f1 and f2 only count a model's inputs, and a single input's is often just X."""
    return len(names) < 2 or all(re.fullmatch(rf"(f|x|X|Column_|feature_?)?{k}", name) for k, name in enumerate(names))


def number_label(value: float) -> str:
    """2.0 as 2, so that a level's name does not depend on how the file stored it."""
    value = float(value)
    return str(int(value)) if value.is_integer() and abs(value) < 1e16 else repr(value)


def listed(values: Sequence[str], most: int = 8) -> str:
    return first([f"'{shortened(value, 40)}'" for value in values], most)


def shortened(text: str, most: int = 80) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"
